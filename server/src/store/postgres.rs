//! Connecting to PostgreSQL.

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};
use tokio::time::timeout;

use super::open::failed;
use super::{Dialect, within};
use crate::StartError;

/// For reads, and as many for writes, which may wait for locks. With the lease's, five nodes fit in
/// the 100 connections that PostgreSQL allows by default.
const CONNECTIONS: u32 = 8;
/// How long a request waits for a connection. It rides out a quick restart.
const PATIENCE: Duration = Duration::from_secs(5);
/// A connection that has rested this long is tried before use, as the database may have restarted.
const REST: Duration = Duration::from_millis(500);
/// A connection that takes longer to answer that, or to finish a query that was given up on, is
/// replaced.
const SILENCE: Duration = Duration::from_secs(2);

/// Every query is written for indexes and nested loops, which are all that SQLite has, and is
/// planned once: planning a rank costs more than finding it.
///
/// A node that freezes gives up its locks. A commit reaches the disk whatever the database's
/// default, and analyses are compressed by the faster method where there is one.
const SETTINGS: &str = "SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_material = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off; SET random_page_cost = 1.1;
    SET max_parallel_workers_per_gather = 0;
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '30s';
    SELECT set_config(name, 'on', false) FROM pg_settings
        WHERE name = 'synchronous_commit' AND setting = 'off';
    SELECT set_config(name, 'lz4', false) FROM pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)";

/// The readers, the writers and the lease's connection.
pub(super) async fn open(url: &str) -> Result<(AnyPool, AnyPool, AnyPool), StartError> {
    if cfg!(not(feature = "postgres")) {
        return Err(failed("this build lacks the `postgres` feature"));
    }
    // A pool would retry until it timed out, and lose the cause.
    let mut first = (timeout(2 * PATIENCE, AnyConnection::connect(url)).await)
        .map_err(|_| failed("PostgreSQL does not answer"))?
        .map_err(not_connected)?;
    let encoding = sqlx::query_scalar("SELECT current_setting('server_encoding')");
    let encoding: String = encoding.fetch_one(&mut first).await.map_err(failed)?;
    if encoding != "UTF8" {
        return Err(failed(format!("its encoding is {encoding}, and players' names need UTF8")));
    }
    first.execute("SET client_min_messages = warning").await.map_err(failed)?;
    // Nodes that start together take turns. The lock goes with the connection.
    first.execute("SELECT pg_advisory_lock(hashtext('pulsegrid start'))").await.map_err(failed)?;
    Dialect::Postgres.migrate(&mut first).await?;
    first.close().await.map_err(failed)?;
    let pool = |connections| pool(url, connections).map_err(failed);
    Ok((pool(CONNECTIONS)?, pool(CONNECTIONS)?, pool(1)?))
}

/// sqlx always asks for `extra_float_digits` when it connects by URL, and PgBouncer refuses a
/// parameter that it has not been told of.
fn not_connected(error: sqlx::Error) -> StartError {
    if error.to_string().contains("unsupported startup parameter: extra_float_digits") {
        return failed(
            "PgBouncer refused the connection; add `ignore_startup_parameters = extra_float_digits` \
             to its configuration",
        );
    }
    failed(error)
}

fn pool(url: &str, connections: u32) -> super::Result<AnyPool> {
    AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .before_acquire(|connection, state| {
            Box::pin(async move {
                Ok(state.idle_for < REST || within(SILENCE, connection.ping()).await.is_ok())
            })
        })
        // The pool would wait for ever for an abandoned query's reply. If no reply is due, this costs nothing.
        .after_release(|connection, _| {
            Box::pin(async move { within(SILENCE, connection.flush()).await.map(|()| true) })
        })
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(SETTINGS).await.map(drop) })
        })
        .connect_lazy(url)
}
