//! A room with its members' outgoing queues.
//!
//! A socket's own task judges its batches under the room's lock, so a batch crosses tasks once, on
//! its way out. Nothing waits while it holds the lock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Utf8Bytes;
use pulsegrid_shared::protocol::{ApiError, ErrorCode, Phase, Player, RoomCode, ServerMessage};
use pulsegrid_shared::race::{Delivery, Event, Room};
use pulsegrid_shared::{PlayerId, Timestamp};
use tokio::sync::mpsc;

use super::starts::Starts;
use super::wire::encode;
use crate::app::random;
use crate::clock::Clock;
use crate::courses::{Dealer, Picked, Programme};
use crate::limits::OUTGOING_MESSAGES;
use crate::store::RaceId;

pub(crate) struct LiveRoom {
    inner: Mutex<Inner>,
    clock: Clock,
}

/// One connection of a member's. It counts for nothing once a later one replaces it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link {
    pub(super) player: PlayerId,
    number: u64,
}

struct Inner {
    room: Room,
    dealer: Option<Dealer>,
    /// The race under way, or in the lobby, the next one.
    race: RaceId,
    starts: Arc<Starts>,
    /// Dropping a queue closes its socket, once what is in it has been sent.
    queues: Vec<(Link, mpsc::Sender<Utf8Bytes>)>,
    links_made: u64,
    /// Kept for its allocation.
    deliveries: Vec<Delivery>,
}

impl LiveRoom {
    pub(super) fn new(
        code: RoomCode,
        host: PlayerId,
        Programme { picked, dealer }: Programme,
        starts: Arc<Starts>,
        clock: Clock,
    ) -> Self {
        let inner = Inner {
            room: Room::new(code, host, picked.summary, picked.course, clock.now()),
            dealer,
            race: new_race(),
            starts,
            queues: Vec::new(),
            links_made: 0,
            deliveries: Vec::new(),
        };
        Self { inner: Mutex::new(inner), clock }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().room.is_closed()
    }

    pub(super) fn course_for(&self, member: PlayerId) -> Result<Picked, ApiError> {
        self.lock().course_for(member)
    }

    /// What a member's ticket is for.
    pub(crate) fn entry_for(&self, member: PlayerId) -> Result<(Programme, RaceId), ApiError> {
        let inner = self.lock();
        let picked = inner.course_for(member)?;
        if inner.dealer.is_some() && inner.room.phase() == Phase::Lobby {
            let message = "this room's next course is secret until loading begins";
            return Err(ApiError::new(ErrorCode::WrongPhase, message));
        }
        Ok((Programme { picked, dealer: inner.dealer }, inner.race))
    }

    pub(super) fn may_pick(&self, player: PlayerId) -> Result<(), ApiError> {
        self.lock().room.may_pick(player)
    }

    pub(super) fn pick(&self, player: PlayerId, programme: Programme) -> Result<(), ApiError> {
        let Programme { picked: Picked { summary, course }, dealer } = programme;
        let mut inner = self.lock();
        inner.handle(Event::Picked(player, summary.into(), course), self.clock.now())?;
        inner.dealer = dealer;
        Ok(())
    }

    /// Seats a player, in place of any connection that they had, and returns their queue.
    pub(super) fn connect(
        &self,
        player: Player,
    ) -> Result<(Link, mpsc::Receiver<Utf8Bytes>), ApiError> {
        let mut inner = self.lock();
        if let Some(earlier) = inner.unlink(player.id) {
            let error = ApiError::new(ErrorCode::Replaced, "you joined this room again elsewhere");
            drop(earlier.try_send(encode(&ServerMessage::Error(error))));
        }
        inner.links_made += 1;
        let link = Link { player: player.id, number: inner.links_made };
        let (sender, receiver) = mpsc::channel(OUTGOING_MESSAGES);
        inner.queues.push((link, sender));
        let seated = inner.handle(Event::Connected(player), self.clock.now());
        seated.inspect_err(|_| drop(inner.unlink(link.player))).map(|()| (link, receiver))
    }

    /// Gives the room an event from a member's socket. A refusal joins that socket's queue.
    pub(super) fn receive(&self, link: Link, event: Event) {
        let (mut inner, now) = (self.lock(), self.clock.now());
        if !inner.queues.iter().any(|(current, _)| *current == link) {
            return;
        }
        if matches!(event, Event::Left(_) | Event::Disconnected(_)) {
            inner.unlink(link.player);
        }
        if let Err(error) = inner.handle(event, now) {
            let message = ServerMessage::Error(error);
            inner.deliveries.push(Delivery { to: link.player, message });
            inner.deliver(now);
        }
    }

