//! A member's link to a room: it keeps the room's state, streams the run, and survives drops.

use std::collections::VecDeque;

use pulsegrid_shared::protocol::limits::{BATCH_INTERVAL, BATCH_ITEMS};
use pulsegrid_shared::protocol::{
    ApiError, Batch, ClientMessage, ErrorCode, Member, Phase, Pick, RoomAddress, RoomCode,
    RoomView, ServerMessage, Ticket,
};
use pulsegrid_shared::run::{Judgment, Move, Recorder};
use pulsegrid_shared::{Millis, PlayerId};

use super::server_clock::ServerClock;
use super::{Failure, Session, persist};
use crate::platform::Moment;
use crate::platform::socket::{Incoming, Socket};

/// The first few pings go quickly, to set the clock before a race can start.
const QUICK_PINGS: usize = 5;
const PING: (Millis, Millis) = (Millis(150), Millis(2000));
/// With pings unanswered for this long, the connection is dead whatever the socket says.
const SILENCE: Millis = Millis(6000);
const TICKET_TRIES: usize = 5;
const RECONNECT: Millis = Millis(1000);
/// How long to go on trying to get back into a room.
const GIVE_UP: Millis = Millis(60_000);

pub(crate) enum RoomEvent {
    /// Another racer earned this judgment.
    Judged(PlayerId, Judgment),
    Refused(ApiError),
}

/// The part of the run that has not been put in a batch yet.
#[derive(Default)]
struct Unsent {
    moves: Vec<Move>,
    judgments: Vec<Judgment>,
    until: Millis,
    score: u32,
    /// How many of the run's moves have been taken.
    moves_seen: usize,
    batches: u32,
}

/// Dropping it leaves the room.
pub(crate) struct RoomLink {
    session: Session,
    address: RoomAddress,
    socket: Option<Socket>,
    welcomed: bool,
    view: Option<RoomView>,
    clock: ServerClock,
    unsent: Unsent,
    unacked: VecDeque<Batch>,
    loaded: bool,
    heard_at: Moment,
    dialled_at: Moment,
    ping_at: Moment,
    batch_at: Moment,
    ended: Option<String>,
}

