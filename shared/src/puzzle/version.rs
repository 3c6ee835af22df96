//! The released versions of the puzzle's rules. Each is kept, since stored replays need it.

use super::BoardSet;

/// Which rules judge a puzzle's course. Each has the number that its courses name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// No arrows and no restarts. Par earns half a board's base, and an undo is free but reopens no stroke.
    First = 1,
    /// Arrows and restarts. Par earns more than time can, and undoing its loss is a mistake.
    Second = 2,
}

impl Version {
    /// The one that new courses get.
    pub(crate) const NEWEST: Self = Self::Second;
    pub const ALL: [Self; 2] = [Self::First, Self::Second];

    pub(crate) fn numbered(number: u16) -> Option<Self> {
        Self::ALL.into_iter().find(|&version| version as u16 == number)
    }

    /// Whether these rules know everything that the boards hold.
    pub(crate) fn can_judge(self, set: &BoardSet) -> bool {
        match self {
            Self::First => set.boards().iter().all(|board| board.arrows().is_empty()),
            Self::Second => true,
        }
    }
}
