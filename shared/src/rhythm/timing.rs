//! How a rhythm run was timed, worked out from its replay for the results screen and the web pages.

use std::fmt;

use super::score::Scorer;
use super::{Grade, Judgment, Lane, Windows};
use crate::LaneCount;
use crate::Millis;
use crate::run::{self, Aid, Content, Course, Judge, Play, Rate};

/// With fewer hits, a median says more about one passage than about the player's set-up.
const HITS_TO_SUGGEST: usize = 40;
/// A smaller correction is not worth making.
const LEAST_CORRECTION: Millis = Millis(8);

/// How early or late each note of a run was hit. Errors are in real time, and negative when early.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimingSummary {
    pub windows: Windows,
    pub lanes: LaneCount,
    /// One for each of the chart's notes, in time order.
    pub notes: Vec<NoteResult>,
    /// In hundredths of a percent; `None` for a lane with no notes.
    pub lane_accuracy: [Option<u16>; Lane::COUNT],
    /// The errors of all hits, from the earliest to the latest.
    pub errors: Vec<Millis>,
    /// Whether a person played it at normal speed, so that its errors reflect their offset.
    shows_offset: bool,
}

/// What became of one note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteResult {
    /// In the song's time.
    pub time: Millis,
    /// `None` for a miss.
    pub hit: Option<Hit>,
}

/// How well a note was hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub error: Millis,
    pub grade: Grade,
}

/// The mean and standard deviation of a run's errors, in milliseconds. It is shown as
/// `Mean +4 ms, standard deviation 10 ms`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub mean: f64,
    pub standard_deviation: f64,
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, deviation] = [self.mean, self.standard_deviation].map(|ms| ms.round() as i32);
        let sign = if mean > 0 { "+" } else { "" };
        write!(f, "Mean {sign}{mean} ms, standard deviation {deviation} ms")
    }
}

impl TimingSummary {
    /// `None` unless the course is a chart. Moves that the judge refuses are left out.
    pub fn of(course: &Course, play: &Play) -> Option<Self> {
        let Content::Rhythm(chart) = course.content() else { return None };
        let rate = course.modifiers().rate().times(play.rate);
        let mut by_lane = Lane::ALL.map(|lane| {
            let notes: Vec<_> = chart.notes().iter().copied().filter(|n| n.lane == lane).collect();
            let scorer = (!notes.is_empty()).then(|| Scorer::new(&notes, chart.windows().at(rate)));
            (notes.into_iter(), scorer)
        });
        let mut notes = Vec::with_capacity(chart.notes().len());
        let mut record = |judgment| {
            let run::Judgment::Rhythm(judgment) = judgment else { return };
            let (unjudged, scorer) = &mut by_lane[judgment.lane().index()];
            scorer.iter_mut().for_each(|scorer| scorer.count(judgment));
            let hit = match judgment {
                Judgment::Hit { grade, error, .. } => {
                    Some(Hit { error: rate.to_real_time(error), grade })
                }
                Judgment::Miss { .. } => None,
                _ => return,
            };
            // A lane's notes are judged in order, so this judgment is of its next note.
            notes.extend(unjudged.next().map(|note| NoteResult { time: note.time, hit }));
        };
        let mut judge = Judge::new(course, play.rate);
        play.moves.iter().for_each(|&next| _ = judge.apply(next, &mut record));
        judge.finish(&mut record);
        notes.sort_by_key(|note| note.time);
        let mut errors: Vec<_> = notes.iter().filter_map(|note| Some(note.hit?.error)).collect();
        errors.sort_unstable();
        Some(Self {
            windows: chart.windows(),
            lanes: chart.lanes(),
            notes,
            lane_accuracy: by_lane.map(|(_, scorer)| Some(scorer?.tally().accuracy)),
            errors,
            shows_offset: rate == Rate::NORMAL && !play.aids.contains(&Aid::Autoplay),
        })
    }

    /// `None` if no note was hit.
    pub fn spread(&self) -> Option<Spread> {
        let errors = || self.errors.iter().map(|error| f64::from(error.0));
        let hits = Some(self.errors.len() as f64).filter(|&hits| hits > 0.0)?;
        let mean = errors().sum::<f64>() / hits;
        let variance = errors().map(|error| (error - mean) * (error - mean)).sum::<f64>() / hits;
        Some(Spread { mean, standard_deviation: variance.sqrt() })
    }