    /// Returns whether the room is still open.
    pub(super) fn tick(&self) -> bool {
        self.lock().handle(Event::Tick, self.clock.now()).is_ok()
    }

    pub(super) fn hang_up(&self) {
        self.lock().queues.clear();
    }

    /// A panic in one room must not reach the sweep that serves them all.
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inner {
    fn handle(&mut self, event: Event, now: Timestamp) -> Result<(), ApiError> {
        let result = self.step(event, now);
        self.deliver(now);
        result
    }

    /// Every event reaches the room this way, since any of them can begin a phase.
    fn step(&mut self, event: Event, now: Timestamp) -> Result<(), ApiError> {
        let before = self.room.phase();
        // No race loads until its members say that they are ready, so this is always in time.
        if let Some(deal) = self.dealer
            && matches!(event, Event::Ready(..))
            && !self.room.holds_dealt_course()
        {
            let Picked { summary, course } = deal();
            self.room.handle(Event::Dealt(summary.into(), course), now, &mut self.deliveries)?;
        }
        let result = self.room.handle(event, now, &mut self.deliveries);
        match self.room.phase() {
            phase if phase == before => {}
            Phase::Lobby => self.race = new_race(),
            Phase::Loading => {}
            Phase::Racing { starts_at } => self.starts.note(self.race, starts_at),
        }
        result
    }

    fn course_for(&self, member: PlayerId) -> Result<Picked, ApiError> {
        if !self.room.is_member(member) {
            return Err(ApiError::new(ErrorCode::Forbidden, "you are not in this room"));
        }
        Ok(Picked { summary: self.room.summary().clone(), course: self.room.course().clone() })
    }

    /// Queues what the room has said. A member whose queue is full is disconnected.
    fn deliver(&mut self, now: Timestamp) {
        while !self.deliveries.is_empty() {
            let mut lost = Vec::new();
            for Delivery { to, message } in self.deliveries.drain(..) {
                if let Some(index) = self.queues.iter().position(|(link, _)| link.player == to)
                    && self.queues[index].1.try_send(encode(&message)).is_err()
                {
                    self.queues.swap_remove(index);
                    lost.push(to);
                }
            }
            for player in lost {
                // It is refused only if they have already gone.
                drop(self.step(Event::Disconnected(player), now));
            }
        }
    }

    fn unlink(&mut self, player: PlayerId) -> Option<mpsc::Sender<Utf8Bytes>> {
        let index = self.queues.iter().position(|(link, _)| link.player == player)?;
        Some(self.queues.swap_remove(index).1)
    }
}

fn new_race() -> RaceId {
    RaceId(u128::from_le_bytes(random()))
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::protocol::League;
    use pulsegrid_shared::rhythm::Difficulty;
    use pulsegrid_shared::{ComposedId, Seed};

    use super::*;
    use crate::{courses, songs};

    fn player(number: u8) -> Player {
        Player { id: PlayerId([number; 8]), name: "Ann".parse().unwrap(), league: League::People }
    }

    fn room() -> LiveRoom {
        let (song, music) = songs::composed(ComposedId::full(Seed(1))).unwrap();
        let picked = courses::chart(song, &music.analysis(), Difficulty::ALL[0], Seed(0)).unwrap();
        let code = RoomCode::from_random([0; 5]);
        let programme = Programme { picked, dealer: None };
        LiveRoom::new(code, player(1).id, programme, Arc::default(), Clock::new(|| Timestamp(0)))
    }

    #[test]
    fn a_member_who_does_not_read_is_disconnected_and_the_others_miss_nothing() {
        let room = room();
        let (link, mut reading) = room.connect(player(1)).unwrap();
        let (_, stalled) = room.connect(player(2)).unwrap();
        let mut heard = Vec::new();
        for change in 0..OUTGOING_MESSAGES {
            room.receive(link, Event::Ready(link.player, change % 2 == 0));
            heard.extend(std::iter::from_fn(|| reading.try_recv().ok()));
        }
        assert!(stalled.is_closed());
        // Beside the changes: a welcome, two arrivals and the disconnection.
        assert_eq!(heard.len(), OUTGOING_MESSAGES + 4);
        assert!(heard.last().unwrap().contains(r#""connected":false"#));
    }

    #[test]
    fn a_replaced_connection_no_longer_speaks_for_its_player() {
        let room = room();
        let (old, _) = room.connect(player(1)).unwrap();
        let (_, queue) = room.connect(player(1)).unwrap();
        room.receive(old, Event::Left(old.player));
        assert!(!room.is_closed() && !queue.is_closed());
    }
}
