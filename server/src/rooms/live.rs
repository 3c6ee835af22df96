//! A room with the queues to its sockets.
//!
//! A socket's own task judges its batches under the room's lock, so a batch crosses tasks once, on
//! its way out. Nothing waits while it holds the lock.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use pulsegrid_shared::protocol::{
    Access, ApiError, ChartChoice, ErrorCode, Phase, Player, RaceResult, ServerMessage,
};
use pulsegrid_shared::race::{Delivery, Event, MemberChart, Recipient, Room};
use pulsegrid_shared::{PlayerId, RaceId, Timestamp};

use super::audience::{Audience, WatcherHandle};
use super::limits::WATCHERS;
use super::mailbox::Receiver;
use super::queues::{ConnectionId, SocketQueues};
use super::unsaved_races::UnsavedRaces;
use crate::clock::PinnedClock;
use crate::courses::{RaceCourseGenerator, RoomCourse};
use crate::picked::Picked;
use crate::secrets::random;

/// A room's state machine, behind a lock, with the queues to its sockets.
pub(crate) struct LiveRoom {
    inner: Mutex<Inner>,
    clock: PinnedClock,
}

struct Inner {
    room: Room,
    /// The race under way, or in the lobby, the next one.
    race: RaceId,
    /// Strangers may know the code of a room that has been listed, whatever it is now.
    was_listed: bool,
    /// Whether anything that the list of rooms shows may have changed since it last looked.
    is_touched: bool,
    /// Once its node drains, it begins no more races.
    is_winding_down: bool,
    unsaved_races: Arc<UnsavedRaces>,
    clock: PinnedClock,
    queues: SocketQueues,
    /// There while anyone watches.
    audience: Option<Audience>,
    /// Kept for its allocation.
    deliveries: Vec<Delivery>,
    this: Weak<LiveRoom>,
}

impl LiveRoom {
    pub(super) fn new(
        room: Room,
        unsaved_races: Arc<UnsavedRaces>,
        clock: PinnedClock,
    ) -> Arc<Self> {
        Arc::new_cyclic(|this| {
            let (race, queues, deliveries) =
                (RaceId(random()), SocketQueues::default(), Vec::new());
            let inner = Inner {
                room,
                race,
                was_listed: false,
                is_touched: true,
                is_winding_down: false,
                unsaved_races,
                clock: clock.clone(),
                queues,
                audience: None,
                deliveries,
                this: this.clone(),
            };
            Self { inner: Mutex::new(inner), clock }
        })
    }

