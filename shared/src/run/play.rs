//! What a player did, and under which conditions.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Course, Judge, Move, MoveError, Outcome, Rate};

/// A press and a release for every note of the largest chart, and as many again for slips.
pub(crate) const MAX_MOVES: usize = 250_000;

/// Help that keeps a run off the leaderboards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aid {
    Pause,
    Seek,
    Loop,
    Hints,
    Autoplay,
    /// The song did not play at the course's speed.
    Rate,
}

impl fmt::Display for Aid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pause => "pause",
            Self::Seek => "seek",
            Self::Loop => "loop",
            Self::Hints => "hints",
            Self::Autoplay => "autoplay",
            Self::Rate => "another rate",
        })
    }
}

/// How well a bot plays, read from a number between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill(u16);

impl Skill {
    pub const FLAWLESS: Self = Self(1000);

    pub const fn per_mille(per_mille: u16) -> Self {
        Self(if per_mille < 1000 { per_mille } else { 1000 })
    }

    /// How far it falls short of flawless.
    pub(crate) fn lack_per_mille(self) -> u32 {
        (1000 - self.0).into()
    }
}

impl FromStr for Skill {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f32>() {
            Ok(skill @ 0.0..=1.0) => Ok(Self((skill * 1000.0).round() as u16)),
            _ => Err("a skill is a number from 0 to 1"),
        }
    }
}

/// A run's moves in time order, with all else that its result depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Play {
    /// The practice speed, as a share of the course's own. Any but 100 keeps the run unranked.
    #[serde(default)]
    pub rate: Rate,
    #[serde(default)]
    pub aids: BTreeSet<Aid>,
    pub moves: Vec<Move>,
}

impl Play {
    /// Judges the moves from the start.
    pub fn verify(&self, course: &Course) -> Result<Outcome, MoveError> {
        let mut judge = Judge::new(course, self.rate);
        for &next in &self.moves {
            judge.apply(next, |_| {})?;
        }
        Ok(judge.finish(|_| {}))
    }

    /// An aid that keeps this run unranked, if it used any.
    pub fn aid_used(&self) -> Option<Aid> {
        self.aids.first().copied().or((self.rate != Rate::NORMAL).then_some(Aid::Rate))
    }
}
