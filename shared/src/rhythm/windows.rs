//! Timing windows: how close to a note a press must be.

use serde::{Deserialize, Serialize};

use super::Rating;
use crate::run::Rate;
use crate::{Difficulty, Millis};

/// The lowest rating, in tenths, of a person's chart that gets each set after the first. Each lies
/// between the usual ratings of two neighbouring difficulties' generated charts.
const LOWEST_RATINGS: [u16; 4] = [27, 43, 65, 95];

/// How far from a note, to either side and inclusive, a press earns each grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Windows {
    pub perfect: Millis,
    pub great: Millis,
    pub good: Millis,
}

impl Windows {
    /// The same lengths of real time, measured in the time of a song that plays at `rate`.
    pub(super) fn at(self, rate: Rate) -> Self {
        let [perfect, great, good] =
            [self.perfect, self.great, self.good].map(|window| rate.to_run_time(window));
        Self { perfect, great, good }
    }
}

/// One of the five sets of timing windows, from 0 (the widest, as on Easy) to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WindowSet(Difficulty);

impl WindowSet {
    /// The set of the difficulty whose generated charts are about this hard.
    pub(crate) fn for_rating(rating: Rating) -> Self {
        Self(Difficulty::ALL[LOWEST_RATINGS.partition_point(|&lowest| lowest <= rating.tenths())])
    }

    /// The difficulty whose generated charts have this set.
    pub const fn difficulty(self) -> Difficulty {
        self.0
    }

    pub const fn windows(self) -> Windows {
        let (perfect, great, good) =
            [(45, 90, 135), (40, 80, 125), (35, 70, 115), (30, 60, 105), (25, 50, 95)]
                [self.0.index()];
        Windows { perfect: Millis(perfect), great: Millis(great), good: Millis(good) }
    }
}

impl From<Difficulty> for WindowSet {
    fn from(difficulty: Difficulty) -> Self {
        Self(difficulty)
    }
}
