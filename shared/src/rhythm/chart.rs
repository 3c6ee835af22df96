//! A chart: notes that the judge can score.

use serde::Deserialize;

use super::written::WrittenChart;
use super::{Lane, Note, Rating, Version, WindowSet, Windows};
use crate::LaneCount;
use crate::audio::Beat;
use crate::protocol::limits::CHART_NOTES;
use crate::run::{Credit, Rate};
use crate::{Difficulty, Millis, Seed, SongId};

/// An hour at 330 beats a minute.
pub(super) const MAX_BEATS: usize = 20_000;

/// Songs last up to an hour, and a hold may ring a little past the end.
pub(super) const LATEST_NOTE: Millis = Millis::from_seconds(61 * 60);

/// Where a chart came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// Made by the generator. The seed picked the lanes, and is 0 for the song's standard chart.
    Generated { difficulty: Difficulty, seed: Seed },
    /// Written by a person.
    Person(Credit),
}

/// The notes to play to a song, on 4 to 8 lanes.
///
/// It has at least one note. They are ordered by time and then lane, lie inside the song, and do not
/// overlap within a lane. Nothing else is required: jacks may be of any speed, and chords of any size.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "WrittenChart<'static>")]
pub struct Chart {
    song: SongId,
    lanes: LaneCount,
    notes: Vec<Note>,
    window_set: WindowSet,
    source: Source,
    beats: Vec<Beat>,
}

/// Why some notes do not make a chart.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChartError {
    #[error("the song has no sounds to put notes on")]
    NoNotes,
    #[error("the chart has more than {CHART_NOTES} notes")]
    TooManyNotes,
    #[error("note {index} of the chart {problem}")]
    BadNote { index: usize, problem: &'static str },
    #[error("a chart has at most {MAX_BEATS} beats, in time order and inside the song")]
    BadBeats,
    #[error("a chart has either a difficulty and a seed, or a credit and windows")]
    BadSource,
    #[error("songs are charted for 4, 6 or 8 lanes")]
    NotGenerated,
}

impl Chart {
    /// A generator's chart, which has its difficulty's windows.
    pub fn generated(
        song: SongId,
        lanes: LaneCount,
        difficulty: Difficulty,
        seed: Seed,
        notes: Vec<Note>,
    ) -> Result<Self, ChartError> {
        Self::new(song, lanes, notes, difficulty.into(), Source::Generated { difficulty, seed })
    }

    /// A person's chart, whose rating chooses its windows. The choice is stored with the chart, so a
    /// later change to the rating changes no score.
    ///
    /// ```
    /// use pulsegrid_shared::rhythm::{Chart, Lane, Note};
    /// use pulsegrid_shared::run::Credit;
    /// use pulsegrid_shared::{LaneCount, Millis, SongId, SoundHash};
    ///
    /// let tap = |lane: Lane| Note { time: Millis(500), lane, hold: Millis::ZERO };
    /// let chord = LaneCount::FOUR.iter().map(tap).collect();
    /// let song = SongId::File(SoundHash([7; 32]));
    /// let chart = Chart::by_person(song, LaneCount::FOUR, Credit::new("Quad", "Ann")?, chord)?;
    /// assert_eq!((chart.notes().len(), chart.difficulty()), (4, None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn by_person(
        song: SongId,
        lanes: LaneCount,
        credit: Credit,
        notes: Vec<Note>,
    ) -> Result<Self, ChartError> {
        check(lanes, &notes)?;
        let window_set = WindowSet::for_rating(Rating::of(&notes, lanes, Rate::NORMAL));
        let source = Source::Person(credit);
        Ok(Self { song, lanes, notes, window_set, source, beats: Vec::new() })
    }

    pub(super) fn new(
        song: SongId,
        lanes: LaneCount,
        notes: Vec<Note>,
        window_set: WindowSet,
        source: Source,
    ) -> Result<Self, ChartError> {
        check(lanes, &notes)?;
        Ok(Self { song, lanes, notes, window_set, source, beats: Vec::new() })
    }

    /// The same chart with other notes, such as one passage of it to practise.
    pub fn with_notes(&self, notes: Vec<Note>) -> Result<Self, ChartError> {
        check(self.lanes, &notes)?;
        Ok(Self { notes, source: self.source.clone(), beats: self.beats.clone(), ..*self })
    }

    /// The same chart with beats to draw bar lines from. They change neither its id nor any score.
    pub fn with_beats(self, beats: Vec<Beat>) -> Result<Self, ChartError> {
        let are_valid = beats.len() <= MAX_BEATS
            && beats.is_sorted_by(|earlier, later| earlier.time < later.time)
            && beats.iter().all(|beat| (Millis::ZERO..=LATEST_NOTE).contains(&beat.time));
        if are_valid { Ok(Self { beats, ..self }) } else { Err(ChartError::BadBeats) }
    }

    /// The same chart with left and right swapped.
    pub(crate) fn mirrored(&self) -> Self {
        let mut chart = self.clone();
        chart.notes.iter_mut().for_each(|note| note.lane = note.lane.mirrored(self.lanes));
        chart.notes.sort_unstable_by_key(|note| (note.time, note.lane));
        chart
    }

    pub fn song(&self) -> SongId {
        self.song
    }

    pub fn lanes(&self) -> LaneCount {
        self.lanes
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub fn window_set(&self) -> WindowSet {
        self.window_set
    }

    /// Its timing windows, in real time.
    pub fn windows(&self) -> Windows {
        self.window_set.windows()
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The difficulty that it was generated for. A person's chart has none.
    pub fn difficulty(&self) -> Option<Difficulty> {
        match self.source {
            Source::Generated { difficulty, .. } => Some(difficulty),
            Source::Person(_) => None,
        }
    }

    /// The seed that it was generated from. A person's chart has none.
    pub fn seed(&self) -> Option<Seed> {
        match self.source {
            Source::Generated { seed, .. } => Some(seed),
            Source::Person(_) => None,
        }
    }

    /// Its name and author, if a person wrote it.
    pub fn credit(&self) -> Option<&Credit> {
        match &self.source {
            Source::Generated { .. } => None,
            Source::Person(credit) => Some(credit),
        }
    }

    /// Its own beats. If there are none, those of the song's analysis apply.
    pub fn beats(&self) -> &[Beat] {
        &self.beats
    }

    /// How hard it is at this rate.
    pub fn rating(&self, rate: Rate) -> Rating {
        Rating::of(&self.notes, self.lanes, rate)
    }

    /// When the first note starts.
    pub fn start(&self) -> Millis {
        self.notes[0].time
    }

    /// When the last note ends.
    pub fn end(&self) -> Millis {
        self.notes.iter().map(Note::end).fold(Millis::ZERO, Millis::max)
    }

    /// Feeds all but the beats to a course's id, in a fixed layout that no serialiser can change.
    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher, version: Version) {
        // A credit holds no line break, so each field's end is clear.
        let source = match &self.source {
            Source::Generated { difficulty, seed } => format!("{difficulty} {seed}"),
            Source::Person(credit) => format!("by {}\n{}", credit.author(), credit.name()),
        };
        hasher.update(format!("{} {source}\n", self.song).as_bytes());
        match version {
            Version::First => {}
            Version::Second => {
                hasher.update(&[self.lanes.into(), self.window_set.difficulty().into()]);
            }
        }
        for note in &self.notes {
            hasher.update(&note.time.0.to_le_bytes());
            hasher.update(&note.hold.0.to_le_bytes());
            hasher.update(&[note.lane.into()]);
        }
    }
}

