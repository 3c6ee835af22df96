//! Keys under which a run is indexed, so that a copy finds it without a search.
//!
//! A key is 32 comparisons, each of which says whether one success was timed later than another.
//! Nudging a few moves can only turn the comparisons that were nearly ties, so a new run also looks
//! under its keys with those turned. A secret chooses the successes, so a cheat cannot aim at them.

use super::{LEAST_SUCCESSES, NUDGE};
use crate::CourseId;
use crate::run::Success;

/// Keys of one run. For a steady player, a copy with a tenth of its moves nudged misses about one
/// key in twenty, and it must miss them all.
pub const KEYS: usize = 6;
const COMPARISONS: usize = 32;
/// Near ties of one key that are turned, singly and in pairs. It bounds a run's look-ups at 636.
const MOST_TURNED: usize = 14;

/// A server's key, which chooses the successes that are compared. Stored keys depend on it, and on
/// every step in this file.
#[derive(Clone, Copy)]
pub struct Secret([u8; 32]);

impl Secret {
    pub fn new(text: &str) -> Self {
        Self(blake3::derive_key("pulsegrid copy signature", text.as_bytes()))
    }
}

/// The keys that a run is indexed under, and the keys to look up to find a run that it copies. Both
/// are empty for a short run.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub keys: Vec<i64>,
    pub look_ups: Vec<i64>,
}

impl Signature {
    pub fn of(successes: &[Success], course: CourseId, secret: Secret) -> Self {
        let mut signature = Self::default();
        if successes.len() < LEAST_SUCCESSES {
            return signature;
        }
        // For each key, the two sides of each comparison and a mask; then the course's own two.
        let mut bytes = [0; 4 * (KEYS * (2 * COMPARISONS + 1) + 2)];
        blake3::Hasher::new_keyed(&secret.0).update(&course.0).finalize_xof().fill(&mut bytes);
        let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let mut random = || words.next().unwrap_or_default();
        let (prefix, salt) = (random(), random());

        // Successes are placed on a ring by their targets. A point on it chooses the next one, so
        // a miss changes only the choices that fell on that note.
        let place = |success: &Success| (scramble(success.target ^ salt), success.timing);
        let mut ring: Vec<_> = successes.iter().map(place).collect();
        ring.sort_unstable_by_key(|&(place, _)| place);
        let after = |point: u32| ring.partition_point(|&(place, _)| place < point) % ring.len();

        // A course's keys lie together in the database's index.
        let key = |bits: u32| (u64::from(prefix) << 32 | u64::from(bits)).cast_signed();
        for _ in 0..KEYS {
            let (mut bits, mut ties) = (random(), Vec::new());
            for comparison in 0..COMPARISONS {
                let (one, other) = (after(random()), after(random()));
                let (bit, lead) = (1 << comparison, (ring[one].1 - ring[other].1).0);
                bits ^= if lead > 0 { bit } else { 0 };
                // How far one of the two must move to turn it.
                let margin = if lead > 0 { lead } else { 1_i32.saturating_sub(lead) };
                if one != other && margin <= NUDGE.0 {
                    ties.push((margin, bit));
                }
            }
            ties.sort_unstable();
            ties.truncate(MOST_TURNED);
            signature.keys.push(key(bits));
            signature.look_ups.push(key(bits));
            for (index, &(_, first)) in ties.iter().enumerate() {
                let seconds = ties[..index].iter().map(|&(_, second)| second).chain([0]);
                signature.look_ups.extend(seconds.map(|second| key(bits ^ first ^ second)));
            }
        }
        signature
    }
}

/// Spreads similar numbers evenly, and never gives two of them the same result.
fn scramble(number: u32) -> u32 {
    let round = |x: u32| (x ^ x >> 16).wrapping_mul(0x9e37_79b1);
    round(round(round(number)))
}
