//! Choosing a database by its URL, and bringing its schema up to date.

use std::path::Path;

use sqlx::SqlStr;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};

use super::{Store, postgres, sqlite};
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
const MIGRATIONS: &[(&str, &str, &str)] =
    &[migration!("0001_initial"), migration!("0002_races"), migration!("0003_nodes")];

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
        Ok(Self { dialect, readers, writer, lease: lease.into(), intake: Default::default() })
    }
}

pub(super) fn failed(error: impl ToString) -> StartError {
    StartError::Database(error.to_string())
}

pub(super) fn not_migrated(error: MigrateError) -> StartError {
    match error {
        MigrateError::VersionMissing(_) => failed("a later release has upgraded it"),
        other => failed(other),
    }
}
