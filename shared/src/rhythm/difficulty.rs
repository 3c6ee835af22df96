//! The five difficulties, and the limits that each sets on a chart.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Millis;

/// From 0, the easiest, to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Difficulty(u8);

/// How far from a note, to either side and inclusive, a press earns each grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Windows {
    pub perfect: Millis,
    pub great: Millis,
    pub good: Millis,
}

const OUT_OF_RANGE: &str = "a difficulty is 0 to 4";

impl Difficulty {
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn name(self) -> &'static str {
        ["Easy", "Normal", "Hard", "Expert", "Master"][self.index()]
    }

    pub const fn windows(self) -> Windows {
        let (perfect, great, good) =
            [(45, 90, 135), (40, 80, 125), (35, 70, 115), (30, 60, 105), (25, 50, 95)]
                [self.index()];
        Windows { perfect: Millis(perfect), great: Millis(great), good: Millis(good) }
    }

    /// The shortest gap between one note time and the next.
    pub(crate) const fn note_gap(self) -> Millis {
        Millis([400, 220, 140, 90, 60][self.index()])
    }

    /// The shortest gap from the end of a note to the same hand's next.
    pub(crate) const fn hand_gap(self) -> Millis {
        Millis([400, 300, 200, 160, 120][self.index()])
    }

    /// The shortest gap from the end of a note to the next in its lane: two Good windows, so that
    /// no press is ever meant for two notes.
    pub(crate) const fn lane_gap(self) -> Millis {
        Millis(2 * self.windows().good.0)
    }
}

impl TryFrom<u8> for Difficulty {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        Self::ALL.get(usize::from(index)).copied().ok_or(OUT_OF_RANGE)
    }
}

impl From<Difficulty> for u8 {
    fn from(difficulty: Difficulty) -> Self {
        difficulty.0
    }
}

impl FromStr for Difficulty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match Self::ALL.into_iter().find(|named| named.name().eq_ignore_ascii_case(text)) {
            Some(named) => Ok(named),
            None => text.parse::<u8>().map_err(|_| OUT_OF_RANGE)?.try_into(),
        }
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
