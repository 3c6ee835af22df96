//! The runs that spend tickets.

use pulsegrid_shared::copying::Signature;
use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId, SoundHash, TicketId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, number, optional, optional_json, parsed};
use super::{Packed, Result, Store, StoredTicket};
use crate::clock::Moment;

/// What the server made of a ticket's run.
#[derive(Clone)]
pub(crate) struct StoredRun {
    pub(crate) id: RunId,
    /// Recognises a retry that sends the same moves again.
    pub(crate) moves_hash: blake3::Hash,
    pub(crate) score: u32,
    pub(crate) tally: Tally,
    pub(crate) late_boards: u32,
    pub(crate) unranked: Option<Unranked>,
}

/// A judged run, ready to be stored.
pub(crate) struct NewRun {
    pub(crate) ticket: StoredTicket,
    pub(crate) run: StoredRun,
    pub(crate) league: League,
    pub(crate) fingerprint: Option<[u8; 16]>,
    pub(crate) signature: Signature,
    /// Why the operator should look at it.
    pub(crate) flag: Option<String>,
    pub(crate) received: Moment,
    pub(crate) play: Packed<Play>,
    /// The size of its request, as a measure of the work of storing it.
    pub(crate) sent_bytes: usize,
}

/// A run's packed course and moves, with what decides who may see them.
pub(crate) struct StoredReplay {
    pub(crate) course: Packed<Course>,
    pub(crate) play: Packed<Play>,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) secret_until: Option<Timestamp>,
    /// The file that its chart is of.
    pub(crate) file: Option<SoundHash>,
}

impl Store {
    pub(crate) async fn run_of(&self, ticket: TicketId) -> Result<Option<StoredRun>> {
        run_of(&mut *self.readers.acquire().await?, ticket).await
    }

    pub(crate) async fn replay(&self, run: RunId) -> Result<Option<StoredReplay>> {
        let row = sqlx::query(
            "SELECT packed, moves, leaderboard_id, secret_until, file_hash FROM runs
             JOIN courses ON courses.id = course_id
             JOIN players ON players.id = player_id
             WHERE runs.id = $1 AND banned = 0",
        )
        .bind(run.to_string())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(StoredReplay {
            course: Packed::stored(row.try_get("packed")?),
            play: Packed::stored(row.try_get("moves")?),
            file: optional(&row, "file_hash")?,
            leaderboard: parsed(&row, "leaderboard_id")?,
            secret_until: row.try_get::<Option<i64>, _>("secret_until")?.map(Timestamp),
        }))
    }

    /// Whether the player has had a ticket for any chart of the file, as racing it in a friend's room
    /// takes, or has played in an event that has it.
    pub(crate) async fn has_played_file(&self, player: PlayerId, file: SoundHash) -> Result<bool> {
        let query = sqlx::query(
            "SELECT 1 FROM courses WHERE file_hash = $2 AND EXISTS
                 (SELECT 1 FROM tickets WHERE player_id = $1 AND leaderboard_id = courses.id)
             UNION ALL SELECT 1 FROM courses JOIN event_courses ON course_id = id
             WHERE file_hash = $2 AND EXISTS (SELECT 1 FROM event_attempts
                 WHERE player_id = $1 AND event_id = event_courses.event_id)
             LIMIT 1",
        );
        let query = query.bind(player.to_string()).bind(file.to_string());
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }
}

pub(super) async fn run_of(
    connection: &mut AnyConnection,
    ticket: TicketId,
) -> Result<Option<StoredRun>> {
    let row = sqlx::query(
        "SELECT id, moves_hash, score, tally, late_boards, unranked FROM runs WHERE ticket_id = $1",
    )
    .bind(ticket.to_string())
    .fetch_optional(connection)
    .await?;
    let Some(row) = row else { return Ok(None) };
    Ok(Some(StoredRun {
        id: parsed(&row, "id")?,
        moves_hash: parsed(&row, "moves_hash")?,
        score: number(&row, "score")?,
        tally: from_json(row.try_get("tally")?)?,
        late_boards: number(&row, "late_boards")?,
        unranked: optional_json(&row, "unranked")?,
    }))
}
