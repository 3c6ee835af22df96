//! Checkpoints that have arrived but are not stored, so that a database's absence makes no run late.
//!
//! Nobody's token can be checked then, but only a ticket's player knows its id, and a checkpoint
//! counts only if it matches the moves of their run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{Millis, TicketId, Timestamp};

use crate::addresses::Permit;
use crate::http::Result;
use crate::limits::CHECKPOINT_MEMORY;

/// Looking for old ones reads them all.
const SWEEP_PERIOD: Millis = Millis::from_seconds(60);

type Key = (TicketId, u16, Millis, [u8; 16]);

/// When each checkpoint that is not stored yet first arrived.
#[derive(Default)]
pub(crate) struct PendingCheckpoints(Mutex<Unstored>);

#[derive(Default)]
struct Unstored {
    first: BTreeMap<Key, (Timestamp, Permit)>,
    next_sweep: Option<Timestamp>,
}

impl PendingCheckpoints {
    /// Keeps the time of a checkpoint's first arrival, if `admit` has a permit for it.
    pub(crate) fn note(
        &self,
        ticket: TicketId,
        checkpoint: Checkpoint,
        now: Timestamp,
        admit: impl FnOnce() -> Result<Permit>,
    ) {
        let mut unstored = self.unstored();
        if unstored.next_sweep.is_none_or(|due| due <= now) {
            unstored.first.retain(|_, (at, _)| now < *at + CHECKPOINT_MEMORY);
            unstored.next_sweep = Some(now + SWEEP_PERIOD);
        }
        if let Entry::Vacant(new) = unstored.first.entry(key(ticket, checkpoint))
            && let Ok(permit) = admit()
        {
            new.insert((now, permit));
        }
    }

    pub(crate) fn first(&self, ticket: TicketId, checkpoint: Checkpoint) -> Option<Timestamp> {
        self.unstored().first.get(&key(ticket, checkpoint)).map(|&(at, _)| at)
    }

    pub(crate) fn forget(&self, ticket: TicketId, checkpoint: Checkpoint) {
        self.unstored().first.remove(&key(ticket, checkpoint));
    }

    fn unstored(&self) -> MutexGuard<'_, Unstored> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(ticket: TicketId, Checkpoint { index, at, hash }: Checkpoint) -> Key {
    (ticket, index, at, hash.0)
}
