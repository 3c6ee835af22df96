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

use super::directory::Directory;
use super::forward::{PeerClient, peer_client};
use super::limits::{LISTED_ROOMS, ROOMS, ROOMS_PER_PLAYER, SOCKET_LINGER};
use super::live::LiveRoom;
use super::node::configured_url;
use super::relays::Relays;
use super::unsaved_races::UnsavedRaces;
use crate::addresses::{Addresses, Scope};
use crate::clock::Clock;
use crate::courses::{Courses, RoomCourse};
use crate::http::{Refusal, Result};
use crate::limits::SOCKETS;
use crate::secrets::random;
use crate::songs::Songs;
use crate::store::{Node, PublicRoom, RoomChange, Store};
use crate::timers::Timers;
use crate::uptime::Uptime;
use crate::workers::half_the_cores;
use crate::{Config, StartError};

/// This node's rooms, and what they need to run.
pub(crate) struct Rooms {
    pub(super) store: Store,
    pub(super) clock: Clock,
    pub(super) addresses: Arc<Addresses>,
    pub(super) uptime: Arc<Uptime>,
    pub(super) songs: Arc<Songs>,
    pub(super) courses: Arc<Courses>,
    pub(super) timers: Timers,
    pub(super) relays: Relays,
    pub(crate) unsaved_races: Arc<UnsavedRaces>,
    pub(super) directory: Directory,
    /// Where players reach this node and no other, if its operator has said.
    pub(super) url: Option<String>,
    pub(super) peer_client: PeerClient,
    /// How long a quick match's song lasts.
    pub(super) quick_match_seconds: u16,
    /// Held while a match is made, so that this node's searches do not all choose one rival.
    pub(super) matchmaker: tokio::sync::Mutex<()>,
    /// Locks that make one player's guesses at codes take turns, chosen by the first byte of their id.
    guessers: Vec<tokio::sync::Mutex<()>>,
    /// As of the last renewal of the lease.
    peers: Mutex<Vec<Node>>,
    is_draining: AtomicBool,
    open: Mutex<Open>,
    sockets: Arc<Semaphore>,
}

#[derive(Default)]
struct Open {
    rooms: HashMap<RoomCode, OpenRoom>,
    by_creator: HashMap<PlayerId, Vec<RoomCode>>,
}

struct OpenRoom {
    creator: PlayerId,
    room: Arc<LiveRoom>,
    /// What the directory was last told.
    public: Option<Arc<PublicRoom>>,
}

impl OpenRoom {
    fn publish(&mut self, code: RoomCode, directory: &Directory) {
        if let Some(public) = self.room.read_if_touched(|room| PublicRoom::of(room, code))
            && public.as_ref() != self.public.as_deref()
        {
            self.public = public.map(Arc::new);
            directory.note(code, RoomChange::Open(self.public.clone()));
        }
    }
}

impl Open {
    fn remove(&mut self, code: RoomCode, directory: &Directory) -> Option<Arc<LiveRoom>> {
        let OpenRoom { creator, room, .. } = self.rooms.remove(&code)?;
        let created = self.by_creator.entry(creator).or_default();
        created.retain(|&other| other != code);
        if created.is_empty() {
            self.by_creator.remove(&creator);
        }
        directory.note(code, RoomChange::Closed);
        Some(room)
    }
}

impl Rooms {
    pub(crate) fn new(
        config: &Config,
        store: &Store,
        clock: &Clock,
        addresses: &Arc<Addresses>,
        uptime: &Arc<Uptime>,
        songs: &Arc<Songs>,
        courses: &Arc<Courses>,
    ) -> std::result::Result<Self, StartError> {
        Ok(Self {
            store: store.clone(),
            clock: clock.clone(),
            addresses: Arc::clone(addresses),
            uptime: Arc::clone(uptime),
            songs: Arc::clone(songs),
            courses: Arc::clone(courses),
            timers: config.timers,
            relays: Relays::start(half_the_cores()).map_err(StartError::Threads)?,
            unsaved_races: Arc::default(),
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
        })
    }

    /// Opens the room that `make` gives for a code that no node has.
    pub(super) async fn open(
        &self,
        creator: PlayerId,
        room_course: RoomCourse,
        make: impl Fn(RoomCode, Selection, Timestamp) -> Room,
    ) -> Result<(RoomCode, Arc<LiveRoom>)> {
        let selection = room_course.selection();
        loop {
            let (code, unsaved_races) =
                (RoomCode::from_random(random()), Arc::clone(&self.unsaved_races));
            let clock = self.clock.pin();
            let room = make(code, selection.clone(), clock.now());
            let room = LiveRoom::new(room, unsaved_races, clock);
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
        let open = &mut *lock(&self.open);
        if self.is_draining() {
            return Err(super::drain::no_new_rooms());
        }
        if open.rooms.len() >= ROOMS {
            return Err(Refusal::new(ErrorCode::Busy, "the server has too many rooms open"));
        }
        if open.rooms.contains_key(&code) {
            return Ok(false);
        }
        // A room that goes on without its creator is no longer theirs.
        let is_own = |room: &Room| !room.is_closed() && room.has_place(creator);
        let created = open.by_creator.get(&creator).into_iter().flatten().copied();
        let own: Vec<_> = created.filter(|code| open.rooms[code].room.read(is_own)).collect();
        if own.len() >= ROOMS_PER_PLAYER {
            // Rooms that only wait for their creator must not keep them from opening another.
            let is_spare = |code: &RoomCode| open.rooms[code].room.read(Room::is_unattended);
            let Some(oldest) = own.into_iter().find(is_spare) else {
                let message = format!("you already have {ROOMS_PER_PLAYER} rooms open");
                return Err(Refusal::new(ErrorCode::TooFast, message));
            };
            if let Some(room) = open.remove(oldest, &self.directory) {
                room.dismiss(&ApiError::new(ErrorCode::NotFound, "the room has closed"));
            }
        }
        open.by_creator.entry(creator).or_default().push(code);
        open.rooms.insert(code, OpenRoom { creator, room: Arc::clone(room), public: None });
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
        let room = lock(&self.open).rooms.get(&code).map(|open_room| Arc::clone(&open_room.room));
        room.filter(|room| !room.read(Room::is_closed))
    }

    pub(super) fn all(&self) -> Vec<Arc<LiveRoom>> {
        lock(&self.open).rooms.values().map(|open_room| Arc::clone(&open_room.room)).collect()
    }

    /// The first of this node's listed rooms, as they are now.
    pub(super) fn listed(&self) -> Vec<RoomListing> {
        let mut listed = Vec::new();
        for (&code, open_room) in &mut lock(&self.open).rooms {
            open_room.publish(code, &self.directory);
            listed.extend(
                open_room.public.iter().filter(|public| public.list_order.is_some()).cloned(),
            );
        }
        listed.sort_by_cached_key(|public| (public.list_order, public.listing.code));
        listed.iter().take(LISTED_ROOMS).map(|public| public.listing.clone()).collect()
    }

    pub(super) fn publish_again(&self) {
        for (&code, open_room) in &lock(&self.open).rooms {
            self.directory.note(code, RoomChange::Open(open_room.public.clone()));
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
        open.rooms.values().for_each(|open_room| open_room.room.wind_down());
        open.rooms.iter().map(|(&code, open_room)| (code, Arc::clone(&open_room.room))).collect()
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
            sleep(self.timers.room_tick).await;
            let (mut open, mut closed) = (lock(&self.open), Vec::new());
            for (&code, open_room) in &mut open.rooms {
                match open_room.room.handle(Event::Tick) {
                    Ok(()) => open_room.publish(code, &self.directory),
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
