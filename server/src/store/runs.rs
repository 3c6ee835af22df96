//! The runs that spend tickets.

use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::{LeaderboardId, RunId, TicketId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, league_name, number, parsed, to_json};
use super::{Document, Result, Store, StoredTicket};

/// What the server made of a ticket's run.
pub(crate) struct StoredRun {
    pub(crate) id: RunId,
    /// Tells the same moves sent again from other moves.
    pub(crate) moves_hash: blake3::Hash,
    pub(crate) score: u32,
    pub(crate) tally: Tally,
    pub(crate) unranked: Option<Unranked>,
}

pub(crate) struct NewRun {
    pub(crate) run: StoredRun,
    pub(crate) league: League,
    pub(crate) fingerprint: Option<[u8; 16]>,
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

    /// Stores a run and ranks it, durably, unless the ticket has one. Returns the ticket's run.
    pub(crate) async fn add_run(&self, ticket: &StoredTicket, new: NewRun) -> Result<StoredRun> {
        let NewRun { mut run, league, fingerprint, received_at, play } = new;
        let fingerprint = fingerprint.map(|bytes| format!("{:032x}", u128::from_be_bytes(bytes)));
        let mut transaction = self.writer.begin().await?;
        // Writing first makes the runs of a leaderboard take turns, in any process and database.
        let arrival: Vec<i64> = sqlx::query_scalar(
            "UPDATE leaderboards SET runs = runs + 1 WHERE id = $1 RETURNING runs",
        )
        .bind(ticket.leaderboard.to_string())
        .fetch_all(&mut *transaction)
        .await?;
        let arrival = *arrival.first().ok_or(sqlx::Error::RowNotFound)?;
        if let Some(earlier) = run_of(&mut transaction, ticket.id).await? {
            return Ok(earlier);
        }
        // Bots are deterministic, so theirs may be the same moves honestly.
        if let (None, League::People, Some(fingerprint)) = (run.unranked, league, &fingerprint) {
            let original =
                sqlx::query("SELECT 1 FROM runs WHERE course_id = $1 AND fingerprint = $2 LIMIT 1")
                    .bind(ticket.course.to_string())
                    .bind(fingerprint.as_str())
                    .fetch_optional(&mut *transaction)
                    .await?;
            run.unranked = original.map(|_| Unranked::Copied);
        }
        sqlx::query(
            "INSERT INTO runs (id, ticket_id, course_id, moves_hash, fingerprint,
                               score, tally, unranked, received_at, play)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        )
        .bind(run.id.to_string())
        .bind(ticket.id.to_string())
        .bind(ticket.course.to_string())
        .bind(run.moves_hash.to_string())
        .bind(fingerprint)
        .bind(i64::from(run.score))
        .bind(to_json(&run.tally)?)
        .bind(run.unranked.as_ref().map(to_json).transpose()?)
        .bind(received_at.0)
        .bind(play.0)
        .execute(&mut *transaction)
        .await?;
        if run.unranked.is_none() {
            sqlx::query(
                "INSERT INTO entries
                     (leaderboard_id, player_id, league, score, arrival, run_id, set_at)
                 VALUES ($1, $2, $3, $4, $5, $6, $7)
                 ON CONFLICT (leaderboard_id, player_id) DO UPDATE SET
                     score = excluded.score, arrival = excluded.arrival,
                     run_id = excluded.run_id, set_at = excluded.set_at
                 WHERE entries.score < excluded.score",
            )
            .bind(ticket.leaderboard.to_string())
            .bind(ticket.player.to_string())
            .bind(league_name(league))
            .bind(i64::from(run.score))
            .bind(arrival)
            .bind(run.id.to_string())
            .bind(received_at.0)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await?;
        Ok(run)
    }

    pub(crate) async fn replay(&self, run: RunId) -> Result<Option<StoredReplay>> {
        let row = sqlx::query(
            "SELECT course, play, leaderboard_id, secret_until FROM runs
             JOIN courses ON courses.id = runs.course_id
             JOIN tickets ON tickets.id = ticket_id
             JOIN leaderboards ON leaderboards.id = leaderboard_id
             WHERE runs.id = $1",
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

async fn run_of(connection: &mut AnyConnection, ticket: TicketId) -> Result<Option<StoredRun>> {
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
        unranked: row.try_get::<Option<&str>, _>("unranked")?.map(from_json).transpose()?,
    }))
}
