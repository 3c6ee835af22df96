//! Tickets, and the checkpoints that arrive while their runs are played.

use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{CourseId, LeaderboardId, Millis, PlayerId, TicketId, Timestamp};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::{number, parsed};
use super::{RaceId, Result, Store};

#[derive(Clone, Copy)]
pub(crate) struct StoredTicket {
    pub(crate) id: TicketId,
    pub(crate) player: PlayerId,
    pub(crate) course: CourseId,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) race: Option<RaceId>,
    pub(crate) issued_at: Timestamp,
    pub(crate) expires_at: Timestamp,
}

pub(crate) struct StoredCheckpoint {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) received_at: Timestamp,
}

impl Store {
    /// Stores a ticket and, for a secret course, notes whether it is its player's first.
    pub(crate) async fn add_ticket(&self, ticket: &StoredTicket) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        sqlx::query(
            "INSERT INTO tickets
                 (id, player_id, course_id, leaderboard_id, race_id, issued_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(ticket.id.to_string())
        .bind(ticket.player.to_string())
        .bind(ticket.course.to_string())
        .bind(ticket.leaderboard.to_string())
        .bind(ticket.race.map(|race| race.to_string()))
        .bind(ticket.issued_at.0)
        .bind(ticket.expires_at.0)
        .execute(&mut *transaction)
        .await?;
        sqlx::query(
            "INSERT INTO first_tickets (leaderboard_id, player_id, ticket_id)
             SELECT id, $2, $3 FROM leaderboards WHERE id = $1 AND secret_until IS NOT NULL
             ON CONFLICT DO NOTHING",
        )
        .bind(ticket.leaderboard.to_string())
        .bind(ticket.player.to_string())
        .bind(ticket.id.to_string())
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await
    }

    pub(crate) async fn ticket(&self, id: TicketId) -> Result<Option<StoredTicket>> {
        let row = sqlx::query(
            "SELECT player_id, course_id, leaderboard_id, race_id, issued_at, expires_at
             FROM tickets WHERE id = $1",
        )
        .bind(id.to_string())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let race = row.try_get::<Option<&str>, _>("race_id")?.map(|_| parsed(&row, "race_id"));
        Ok(Some(StoredTicket {
            id,
            player: parsed(&row, "player_id")?,
            course: parsed(&row, "course_id")?,
            leaderboard: parsed(&row, "leaderboard_id")?,
            race: race.transpose()?,
            issued_at: Timestamp(row.try_get("issued_at")?),
            expires_at: Timestamp(row.try_get("expires_at")?),
        }))
    }

    /// The ticket that showed a player a secret course. `None` on any other leaderboard.
    pub(crate) async fn first_ticket(
        &self,
        leaderboard: LeaderboardId,
        player: PlayerId,
    ) -> Result<Option<TicketId>> {
        let row = sqlx::query(
            "SELECT ticket_id FROM first_tickets WHERE leaderboard_id = $1 AND player_id = $2",
        )
        .bind(leaderboard.to_string())
        .bind(player.to_string())
        .fetch_optional(&self.readers)
        .await?;
        row.map(|row| parsed(&row, "ticket_id")).transpose()
    }

    /// The first to arrive with an index stands.
    pub(crate) async fn add_checkpoint(
        &self,
        ticket: TicketId,
        StoredCheckpoint { checkpoint, received_at }: StoredCheckpoint,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO checkpoints (ticket_id, position, at_ms, hash, received_at)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        )
        .bind(ticket.to_string())
        .bind(i64::from(checkpoint.index))
        .bind(i64::from(checkpoint.at.0))
        .bind(checkpoint.hash.to_string())
        .bind(received_at.0)
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    pub(crate) async fn checkpoints(&self, ticket: TicketId) -> Result<Vec<StoredCheckpoint>> {
        let rows = sqlx::query(
            "SELECT position, at_ms, hash, received_at FROM checkpoints WHERE ticket_id = $1",
        )
        .bind(ticket.to_string())
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(checkpoint).collect()
    }
}

fn checkpoint(row: &AnyRow) -> Result<StoredCheckpoint> {
    let checkpoint = Checkpoint {
        index: number(row, "position")?,
        at: Millis(number(row, "at_ms")?),
        hash: parsed(row, "hash")?,
    };
    Ok(StoredCheckpoint { checkpoint, received_at: Timestamp(row.try_get("received_at")?) })
}
