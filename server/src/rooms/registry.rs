//! The rooms that are open on this node.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::protocol::{ApiError, ErrorCode, RoomCode, RoomListing};
use pulsegrid_shared::race::{Event, Room, Selection};
use pulsegrid_shared::{PlayerId, Timestamp};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::dealer::Programme;
use super::directory::{Change, Directory, Notice};
use super::forward::{PeerClient, peer_client};
use super::ledger::Ledger;
use super::limits::{LISTED_ROOMS, ROOM_TICK, ROOMS, ROOMS_PER_PLAYER, SOCKET_LINGER, SOCKETS};
use super::live::LiveRoom;
use super::node::{Node, configured_url};
use crate::addresses::Scope;
use crate::app::random;
use crate::clock::Clock;
use crate::http::{Refusal, Result};
use crate::{Config, StartError};

pub(crate) struct Rooms {
    pub(crate) ledger: Arc<Ledger>,
    pub(super) directory: Directory,
    /// Where players reach this node and no other, if its operator has said.
    pub(super) url: Option<String>,
    pub(super) peer_client: PeerClient,
    /// How long a quick match's song lasts.
    pub(super) quick_match_seconds: u16,
    /// Held while a match is made, so that this node's searches do not all choose one rival.
    pub(super) matchmaker: tokio::sync::Mutex<()>,
    /// One for each first byte of a player's id.
    guessers: Vec<tokio::sync::Mutex<()>>,
    /// As of the last renewal of the lease.
    peers: Mutex<Vec<Node>>,
    is_draining: AtomicBool,
    open: Mutex<Open>,
    sockets: Arc<Semaphore>,
    clock: Clock,
}

#[derive(Default)]
struct Open {
    rooms: HashMap<RoomCode, Entry>,
    by_creator: HashMap<PlayerId, Vec<RoomCode>>,
}

struct Entry {
    creator: PlayerId,
    room: Arc<LiveRoom>,
    /// What the directory was last told.
    notice: Option<Arc<Notice>>,
}

impl Entry {
    fn publish(&mut self, code: RoomCode, directory: &Directory) {
        if let Some(notice) = self.room.read_if_touched(|room| Notice::of(room, code))
            && notice.as_ref() != self.notice.as_deref()
        {
            self.notice = notice.map(Arc::new);
            directory.note(code, Change::Open(self.notice.clone()));
        }
    }
}

impl Open {
    fn remove(&mut self, code: RoomCode, directory: &Directory) -> Option<Arc<LiveRoom>> {
        let Entry { creator, room, .. } = self.rooms.remove(&code)?;
        let created = self.by_creator.entry(creator).or_default();
        created.retain(|&other| other != code);
        if created.is_empty() {
            self.by_creator.remove(&creator);
        }
        directory.note(code, Change::Closed);
        Some(room)
    }
}

impl Rooms {
    pub(crate) fn new(clock: Clock, config: &Config) -> std::result::Result<Self, StartError> {
        Ok(Self {
            ledger: Arc::default(),
            directory: Directory::new(),
            url: configured_url(config)?,
            peer_client: peer_client(),
            quick_match_seconds: config.quick_match_seconds,
            matchmaker: tokio::sync::Mutex::default(),
            guessers: (0..=u8::MAX).map(|_| tokio::sync::Mutex::default()).collect(),
            peers: Mutex::default(),
            is_draining: AtomicBool::new(false),
            open: Mutex::default(),
            sockets: Semaphore::new(SOCKETS as usize).into(),
            clock,
        })
    }

    /// Opens the room that `make` gives for a code that no node has.
    pub(super) async fn open(
        &self,
        creator: PlayerId,
        programme: Programme,
        make: impl Fn(RoomCode, Selection, Timestamp) -> Room,
    ) -> Result<(RoomCode, Arc<LiveRoom>)> {
        let (selection, dealer) = programme.split();
        loop {
            let (code, ledger) = (RoomCode::from_random(random()), Arc::clone(&self.ledger));
            let clock = self.clock.pin();
            let room = make(code, selection.clone(), clock.now());
            let room = LiveRoom::new(room, dealer, ledger, clock);
            if !self.insert(code, creator, &room)? {
                continue;
            }
            let is_own = self.directory.claim(code).await;
            if matches!(is_own, Ok(true)) {
                return Ok((code, room));
            }
            self.dismiss(code);
            is_own?;
        }
    }

