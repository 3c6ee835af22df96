//! Choosing a database by its URL, and bringing its schema up to date.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, SqlStr};

use super::{Store, postgres, repacking, sqlite};
use crate::StartError;

/// A migration's name, and its text for each [`Dialect`].
macro_rules! migration {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../../../migrations/sqlite/", $name, ".sql")),
            include_str!(concat!("../../../migrations/postgres/", $name, ".sql")),
        )
    };
}

/// In the order that they apply. A released one is never edited.
const MIGRATIONS: &[(&str, &str, &str)] = &[
    migration!("0001_initial"),
    migration!("0002_races"),
    migration!("0003_nodes"),
    migration!("0004_results"),
    migration!("0005_packed"),
    migration!("0006_charts"),
    migration!("0007_events"),
    migration!("0008_own_charts"),
    migration!("0009_sounds"),
];
/// After this one, runs and courses are repacked, which SQL cannot do.
const REPACKING: i64 = 4;
const BEFORE_REPACKING: i64 = REPACKING - 1;
/// Long enough for the lease of a node that was killed to run out.
const LEASE_WAIT_MILLIS: i64 = 11_000;

/// Which kind of database it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    /// No error here or in opening has the URL in it, since that may hold a password.
    pub(crate) fn of(url: Option<&str>) -> Result<Self, StartError> {
        match url.map(|url| url.split(':').next()) {
            None | Some(Some("sqlite")) => Ok(Self::Sqlite),
            Some(Some("postgres" | "postgresql")) => Ok(Self::Postgres),
            Some(_) => Err(failed("its URL must begin with sqlite: or postgres://")),
        }
    }

    /// Brings a database up to date, and says whether that left much of it unused. The caller keeps
    /// other processes from doing the same meanwhile.
    pub(super) async fn migrate(self, database: &mut AnyConnection) -> Result<bool, StartError> {
        let (migrator, mut has_repacked) = (self.migrator(), false);
        // There is no such table before the first start.
        if matches!(latest_migration(database).await, Ok(BEFORE_REPACKING | REPACKING)) {
            require_no_nodes(database).await?;
        }
        migrator.run_direct(Some(REPACKING), database, false).await.map_err(not_migrated)?;
        if latest_migration(database).await.map_err(failed)? == REPACKING {
            has_repacked = repacking::repack(database).await.map_err(failed)?;
        }
        migrator.run_direct(None, database, false).await.map_err(not_migrated)?;
        Ok(has_repacked)
    }

    pub(super) fn migrator(self) -> Migrator {
        let migrations = (1..).zip(MIGRATIONS).map(|(version, &(name, sqlite, postgres))| {
            let sql = SqlStr::from_static(if self == Self::Sqlite { sqlite } else { postgres });
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        });
        Migrator::with_migrations(migrations.collect())
    }
}

impl Store {
    /// Opens the database at `url`, or else the one in `data_dir`, and brings it up to date.
    pub(crate) async fn open(url: Option<&str>, data_dir: &Path) -> Result<Self, StartError> {
        sqlx::any::install_default_drivers();
        let dialect = Dialect::of(url)?;
        let (readers, writer, lease) = match (dialect, url) {
            (Dialect::Postgres, Some(url)) => postgres::open(url).await?,
            _ => {
                let (readers, writer) = sqlite::open(url, data_dir).await?;
                (readers, writer.clone(), writer)
            }
        };
        Ok(Self {
            dialect,
            readers,
            writer,
            lease: Arc::new(lease.into()),
            run_batches: Arc::default(),
        })
    }
}

async fn latest_migration(database: &mut AnyConnection) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations").fetch_one(database).await
}

/// A node of an earlier release would go on storing runs in the columns that are being dropped.
async fn require_no_nodes(database: &mut AnyConnection) -> Result<(), StartError> {
    let mut deadline = None;
    loop {
        let query = sqlx::query_as(
            "SELECT leased_until, millis FROM nodes, database_time WHERE leased_until > millis
             ORDER BY leased_until DESC LIMIT 1",
        );
        let latest: Option<(i64, i64)> =
            query.fetch_optional(&mut *database).await.map_err(failed)?;
        let Some((leased_until, now)) = latest else { return Ok(()) };
        // Only a node that is running can renew its lease past this.
        if leased_until > *deadline.get_or_insert(now + LEASE_WAIT_MILLIS) {
            let cause =
                "an earlier release is running on it; stop every node, so that it can be upgraded";
            return Err(failed(cause));
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

pub(super) fn failed(error: impl ToString) -> StartError {
    StartError::Database(error.to_string())
}

fn not_migrated(error: MigrateError) -> StartError {
    match error {
        MigrateError::VersionMissing(_) => failed("a later release has upgraded it"),
        other => failed(other),
    }
}
