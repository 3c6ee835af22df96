//! Connecting to SQLite.

use std::fs::File;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};

use super::open::{failed, not_migrated};
use super::{DATABASE_FILE, Dialect};
use crate::StartError;

/// Each is a thread, and reads are short.
const READERS: u32 = 4;

/// A commit reaches the disk before it returns, and waits for another process's to end. What is
/// deleted is overwritten. The system caches the file, so each connection keeps only 512 KiB of it.
const PRAGMAS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -512;";

/// The readers and the writer.
pub(super) async fn open(
    url: Option<&str>,
    data_dir: &Path,
) -> Result<(AnyPool, AnyPool), StartError> {
    let url = url.map_or_else(|| Ok(file_url(&data_dir.join(DATABASE_FILE))), checked_url)?;
    // Neither the switch to WAL nor sqlx's migrator is safe against a second process.
    let _lock = (lock(&data_dir.join("start.lock")).await)
        .map_err(|cause| StartError::DataDir { path: data_dir.into(), cause })?;
    // A pool would retry a file that is no database until it timed out, and lose the cause.
    let mut first = AnyConnection::connect(&url).await.map_err(failed)?;
    first.execute(PRAGMAS).await.map_err(failed)?;
    let writer = connect(&url, 1).await.map_err(failed)?;
    first.close().await.map_err(failed)?;
    Dialect::Sqlite.migrator().run(&writer).await.map_err(not_migrated)?;
    Ok((connect(&url, READERS).await.map_err(failed)?, writer))
}

/// The file that a `sqlite:` URL names.
pub(crate) fn named_file(url: &str) -> Option<PathBuf> {
    let options = url.starts_with("sqlite:").then(|| url.parse::<SqliteConnectOptions>())?;
    Some(options.ok()?.get_filename().into())
}

fn file_url(path: &Path) -> String {
    let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    format!("sqlite:{path}?mode=rwc")
}

fn checked_url(url: &str) -> Result<String, StartError> {
    if url.contains(":memory:") || url.contains("mode=memory") {
        Err(failed("it must be a file, so that scores last"))
    } else if url.contains('?') {
        Ok(url.into())
    } else {
        Ok(format!("{url}?mode=rwc"))
    }
}

async fn lock(path: &Path) -> std::io::Result<File> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    tokio::task::spawn_blocking(move || file.lock().map(|()| file)).await?
}

async fn connect(url: &str, connections: u32) -> super::Result<AnyPool> {
    AnyPoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(PRAGMAS).await.map(drop) })
        })
        .connect(url)
        .await
}