    /// The clock that the room's times are on, and that its pongs show.
    pub(super) fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Room) -> T) -> T {
        read(&self.lock().room)
    }

    pub(super) fn read_if_touched<T>(&self, read: impl FnOnce(&Room) -> T) -> Option<T> {
        let mut inner = self.lock();
        std::mem::take(&mut inner.is_touched).then(|| read(&inner.room))
    }

    pub(super) fn course_for(&self, member: PlayerId) -> Result<Picked, ApiError> {
        self.lock().course_for(member)
    }

    /// The room's course, the chart of it that a member plays if that is another, and the race
    /// that their ticket is for.
    pub(crate) fn next_race(
        &self,
        member: PlayerId,
    ) -> Result<(Picked, Option<ChartChoice>, RaceId), ApiError> {
        let inner = self.lock();
        let picked = inner.course_for(member)?;
        if inner.room.selection().recipe.is_some() && inner.room.phase() == Phase::Lobby {
            let message = "this room's next course is secret until loading begins";
            return Err(ApiError::new(ErrorCode::WrongPhase, message));
        }
        Ok((picked, inner.room.choice_of(member), inner.race))
    }

    pub(crate) fn set_chart(&self, member: PlayerId, chart: MemberChart) -> Result<(), ApiError> {
        self.handle(Event::Charted(member, chart.into()))
    }

    /// Changes the course, or if `is_queued`, adds to the queue.
    pub(super) fn pick(
        &self,
        player: PlayerId,
        room_course: RoomCourse,
        is_queued: bool,
    ) -> Result<(), ApiError> {
        let (selection, mut inner) = (room_course.selection(), self.lock());
        if selection.is_personal && inner.was_listed {
            let message = "this room has been listed, so strangers may know its code; \
                           open a new room to play your own file";
            return Err(ApiError::new(ErrorCode::Forbidden, message));
        }
        let event = if is_queued { Event::Queued } else { Event::Picked };
        inner.handle(event(player, selection.into()), self.clock.now())
    }

    /// The generator whose course the next race is waiting for, if it is waiting.
    pub(super) fn awaited_generator(&self) -> Option<RaceCourseGenerator> {
        self.read(|room| RaceCourseGenerator::of(room.selection()).filter(|_| room.needs_course()))
    }

    /// The host may have picked something else while the course was being made.
    pub(super) fn set_next_course(
        &self,
        generator: RaceCourseGenerator,
        Picked { summary, course }: Picked,
    ) {
        let mut inner = self.lock();
        if RaceCourseGenerator::of(inner.room.selection()) == Some(generator) {
            drop(inner.handle(Event::NextCourse(summary.into(), course), self.clock.now()));
        }
    }

    pub(super) fn recorded(&self, result: RaceResult) {
        drop(self.handle(Event::Recorded(result.into())));
    }

    /// Gives the room an event that no socket brought.
    pub(super) fn handle(&self, event: Event) -> Result<(), ApiError> {
        self.lock().handle(event, self.clock.now())
    }

    /// Seats a player, in place of any connection that they had, and returns their queue.
    pub(super) fn connect(&self, player: Player) -> Result<(ConnectionId, Receiver), ApiError> {
        let (mut inner, to) = (self.lock(), player.id);
        let replaced = ApiError::new(ErrorCode::Replaced, "you joined this room again elsewhere");
        inner.queues.dismiss(to, replaced);
        let (connection, queue) = inner.queues.open(to);
        let seated = inner.handle(Event::Connected(player), self.clock.now());
        seated.inspect_err(|_| inner.queues.close(connection)).map(|()| (connection, queue))
    }

    /// A queue that starts with the room as it stands, and goes on with all that happens in it. The
    /// runtime of the first watcher's call writes to them all.
    pub(super) fn watch(&self) -> Result<(WatcherHandle, Receiver), ApiError> {
        let mut inner = self.lock();
        if inner.room.access() == Access::Private {
            return Err(gone_private());
        }
        if inner.watchers() >= WATCHERS {
            let message = format!("this room already has {WATCHERS} watchers");
            return Err(ApiError::new(ErrorCode::RoomFull, message));
        }
        let event = Event::Watched(inner.watchers() as u32 + 1);
        inner.handle(event, self.clock.now())?;
        let view = ServerMessage::Room(inner.room.view().into());
        Ok(inner.audience.get_or_insert_with(|| Audience::start(self.clock.clone())).admit(&view))
    }

    pub(super) fn stop_watching(&self, watcher: &WatcherHandle) {
        let mut inner = self.lock();
        inner.audience.take_if(|audience| {
            audience.release(watcher);
            audience.watchers() == 0
        });
        let event = Event::Watched(inner.watchers() as u32);
        drop(inner.handle(event, self.clock.now()));
    }

    /// Gives the room an event from a member's socket. A refusal joins that socket's queue.
    pub(super) fn receive(&self, connection: ConnectionId, event: Event) {
        let (mut inner, now) = (self.lock(), self.clock.now());
        if inner.queues.is_current(connection)
            && let Err(error) = inner.handle(event, now)
        {
            inner.deliveries.push(Delivery {
                to: Recipient::Member(connection.member),
                message: ServerMessage::Error(error),
            });
            inner.deliver(now);
        }
    }

    pub(super) fn disconnect(&self, connection: ConnectionId) {
        let mut inner = self.lock();
        if inner.queues.is_current(connection) {
            inner.queues.close(connection);
            drop(inner.handle(Event::Disconnected(connection.member), self.clock.now()));
        }
    }

    /// The race that is loading or under way is its last.
    pub(super) fn wind_down(&self) {
        self.lock().is_winding_down = true;
    }

    /// Removes a member, unless their race is under way.
    pub(super) fn expel(&self, member: PlayerId, reason: ApiError) {
        let mut inner = self.lock();
        if inner.room.phase() == Phase::Lobby || inner.room.view().racer(member).is_none() {
            inner.queues.dismiss(member, reason);
            // It is refused only if they have already gone.
            drop(inner.handle(Event::Left(member), self.clock.now()));
        }
    }

    /// Closes every socket, with a reason.
    pub(super) fn dismiss(&self, reason: &ApiError) {
        let mut inner = self.lock();
        for member in inner.room.view().members {
            inner.queues.dismiss(member.player.id, reason.clone());
        }
        inner.dismiss_watchers(reason.clone());
    }

    /// Ignores poisoning, so that a panic in one room does not stop the loop that ticks them all.
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Inner {
    fn handle(&mut self, event: Event, now: Timestamp) -> Result<(), ApiError> {
        let is_batch = matches!(event, Event::Batch(..));
        let result = self.step(event, now);
        self.deliver(now);
        if !is_batch {
            self.close_queues();
        }
        result
    }

    /// Every event reaches the room this way, since any of them can begin a phase.
    fn step(&mut self, event: Event, now: Timestamp) -> Result<(), ApiError> {
        let before = self.room.phase();
        if self.is_winding_down && before == Phase::Lobby && matches!(event, Event::Ready(_, true))
        {
            return Err(super::drain::no_new_rooms().0);
        }
        let (is_batch, is_tick) = (matches!(event, Event::Batch(..)), matches!(event, Event::Tick));
        let result = self.room.handle(event, now, &mut self.deliveries);
        let is_routine = is_batch || is_tick && self.deliveries.is_empty();
        self.is_touched |= !is_routine || self.room.phase() != before;
        self.was_listed |= self.room.access() == Access::Open;
        if let Some(mut stretch) = self.room.take_sightings() {
            stretch.starts_at = self.clock.to_steady(stretch.starts_at);
            self.unsaved_races.sightings.note(self.race, *stretch);
        }
        match self.room.phase() {
            phase if phase == before => {}
            Phase::Lobby => {
                let ended = std::mem::replace(&mut self.race, RaceId(random()));
                if let Some(finish) = self.room.take_finish() {
                    self.unsaved_races.note_finish(ended, finish, self.this.clone());
                }
            }
            Phase::Loading => {}
            Phase::Racing { starts_at } => {
                self.unsaved_races.note_start(self.race, self.clock.to_steady(starts_at))
            }
        }
        result
    }

    /// Queues what the room has said. A member whose queue is full is disconnected.
    fn deliver(&mut self, now: Timestamp) {
        while !self.deliveries.is_empty() {
            let mut lost = Vec::new();
            for Delivery { to, message } in self.deliveries.drain(..) {
                match (to, &self.audience) {
                    (Recipient::Member(member), _) => {
                        lost.extend(self.queues.send(member, &message).then_some(member));
                    }
                    (Recipient::Watchers, Some(audience)) => audience.send(&message),
                    (Recipient::Watchers, None) => {}
                }
            }
            for member in lost {
                // It is refused only if they have already gone.
                drop(self.step(Event::Disconnected(member), now));
            }
        }
    }

    /// Closes the sockets of those who may no longer hear the room.
    fn close_queues(&mut self) {
        self.queues.keep_members(|player| self.room.is_member(player));
        if self.audience.is_none() {
            return;
        }
        if self.room.is_closed() {
            let closed = ApiError::new(ErrorCode::NotFound, "the room has closed");
            self.dismiss_watchers(closed);
        } else if self.room.access() == Access::Private {
            self.dismiss_watchers(gone_private());
        }
    }

    fn watchers(&self) -> usize {
        self.audience.as_ref().map_or(0, Audience::watchers)
    }

    fn dismiss_watchers(&mut self, reason: ApiError) {
        if let Some(audience) = self.audience.take() {
            audience.send(&ServerMessage::Error(reason));
        }
    }

    fn course_for(&self, member: PlayerId) -> Result<Picked, ApiError> {
        if !self.room.is_member(member) {
            return Err(ApiError::new(ErrorCode::Forbidden, "you are not in this room"));
        }
        let selection = self.room.selection();
        Ok(Picked { summary: selection.summary.clone(), course: selection.course.clone() })
    }
}

