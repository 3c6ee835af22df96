//! How many lanes a chart has.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const OUT_OF_RANGE: &str = "a chart has 4 to 8 lanes";

/// How many lanes a chart has: 4 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct LaneCount(u8);

impl LaneCount {
    pub const FOUR: Self = Self(4);
    pub const SIX: Self = Self(6);
    pub const EIGHT: Self = Self(8);
    pub const ALL: [Self; 5] = [Self(4), Self(5), Self(6), Self(7), Self(8)];
    /// Those that every song has generated charts for.
    pub const GENERATED: [Self; 3] = [Self::FOUR, Self::SIX, Self::EIGHT];

    pub const fn get(self) -> usize {
        self.0 as usize
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_generated(self) -> bool {
        Self::GENERATED.contains(&self)
    }

    /// Itself if songs are charted for it, and otherwise the count with one lane fewer.
    pub const fn nearest_generated(self) -> Self {
        Self(self.0 / 2 * 2)
    }
}

impl Default for LaneCount {
    fn default() -> Self {
        Self::EIGHT
    }
}

impl TryFrom<u8> for LaneCount {
    type Error = &'static str;

    fn try_from(count: u8) -> Result<Self, Self::Error> {
        Self::ALL.into_iter().find(|known| known.0 == count).ok_or(OUT_OF_RANGE)
    }
}

impl From<LaneCount> for u8 {
    fn from(lanes: LaneCount) -> Self {
        lanes.0
    }
}

impl FromStr for LaneCount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<u8>().map_err(|_| OUT_OF_RANGE)?.try_into()
    }
}

impl fmt::Display for LaneCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