impl RoomLink {
    pub(crate) fn join(session: Session, address: RoomAddress) -> Self {
        let now = Moment::now();
        let mut link = Self {
            session,
            address,
            socket: None,
            welcomed: false,
            view: None,
            clock: ServerClock::default(),
            unsent: Unsent::default(),
            unacked: VecDeque::new(),
            loaded: false,
            heard_at: now,
            dialled_at: now,
            ping_at: now,
            batch_at: now,
            ended: None,
        };
        link.dial(now);
        link
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    pub(crate) fn code(&self) -> RoomCode {
        self.address.code
    }

    /// The room, with every racer's latest standing. `None` until it has been entered.
    pub(crate) fn view(&self) -> Option<&RoomView> {
        self.view.as_ref()
    }

    pub(crate) fn me(&self) -> Option<&Member> {
        self.view()?.members.iter().find(|member| member.player.id == self.session.player.id)
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.welcomed
    }

    /// Why the room is lost for good, if it is.
    pub(crate) fn ended(&self) -> Option<&str> {
        self.ended.as_deref()
    }

    /// When run time is zero, if a race is on and this member is in it.
    pub(crate) fn start(&self) -> Option<Moment> {
        let view = self.view()?;
        let Phase::Racing { starts_at } = view.phase else { return None };
        view.racers.iter().find(|racer| racer.player.id == self.session.player.id)?;
        self.clock.moment(starts_at)
    }

    pub(crate) fn set_ready(&self, ready: bool) {
        self.send(&ClientMessage::Ready { ready });
    }

    /// A ticket for the race that is loading. The whole room waits for it, so it is asked for again.
    pub(crate) fn ask_for_ticket(&self) -> impl Future<Output = Result<Ticket, Failure>> + use<> {
        let (api, pick) = (self.session.api.clone(), Pick::Room { code: self.code() });
        async move { persist(TICKET_TRIES, || api.ticket(pick)).await }
    }

    /// Says that this member has what it needs for the race that is loading.
    pub(crate) fn set_loaded(&mut self) {
        self.loaded = true;
        self.send(&ClientMessage::Loaded);
    }

    /// Queues the run's new moves, and the judgments made since the last call.
    pub(crate) fn stream(&mut self, run: &Recorder, judgments: &[Judgment]) {
        let (unsent, moves) = (&mut self.unsent, &run.play().moves);
        unsent.moves.extend(moves.iter().skip(unsent.moves_seen));
        unsent.judgments.extend(judgments);
        unsent.moves_seen = moves.len();
        unsent.until = run.judge().reached();
        unsent.score = run.judge().standing().score;
    }

    /// Receives, sends and reconnects, as each falls due. Call it often.
    pub(crate) fn update(&mut self, now: Moment, mut on_event: impl FnMut(RoomEvent)) {
        while let Some(incoming) = self.socket.as_ref().and_then(Socket::receive) {
            match incoming {
                // A message from a later release is passed over.
                Incoming::Text(text, arrived) => match serde_json::from_str(&text) {
                    Ok(message) => self.receive(message, arrived, &mut on_event),
                    Err(error) => tracing::debug!("unread room message: {error}"),
                },
                Incoming::Missing => {
                    (self.socket, self.ended) = (None, Some("the room has closed".into()))
                }
                Incoming::Closed(reason) => self.hang_up(&reason, now),
            }
        }
        if self.socket.is_some() && now > self.heard_at.max(self.dialled_at) + SILENCE {
            self.hang_up("the server stopped answering", now);
        }
        if self.socket.is_none() && self.ended.is_none() && now > self.dialled_at + RECONNECT {
            self.dial(now);
        }
        if self.welcomed && now >= self.ping_at {
            self.ping_at = now + if self.clock.samples() < QUICK_PINGS { PING.0 } else { PING.1 };
            self.send(&ClientMessage::Ping { sent: Moment::now().0 });
        }
        if now >= self.batch_at
            && let Some(batch) = self.unsent.cut()
        {
            self.batch_at = now + BATCH_INTERVAL;
            self.send(&ClientMessage::Batch(batch.clone()));
            self.unacked.push_back(batch);
        }
    }

    fn receive(
        &mut self,
        message: ServerMessage,
        at: Moment,
        on_event: &mut impl FnMut(RoomEvent),
    ) {
        self.heard_at = at;
        match message {
            ServerMessage::Welcome { acked, .. } => {
                self.welcomed = true;
                self.unacked.retain(|batch| batch.number > acked);
                for batch in &self.unacked {
                    self.send(&ClientMessage::Batch(batch.clone()));
                }
                if self.loaded {
                    self.send(&ClientMessage::Loaded);
                }
            }
            ServerMessage::Room(view) => {
                if view.phase == Phase::Loading {
                    (self.unsent, self.unacked) = Default::default();
                } else {
                    self.loaded = false;
                }
                self.view = Some(*view);
            }
            ServerMessage::Pong { sent, now } => self.clock.observe(Moment(sent), now, at),
            ServerMessage::Progress { player, judgments, standing, acked } => {
                self.unacked.retain(|batch| batch.number > acked);
                let mut racers = self.view.iter_mut().flat_map(|view| &mut view.racers);
                if let Some(racer) = racers.find(|racer| racer.player.id == player) {
                    racer.standing = standing;
                }
                judgments
                    .into_iter()
                    .for_each(|judged| on_event(RoomEvent::Judged(player, judged)));
            }
            ServerMessage::Correction { number, standing } => {
                tracing::warn!("the server scored batch {number} as {}", standing.score);
            }
            ServerMessage::Error(error) => match error.code {
                ErrorCode::Replaced | ErrorCode::RoomFull | ErrorCode::Unauthorized => {
                    self.ended = Some(error.message);
                }
                // A batch was early by the server's clock. Connecting again resends from it.
                ErrorCode::TooFast => {
                    self.hang_up(&error.message, at);
                    self.dialled_at = at;
                }
                _ => on_event(RoomEvent::Refused(error)),
            },
        }
    }

    fn dial(&mut self, now: Moment) {
        let socket =
            Socket::connect(self.session.api.address().socket_url(&self.address.socket_url));
        if let Some(token) = self.session.api.token() {
            socket.send(text(&ClientMessage::Hello { token: token.clone() }));
        }
        (self.socket, self.dialled_at) = (Some(socket), now);
    }

    fn hang_up(&mut self, reason: &str, now: Moment) {
        (self.socket, self.welcomed) = (None, false);
        if self.view.is_none() || now > self.heard_at + GIVE_UP {
            self.ended.get_or_insert_with(|| format!("the room cannot be reached: {reason}"));
        }
    }

    /// Nothing is sent between connections; what matters is sent again on `welcome`.
    fn send(&self, message: &ClientMessage) {
        if let Some(socket) = self.socket.as_ref().filter(|_| self.welcomed) {
            socket.send(text(message));
        }
    }
}

impl Drop for RoomLink {
    fn drop(&mut self) {
        self.send(&ClientMessage::Leave);
    }
}

impl Unsent {
    /// The next batch, if there is anything to tell.
    fn cut(&mut self) -> Option<Batch> {
        if self.moves.is_empty() && self.judgments.is_empty() {
            return None;
        }
        let moves = self.moves.drain(..self.moves.len().min(BATCH_ITEMS)).collect();
        let judgments = self.judgments.drain(..self.judgments.len().min(BATCH_ITEMS)).collect();
        let until = self.moves.first().map_or(self.until, |next| next.at);
        self.batches += 1;
        Some(Batch { number: self.batches, moves, until, judgments, score: self.score })
    }
}

fn text(message: &ClientMessage) -> String {
    serde_json::to_string(message).expect("messages have only string keys")
}
