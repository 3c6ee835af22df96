//! Hashes that commit a player to their moves while the run is still going.
//!
//! Where a score depends on time, a server that receives each one promptly knows that the moves
//! before it were not worked out afterwards.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Move;
use crate::id::serde_as_text;
use crate::{InvalidId, Millis};

/// More than the ladder has.
const RESERVED_STAGES: usize = 32;

/// A run's moves up to the end of one of its stages, such as a puzzle's board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Checkpoint {
    /// Counts from 0 in each run.
    pub index: u16,
    /// The time of the move that ended the stage.
    pub at: Millis,
    /// Covers that move and every one before it, with their times.
    pub hash: MovesHash,
}

/// A hash of timed moves, written as 32 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MovesHash(pub [u8; 16]);

impl fmt::Display for MovesHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl FromStr for MovesHash {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        hex::FromHex::from_hex(text).map(Self).map_err(|_| InvalidId("hash of moves"))
    }
}

serde_as_text!(MovesHash, "A hash of a run's moves so far: 32 hex digits.");

/// The checkpoints of one run, and the running hash that makes the next.
#[derive(Clone, Debug)]
pub(super) struct CheckpointLog {
    hasher: blake3::Hasher,
    checkpoints: Vec<Checkpoint>,
}

impl CheckpointLog {
    /// Takes its memory now, so that a move allocates nothing.
    pub(super) fn new() -> Self {
        let hasher = blake3::Hasher::new_derive_key("pulsegrid checkpoint");
        Self { hasher, checkpoints: Vec::with_capacity(RESERVED_STAGES) }
    }

    /// Takes in a move, after which the run has ended this many stages.
    pub(super) fn record(&mut self, next: Move, stages_ended: usize) {
        self.hasher.update(&next.at.0.to_le_bytes()).update(&next.action_bytes());
        if stages_ended > self.checkpoints.len() {
            let mut hash = MovesHash([0; 16]);
            self.hasher.finalize_xof().fill(&mut hash.0);
            let index = self.checkpoints.len() as u16;
            self.checkpoints.push(Checkpoint { index, at: next.at, hash });
        }
    }

    pub(super) fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }
}
