//! The server's own limits. Those that a client needs are in the protocol.

use std::time::Duration;

/// Uploads being received or analysed. It also bounds the disk that they take.
pub(crate) const UPLOADS: usize = 16;
/// An upload that sends nothing for this long gives up its place.
pub(crate) const UPLOAD_SILENCE: Duration = Duration::from_secs(30);
/// Runs to judge and charts to make. Each takes milliseconds, so the queue clears in a moment.
pub(crate) const SHORT_JOBS: usize = 256;

/// Bounds the memory of rooms, each of which holds a course.
pub(crate) const ROOMS: usize = 10_000;
/// Open rooms that one player created: more than a person needs, as empty ones soon close.
pub(crate) const ROOMS_PER_PLAYER: usize = 8;
/// How often rooms are told the time. Their time-outs are tens of seconds.
pub(crate) const ROOM_TICK: Duration = Duration::from_millis(250);

/// Two players in each of the most rooms.
pub(crate) const SOCKETS: u32 = 20_000;
/// A usual batch is a few hundred bytes. The buffers grow for a larger message.
pub(crate) const SOCKET_BUFFER_BYTES: usize = 2 << 10;
/// A client sends `hello` as soon as it connects.
pub(crate) const HELLO_TIME: Duration = Duration::from_secs(5);
/// Five missed pings. A write may stall for as long.
pub(crate) const SOCKET_SILENCE: Duration = Duration::from_secs(10);
/// Time for a client to read why its socket is being closed.
pub(crate) const SOCKET_LINGER: Duration = Duration::from_secs(1);
/// Three times what a racer sends.
pub(crate) const MESSAGES_PER_SECOND: u32 = 30;
/// A minute of batches, sent at once by a racer who resumes.
pub(crate) const MESSAGE_BURST: u32 = 600;
/// Messages waiting for one socket: several racers' bursts. It takes memory only as it fills.
pub(crate) const OUTGOING_MESSAGES: usize = 2048;

/// How long requests under way may take to finish once the server is told to stop.
pub(crate) const SHUTDOWN_TIME: Duration = Duration::from_secs(5);
