//! The puzzle's course: boards to be played in order.

use serde::{Deserialize, Serialize};

use super::generate::{generate, generate_finale};
use super::{Board, Level, PAUSE, Version};
use crate::{Millis, Seed};

/// Boards in one course: the ladder's 30 with room to spare, and under 100 KiB as written.
const MAX_BOARDS: usize = crate::protocol::limits::CHECKPOINTS;

/// From an easy board with a few arrows to a dense one.
const DAILY_LEVELS: [u32; 4] = [4, 8, 12, 18];
const DAILY_FINALE: Level = Level(26);
pub const DAILY_BOARDS: usize = DAILY_LEVELS.len() + 1;
/// One board of each kind: 42 edges, which take a practised player about a minute.
const RACE_LEVELS: [u32; 3] = [5, 9, 16];

/// Whether a set's boards have deadlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    Timed,
    /// No board has a deadline, and none earns points for time.
    Untimed,
}

/// A puzzle's course: 1 to 100 boards, each of a higher level than the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedSet")]
pub struct BoardSet {
    timing: Timing,
    boards: Vec<Board>,
}

#[derive(Deserialize)]
struct UncheckedSet {
    timing: Timing,
    boards: Vec<Board>,
}

/// Why some boards do not make a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetError {
    #[error("a puzzle course has 1 to {MAX_BOARDS} boards")]
    BoardCount,
    #[error("each board of a puzzle course must have a higher level than the last")]
    LevelOrder,
}

impl BoardSet {
    pub fn new(boards: Vec<Board>, timing: Timing) -> Result<Self, SetError> {
        if !(1..=MAX_BOARDS).contains(&boards.len()) {
            return Err(SetError::BoardCount);
        }
        if !boards.is_sorted_by(|earlier, later| earlier.level() < later.level()) {
            return Err(SetError::LevelOrder);
        }
        Ok(Self { timing, boards })
    }

    /// Levels 1 to 30.
    pub fn ladder(seed: Seed) -> Self {
        Self::practice(Level::FIRST, seed, Timing::Timed)
    }

    /// Five levels, from a warm-up to a finale that is the best of many boards.
    pub fn daily(seed: Seed) -> Self {
        let mut set = Self::of_levels(DAILY_LEVELS.map(Level), seed, Timing::Timed);
        set.boards.push(generate_finale(DAILY_FINALE, seed));
        set
    }

    /// Three levels, for about a minute of play.
    pub fn race(seed: Seed) -> Self {
        Self::of_levels(RACE_LEVELS.map(Level), seed, Timing::Timed)
    }

    /// A race for one of five grades of player, from 0. The middle one is [`Self::race`].
    pub fn graded_race(grade: usize, seed: Seed) -> Self {
        let levels = [[1, 2, 4], [3, 6, 9], RACE_LEVELS, [10, 16, 21], [18, 24, 30]];
        Self::of_levels(levels[grade.min(levels.len() - 1)].map(Level), seed, Timing::Timed)
    }

    /// Thirty levels from `first` up. They are the boards that the same seed's ladder has, or would
    /// have if it went on.
    pub fn practice(first: Level, seed: Seed, timing: Timing) -> Self {
        let levels = std::iter::successors(Some(first), |level| level.next());
        Self::of_levels(levels.take(Level::LAST_RANKED.number() as usize), seed, timing)
    }

    fn of_levels(levels: impl IntoIterator<Item = Level>, seed: Seed, timing: Timing) -> Self {
        Self { timing, boards: levels.into_iter().map(|level| generate(level, seed)).collect() }
    }

    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// The time by which every run is over.
    pub(crate) fn longest_run(&self) -> Millis {
        match self.timing {
            Timing::Untimed => Millis::MAX,
            Timing::Timed => {
                let spans = self.boards.iter().map(|board| board.time_limit() + PAUSE);
                spans.fold(Millis(1) - PAUSE, |sum, span| sum + span)
            }
        }
    }

    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher, version: Version) {
        hasher.update(&[u8::from(self.timing == Timing::Timed)]);
        self.boards.iter().for_each(|board| board.hash_into(hasher, version));
    }
}

impl TryFrom<UncheckedSet> for BoardSet {
    type Error = SetError;

    fn try_from(set: UncheckedSet) -> Result<Self, SetError> {
        Self::new(set.boards, set.timing)
    }
}
