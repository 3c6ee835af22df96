//! The runs that spend tickets.

use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::{LeaderboardId, RunId, TicketId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, number, optional_json, parsed, to_json};
use super::entries::{self, NewEntry, Place};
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

    /// Stores a run and ranks it, durably, unless the ticket has one. Returns the ticket's run, or
    /// `None` if its player has been banned or deleted meanwhile.
    pub(crate) async fn add_run(
        &self,
        ticket: &StoredTicket,
        new: NewRun,
    ) -> Result<Option<StoredRun>> {
        let NewRun { mut run, league, fingerprint, flag, received_at, play } = new;
        let fingerprint = fingerprint.map(|bytes| format!("{:032x}", u128::from_be_bytes(bytes)));
        let mut transaction = self.writer.begin().await?;
        // Counting first makes a player's runs take turns, and likewise a leaderboard's, in any
        // process and database.
        let count =
            "UPDATE players SET runs = runs + 1 WHERE id = $1 AND banned = 0 RETURNING runs";
        let Some(nth) = counted(&mut transaction, count, ticket.player.to_string()).await? else {
            return Ok(None);
        };
        let count = "UPDATE leaderboards SET runs = runs + 1 WHERE id = $1 RETURNING runs";
        let arrival = counted(&mut transaction, count, ticket.leaderboard.to_string()).await?;
        let arrival = arrival.ok_or(sqlx::Error::RowNotFound)?;
        if let Some(earlier) = run_of(&mut transaction, ticket.id).await? {
            return Ok(Some(earlier));
        }
        let original = sqlx::query("SELECT 1 FROM runs WHERE course_id = $1 AND fingerprint = $2")
            .bind(ticket.course.to_string())
            .bind(fingerprint.as_deref())
            .fetch_optional(&mut *transaction)
            .await?;
        let fingerprint = fingerprint.filter(|_| original.is_none());
        // Bots are deterministic, so theirs may be the same moves honestly.
        if original.is_some() && league == League::People {
            run.unranked.get_or_insert(Unranked::Copied);
        }
        sqlx::query(
            "INSERT INTO runs (id, ticket_id, course_id, moves_hash, fingerprint,
                               score, tally, unranked, received_at, play,
                               player_id, leaderboard_id, number, arrival, flag)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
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
        .bind(ticket.player.to_string())
        .bind(ticket.leaderboard.to_string())
        .bind(i64::from(nth))
        .bind(i64::from(arrival))
        .bind(flag)
        .execute(&mut *transaction)
        .await?;
        if run.unranked.is_none() {
            let entry = NewEntry {
                leaderboard: ticket.leaderboard,
                league,
                player: ticket.player,
                place: Place::new(run.score, arrival),
                run: run.id,
                set_at: received_at,
            };
            entries::offer(&mut transaction, &entry).await?;
        }
        transaction.commit().await?;
        Ok(Some(run))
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

async fn counted(
    connection: &mut AnyConnection,
    update: &'static str,
    id: String,
) -> Result<Option<u32>> {
    let rows = sqlx::query(update).bind(id).fetch_all(connection).await?;
    rows.first().map(|row| number(row, "runs")).transpose()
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
        unranked: optional_json(&row, "unranked")?,
    }))
}
