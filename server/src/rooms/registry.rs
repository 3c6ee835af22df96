//! The rooms that are open on this server.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{ErrorCode, RoomCode};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::live::LiveRoom;
use super::starts::Starts;
use crate::app::random;
use crate::clock::Clock;
use crate::courses::Programme;
use crate::http::{Refusal, Result};
use crate::limits::{ROOM_TICK, ROOMS, ROOMS_PER_PLAYER, SOCKET_LINGER, SOCKETS};

pub(crate) struct Rooms {
    pub(crate) starts: Arc<Starts>,
    open: Mutex<HashMap<RoomCode, Listing>>,
    sockets: Arc<Semaphore>,
    clock: Clock,
}

struct Listing {
    creator: PlayerId,
    room: Arc<LiveRoom>,
}

impl Rooms {
    pub(crate) fn new(clock: Clock) -> Self {
        let sockets = Semaphore::new(SOCKETS as usize).into();
        Self { starts: Arc::default(), open: Mutex::default(), sockets, clock }
    }

    pub(super) fn open(&self, creator: PlayerId, programme: Programme) -> Result<RoomCode> {
        let mut open = self.listings();
        if open.len() >= ROOMS {
            return Err(Refusal::new(ErrorCode::Busy, "the server has too many rooms open"));
        }
        let own = open.values().filter(|own| own.creator == creator && !own.room.is_closed());
        if own.count() >= ROOMS_PER_PLAYER {
            let message = format!("you already have {ROOMS_PER_PLAYER} rooms open");
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        let code = loop {
            let code = RoomCode::from_random(random());
            if !open.contains_key(&code) {
                break code;
            }
        };
        let (starts, clock) = (Arc::clone(&self.starts), self.clock.clone());
        let room = Arc::new(LiveRoom::new(code, creator, programme, starts, clock));
        open.insert(code, Listing { creator, room });
        Ok(code)
    }

    pub(crate) fn find(&self, code: RoomCode) -> Result<Arc<LiveRoom>> {
        let room = self.listings().get(&code).map(|listing| Arc::clone(&listing.room));
        room.filter(|room| !room.is_closed())
            .ok_or_else(|| Refusal::new(ErrorCode::NotFound, format!("there is no room {code}")))
    }

    pub(super) fn admit_socket(&self) -> Result<OwnedSemaphorePermit> {
        (Arc::clone(&self.sockets).try_acquire_owned())
            .map_err(|_| Refusal::new(ErrorCode::Busy, "the server has too many sockets open"))
    }

    /// Tells every room the time, and forgets those that have closed. One sweep for all rooms
    /// spares each of them a task and a timer.
    pub(crate) async fn keep_time(&self) -> Infallible {
        loop {
            sleep(ROOM_TICK).await;
            self.listings().retain(|_, listing| listing.room.tick());
        }
    }

    /// Closes every room, and waits a moment for their sockets to say goodbye.
    pub(crate) async fn close(&self) {
        self.listings().drain().for_each(|(_, listing)| listing.room.hang_up());
        drop(timeout(SOCKET_LINGER, self.sockets.acquire_many(SOCKETS)).await);
    }

    fn listings(&self) -> MutexGuard<'_, HashMap<RoomCode, Listing>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
