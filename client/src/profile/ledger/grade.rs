//! The letter that sums up a run.

use pulsegrid_shared::puzzle;
use pulsegrid_shared::rhythm::FLAWLESS;
use serde::{Deserialize, Serialize};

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

    /// The least rhythm score that earns it.
    pub(crate) const fn least_score(self) -> u32 {
        [0, 550_000, 720_000, 850_000, 930_000, 980_000][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["D", "C", "B", "A", "S", "SS"][self as usize]
    }

    pub(crate) fn of_score(score: u32) -> Self {
        Self::ALL.into_iter().rfind(|grade| score >= grade.least_score()).unwrap_or(Self::D)
    }

    /// Each board that was begun offers three marks: done, at par, and clean. A restart can turn a
    /// guess into par, so SS is for a run with none.
    pub(crate) fn of_boards(tally: &puzzle::Tally, boards: u32) -> Self {
        let offered = 3 * u64::from(tally.completed.saturating_add(1).min(boards).max(1));
        let marks: u64 = [tally.completed, tally.at_par, tally.clean].map(u64::from).iter().sum();
        Self::of_score((marks.min(offered) * u64::from(FLAWLESS) / offered) as u32)
            .min(if tally.restarts > 0 { Self::S } else { Self::DoubleS })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_par_on_every_board_at_the_first_try_earns_ss() {
        let grade = |at_par, restarts| {
            Grade::of_boards(
                &puzzle::Tally { completed: 5, clean: 5, at_par, restarts, ..Default::default() },
                5,
            )
        };
        assert_eq!([grade(5, 0), grade(5, 1), grade(1, 0)], [Grade::DoubleS, Grade::S, Grade::B]);
    }
}
