//! One statement for many rows, since a statement costs more than a row does.

use std::fmt::Write;

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::Result;

/// Larger statements gain little.
const ROWS_AT_ONCE: usize = 128;
/// SQLite finds each parameter by walking all of them, so its statements have fewer of wide rows.
const SQLITE_CELLS_AT_ONCE: usize = 400;

/// One value of a row, or a null of its type.
pub(super) enum Cell {
    Text(Option<String>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Bytes(Option<Vec<u8>>),
}

impl Cell {
    pub(super) fn text(value: impl ToString) -> Self {
        Self::Text(Some(value.to_string()))
    }

    pub(super) fn integer(value: impl Into<i64>) -> Self {
        Self::Integer(Some(value.into()))
    }

    fn null_of_its_type(&self) -> Self {
        match self {
            Self::Text(_) => Self::Text(None),
            Self::Integer(_) => Self::Integer(None),
            Self::Real(_) => Self::Real(None),
            Self::Bytes(_) => Self::Bytes(None),
        }
    }
}

/// Runs `sql`, in which `{values}` stands for a table of `rows`, and returns what it returns.
///
/// The table's columns are `column1`, which must not be null, `column2` and so on. `{keys}` stands
/// for the list of its first column. Many rows take several statements, in order.
pub(super) async fn for_rows(
    connection: &mut AnyConnection,
    sql: &str,
    rows: impl IntoIterator<Item = Vec<Cell>, IntoIter: Send>,
) -> Result<Vec<AnyRow>> {
    let (mut rows, mut returned) = (rows.into_iter().peekable(), Vec::new());
    loop {
        let Some(width) = rows.peek().map(Vec::len) else { return Ok(returned) };
        let most = match connection.backend_name() {
            "SQLite" => ROWS_AT_ONCE.min(1 << (SQLITE_CELLS_AT_ONCE / width).ilog2()),
            _ => ROWS_AT_ONCE,
        };
        let mut chunk: Vec<_> = rows.by_ref().take(most).collect();
        // Padding keeps the statements few enough for a connection to hold them all prepared.
        while !chunk.len().is_power_of_two() {
            chunk.push(chunk[0].iter().map(Cell::null_of_its_type).collect());
        }
        let keys: Vec<_> = (0..chunk.len()).map(|row| format!("${}", row * width + 1)).collect();
        let sql = sql.replace("{values}", &table(chunk.len(), width));
        let sql = sql.replace("{keys}", &keys.join(","));
        let query =
            chunk.into_iter().flatten().fold(sqlx::query(AssertSqlSafe(sql)), |query, cell| {
                match cell {
                    Cell::Text(text) => query.bind(text),
                    Cell::Integer(integer) => query.bind(integer),
                    Cell::Real(real) => query.bind(real),
                    Cell::Bytes(bytes) => query.bind(bytes),
                }
            });
        returned.extend(query.fetch_all(&mut *connection).await?);
    }
}

fn table(rows: usize, width: usize) -> String {
    let mut sql = String::from("(SELECT * FROM (VALUES (");
    for index in 0..rows * width {
        let before = match (index, index % width) {
            (0, _) => "",
            (_, 0) => "),(",
            _ => ",",
        };
        let _ = write!(sql, "{before}${}", index + 1);
    }
    sql + ")) AS padded WHERE column1 IS NOT NULL) AS bulk_values"
}