    /// The middle error, which a few wild presses do not move.
    pub fn median(&self) -> Option<Millis> {
        self.errors.get(self.errors.len() / 2).copied()
    }

    /// The median error, if it is large and certain enough to be worth taking out of the offset.
    pub fn correction(&self) -> Option<Millis> {
        let (median, hits) = (self.median()?, self.errors.len());
        let half_range = (self.errors[hits * 3 / 4] - self.errors[hits / 4]).0 / 2;
        // On a bell curve, a median's standard error is 1.86 half interquartile ranges over √hits.
        let standard_error = 1.86 * f64::from(half_range) / (hits as f64).sqrt();
        let is_clear =
            median.abs() >= LEAST_CORRECTION && f64::from(median.abs().0) >= 3.0 * standard_error;
        (self.shows_offset && hits >= HITS_TO_SUGGEST && is_clear).then_some(median)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rhythm::{Action, Chart, Note};
    use crate::run::{Modifiers, Move};
    use crate::{ComposedId, Difficulty, Seed, SongId};

    /// A note a second, on the first two lanes in turn, each pressed with its error or not at all.
    fn run(errors: impl IntoIterator<Item = Option<i32>>) -> (Course, Play) {
        let (mut notes, mut play) = (Vec::new(), Play::default());
        for (error, index) in errors.into_iter().zip(0..) {
            let (time, lane) = (Millis(1000 * (index + 1)), Lane::ALL[index as usize % 2]);
            notes.push(Note { time, lane, hold: Millis::ZERO });
            let action = Action::Down(lane).into();
            play.moves.extend(error.map(|error| Move { at: time + Millis(error), action }));
        }
        let song = SongId::Composed(ComposedId::full(Seed(1)));
        let chart = Chart::generated(song, LaneCount::EIGHT, Difficulty::ALL[0], Seed(0), notes);
        (chart.unwrap().into(), play)
    }

    fn summary(errors: impl IntoIterator<Item = Option<i32>>) -> TimingSummary {
        let (course, play) = run(errors);
        TimingSummary::of(&course, &play).unwrap()
    }

    fn cycle(errors: &[i32], hits: usize) -> TimingSummary {
        summary(errors.iter().copied().map(Some).cycle().take(hits))
    }

    #[test]
    fn each_note_has_its_error_and_each_lane_its_accuracy() {
        let summary = summary([Some(0), None, Some(0), Some(-60)]);
        let errors: Vec<_> = summary
            .notes
            .iter()
            .map(|note| (note.time.0, note.hit.map(|hit| hit.error.0)))
            .collect();
        assert_eq!(errors, [(1000, Some(0)), (2000, None), (3000, Some(0)), (4000, Some(-60))]);
        assert_eq!(summary.lane_accuracy[..3], [Some(10_000), Some(3500), None]);
    }

    #[test]
    fn the_spread_is_the_mean_and_the_standard_deviation() {
        let text = |errors| cycle(errors, 10).spread().unwrap().to_string();
        assert_eq!(text(&[-6, 14]), "Mean +4 ms, standard deviation 10 ms");
        assert_eq!(text(&[-3]), "Mean -3 ms, standard deviation 0 ms");
        assert_eq!(summary([None]).spread(), None);
    }

    #[test]
    fn a_correction_needs_enough_hits_and_a_clear_error() {
        assert_eq!(cycle(&[-30, -25, -20], 40).correction(), Some(Millis(-25)));
        assert_eq!(cycle(&[-30, -25, -20], 39).correction(), None);
        assert_eq!(cycle(&[6, 7, 8], 300).correction(), None);
        assert_eq!(cycle(&[-70, 15, 100], 60).correction(), None);
        assert_eq!(summary([None; 50]).correction(), None);
    }

    #[test]
    fn at_another_rate_errors_are_in_real_time_and_suggest_no_correction() {
        let (course, play) = run([Some(40); 50]);
        let double = Modifiers::new(200.try_into().unwrap(), false).unwrap();
        let summary = TimingSummary::of(&course.with_modifiers(double).unwrap(), &play).unwrap();
        assert_eq!((summary.median(), summary.correction()), (Some(Millis(20)), None));
    }
}
