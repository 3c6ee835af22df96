//! The server's own limits. Those that a client needs are in the protocol.

use std::time::Duration;

use pulsegrid_shared::Millis;

/// Uploads being received or analysed. It also bounds the disk that they take.
pub(crate) const UPLOADS: usize = 16;
/// An upload that sends nothing for this long gives up its place.
pub(crate) const UPLOAD_SILENCE: Duration = Duration::from_secs(30);
/// Runs to judge and charts to make. Each takes milliseconds, so the queue clears in a moment.
pub(crate) const SHORT_JOBS: usize = 256;

/// Passwords being hashed or waiting to be. Each takes some tens of milliseconds, and 19 MiB
/// while it runs.
pub(crate) const PASSWORD_JOBS: usize = 32;
/// Wrong guesses at one account's password in a period: enough for a person who mistypes.
pub(crate) const GUESSES: u32 = 10;
pub(crate) const GUESS_PERIOD: Millis = Millis::from_seconds(15 * 60);
/// Tokens of one account: more machines than a person has.
pub(crate) const SESSIONS: u32 = 32;
/// Enough for 256 bits in hex.
pub(crate) const TICKET_KEY_BYTES: usize = 64;
/// Runs on a page of a player's history. Each costs a rank.
pub(crate) const HISTORY_RUNS: u32 = 25;
/// Days that can be played from before a server's first start, so that its calendar is not empty.
pub(crate) const BACK_DAYS: i32 = 30;

/// How long requests under way may take to finish once the server is told to stop.
pub(crate) const SHUTDOWN_TIME: Duration = Duration::from_secs(5);