pub(super) fn check(lanes: LaneCount, notes: &[Note]) -> Result<(), ChartError> {
    if notes.is_empty() {
        return Err(ChartError::NoNotes);
    }
    if notes.len() > CHART_NOTES {
        return Err(ChartError::TooManyNotes);
    }
    let mut previous: Option<&Note> = None;
    let mut lane_ends = [Millis::MIN; Lane::COUNT];
    for (index, note) in notes.iter().enumerate() {
        let refuse = |problem| Err(ChartError::BadNote { index, problem });
        if note.time < Millis::ZERO || note.hold < Millis::ZERO || note.end() > LATEST_NOTE {
            return refuse("lies outside the song");
        }
        if !lanes.contains(note.lane) {
            return refuse("is in a lane that the chart lacks");
        }
        if previous.is_some_and(|before| (note.time, note.lane) <= (before.time, before.lane)) {
            return refuse("is out of order");
        }
        if note.time <= lane_ends[note.lane.index()] {
            return refuse("overlaps a hold in its lane");
        }
        lane_ends[note.lane.index()] = note.end();
        previous = Some(note);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(notes: &[(i32, usize, i32)]) -> Option<&'static str> {
        let notes: Vec<_> = notes
            .iter()
            .map(|&(time, lane, hold)| Note {
                time: Millis(time),
                lane: Lane::ALL[lane],
                hold: Millis(hold),
            })
            .collect();
        match check(LaneCount::FOUR, &notes) {
            Ok(()) => None,
            Err(ChartError::BadNote { problem, .. }) => Some(problem),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn any_jack_or_chord_is_allowed() {
        assert_eq!(problem(&[(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 3, 0), (1, 0, 0)]), None);
        assert_eq!(problem(&[(0, 0, 500), (200, 1, 0), (501, 0, 0)]), None);
    }

    #[test]
    fn what_the_judge_cannot_score_is_refused() {
        assert_eq!(problem(&[(0, 0, 500), (500, 0, 0)]), Some("overlaps a hold in its lane"));
        assert_eq!(problem(&[(0, 4, 0)]), Some("is in a lane that the chart lacks"));
        assert_eq!(problem(&[(0, 3, 0), (0, 0, 0)]), Some("is out of order"));
        assert_eq!(problem(&[(0, 3, 0), (0, 3, 0)]), Some("is out of order"));
        assert_eq!(problem(&[(-1, 3, 0)]), Some("lies outside the song"));
        assert_eq!(problem(&[(5, 3, i32::MAX)]), Some("lies outside the song"));
    }
}
