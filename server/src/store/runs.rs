//! The runs that spend tickets.

use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::{LeaderboardId, RunId, TicketId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, number, optional_json, parsed};
use super::{Document, Result, Store, StoredTicket};

/// What the server made of a ticket's run.
#[derive(Clone)]
pub(crate) struct StoredRun {
    pub(crate) id: RunId,
    /// Tells the same moves sent again from other moves.
    pub(crate) moves_hash: blake3::Hash,
    pub(crate) score: u32,
    pub(crate) tally: Tally,
    pub(crate) unranked: Option<Unranked>,
}

pub(crate) struct NewRun {
    pub(crate) ticket: StoredTicket,
    pub(crate) run: StoredRun,
    pub(crate) league: League,
    pub(crate) fingerprint: Option<[u8; 16]>,
    /// Why the operator should look at it.
    pub(crate) flag: Option<String>,
    pub(crate) received_at: Timestamp,
    pub(crate) play: Document<Play>,
}

pub(crate) struct StoredReplay {
    pub(crate) course: Document<Course>,
    pub(crate) play: Document<Play>,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) secret_until: Option<Timestamp>,
}

impl Store {
    pub(crate) async fn run_of(&self, ticket: TicketId) -> Result<Option<StoredRun>> {
        run_of(&mut *self.readers.acquire().await?, ticket).await
    }

    pub(crate) async fn replay(&self, run: RunId) -> Result<Option<StoredReplay>> {
        let row = sqlx::query(
            "SELECT course, play, leaderboard_id, secret_until FROM runs
             JOIN courses ON courses.id = course_id
             JOIN players ON players.id = player_id
             WHERE runs.id = $1 AND banned = 0",
        )
        .bind(run.to_string())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(StoredReplay {
            course: Document::stored(row.try_get("course")?),
            play: Document::stored(row.try_get("play")?),
            leaderboard: parsed(&row, "leaderboard_id")?,
            secret_until: row.try_get::<Option<i64>, _>("secret_until")?.map(Timestamp),
        }))
    }
}

pub(super) async fn run_of(
    connection: &mut AnyConnection,
    ticket: TicketId,
) -> Result<Option<StoredRun>> {
    let row =
        sqlx::query("SELECT id, moves_hash, score, tally, unranked FROM runs WHERE ticket_id = $1")
            .bind(ticket.to_string())
            .fetch_optional(connection)
            .await?;
    let Some(row) = row else { return Ok(None) };
    Ok(Some(StoredRun {
        id: parsed(&row, "id")?,
        moves_hash: parsed(&row, "moves_hash")?,
        score: number(&row, "score")?,
        tally: from_json(row.try_get("tally")?)?,
        unranked: optional_json(&row, "unranked")?,
    }))
}
