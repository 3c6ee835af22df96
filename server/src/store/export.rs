//! A player's rows, as they are stored.

use futures_util::{Stream, stream};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::run::Play;
use sqlx::any::AnyRow;
use sqlx::{AnyPool, AssertSqlSafe, Column, Row};

use super::columns::{damaged, to_json};
use super::{Packed, Result, Store};

struct Section {
    name: &'static str,
    columns: &'static str,
    /// The player's rows, for the player `$1`.
    rows: &'static str,
    /// Text that tells them apart, and by which they are paged.
    key: &'static str,
}

macro_rules! section {
    ($table:literal, $columns:literal, $key:literal) => {
        section!($table, $columns, concat!($table, " WHERE player_id = $1"), $key)
    };
    ($name:literal, $columns:literal, $rows:expr, $key:literal) => {
        Section { name: $name, columns: $columns, rows: $rows, key: $key }
    };
}

/// Everything but runs and secrets. Who follows the player is those others' data.
const SECTIONS: &[Section] = &[
    section!(
        "players",
        "id, name, league, created_at, banned, may_organise",
        "players WHERE id = $1",
        "id"
    ),
    section!("tokens", "created_at", "hash"),
    section!("follows", "followed_id", "followed_id"),
    section!("uploads", "file_hash, name, title, artist, kept, sent_at", "file_hash"),
    section!("tickets", "*", "issued_at || id"),
    section!(
        "checkpoints",
        "checkpoints.*",
        "tickets JOIN checkpoints ON ticket_id = id WHERE player_id = $1",
        "ticket_id || (position + 1000)"
    ),
    section!("entries", "leaderboard_id, run_id, set_at", "leaderboard_id"),
    section!("race_places", "*", "ended_at || race_id"),
    section!("sightings", "race_id, position, starts_at", "race_id || (position + 1000000)"),
    section!("ratings", "*", "mode"),
    section!(
        "events",
        "id, name, is_private, starts_at, ends_at",
        "events WHERE organiser_id = $1",
        "id"
    ),
    section!("event_attempts", "*", "event_id || (position + 1000)"),
    section!("event_results", "event_id, division, parts", "event_id"),
    section!("performances", "*", "leaderboard_id || lanes"),
    section!("skills", "*", "lanes || date"),
];

/// Small rows read at once. No connection is held while the player downloads them.
const PAGE_ROWS: usize = 1000;
/// Columns that hold JSON, which goes into the export as it is.
const DOCUMENTS: [&str; 3] = ["tally", "unranked", "parts"];

impl Store {
    /// The members of a JSON object, each a list of rows, in pieces that are read as they are
    /// asked for: years of play may not fit in memory.
    pub(crate) fn export(
        &self,
        player: PlayerId,
        runs: u32,
    ) -> impl Stream<Item = Result<String>> + use<> {
        let database = self.readers.clone();
        stream::try_unfold(Next::Section(0, None), move |next| {
            next.read(database.clone(), player, runs)
        })
    }
}

enum Next {
    /// With the last key that was read of it.
    Section(usize, Option<String>),
    Run(u32),
    End,
}

impl Next {
    async fn read(
        self,
        database: AnyPool,
        player: PlayerId,
        runs: u32,
    ) -> Result<Option<(String, Self)>> {
        Ok(Some(match self {
            Self::Section(index, after) => match SECTIONS.get(index) {
                Some(section) => match section.page(&database, player, after).await? {
                    (text, None) => (text + "],\n", Self::Section(index + 1, None)),
                    (text, last) => (text, Self::Section(index, last)),
                },
                None => ("\"runs\":[".into(), Self::Run(1)),
            },
            Self::Run(number) if number > runs => ("]".into(), Self::End),
            Self::Run(number) => {
                let comma = if number == 1 { "" } else { "," };
                let run = run(&database, player, number).await?;
                (format!("{comma}\n{run}"), Self::Run(number + 1))
            }
            Self::End => return Ok(None),
        }))
    }
}

impl Section {
    /// The text of a page, and its last key if there may be more.
    async fn page(
        &self,
        database: &AnyPool,
        player: PlayerId,
        after: Option<String>,
    ) -> Result<(String, Option<String>)> {
        let Self { name, columns, rows, key } = self;
        // The empty text keeps the planner on the player's rows, and off an index of the key.
        let sql = format!(
            "SELECT {columns}, {key} || '' AS page_key FROM {rows} AND {key} || '' > $2
             ORDER BY page_key LIMIT {PAGE_ROWS}"
        );
        let query = sqlx::query(AssertSqlSafe(sql)).bind(player.to_string());
        let rows = query.bind(after.as_deref().unwrap_or_default()).fetch_all(database).await?;
        let opening = match after {
            None => &format!("\"{name}\":["),
            Some(_) if rows.is_empty() => "",
            Some(_) => ",",
        };
        let objects = rows.iter().map(object).collect::<Result<Vec<_>>>()?.join(",");
        let last = rows.get(PAGE_ROWS - 1).map(|row| row.try_get("page_key")).transpose()?;
        Ok((format!("{opening}{objects}"), last))
    }
}

/// The player's run with this number, from 1, with its moves.
async fn run(database: &AnyPool, player: PlayerId, number: u32) -> Result<String> {
    let query = sqlx::query(
        "SELECT id, ticket_id, course_id, leaderboard_id, score, tally, unranked, flag,
                received_at, moves AS play
         FROM runs WHERE player_id = $1 AND number = $2",
    );
    let row = query.bind(player.to_string()).bind(i64::from(number)).fetch_one(database).await?;
    tokio::task::spawn_blocking(move || object(&row)).await.map_err(damaged)?
}

fn object(row: &AnyRow) -> Result<String> {
    let field = |column: &<sqlx::Any as sqlx::Database>::Column| {
        let (name, index) = (column.name(), column.ordinal());
        let value = match row.try_get::<Option<&str>, _>(index) {
            _ if name == "play" => to_json(&Packed::<Play>::stored(row.try_get(index)?).read()?)?,
            Ok(Some(document)) if DOCUMENTS.contains(&name) => document.into(),
            Ok(text) => to_json(&text)?,
            Err(_) => match row.try_get::<i64, _>(index) {
                Ok(integer) => integer.to_string(),
                Err(_) => to_json(&row.try_get::<f64, _>(index)?)?,
            },
        };
        Ok(format!("{}:{value}", to_json(&name)?))
    };
    let shown = row.columns().iter().filter(|column| column.name() != "page_key");
    let fields = shown.map(field).collect::<Result<Vec<_>>>()?;
    Ok(format!("{{{}}}", fields.join(",")))
}
