//! A WebSocket that is polled, not awaited.

use super::Moment;
pub(crate) use super::host::socket::Socket;

/// What a WebSocket receives.
pub(crate) enum Incoming {
    /// A message, and when it arrived.
    Text(String, Moment),
    /// The server, or something on the way to it, says that there is no such socket. Nothing follows.
    Missing,
    /// The socket has ended, for this reason. Nothing follows.
    Closed(String),
}
