//! The server's own limits. Those that a client needs are in the protocol.

use std::time::Duration;

use pulsegrid_shared::Millis;

/// Uploads being received or analysed. It also bounds the disk that they take.
pub(crate) const UPLOADS: usize = 16;
/// Runs to judge. Each takes milliseconds, so the queue clears in a moment.
pub(crate) const SHORT_JOBS: usize = 256;
/// Different charts to make, of usual songs and likewise of long ones. One that waits holds nothing.
pub(crate) const CHART_JOBS: usize = 512;
/// A longer song's charts and tickets have queues of their own, so that they hold up no other.
pub(crate) const LONG_SONG: Millis = Millis::from_seconds(10 * 60);
/// Tickets being stored at once. The rest wait their turn here, and not ahead of scores.
pub(crate) const TICKETS_AT_ONCE: usize = 4;

/// Passwords being hashed or waiting to be. Each takes some tens of milliseconds, and 19 MiB
/// while it runs.
pub(crate) const PASSWORD_JOBS: usize = 32;
/// Wrong guesses at one account's password in a period, from one address: enough for a person who
/// mistypes.
pub(crate) const GUESSES_PER_ADDRESS: u32 = 10;
/// The same from everywhere. It takes twenty addresses to keep the owner from signing in.
pub(crate) const GUESSES: u32 = 200;
pub(crate) const GUESS_PERIOD: Millis = Millis::from_seconds(15 * 60);
/// Tokens of one account: more machines than a person has.
pub(crate) const SESSIONS: u32 = 32;
/// Enough for 256 bits in hex.
pub(crate) const TICKET_KEY_BYTES: usize = 64;
/// Checkpoints that wait in memory for the database, in a few MiB: twenty boards of 2,500 players.
pub(crate) const UNSTORED_CHECKPOINTS: usize = 50_000;
/// Ten boards of everyone in a hall.
pub(crate) const UNSTORED_CHECKPOINTS_PER_ADDRESS: usize = 5_000;
/// How long they wait for their runs: far longer than a restart and a puzzle.
pub(crate) const CHECKPOINT_MEMORY: Millis = Millis::from_seconds(60 * 60);
/// Longer than the whole ladder can take.
pub(crate) const LONGEST_CHECKPOINTED_RUN: Duration = Duration::from_secs(30 * 60);
/// Runs on a page of a player's history. Each costs a rank.
pub(crate) const HISTORY_RUNS: u32 = 25;
/// Days that can be played from before a server's first start, so that its calendar is not empty.
pub(crate) const BACK_DAYS: i32 = 30;

/// The shortest event, the longest, and how far ahead one may start.
pub(crate) const EVENT_MINUTES: i64 = 1;
pub(crate) const EVENT_DAYS: i64 = 92;
pub(crate) const EVENT_NOTICE_DAYS: i64 = 366;
/// Events of one organiser that are not over: every round of a tournament.
pub(crate) const EVENTS_PER_ORGANISER: u32 = 20;
/// Events in one list: those that are not over, and those that are.
pub(crate) const LISTED_EVENTS: [u32; 2] = [200, 50];
/// How long after an event's end a run that began in time may arrive: as long as the longest song.
pub(crate) const EVENT_GRACE: Millis = Millis::from_seconds(60 * 60);
/// How long after that its standings become final: more than a request can take.
pub(crate) const CLOSING_MARGIN: Millis = Millis::from_seconds(3 * 60);

/// Tickets and rooms' courses of one account in a period: one a second, without a rest.
pub(crate) const PICKS: u32 = 600;
pub(crate) const PICK_PERIOD: Millis = Millis::from_seconds(10 * 60);
/// Moves that one account stores in a period: 900 songs, or two days of play from an outbox.
pub(crate) const RUN_KIB: u32 = 32 << 10;
/// New charts that one account has stored in a period: 4,000 songs, or 250 of an hour each.
pub(crate) const CHART_KIB: u32 = 8 << 10;
/// Files that one account sends in a period, kept or not: a new song every 12 s.
pub(crate) const SENT_FILES: u32 = 300;
pub(crate) const BUDGET_PERIOD: Millis = Millis::from_seconds(60 * 60);
/// The game sends one at a time, but the server may not yet know that it gave up on the last.
pub(crate) const UPLOADS_PER_ACCOUNT: usize = 3;
/// How long a file may take to arrive, which is as long as the game waits.
pub(crate) const UPLOAD_TIME: Millis = Millis::from_seconds(30 * 60);

