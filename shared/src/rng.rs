//! The one source of randomness for generators and bots: PCG32 (XSH RR 64/32).

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand_core::Rng as _;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// The number that a generator's choices follow from.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Seed(pub u32);

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

/// Ranges are derived here, not by `rand`, whose methods may change their results between versions.
#[derive(Clone, Debug)]
pub(crate) struct Rng(Pcg32);

impl Rng {
    /// Each `purpose` gets an unrelated sequence from the same seed.
    pub(crate) fn new(seed: Seed, purpose: &str) -> Self {
        let hash = blake3::Hasher::new()
            .update(&seed.0.to_le_bytes())
            .update(purpose.as_bytes())
            .finalize();
        let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| hash.as_bytes()[at + i]));
        Self(Pcg32::new(word(0), word(8) >> 1))
    }

    /// A number in `0..bound`, or 0 if `bound` is 0.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    pub(crate) fn between(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start().wrapping_add_unsigned(self.below(range.end().abs_diff(*range.start()) + 1))
    }

    /// True `per_mille` times in a thousand.
    pub(crate) fn chance(&mut self, per_mille: u32) -> bool {
        self.below(1000) < per_mille
    }
}
