//! The letter that sums up a run.

use serde::{Deserialize, Serialize};

/// How good a run was, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Grade {
    D,
    C,
    B,
    A,
    S,
    #[serde(rename = "SS")]
    DoubleS,
}

impl Grade {
    pub(crate) const ALL: [Self; 6] = [Self::D, Self::C, Self::B, Self::A, Self::S, Self::DoubleS];

    /// The least score out of a million that earns it.
    pub(crate) const fn least_score(self) -> u32 {
        [0, 550_000, 720_000, 850_000, 930_000, 980_000][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["D", "C", "B", "A", "S", "SS"][self as usize]
    }

    pub(crate) fn of_score(score: u32) -> Self {
        Self::ALL.into_iter().rfind(|grade| score >= grade.least_score()).unwrap_or(Self::D)
    }
}
