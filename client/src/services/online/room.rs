//! A player's link to a room: it keeps the room's state, streams the run, and survives drops.

use pulsegrid_shared::protocol::limits::{BATCH_INTERVAL, HOST_ABSENCE};
use pulsegrid_shared::protocol::{
    ApiError, ClientMessage, Emote, ErrorCode, League, Member, MemberState, Phase, Pick, Racer,
    RacerStatus, RoomAddress, RoomCode, RoomView, ServerMessage, Ticket,
};
use pulsegrid_shared::race::Feed;
use pulsegrid_shared::run::{Judgment, Recorder, Standing};
use pulsegrid_shared::{Millis, PlayerId, Timestamp};

use super::room_inquiry::Inquiry;
use super::room_socket::{RoomSocket, SocketEvent};
use super::{Failure, Session, persist};
use crate::platform::{Moment, task};

const TICKET_TRIES: usize = 5;
/// How long to go on trying to get back into a room, once there is no run to stream to it.
const GIVE_UP: Millis = Millis(60_000);
/// Likewise for a room that has never answered.
const FIRST_ANSWER: Millis = Millis(10_000);
/// A race is called off only before its start, but the news can be this late. After that the run
/// is worth more than the room.
const LATEST_CALL_OFF: Millis = Millis(3000);
/// How often a link that its owner has let go of does its work.
const LINGERING_TICK: Millis = Millis(50);

/// Something that has happened in a room.
pub(crate) enum RoomEvent {
    /// Another racer earned this judgment.
    Judged(PlayerId, Judgment),
    Emoted(PlayerId, Emote),
    Refused(ApiError),
}

/// What the room must be told once on each connection, until its view shows that it knows.
#[derive(Clone, Copy, PartialEq)]
enum Notice {
    None,
    Due,
    Sent,
}

/// Dropping it leaves the room, once the room has all of a run that was played to its end.
pub(crate) struct RoomLink {
    session: Session,
    code: RoomCode,
    is_member: bool,
    line: RoomSocket,
    inquiry: Inquiry,
    view: Option<RoomView>,
    /// The start of the race that `feed` belongs to.
    race: Option<Timestamp>,
    /// The start of the last race that this member was in.
    last_start: Option<Timestamp>,
    feed: Feed,
    /// Whether `feed` has had the whole run, and the room has yet to say so.
    owes_finish: bool,
    /// What the last welcome acknowledged, until the view after it says whether the race is still on.
    resumes_from: Option<u32>,
    loaded: Notice,
    gave_up: Notice,
    batch_at: Moment,
    ended: Option<String>,
}

impl RoomLink {
    pub(crate) fn join(session: Session, address: RoomAddress) -> Self {
        let url = session.api.address().socket_url(&address.socket_url);
        let line = RoomSocket::new(Some(url), session.api.token().cloned());
        Self::new(session, address.code, true, line)
    }

    /// Follows a room from outside.
    pub(crate) fn watch(session: Session, address: RoomAddress) -> Self {
        let url = session.api.address().socket_url(&address.watch_url);
        Self::new(session, address.code, false, RoomSocket::new(Some(url), None))
    }

