//! A socket to a room that dials again whenever it drops, and keeps the server's time.

use pulsegrid_shared::protocol::{ClientMessage, ServerMessage, Token};
use pulsegrid_shared::{Millis, Timestamp};

use super::server_clock::{SAMPLES, ServerClock};
use crate::platform::Moment;
use crate::platform::socket::{Incoming, Socket};

/// Pings go quickly until the clock has all its samples, and then slowly.
const PING: (Millis, Millis) = (Millis(80), Millis(2000));
/// With pings unanswered for this long, the connection is dead whatever the socket says.
const SILENCE: Millis = Millis(6000);
const REDIAL: Millis = Millis(1000);

pub(super) enum SocketEvent {
    Message(ServerMessage),
    /// The connection ended for this reason, and another will be tried.
    Dropped(String),
    /// The server has no such room to watch.
    Missing,
    /// The room is in a state, such as on a course, that only a later release knows.
    Newer,
}

pub(super) struct RoomSocket {
    /// `None` once it is closed for good.
    url: Option<String>,
    /// A watcher has none.
    token: Option<Token>,
    socket: Option<Socket>,
    /// Whether the room has described itself on this connection.
    pub(super) is_up: bool,
    pub(super) heard_at: Moment,
    clock: ServerClock,
    dialled_at: Option<Moment>,
    ping_at: Moment,
}

impl RoomSocket {
    pub(super) fn new(url: Option<String>, token: Option<Token>) -> Self {
        let (now, clock) = (Moment::now(), ServerClock::default());
        let (socket, dialled_at) = (None, None);
        Self { url, token, socket, is_up: false, heard_at: now, clock, dialled_at, ping_at: now }
    }

    /// Whether enough pings have come back to start a race by.
    pub(super) fn knows_the_time(&self) -> bool {
        self.clock.samples() >= SAMPLES * 3 / 4
    }

    pub(super) fn moment(&self, time: Timestamp) -> Option<Moment> {
        self.clock.moment(time)
    }

    /// Dials and pings as each falls due, and gives the next thing heard.
    pub(super) fn poll(&mut self, now: Moment) -> Option<SocketEvent> {
        while let Some(incoming) = self.socket.as_ref().and_then(Socket::receive) {
            let (text, arrived) = match incoming {
                Incoming::Text(text, arrived) => (text, arrived),
                Incoming::Missing if self.token.is_none() => return Some(SocketEvent::Missing),
                // The server answers a member on the socket itself, so this came from a tunnel.
                Incoming::Missing => return self.dropped("the address answered 404".into()),
                Incoming::Closed(reason) => return self.dropped(reason),
            };
            self.heard_at = arrived;
            match serde_json::from_str(&text) {
                Ok(ServerMessage::Pong { sent, now }) => {
                    self.clock.observe(Moment(sent), now, arrived)
                }
                Ok(message) => return Some(SocketEvent::Message(message)),
                Err(_) if is_view(&text) => {
                    // So that the others need not wait for this member.
                    self.is_up = self.token.is_some();
                    self.send(&ClientMessage::Leave);
                    return Some(SocketEvent::Newer);
                }
                // Any other message from a later release is passed over.
                Err(error) => tracing::debug!("unread room message: {error}"),
            }
        }
        let quiet_since = self.heard_at.max(self.dialled_at.unwrap_or_default());
        if self.socket.is_some() && now > quiet_since + SILENCE {
            return self.dropped("the server stopped answering".into());
        }
        if self.socket.is_none() && self.dialled_at.is_none_or(|at| now > at + REDIAL) {
            self.dial(now);
        }
        if self.is_up && now >= self.ping_at {
            self.ping_at = now + if self.clock.samples() < SAMPLES { PING.0 } else { PING.1 };
            self.send(&ClientMessage::Ping { sent: Moment::now().0 });
        }
        None
    }

    /// Nothing is sent between connections; what matters is sent again on the next.
    pub(super) fn send(&self, message: &ClientMessage) {
        if let Some(socket) = self.socket.as_ref().filter(|_| self.is_up) {
            socket.send(text(message));
        }
    }

    /// Drops this connection, and dials again after a pause.
    pub(super) fn restart(&mut self, now: Moment) {
        (self.socket, self.is_up, self.dialled_at) = (None, false, Some(now));
    }

    pub(super) fn close(&mut self) {
        (self.url, self.socket, self.is_up) = (None, None, false);
    }

    fn dropped(&mut self, reason: String) -> Option<SocketEvent> {
        (self.socket, self.is_up) = (None, false);
        Some(SocketEvent::Dropped(reason))
    }

    fn dial(&mut self, now: Moment) {
        let Some(url) = self.url.clone() else { return };
        let socket = Socket::connect(url);
        if let Some(token) = self.token.clone() {
            socket.send(text(&ClientMessage::Hello { token }));
        }
        (self.socket, self.dialled_at) = (Some(socket), Some(now));
    }
}

fn is_view(message: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(message).is_ok_and(|it| it.get("room").is_some())
}

fn text(message: &ClientMessage) -> String {
    serde_json::to_string(message).expect("messages have only string keys")
}
