//! Whether a run's boards were drawn at a pace that a hand can keep.

use super::Attempt;
use crate::Millis;

/// Seeing a board and drawing it takes a person longer than this for each of its edges. It is
/// counted from when the board appears, so a dropped frame or a late stamp only adds to it.
const FASTEST_HAND_MS_PER_EDGE: i32 = 80;
/// Connections closer together than this are one sweep of a pointer, or were stamped in one frame.
const SWEEP: Millis = Millis(40);
/// Fewer gaps between connections could all fall in one frame that froze.
const LEAST_GAPS: usize = 8;

/// How fast the completed boards were drawn. It has no part in the score.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    has_rushed_board: bool,
    gaps: usize,
    sweeps: usize,
}

impl Pace {
    pub(super) fn count(&mut self, attempt: &Attempt, completed_at: Millis) {
        let least = Millis(FASTEST_HAND_MS_PER_EDGE * attempt.pattern_edges_made() as i32);
        self.has_rushed_board |= completed_at - attempt.appeared() < least;
        for pair in attempt.made().windows(2) {
            self.gaps += 1;
            self.sweeps += usize::from(pair[1].at - pair[0].at < SWEEP);
        }
    }

    /// A pattern turns at most of its nodes, so no hand sweeps through most of its edges.
    pub(super) fn is_inhuman(self) -> bool {
        self.has_rushed_board || (self.gaps >= LEAST_GAPS && 2 * self.sweeps > self.gaps)
    }
}
