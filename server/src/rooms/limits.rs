//! The limits of rooms, their sockets and quick match.

use std::time::Duration;

use pulsegrid_shared::Millis;

/// Bounds the memory of rooms, each of which holds a course.
pub(crate) const ROOMS: usize = 10_000;
/// Open rooms that one player created on one node: more than a person needs.
pub(crate) const ROOMS_PER_PLAYER: usize = 8;
/// Rooms in the list: more than anyone scrolls through.
pub(crate) const LISTED_ROOMS: usize = 100;
/// Watchers of one room. Each costs up to ten writes a second, all on one thread.
pub(crate) const WATCHERS: usize = 5_000;
/// The pause between rounds of writes to a room's watchers: as long as that between a racer's batches.
pub(crate) const WATCHER_INTERVAL: Duration = Duration::from_millis(100);
/// What may wait for one watcher, beside [`SOCKET_UNSENT_BYTES`]: as much again.
pub(crate) const WATCHER_UNSENT_BYTES: usize = 128 << 10;
/// Codes of no room that one player may try in [`GUESS_PERIOD`]: ample for typing slips, and at
/// this rate finding one given room takes years.
pub(crate) const WRONG_CODES: u32 = 20;
pub(crate) const GUESS_PERIOD: Millis = Millis::from_seconds(60);

/// How long a node's rooms are found after its last renewal: four renewals may be late or fail.
pub(crate) const LEASE: Millis = Millis::from_seconds(10);
/// Results of races on their way to the database at once: half of the connections that write.
pub(crate) const RESULTS_AT_ONCE: usize = 4;
/// The pause before a write that failed is tried again.
pub(crate) const STORE_RETRY: Duration = Duration::from_millis(500);
/// How long the codes of a node whose lease has run out stay its own, in case it comes back.
pub(crate) const DEAD_NODE_GRACE: Millis = Millis::from_seconds(10 * 60);
/// How often a node deletes the rows that no longer count.
pub(crate) const TIDYING: Duration = Duration::from_secs(60);
/// How long another node has to begin its reply: less than the game waits for this one's.
pub(crate) const FORWARD_TIME: Duration = Duration::from_secs(8);
/// Nodes are close to each other, so this allows for one lost packet.
pub(crate) const FORWARD_CONNECT_TIME: Duration = Duration::from_secs(2);
/// A connection to another node is dropped before that node would close it as idle.
pub(crate) const FORWARD_IDLE_TIME: Duration = Duration::from_secs(4);
/// How long races have to finish once a node is told to stop: loading, and a usual song.
pub(crate) const DRAIN_TIME: Millis = Millis::from_seconds(5 * 60);
/// How long a draining node stays after a race, for its racers to get the result and send their runs.
pub(crate) const DRAIN_LINGER: Millis = Millis::from_seconds(5);

/// Searches at once. Each renewal looks at all of them.
pub(crate) const SEARCHES: u32 = 5_000;
/// Long enough for a friend who queues at the same time to get there.
pub(crate) const BOT_AFTER: Millis = Millis::from_seconds(8);

/// What a socket reads at once: a few usual batches. Its buffer grows for a larger message.
pub(crate) const SOCKET_BUFFER_BYTES: usize = 512;
/// What the system holds for a socket until its client takes it: ten seconds of a full room's race.
/// Unbounded, a client that never read would tie up megabytes, and go unnoticed for minutes.
pub(crate) const SOCKET_UNSENT_BYTES: usize = 128 << 10;
/// How long a relay thread with nothing to do lets messages gather before it looks for more. Being
/// woken costs about as much as a batch does, and this is far less than a frame.
pub(crate) const RELAY_PAUSE: Duration = Duration::from_millis(1);
/// Time for a client to read why its socket is being closed.
pub(crate) const SOCKET_LINGER: Duration = Duration::from_secs(1);
/// Three times what a racer sends.
pub(crate) const MESSAGES_PER_SECOND: u32 = 30;
/// A minute of batches, sent at once by a racer who resumes.
pub(crate) const MESSAGE_BURST: u32 = 600;
/// Messages waiting for one socket: several racers' bursts. It takes memory only as it fills.
pub(crate) const OUTGOING_MESSAGES: usize = 2048;