    pub(super) fn new(session: Session, code: RoomCode, is_member: bool, line: RoomSocket) -> Self {
        Self {
            session,
            code,
            is_member,
            line,
            inquiry: Inquiry::default(),
            view: None,
            race: None,
            last_start: None,
            feed: Feed::default(),
            owes_finish: false,
            resumes_from: None,
            loaded: Notice::None,
            gave_up: Notice::None,
            batch_at: Moment::now(),
            ended: None,
        }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    pub(crate) fn code(&self) -> RoomCode {
        self.code
    }

    /// The room, with every racer's latest standing. `None` until it has been entered.
    pub(crate) fn view(&self) -> Option<&RoomView> {
        self.view.as_ref()
    }

    /// `None` for one who watches from outside.
    pub(crate) fn id(&self) -> Option<PlayerId> {
        self.is_member.then_some(self.session.player.id)
    }

    pub(crate) fn me(&self) -> Option<&Member> {
        self.view()?.member(self.id()?)
    }

    /// This member in the race under way, or else in the last one.
    pub(crate) fn own_racer(&self) -> Option<&Racer> {
        self.view()?.racer(self.id()?)
    }

    /// The start of the last race that this member was in, which tells it from their others.
    pub(crate) fn last_start(&self) -> Option<Timestamp> {
        self.last_start
    }

    /// Whether the room is still waiting for this member's run.
    pub(crate) fn is_racing(&self) -> bool {
        self.own_racer().is_some_and(|racer| racer.status == RacerStatus::Playing)
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.line.is_up
    }

    /// Why the room is lost for good, if it is.
    pub(crate) fn ended(&self) -> Option<&str> {
        self.ended.as_deref()
    }

    /// When the server's clock will show `time`.
    pub(crate) fn moment(&self, time: Timestamp) -> Option<Moment> {
        self.line.moment(time)
    }

    /// When run time is zero, if a race is on and this member is in it.
    pub(crate) fn start(&self) -> Option<Moment> {
        self.moment(self.race.filter(|_| self.is_racing() && self.gave_up == Notice::None)?)
    }

    /// Whether the race that this member has played `time` of ended before its start.
    pub(crate) fn is_called_off(&self, time: Millis) -> bool {
        time < LATEST_CALL_OFF && self.view().is_some_and(|view| view.racers.is_empty())
    }

    /// For what the player can simply ask for again if a drop swallows it.
    pub(crate) fn send(&self, message: &ClientMessage) {
        self.line.send(message);
    }

    pub(crate) fn set_ready(&self, ready: bool) {
        self.send(&ClientMessage::Ready { ready });
    }

    /// A ticket for the race that is loading. The whole room waits for it, so it is asked for again.
    pub(crate) fn ask_for_ticket(&self) -> impl Future<Output = Result<Ticket, Failure>> + use<> {
        let (api, pick) = (self.session.api.clone(), Pick::Room { code: self.code });
        async move { persist(TICKET_TRIES, || api.ticket(pick)).await }
    }

    /// Says that this member has what it needs for the race, as soon as it also knows the time.
    pub(crate) fn set_loaded(&mut self) {
        self.loaded = Notice::Due;
    }

    /// Drops out of the race that is loading or under way, and stays in the room.
    pub(crate) fn give_up(&mut self) {
        (self.gave_up, self.loaded) = (Notice::Due, Notice::None);
    }

    /// Queues the run's new moves, and the judgments made since the last call.
    pub(crate) fn stream(&mut self, run: &Recorder, judgments: &[Judgment]) {
        if self.is_racing() {
            self.feed.record(run, judgments);
            self.owes_finish = run.judge().is_over();
            self.set_standing(self.session.player.id, run.judge().standing());
        }
    }

    fn set_standing(&mut self, player: PlayerId, standing: Standing) {
        let mut racers = self.view.iter_mut().flat_map(|view| &mut view.racers);
        if let Some(racer) = racers.find(|racer| racer.player.id == player) {
            racer.standing = standing;
        }
    }

    /// Receives, sends and reconnects, as each falls due. Call it often.
    pub(crate) fn update(&mut self, now: Moment, mut on_event: impl FnMut(RoomEvent)) {
        while let Some(heard) = self.line.poll(now) {
            match heard {
                SocketEvent::Message(message) => self.receive(message, now, &mut on_event),
                SocketEvent::Missing => self.end("the room has closed, or is private".into()),
                SocketEvent::Newer => self.end(Failure::Newer.to_string()),
                SocketEvent::Dropped(reason) => {
                    if now > self.line.heard_at.max(self.batch_at) + self.patience() {
                        self.end(format!("the room cannot be reached: {reason}"));
                    }
                }
            }
        }
        if self.line.is_up || self.view.is_none() || self.ended.is_some() {
            self.inquiry = Inquiry::default();
        } else if self.inquiry.is_room_gone(&self.session.api, self.code, now) {
            self.end("the room has closed".into());
        }
        if now >= self.batch_at && self.send_batch() {
            self.batch_at = now + BATCH_INTERVAL;
        }
        if self.loaded == Notice::Due && self.line.knows_the_time() {
            self.loaded = Notice::Sent;
            self.send(&ClientMessage::Loaded);
        }
        if self.gave_up == Notice::Due {
            self.gave_up = Notice::Sent;
            self.send(&ClientMessage::GiveUp);
        }
    }

    /// How long the room may be silent before a failure to reach it is final. A person between races
    /// may have been in another app, where a phone keeps no connection.
    fn patience(&self) -> Millis {
        let is_person = self.is_member && self.session.player.league == League::People;
        match self.view {
            None => FIRST_ANSWER,
            Some(_) if is_person && !self.is_racing() => HOST_ABSENCE,
            Some(_) => GIVE_UP,
        }
    }

    fn send_batch(&mut self) -> bool {
        let batch = self.feed.cut();
        batch.inspect(|&batch| self.line.send(&ClientMessage::Batch(batch.clone()))).is_some()
    }

    fn receive(
        &mut self,
        message: ServerMessage,
        now: Moment,
        on_event: &mut impl FnMut(RoomEvent),
    ) {
        match message {
            ServerMessage::Welcome { acked, .. } => self.resumes_from = Some(acked),
            ServerMessage::Room(view) => self.see(*view),
            ServerMessage::Progress { player, judgments, standing, acked } => {
                self.feed.acknowledge(acked);
                self.set_standing(player, standing);
                judgments.into_iter().for_each(|made| on_event(RoomEvent::Judged(player, made)));
            }
            ServerMessage::Emote { player, emote } => on_event(RoomEvent::Emoted(player, emote)),
            ServerMessage::Correction { number, standing } => {
                tracing::warn!("the server scored batch {number} as {}", standing.score);
            }
            ServerMessage::Pong { .. } => {}
            ServerMessage::Error(error) => self.refused(error, now, on_event),
        }
    }

    pub(super) fn see(&mut self, view: RoomView) {
        let race =
            if let Phase::Racing { starts_at } = view.phase { Some(starts_at) } else { None };
        (self.view, self.line.is_up) = (Some(view), true);
        self.last_start = race.filter(|_| self.own_racer().is_some()).or(self.last_start);
        if std::mem::replace(&mut self.race, race) != race || !self.is_racing() {
            (self.feed, self.owes_finish) = (Feed::default(), false);
        }
        let state = self.me().map(|me| me.state);
        if state != Some(MemberState::Loading) {
            self.loaded = Notice::None;
        }
        if !self.is_racing() && !matches!(state, Some(MemberState::Loading | MemberState::Loaded)) {
            self.gave_up = Notice::None;
        }
        let Some(acked) = self.resumes_from.take() else { return };
        for batch in self.feed.resume(acked) {
            self.line.send(&ClientMessage::Batch(batch.clone()));
        }
        for notice in [&mut self.loaded, &mut self.gave_up] {
            if *notice == Notice::Sent {
                *notice = Notice::Due;
            }
        }
    }

    fn refused(&mut self, error: ApiError, now: Moment, on_event: &mut impl FnMut(RoomEvent)) {
        use ErrorCode::{
            Busy, Internal, Kicked, NotFound, Replaced, RoomClosed, TimedOut, TooFast,
        };
        match error.code {
            // The hello of a connection that was given up can still arrive, after a newer one's.
            Replaced if self.is_racing() && self.feed.has_begun() => {
                self.line.restart(now);
            }
            // A batch was early by the server's clock. Connecting again resends from it.
            TooFast if self.view.is_some() => self.line.restart(now),
            Replaced | Kicked | RoomClosed => self.end(error.message),
            NotFound if !self.is_member => self.end(error.message),
            _ if self.line.is_up => on_event(RoomEvent::Refused(error)),
            Busy | Internal | TimedOut => {}
            _ => self.end(error.message),
        }
    }

    fn end(&mut self, reason: String) {
        self.line.close();
        self.owes_finish = false;
        self.ended.get_or_insert(reason);
    }
}

impl Drop for RoomLink {
    fn drop(&mut self) {
        if self.owes_finish {
            let husk =
                Self::new(self.session.clone(), self.code, false, RoomSocket::new(None, None));
            let mut link = std::mem::replace(self, husk);
            task::detach(async move {
                while link.owes_finish {
                    link.update(Moment::now(), |_| {});
                    task::sleep(LINGERING_TICK).await;
                }
            });
        } else if self.is_member {
            while self.send_batch() {}
            self.send(&ClientMessage::Leave);
        }
    }
}
