//! A chart: notes that are known to be playable.

use serde::{Deserialize, Serialize};

use super::{Difficulty, Lane};
use crate::{Millis, Seed, SongId};

/// An hour at the highest density, with the most chords, is 54,000 notes.
pub(crate) const MAX_NOTES: usize = 60_000;

/// Songs last up to an hour, and a hold may ring a little past the end.
const LATEST_NOTE: Millis = Millis::from_seconds(61 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Note {
    #[serde(rename = "time_ms")]
    pub time: Millis,
    pub lane: Lane,
    /// How long it is held; zero for a tap.
    #[serde(rename = "hold_ms")]
    pub hold: Millis,
}

impl Note {
    pub fn end(&self) -> Millis {
        self.time + self.hold
    }

    pub fn is_hold(&self) -> bool {
        self.hold > Millis::ZERO
    }
}

/// At least one note, ordered by time and then lane, within the gaps that its difficulty sets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedChart")]
pub struct Chart {
    song: SongId,
    difficulty: Difficulty,
    seed: Seed,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct UncheckedChart {
    song: SongId,
    difficulty: Difficulty,
    seed: Seed,
    notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChartError {
    #[error("the song has no sounds to put notes on")]
    NoNotes,
    #[error("the chart has more than {MAX_NOTES} notes")]
    TooManyNotes,
    #[error("note {index} of the chart {problem}")]
    BadNote { index: usize, problem: &'static str },
}

impl Chart {
    pub fn new(
        song: SongId,
        difficulty: Difficulty,
        seed: Seed,
        notes: Vec<Note>,
    ) -> Result<Self, ChartError> {
        check(difficulty, &notes)?;
        Ok(Self { song, difficulty, seed, notes })
    }

    pub fn song(&self) -> SongId {
        self.song
    }

    pub fn difficulty(&self) -> Difficulty {
        self.difficulty
    }

    /// The seed that picked the lanes; 0 for the song's standard chart.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// When the first note starts.
    pub fn start(&self) -> Millis {
        self.notes[0].time
    }

    /// When the last note ends.
    pub fn end(&self) -> Millis {
        self.notes.iter().map(Note::end).fold(Millis::ZERO, Millis::max)
    }

    /// Feeds the chart to a course's id in a fixed layout, which no serialiser can change.
    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        hasher.update(format!("{} {} {}\n", self.song, self.difficulty, self.seed).as_bytes());
        for note in &self.notes {
            hasher.update(&note.time.0.to_le_bytes());
            hasher.update(&note.hold.0.to_le_bytes());
            hasher.update(&[note.lane.into()]);
        }
    }
}

impl TryFrom<UncheckedChart> for Chart {
    type Error = ChartError;

    fn try_from(chart: UncheckedChart) -> Result<Self, ChartError> {
        Self::new(chart.song, chart.difficulty, chart.seed, chart.notes)
    }
}

fn check(difficulty: Difficulty, notes: &[Note]) -> Result<(), ChartError> {
    if notes.is_empty() {
        return Err(ChartError::NoNotes);
    }
    if notes.len() > MAX_NOTES {
        return Err(ChartError::TooManyNotes);
    }
    let mut previous: Option<&Note> = None;
    let mut hand_free = [Millis::MIN; 2];
    let mut lane_free = [Millis::MIN; Lane::COUNT];
    for (index, note) in notes.iter().enumerate() {
        let refuse = |problem| Err(ChartError::BadNote { index, problem });
        if note.time < Millis::ZERO || note.hold < Millis::ZERO || note.end() > LATEST_NOTE {
            return refuse("lies outside the song");
        }
        if let Some(before) = previous {
            if (note.time, note.lane) <= (before.time, before.lane) {
                return refuse("is out of order");
            }
            if note.time > before.time && note.time - before.time < difficulty.note_gap() {
                return refuse("comes too soon after the one before");
            }
        }
        let hand = note.lane.hand() as usize;
        if note.time < hand_free[hand] {
            return refuse("comes too soon for its hand");
        }
        if note.time < lane_free[note.lane.index()] {
            return refuse("comes too soon for its lane");
        }
        hand_free[hand] = note.end() + difficulty.hand_gap();
        lane_free[note.lane.index()] = note.end() + difficulty.lane_gap();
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
        match check(Difficulty::ALL[4], &notes) {
            Ok(()) => None,
            Err(ChartError::BadNote { problem, .. }) => Some(problem),
            Err(other) => panic!("{other}"),
        }
    }

    #[test]
    fn the_shortest_gaps_are_allowed() {
        assert_eq!(problem(&[(0, 0, 0), (60, 4, 0), (120, 1, 0), (250, 4, 0)]), None);
        assert_eq!(problem(&[(0, 0, 500), (0, 7, 0), (200, 6, 0), (620, 1, 0)]), None);
    }

    #[test]
    fn anything_tighter_is_refused() {
        assert_eq!(problem(&[(0, 0, 0), (59, 4, 0)]), Some("comes too soon after the one before"));
        assert_eq!(problem(&[(0, 0, 0), (0, 3, 0)]), Some("comes too soon for its hand"));
        assert_eq!(problem(&[(0, 0, 500), (619, 1, 0)]), Some("comes too soon for its hand"));
        assert_eq!(problem(&[(0, 0, 500), (689, 0, 0)]), Some("comes too soon for its lane"));
        assert_eq!(problem(&[(0, 4, 0), (0, 0, 0)]), Some("is out of order"));
        assert_eq!(problem(&[(-1, 4, 0)]), Some("lies outside the song"));
        assert_eq!(problem(&[(5, 4, i32::MAX)]), Some("lies outside the song"));
    }
}
