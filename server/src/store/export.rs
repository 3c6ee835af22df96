//! A player's rows, as they are stored.

use pulsegrid_shared::PlayerId;
use sqlx::any::AnyRow;
use sqlx::{Column, Row};

use super::columns::to_json;
use super::{Result, Store};

/// Everything but runs and secrets. Who follows the player is those others' data.
const SECTIONS: &[(&str, &str)] = &[
    ("players", "SELECT id, name, league, created_at, banned FROM players WHERE id = $1"),
    ("tokens", "SELECT created_at FROM tokens WHERE player_id = $1"),
    ("follows", "SELECT followed_id FROM follows WHERE player_id = $1"),
    ("uploads", "SELECT file_hash, name, kept, sent_at FROM uploads WHERE player_id = $1"),
    ("tickets", "SELECT * FROM tickets WHERE player_id = $1 ORDER BY issued_at"),
    (
        "checkpoints",
        "SELECT checkpoints.* FROM tickets JOIN checkpoints ON ticket_id = id WHERE player_id = $1",
    ),
    ("entries", "SELECT leaderboard_id, run_id, set_at FROM entries WHERE player_id = $1"),
    ("race_places", "SELECT * FROM race_places WHERE player_id = $1 ORDER BY ended_at"),
    ("ratings", "SELECT * FROM ratings WHERE player_id = $1"),
];

/// Columns that hold JSON, which goes into the export as it is.
const DOCUMENTS: [&str; 3] = ["tally", "unranked", "play"];

impl Store {
    /// Each section's name, and its rows as JSON objects.
    pub(crate) async fn export_sections(
        &self,
        player: PlayerId,
    ) -> Result<Vec<(&'static str, Vec<String>)>> {
        let mut sections = Vec::new();
        for &(name, query) in SECTIONS {
            let rows = sqlx::query(query).bind(player.to_string()).fetch_all(&self.readers).await?;
            sections.push((name, rows.iter().map(object).collect::<Result<_>>()?));
        }
        Ok(sections)
    }

    /// The player's run with this number, from 1, as a JSON object with its moves.
    pub(crate) async fn export_run(&self, player: PlayerId, number: u32) -> Result<Option<String>> {
        let row = sqlx::query(
            "SELECT id, ticket_id, course_id, leaderboard_id, score, tally, unranked, flag,
                    received_at, play
             FROM runs WHERE player_id = $1 AND number = $2",
        )
        .bind(player.to_string())
        .bind(i64::from(number))
        .fetch_optional(&self.readers)
        .await?;
        row.as_ref().map(object).transpose()
    }
}

fn object(row: &AnyRow) -> Result<String> {
    let field = |column: &<sqlx::Any as sqlx::Database>::Column| {
        let (name, index) = (column.name(), column.ordinal());
        let value = match row.try_get::<Option<&str>, _>(index) {
            Ok(Some(document)) if DOCUMENTS.contains(&name) => document.into(),
            Ok(text) => to_json(&text)?,
            Err(_) => match row.try_get::<i64, _>(index) {
                Ok(integer) => integer.to_string(),
                Err(_) => to_json(&row.try_get::<f64, _>(index)?)?,
            },
        };
        Ok(format!("{}:{value}", to_json(&name)?))
    };
    let fields = row.columns().iter().map(field).collect::<Result<Vec<_>>>()?;
    Ok(format!("{{{}}}", fields.join(",")))
}
