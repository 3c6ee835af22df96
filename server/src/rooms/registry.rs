//! The rooms that are open on this server.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::protocol::{Access, ErrorCode, Phase, RoomCode, RoomListing, RoomView};
use pulsegrid_shared::race::{Event, Room, Selection};
use pulsegrid_shared::{PlayerId, Timestamp};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::dealer::Programme;
use super::ledger::Ledger;
use super::limits::{
    GUESS_PERIOD, LISTED_ROOMS, ROOM_TICK, ROOMS, ROOMS_PER_PLAYER, SOCKET_LINGER, SOCKETS,
    WRONG_CODES,
};
use super::live::LiveRoom;
use super::searches::Searches;
use crate::app::random;
use crate::clock::Clock;
use crate::http::{Refusal, Result};

pub(crate) struct Rooms {
    pub(crate) ledger: Arc<Ledger>,
    /// How long a quick match's song lasts.
    pub(super) quick_match_seconds: u16,
    searches: Mutex<Searches>,
    open: Mutex<Open>,
    sockets: Arc<Semaphore>,
    clock: Clock,
}

#[derive(Default)]
struct Open {
    rooms: HashMap<RoomCode, Entry>,
    /// How many codes of no room each player has tried, and since when.
    misses: HashMap<PlayerId, (u32, Timestamp)>,
}

struct Entry {
    creator: PlayerId,
    room: Arc<LiveRoom>,
}

impl Rooms {
    pub(crate) fn new(clock: Clock, quick_match_seconds: u16) -> Self {
        Self {
            ledger: Arc::default(),
            quick_match_seconds,
            searches: Mutex::default(),
            open: Mutex::default(),
            sockets: Semaphore::new(SOCKETS as usize).into(),
            clock,
        }
    }

    /// Opens the room that `make` gives for a code that is free.
    pub(super) fn open(
        &self,
        creator: PlayerId,
        programme: Programme,
        make: impl FnOnce(RoomCode, Selection) -> Room,
    ) -> Result<(RoomCode, Arc<LiveRoom>)> {
        let rooms = &mut lock(&self.open).rooms;
        if rooms.len() >= ROOMS {
            return Err(Refusal::new(ErrorCode::Busy, "the server has too many rooms open"));
        }
        // A room that goes on without its creator is no longer theirs.
        let is_own = |room: &Room| room.is_member(creator) || room.may_pick(creator).is_ok();
        let is_open = |room: &Room| !room.is_closed() && is_own(room);
        let own = rooms.values().filter(|own| own.creator == creator && own.room.read(is_open));
        if own.count() >= ROOMS_PER_PLAYER {
            let message = format!("you already have {ROOMS_PER_PLAYER} rooms open");
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        let code = loop {
            let code = RoomCode::from_random(random());
            if !rooms.contains_key(&code) {
                break code;
            }
        };
        let ((selection, dealer), ledger) = (programme.split(), Arc::clone(&self.ledger));
        let room = LiveRoom::new(make(code, selection), dealer, ledger, self.clock.clone());
        rooms.insert(code, Entry { creator, room: Arc::clone(&room) });
        Ok((code, room))
    }

    /// A code is all that guards a private room, so a player who keeps missing finds no room but
    /// their own for a while.
    pub(crate) fn find(&self, code: RoomCode, player: PlayerId) -> Result<Arc<LiveRoom>> {
        let (room, now) = (self.get(code), self.clock.now());
        if let Some(room) = room.clone().filter(|room| room.read(|room| room.is_member(player))) {
            return Ok(room);
        }
        let misses = &mut lock(&self.open).misses;
        misses.retain(|_, (_, since)| now.since(*since) < GUESS_PERIOD);
        if misses.get(&player).is_some_and(|&(count, _)| count >= WRONG_CODES) {
            return Err(Refusal::new(ErrorCode::TooFast, "too many wrong codes; wait a minute"));
        }
        room.ok_or_else(|| {
            misses.entry(player).or_insert((0, now)).0 += 1;
            Refusal::new(ErrorCode::NotFound, format!("there is no room {code}"))
        })
    }

    /// Answers alike for a private room and for a code of no room.
    pub(crate) fn find_public(&self, code: RoomCode) -> Result<Arc<LiveRoom>> {
        let room = self.get(code).filter(|room| room.read(Room::access) != Access::Private);
        room.ok_or_else(|| {
            Refusal::new(ErrorCode::NotFound, format!("there is no open room {code}"))
        })
    }

    pub(crate) fn public_view(&self, code: RoomCode) -> Result<RoomView> {
        Ok(self.find_public(code)?.read(Room::view))
    }

    fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        let room = lock(&self.open).rooms.get(&code).map(|entry| Arc::clone(&entry.room));
        room.filter(|room| !room.read(Room::is_closed))
    }

    /// Rooms that can be joined come first, and of those the ones that will race soonest.
    pub(crate) fn list(&self) -> Vec<RoomListing> {
        let open = lock(&self.open);
        let mut list: Vec<_> =
            open.rooms.values().filter_map(|entry| entry.room.read(Room::listing)).collect();
        drop(open);
        list.sort_by_key(|room| {
            (!room.has_space(), room.phase != Phase::Lobby, Reverse(room.players.len()), room.code)
        });
        list.truncate(LISTED_ROOMS);
        list
    }

    pub(super) fn searches(&self) -> MutexGuard<'_, Searches> {
        lock(&self.searches)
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
            lock(&self.open).rooms.retain(|_, entry| entry.room.handle(Event::Tick).is_ok());
        }
    }

    /// Closes every room, and waits a moment for their sockets to say goodbye.
    pub(crate) async fn close(&self) {
        lock(&self.open).rooms.drain().for_each(|(_, entry)| entry.room.hang_up());
        drop(timeout(SOCKET_LINGER, self.sockets.acquire_many(SOCKETS)).await);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
