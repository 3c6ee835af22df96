//! Giving up on a database that has gone silent. Its connections would wait for ever.

use std::io;
use std::time::Duration;

/// For a transaction: more than it may wait for a connection and a lock together.
pub(crate) const QUERY_TIME: Duration = Duration::from_secs(20);
/// For work that grows with the data, such as pruning or deleting an account.
pub(crate) const CHORE_TIME: Duration = Duration::from_secs(10 * 60);

/// Puts a time limit on work that no request's end would cancel. Work that times out may still have
/// been committed, as when a connection breaks.
pub(crate) async fn within<T, E: From<sqlx::Error>>(
    time: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    tokio::time::timeout(time, work).await.unwrap_or_else(|_| {
        let silent = io::Error::new(io::ErrorKind::TimedOut, "no answer came in time");
        Err(sqlx::Error::Io(silent).into())
    })
}
