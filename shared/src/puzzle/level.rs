//! A level, and the sizes that it sets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::rng::Rng;

/// A puzzle's step of difficulty, from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u32")]
pub struct Level(pub(super) u32);

const LEVELS_PER_DEPTH: u32 = 8;
const OUT_OF_RANGE: &str = "a level is a whole number from 1 to 4294967295";

impl Level {
    pub const FIRST: Self = Self(1);
    pub const FIRST_WITH_ARROWS: Self = Self(4);
    /// The top of the ranked ladder. Later levels have boards of the same size.
    pub const LAST_RANKED: Self = Self(30);

    pub const fn number(self) -> u32 {
        self.0
    }

    /// The level above, if a number can name it.
    pub fn next(self) -> Option<Self> {
        self.0.checked_add(1).map(Self)
    }

    pub(crate) fn time_limit(self) -> Millis {
        Millis::from_seconds((60 - 2 * (self.step() / 3) as i32).max(45))
    }

    pub(super) fn active_nodes(self) -> usize {
        (5 + 7 * self.step() / 10).min(12)
    }

    pub(super) fn target_edges(self) -> usize {
        let nodes = self.active_nodes();
        (nodes - 1 + self.step() / 2).min(2 * nodes)
    }

    pub(super) fn most_decoys(self) -> usize {
        if self.0 >= 11 { 2 } else { 0 }
    }

    /// The depth of reasoning that a board aims for. It is 1 at the first levels with arrows, and
    /// rises evenly from 2 at level 6 to 5 at level 30: `rng` gives a share of boards the next depth.
    pub(super) fn depth(self, rng: &mut Rng) -> u32 {
        match self.step() as u32 {
            _ if self < Self::FIRST_WITH_ARROWS => 0,
            ..6 => 1,
            level => 2 + (level - 6 + rng.below(LEVELS_PER_DEPTH)) / LEVELS_PER_DEPTH,
        }
    }

    /// Every formula has reached its bound by the top of the ladder, so none can overflow.
    fn step(self) -> usize {
        self.min(Self::LAST_RANKED).0 as usize
    }
}

impl TryFrom<u32> for Level {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        (number > 0).then_some(Self(number)).ok_or(OUT_OF_RANGE)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<u32>().map_err(|_| OUT_OF_RANGE)?.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
