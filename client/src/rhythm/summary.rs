//! How a rhythm run was timed, worked out from its replay for the results screen.

use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{self, Chart, Grade, Lane, Windows};
use pulsegrid_shared::run::{Action, Aid, Judge, Judgment, Move, Play, Rate, Tally};

/// With fewer hits, a median says more about one passage than about the player's set-up.
const HITS_TO_SUGGEST: usize = 40;
/// A smaller correction is not worth making.
const LEAST_CORRECTION: Millis = Millis(8);

/// A note's time, and its error and grade if it was hit.
pub(super) type Mark = (Millis, Option<(Millis, Grade)>);

pub(crate) struct Summary {
    pub(super) windows: Windows,
    pub(super) marks: Vec<Mark>,
    /// In hundredths of a percent; none for a lane with no notes.
    pub(super) lanes: [Option<u16>; Lane::COUNT],
    /// The hits' errors in real time, in order.
    pub(super) errors: Vec<Millis>,
    /// Whether the errors are a person's, against music at its own speed.
    is_telling: bool,
}

impl Summary {
    pub(crate) fn new(chart: &Arc<Chart>, play: &Play) -> Self {
        // A lane's notes are judged in their order, which tells each judgment's note.
        let mut times = Lane::ALL.map(|lane| {
            chart.notes().iter().filter(move |note| note.lane == lane).map(|note| note.time)
        });
        let (mut marks, percent) = (Vec::new(), i32::from(play.rate.percent()));
        let mut mark = |judgment| {
            let (lane, hit) = match judgment {
                Judgment::Rhythm(rhythm::Judgment::Hit { lane, grade, error }) => {
                    (lane, Some((Millis(error.0 * 100 / percent), grade)))
                }
                Judgment::Rhythm(rhythm::Judgment::Miss { lane }) => (lane, None),
                _ => return,
            };
            marks.extend(times[lane.index()].next().map(|time| (time, hit)));
        };
        let course = pulsegrid_shared::run::Content::Rhythm(Arc::clone(chart)).into();
        let mut judge = Judge::new(&course, play.rate);
        play.moves.iter().for_each(|&next| _ = judge.apply(next, &mut mark));
        judge.finish(&mut mark);
        marks.sort_by_key(|&(time, _)| time);
        let mut errors: Vec<_> = marks.iter().filter_map(|(_, hit)| Some((*hit)?.0)).collect();
        errors.sort_unstable();
        Self {
            windows: chart.difficulty().windows(),
            marks,
            lanes: Lane::ALL.map(|lane| lane_accuracy(chart, play, lane)),
            errors,
            is_telling: play.rate == Rate::NORMAL && !play.aids.contains(&Aid::Autoplay),
        }
    }

    /// Negative if the player tends to be early.
    pub(crate) fn median(&self) -> Option<Millis> {
        self.errors.get(self.errors.len() / 2).copied()
    }

    /// The middle half of the errors lie within this much to either side.
    pub(super) fn spread(&self) -> Option<Millis> {
        let quartile = |which: usize| self.errors.get(self.errors.len() * which / 4);
        Some(Millis((quartile(3)?.0 - quartile(1)?.0) / 2))
    }

    /// The median error, if it is large and sure enough to be worth taking out of the offset.
    pub(crate) fn correction(&self) -> Option<Millis> {
        let (median, hits) = (self.median()?, self.errors.len());
        // For errors on a bell curve, a median's standard error is 1.86 spreads over √hits.
        let doubt = 1.86 * self.spread()?.0 as f32 / (hits as f32).sqrt();
        let is_clear = median.abs() >= LEAST_CORRECTION && median.abs().0 as f32 >= 3.0 * doubt;
        (self.is_telling && hits >= HITS_TO_SUGGEST && is_clear).then_some(median)
    }
}

/// What the judge makes of one lane's notes and moves by themselves.
fn lane_accuracy(chart: &Chart, play: &Play, lane: Lane) -> Option<u16> {
    let notes = chart.notes().iter().copied().filter(|note| note.lane == lane).collect();
    let alone = Chart::new(chart.song(), chart.difficulty(), chart.seed(), notes).ok()?;
    let own = [rhythm::Action::Down(lane), rhythm::Action::Up(lane)].map(Action::from);
    let moves = play.moves.iter().copied().filter(|next: &Move| own.contains(&next.action));
    let play = Play { moves: moves.collect(), rate: play.rate, ..Play::default() };
    match play.verify(&alone.into()).ok()?.tally {
        Tally::Rhythm(tally) => Some(tally.accuracy),
        Tally::Puzzle(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::rhythm::{Difficulty, Note};
    use pulsegrid_shared::{ComposedId, Seed, SongId};

    use super::*;

    /// A note a second, on the first two lanes in turn, each pressed with its error or not at all.
    fn summary(errors: impl IntoIterator<Item = Option<i32>>) -> Summary {
        let (mut notes, mut play) = (Vec::new(), Play::default());
        for (error, index) in errors.into_iter().zip(0..) {
            let (time, lane) = (Millis(1000 * (index + 1)), Lane::ALL[index as usize % 2]);
            notes.push(Note { time, lane, hold: Millis::ZERO });
            let action = rhythm::Action::Down(lane).into();
            play.moves.extend(error.map(|error| Move { at: time + Millis(error), action }));
        }
        let song = SongId::Composed(ComposedId::full(Seed(1)));
        Summary::new(&Chart::new(song, Difficulty::ALL[0], Seed(0), notes).unwrap().into(), &play)
    }

    fn cycle(errors: &[i32], hits: usize) -> Summary {
        summary(errors.iter().copied().map(Some).cycle().take(hits))
    }

    #[test]
    fn each_note_has_its_error_and_each_lane_its_accuracy() {
        let summary = summary([Some(0), None, Some(0), Some(-60)]);
        let errors: Vec<_> =
            summary.marks.iter().map(|(at, hit)| (at.0, hit.map(|hit| hit.0.0))).collect();
        assert_eq!(errors, [(1000, Some(0)), (2000, None), (3000, Some(0)), (4000, Some(-60))]);
        assert_eq!(summary.lanes[..3], [Some(10_000), Some(3500), None]);
    }

    #[test]
    fn a_correction_needs_enough_hits_and_a_clear_error() {
        assert_eq!(cycle(&[-30, -25, -20], 40).correction(), Some(Millis(-25)));
        assert_eq!(cycle(&[-30, -25, -20], 39).correction(), None);
        assert_eq!(cycle(&[6, 7, 8], 300).correction(), None);
        assert_eq!(cycle(&[-70, 15, 100], 60).correction(), None);
        assert_eq!(summary([None; 50]).correction(), None);
    }
}
