//! Copying all of a SQLite database, as it was at one moment, to a file or to PostgreSQL.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use super::bulk_values::{Cell, for_rows};
use super::{Dialect, Result, Store};

/// The target has its own record of migrations, and the rest describe processes that are running.
const NOT_COPIED: &[&str] = &["_sqlx_migrations", "nodes", "rooms", "searches", "wrong_codes"];
/// Rows are sent once there are this many, or this many bytes in them.
const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 8 << 20;

impl Store {
    /// Writes a new file, which appears whole or not at all. Writers do not wait for it.
    pub(crate) async fn back_up(&self, path: &Path) -> anyhow::Result<()> {
        ensure!(self.dialect == Dialect::Sqlite, "only SQLite is backed up here; use pg_dump");
        ensure!(!path.exists(), "it exists already");
        let path = std::path::absolute(path)?;
        let copy = tempfile::NamedTempFile::new_in(path.parent().context("it is a folder")?)?;
        let name = copy.path().to_str().context("its path is not UTF-8")?;
        sqlx::query("VACUUM INTO $1").bind(name).execute(&self.readers).await?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(path)?;
        Ok(())
    }

    /// Fills an empty PostgreSQL database in one transaction. Returns how many rows it got.
    pub(crate) async fn copy_to(&self, target: &Self) -> anyhow::Result<u64> {
        let (mut source, mut transaction) = (self.snapshot().await?, target.writer.begin().await?);
        let rows = copy_tables(&mut source, &mut transaction).await?;
        transaction.commit().await?;
        Ok(rows)
    }
}

/// Makes the PostgreSQL database that the release which wrote a SQLite one would have had.
#[cfg(all(test, feature = "postgres"))]
pub(crate) async fn copy_as_it_is(source: &str, target: &str) -> anyhow::Result<()> {
    use sqlx::Connection;
    sqlx::any::install_default_drivers();
    let mut source = AnyConnection::connect(source).await?;
    let version = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations");
    let version = version.fetch_one(&mut source).await?;
    let mut target = AnyConnection::connect(target).await?;
    Dialect::Postgres.migrator().run_direct(Some(version), &mut target, false).await?;
    let mut transaction = target.begin().await?;
    copy_tables(&mut source, &mut transaction).await?;
    Ok(transaction.commit().await?)
}

async fn copy_tables(
    source: &mut AnyConnection,
    transaction: &mut AnyConnection,
) -> anyhow::Result<u64> {
    // The schema itself says what there is to copy. A table comes after those it refers to.
    let mut tables: Vec<String> = sqlx::query_scalar(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
             ORDER BY rowid",
    )
    .fetch_all(&mut *source)
    .await?;
    tables.retain(|table| !NOT_COPIED.contains(&table.as_str()));
    // A server that starts on the target meanwhile waits, and then finds the copy.
    let lock = format!("LOCK TABLE {}", tables.join(", "));
    sqlx::query(AssertSqlSafe(lock)).execute(&mut *transaction).await?;
    for table in &tables {
        let any_row = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM {table} LIMIT 1")));
        if any_row.fetch_optional(&mut *transaction).await?.is_some() {
            bail!("it is not empty; make a new database, and start no server on it first");
        }
    }
    let mut rows = 0;
    for table in &tables {
        rows += copy_table(source, transaction, table).await?;
        // Later tables' foreign keys are checked by plans that should know this one's size.
        sqlx::query(AssertSqlSafe(format!("ANALYZE {table}"))).execute(&mut *transaction).await?;
    }
    Ok(rows)
}

async fn copy_table(
    source: &mut AnyConnection,
    target: &mut AnyConnection,
    table: &str,
) -> Result<u64> {
    let columns = sqlx::query_as("SELECT name, type FROM pragma_table_info($1) ORDER BY cid");
    let columns: Vec<(String, String)> = columns.bind(table).fetch_all(&mut *source).await?;
    let (names, types): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let names = names.join(", ");
    let insert = format!("INSERT INTO {table} ({names}) SELECT * FROM {{values}}");
    let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(source);
    let (mut batch, mut bytes, mut count) = (Vec::new(), 0, 0);
    while let Some(row) = rows.try_next().await? {
        let cells = cells(&row, &types)?;
        for cell in &cells {
            bytes += match cell {
                Cell::Text(Some(text)) => text.len(),
                Cell::Bytes(Some(blob)) => blob.len(),
                _ => 0,
            };
        }
        batch.push(cells);
        count += 1;
        if batch.len() == BATCH_ROWS || bytes > BATCH_BYTES {
            for_rows(target, &insert, std::mem::take(&mut batch)).await?;
            bytes = 0;
        }
    }
    for_rows(target, &insert, batch).await?;
    Ok(count)
}

fn cells(row: &AnyRow, types: &[String]) -> Result<Vec<Cell>> {
    let cell = |(index, kind): (usize, &String)| match kind.as_str() {
        "BIGINT" => row.try_get(index).map(Cell::Integer),
        "DOUBLE PRECISION" => row.try_get(index).map(Cell::Real),
        "BLOB" => row.try_get(index).map(Cell::Bytes),
        _ => row.try_get(index).map(Cell::Text),
    };
    types.iter().enumerate().map(cell).collect()
}
