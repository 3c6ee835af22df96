//! Telling a copied run from an honest one, even if some of its moves have been nudged.
//!
//! Nobody can repeat another's timing errors to the millisecond. A [`Signature`] finds the few
//! runs worth comparing, [`matches()`] compares two of them, and [`is_copied`] says which is the copy.

mod comparison;
mod signature;

pub use comparison::{Match, Sighting, is_copied, matches};
pub use signature::{KEYS, Secret, Signature};

use crate::Millis;

/// Two timings agree if they differ by no more than this.
const NUDGE: Millis = Millis(2);
/// With fewer successes, a near match could be chance. Only an exact one then shows a copy.
const LEAST_SUCCESSES: usize = 20;
