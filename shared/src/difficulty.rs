//! The five difficulties.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How hard a generated chart or a quick match is, from 0 (Easy) to 4 (Master).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Difficulty(u8);

const OUT_OF_RANGE: &str = "a difficulty is 0 to 4";

impl Difficulty {
    pub const ALL: [Self; 5] = [Self(0), Self(1), Self(2), Self(3), Self(4)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn name(self) -> &'static str {
        ["Easy", "Normal", "Hard", "Expert", "Master"][self.index()]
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
