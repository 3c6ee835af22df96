//! Connecting to SQLite.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};

use super::open::failed;
use super::{DATABASE_FILE, Dialect};
use crate::{StartError, private_files};

/// Connections for reading. Few are needed: each is a thread, and reads are short.
const READERS: u32 = 4;

/// A commit reaches the disk before it returns, and waits for another process's to end. What is
/// deleted is overwritten. The system caches the file, so each connection keeps only 512 KiB of it.
const PRAGMAS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
    PRAGMA cache_size = -512;";

/// The readers and the writer.
pub(super) async fn open(
    url: Option<&str>,
    data_dir: &Path,
) -> Result<(AnyPool, AnyPool), StartError> {
    let url = url.map_or_else(|| Ok(file_url(&data_dir.join(DATABASE_FILE))), checked_url)?;
    // Neither the switch to WAL nor sqlx's migrator is safe against a second process.
    let _lock = (lock(&data_dir.join("start.lock")).await)
        .map_err(|cause| StartError::DataDir { path: data_dir.into(), cause })?;
    if let Some(file) = named_file(&url) {
        prepare(&file).map_err(|cause| failed(format!("{}: {cause}", file.display())))?;
    }
    // A pool would retry a file that is no database until it timed out, and lose the cause.
    let mut first = AnyConnection::connect(&url).await.map_err(failed)?;
    first.execute(PRAGMAS).await.map_err(failed)?;
    if Dialect::Sqlite.migrate(&mut first).await?
        && let Err(error) = first.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").await
    {
        tracing::warn!("the database keeps its size, and will reuse the room in it: {error}");
    }
    let writer = connect(&url, 1).await.map_err(failed)?;
    first.close().await.map_err(failed)?;
    Ok((connect(&url, READERS).await.map_err(failed)?, writer))
}

/// Makes the database and its log private. SQLite gives a new log the database's permissions.
fn prepare(file: &Path) -> io::Result<()> {
    let beside = |suffix: &str| {
        let mut name = file.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    let length = |path: &Path| path.metadata().map_or(0, |found| found.len());
    // SQLite would delete the log, which may be all that is left of the last scores.
    if length(file) == 0 && length(&beside("-wal")) > 0 {
        return Err(io::Error::other(
            "it is empty or missing, but its -wal file is not; move the -wal and -shm files away, \
             and then restore a backup, or start afresh",
        ));
    }
    // Closing any handle to a file ends this process's locks on it, so one that exists is not opened.
    if !file.exists() {
        private_files::open(file)?;
    }
    ["", "-wal", "-shm"].into_iter().try_for_each(|suffix| private_files::restrict(&beside(suffix)))
}

/// Empties the write-ahead log, which may still hold rows that have been deleted. It gives up rather
/// than hold scores back for a long read, such as a backup.
pub(super) async fn empty_log(writer: &AnyPool) -> super::Result<()> {
    let mut connection = writer.acquire().await?;
    let emptied =
        connection.execute("PRAGMA busy_timeout = 200; PRAGMA wal_checkpoint(TRUNCATE)").await;
    connection.execute(PRAGMAS).await.and(emptied).map(drop)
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

async fn lock(path: &Path) -> io::Result<File> {
    let file = private_files::open(path)?;
    private_files::restrict(path)?;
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