fn gone_private() -> ApiError {
    ApiError::new(ErrorCode::NotFound, "the room has become private")
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Seed;
    use pulsegrid_shared::protocol::{League, RoomCode};
    use pulsegrid_shared::puzzle::BoardSet;

    use super::*;
    use crate::clock::Clock;
    use crate::rooms::limits::OUTGOING_MESSAGES;

    fn player(number: u8) -> Player {
        Player { id: PlayerId([number; 8]), name: "Ann".parse().unwrap(), league: League::People }
    }

    fn room() -> Arc<LiveRoom> {
        let picked = Picked::new(BoardSet::graded_race(0, Seed(0)));
        let code = RoomCode::from_random([0; 5]);
        let selection = RoomCourse { picked, generator: None, is_personal: false }.selection();
        let room = Room::hosted(code, player(1).id, selection, Timestamp(0));
        LiveRoom::new(room, Arc::default(), Clock::new(|| Timestamp(0)).pin())
    }

    #[test]
    fn a_member_who_does_not_read_is_disconnected_and_the_others_miss_nothing() {
        let room = room();
        let (connection, reading) = room.connect(player(1)).unwrap();
        let (_, stalled) = room.connect(player(2)).unwrap();
        let mut heard = Vec::new();
        for change in 0..OUTGOING_MESSAGES {
            room.receive(connection, Event::Ready(player(1).id, change % 2 == 0));
            heard.extend(reading.drain());
        }
        assert!(stalled.is_closed());
        // Beside the changes: a welcome, two arrivals and the disconnection.
        assert_eq!(heard.len(), OUTGOING_MESSAGES + 4);
        assert!(String::from_utf8_lossy(heard.last().unwrap()).contains(r#""connected":false"#));
    }

    #[test]
    fn a_replaced_connection_no_longer_speaks_for_its_player() {
        let room = room();
        let (old, _) = room.connect(player(1)).unwrap();
        let (_, queue) = room.connect(player(1)).unwrap();
        room.receive(old, Event::Left(player(1).id));
        assert!(!room.read(Room::is_closed) && !queue.is_closed());
    }
}