    /// Says whether the code was free on this node.
    fn insert(&self, code: RoomCode, creator: PlayerId, room: &Arc<LiveRoom>) -> Result<bool> {
        let Open { rooms, by_creator } = &mut *lock(&self.open);
        if self.is_draining() {
            return Err(super::drain::no_new_rooms());
        }
        if rooms.len() >= ROOMS {
            return Err(Refusal::new(ErrorCode::Busy, "the server has too many rooms open"));
        }
        if rooms.contains_key(&code) {
            return Ok(false);
        }
        // A room that goes on without its creator is no longer theirs.
        let is_own = |room: &Room| room.is_member(creator) || room.may_pick(creator).is_ok();
        let is_open = |room: &Room| !room.is_closed() && is_own(room);
        let created = by_creator.entry(creator).or_default();
        let own = created.iter().filter(|code| rooms[code].room.read(is_open));
        if own.count() >= ROOMS_PER_PLAYER {
            let message = format!("you already have {ROOMS_PER_PLAYER} rooms open");
            return Err(Refusal::new(ErrorCode::TooFast, message));
        }
        created.push(code);
        rooms.insert(code, Entry { creator, room: Arc::clone(room), notice: None });
        Ok(true)
    }

    /// Closes a room whoever is in it, and tells them that the node is stopping.
    pub(super) fn dismiss(&self, code: RoomCode) {
        if let Some(room) = lock(&self.open).remove(code, &self.directory) {
            let message = "the server is restarting, so this room has closed; open another";
            room.dismiss(&ApiError::new(ErrorCode::RoomClosed, message));
        }
    }

    pub(super) fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        let room = lock(&self.open).rooms.get(&code).map(|entry| Arc::clone(&entry.room));
        room.filter(|room| !room.read(Room::is_closed))
    }

    pub(super) fn all(&self) -> Vec<Arc<LiveRoom>> {
        lock(&self.open).rooms.values().map(|entry| Arc::clone(&entry.room)).collect()
    }

    /// The first of this node's listed rooms, as they are now.
    pub(super) fn listed(&self) -> Vec<RoomListing> {
        let mut listed = Vec::new();
        for (&code, entry) in &mut lock(&self.open).rooms {
            entry.publish(code, &self.directory);
            listed.extend(entry.notice.iter().filter(|notice| notice.is_listed).cloned());
        }
        listed.sort_by_cached_key(|notice| (notice.list_order(), notice.listing.code));
        listed.iter().take(LISTED_ROOMS).map(|notice| notice.listing.clone()).collect()
    }

    pub(super) fn publish_again(&self) {
        for (&code, entry) in &lock(&self.open).rooms {
            self.directory.note(code, Change::Open(entry.notice.clone()));
        }
    }

    pub(super) async fn turn_to_guess(&self, player: PlayerId) -> tokio::sync::MutexGuard<'_, ()> {
        self.guessers[usize::from(player.0[0])].lock().await
    }

    pub(crate) fn count(&self) -> usize {
        lock(&self.open).rooms.len()
    }

    /// Whether the node has been told to stop, and is letting its races finish.
    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed)
    }

    /// Gives the rooms that are open, to which none will be added, and which begin no more races.
    pub(super) fn begin_draining(&self) -> Vec<(RoomCode, Arc<LiveRoom>)> {
        let open = lock(&self.open);
        self.is_draining.store(true, Ordering::Relaxed);
        open.rooms.values().for_each(|entry| entry.room.wind_down());
        open.rooms.iter().map(|(&code, entry)| (code, Arc::clone(&entry.room))).collect()
    }

    pub(super) fn set_peers(&self, peers: Vec<Node>) {
        *lock(&self.peers) = peers;
    }

    /// Where a player reaches the other nodes.
    pub(crate) fn peer_urls(&self, player: Scope) -> Vec<String> {
        lock(&self.peers).iter().filter_map(|peer| peer.public_url(player)).collect()
    }

    /// Any other node that takes new rooms.
    pub(super) fn successor(&self) -> Option<Node> {
        let mut peers = lock(&self.peers).clone();
        peers.retain(|peer| !peer.is_draining);
        let chosen = usize::from(u16::from_le_bytes(random())).checked_rem(peers.len())?;
        Some(peers.swap_remove(chosen))
    }

    pub(super) fn admit_socket(&self) -> Result<OwnedSemaphorePermit> {
        (Arc::clone(&self.sockets).try_acquire_owned())
            .map_err(|_| Refusal::new(ErrorCode::Busy, "the server has too many sockets open"))
    }

    /// Tells every room the time, and forgets those that have closed. One sweep for all rooms
    /// spares each of them a task and a timer.
    pub(super) async fn keep_time(&self) -> Infallible {
        loop {
            sleep(ROOM_TICK).await;
            let (mut open, mut closed) = (lock(&self.open), Vec::new());
            for (&code, entry) in &mut open.rooms {
                match entry.room.handle(Event::Tick) {
                    Ok(()) => entry.publish(code, &self.directory),
                    Err(_) => closed.push(code),
                }
            }
            for code in closed {
                open.remove(code, &self.directory);
            }
        }
    }

    /// Closes every room, and waits a moment for their sockets to say goodbye.
    pub(super) async fn close(&self) {
        self.begin_draining().into_iter().for_each(|(code, _)| self.dismiss(code));
        drop(timeout(SOCKET_LINGER, self.sockets.acquire_many(SOCKETS)).await);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
