//! The server's own limits. Those that a client needs are in the protocol.

use std::time::Duration;

/// Uploads being received or analysed. It also bounds the disk that they take.
pub(crate) const UPLOADS: usize = 16;
/// An upload that sends nothing for this long gives up its place.
pub(crate) const UPLOAD_SILENCE: Duration = Duration::from_secs(30);
/// Runs to judge and charts to make. Each takes milliseconds, so the queue clears in a moment.
pub(crate) const SHORT_JOBS: usize = 256;

/// How long requests under way may take to finish once the server is told to stop.
pub(crate) const SHUTDOWN_TIME: Duration = Duration::from_secs(5);