/// Sign-ups from one address in a period: a hall of players behind one router.
pub(crate) const SIGN_UPS: u32 = 500;
pub(crate) const SIGN_UP_PERIOD: Millis = Millis::from_seconds(60 * 60);
/// Requests with a password from one address in a [`GUESS_PERIOD`]: the same hall, and some seconds
/// of one core.
pub(crate) const SIGN_INS: u32 = 500;
/// A household is commonly given this much of IPv6, and may use any address in it.
pub(crate) const IPV6_PREFIX_BITS: u32 = 56;
/// Addresses whose attempts of one kind are remembered, in a few MiB.
pub(crate) const REMEMBERED_ADDRESSES: usize = 50_000;

/// HTTP connections, apart from those that became WebSockets: one for each of the most sockets.
pub(crate) const CONNECTIONS: usize = 20_000;
/// Two for each player in the hall.
pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 1_000;
/// Everyone in the hall in a room, and watching another.
pub(crate) const SOCKETS_PER_ADDRESS: usize = 1_000;
/// How long a connection may take to send a request's headers, idle time included, and how long it
/// may leave a reply unread. A proxy must close its idle connections sooner.
pub(crate) const CONNECTION_SILENCE: Duration = Duration::from_secs(30);
/// A request's line and headers: room for the cookies of other sites on the same host.
pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// Accepting fails when no file can be opened, which trying again at once does not mend.
pub(crate) const ACCEPT_PAUSE: Duration = Duration::from_secs(1);

/// A body that needs no permit of its own: a run of some 7,000 moves.
pub(crate) const SMALL_BODY_BYTES: u64 = 128 << 10;
/// Larger bodies under way, and those of no declared length. Runs are read into memory, and this
/// many of the largest take 384 MiB.
pub(crate) const LARGE_BODIES: usize = 64;
/// Half of [`UPLOADS`].
pub(crate) const LARGE_BODIES_PER_ADDRESS: usize = 8;
/// Replays and exports being read or sent. Each may hold one of the largest runs in memory.
pub(crate) const DOWNLOADS: usize = 64;
/// An ordinary replay leaves at once, so only slow readers of large ones meet this.
pub(crate) const DOWNLOADS_PER_ADDRESS: usize = 16;
/// Slower than a telephone modem.
pub(crate) const LEAST_BODY_BYTES_PER_SECOND: u32 = 2 << 10;
/// The longest pause in a body that is ahead of that pace.
pub(crate) const BODY_SILENCE: Duration = Duration::from_secs(30);

/// Until a reply begins, unless the request's body is large: more than a small one takes at the
/// least pace. It frees a silent database connection even if the caller never hangs up.
pub(crate) const REQUEST_TIME: Duration = Duration::from_secs(2 * 60);
/// How long requests under way may take to finish once the server is told to stop.
pub(crate) const SHUTDOWN_TIME: Duration = Duration::from_secs(5);

/// In milliseconds, since some of these are too long for [`Millis`].
const HOUR: i64 = 60 * 60 * 1000;
/// Audio that was sent, picked for a room or downloaded this lately is never evicted.
pub(crate) const AUDIO_IN_USE: i64 = HOUR;
/// Audio that has been none of those for this long is evicted even if there is room.
pub(crate) const AUDIO_LIFE: i64 = 30 * 24 * HOUR;
/// Far longer than the largest file takes to reach the audio store.
pub(crate) const AUDIO_WRITING: i64 = 6 * HOUR;
/// How long after its expiry an unspent ticket is refused as expired, rather than as unknown.
pub(crate) const TICKET_MEMORY: i64 = 7 * 24 * HOUR;
/// A chart that was sent and that nobody plays is kept this much longer, so that its link works.
pub(crate) const SENT_CHART_MEMORY: i64 = 90 * 24 * HOUR;
/// How exactly a course's last pick is known, so that a popular one is not rewritten for each.
pub(crate) const PICK_PRECISION: i64 = HOUR;
/// How long after a race its racers' runs, and any copies of them, can usually still arrive.
pub(crate) const SIGHTING_MEMORY: i64 = 2 * 24 * HOUR;
/// Races between the same two players that move their ratings in a period: a best of three.
pub(crate) const RATED_REMATCHES: usize = 3;
pub(crate) const REMATCH_PERIOD: i64 = 24 * HOUR;

/// A search that is not renewed for this long is over. The game renews it every second.
pub(crate) const SEARCH_SILENCE: Millis = Millis::from_seconds(5);
/// How far apart two ratings may be at once, and how much further with each second of waiting.
pub(crate) const REACH_POINTS: (u32, u32) = (150, 30);
/// By then an uneven race is better than none.
pub(crate) const ANYONE_AFTER: Millis = Millis::from_seconds(20);

/// A node whose last renewal is older is not ready, which a proxy learns before its rooms go. A
/// renewal that takes as long is tried again on a new connection.
pub(crate) const LEASE_STALE: Duration = Duration::from_secs(6);
/// Two players in each of the most rooms.
pub(crate) const SOCKETS: u32 = 20_000;
/// Races in a player's history.
pub(crate) const LISTED_RACES: u32 = 20;
