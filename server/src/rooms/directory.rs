//! This node's rows in the table of rooms, on their way to the database.
//!
//! Whatever has changed while one commit was under way goes into the next, so opening and closing
//! many rooms costs few commits.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, Phase, RoomCode, RoomListing};
use pulsegrid_shared::race::Room;
use tokio::sync::{Notify, oneshot};
use tokio::time::sleep;

use super::limits::STORE_RETRY;
use crate::http::{Refusal, Result};
use crate::secrets::random;
use crate::store::{PublicRoom, QUERY_TIME, RoomChange, Store, within};

impl PublicRoom {
    pub(super) fn of(room: &Room, code: RoomCode) -> Option<Self> {
        let access = Some(room.access()).filter(|&access| access != Access::Private)?;
        Some(match room.listing() {
            Some(listing) => Self { list_order: Some(list_order(&listing)), listing },
            None => {
                let (course, phase) = (room.selection().summary.clone(), room.phase());
                let listing = RoomListing { code, access, course, phase, players: Vec::new() };
                Self { listing, list_order: None }
            }
        })
    }
}

/// Rooms that can be joined come first, and of those the ones that will race soonest.
pub(super) fn list_order(room: &RoomListing) -> i64 {
    let class = 2 * usize::from(!room.has_space()) + usize::from(room.phase != Phase::Lobby);
    (class * (ROOM_MEMBERS + 1) + ROOM_MEMBERS.saturating_sub(room.players.len())) as i64
}

/// Writes the changes to this node's rooms to the database, where other nodes find them.
pub(super) struct Directory {
    pub(super) node_id: String,
    unsaved: Mutex<Unsaved>,
    changed: Notify,
}

#[derive(Default)]
struct Unsaved {
    /// Only a room's latest change matters, which bounds these while the database is away.
    changes: HashMap<RoomCode, RoomChange>,
    claims: Vec<(RoomCode, oneshot::Sender<Result<bool>>)>,
}

impl Directory {
    pub(super) fn new() -> Self {
        let node_id = format!("{:016x}", u64::from_le_bytes(random()));
        Self { node_id, unsaved: Mutex::default(), changed: Notify::new() }
    }

    pub(super) fn note(&self, code: RoomCode, change: RoomChange) {
        self.unsaved().changes.insert(code, change);
        self.changed.notify_one();
    }

    /// Whether the code is now this node's. If so, every node can find its room.
    pub(super) async fn claim(&self, code: RoomCode) -> Result<bool> {
        let (answer, answered) = oneshot::channel();
        {
            let mut unsaved = self.unsaved();
            unsaved.changes.entry(code).or_insert(RoomChange::Open(None));
            unsaved.claims.push((code, answer));
        }
        self.changed.notify_one();
        answered.await.map_err(Refusal::internal)?
    }

    /// A change that cannot be written stays for the next try. A claim fails at once, since a request waits.
    pub(super) async fn keep_saving(&self, store: &Store) -> Infallible {
        loop {
            self.changed.notified().await;
            let Unsaved { changes, claims } = std::mem::take(&mut *self.unsaved());
            let changes: Vec<_> = changes.into_iter().collect();
            if changes.is_empty() {
                continue;
            }
            let taken = within(QUERY_TIME, store.change_rooms(&self.node_id, &changes)).await;
            let taken = taken.map_err(|error| Refusal::from(error).0);
            for (code, answer) in claims {
                let is_own = taken.as_ref().map(|taken| !taken.contains(&code));
                drop(answer.send(is_own.map_err(|error| Refusal::from(error.clone()))));
            }
            if taken.is_err() {
                for (code, change) in changes {
                    self.unsaved().changes.entry(code).or_insert(change);
                }
                sleep(STORE_RETRY).await;
                self.changed.notify_one();
            }
        }
    }

    fn unsaved(&self) -> MutexGuard<'_, Unsaved> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
