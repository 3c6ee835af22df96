//! Tickets, and the checkpoints that arrive while their runs are played.

use pulsegrid_shared::protocol::Unranked;
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{CourseId, EventId, LeaderboardId, Millis, PlayerId, TicketId, Timestamp};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::{number, optional, optional_json, parsed, to_json};
use super::event_courses::take_attempt;
use super::{RaceId, Result, Store};
use crate::clock::Moment;

/// A ticket's row.
#[derive(Clone, Copy)]
pub(crate) struct StoredTicket {
    pub(crate) id: TicketId,
    pub(crate) player: PlayerId,
    pub(crate) course: CourseId,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) race: Option<RaceId>,
    pub(crate) issued: Moment,
    pub(crate) expires_at: Timestamp,
    /// Why its run cannot rank, if its pick decided that.
    pub(crate) unranked: Option<Unranked>,
}

/// A ticket, and what has happened since its issue.
pub(crate) struct FoundTicket {
    pub(crate) ticket: StoredTicket,
    pub(crate) is_spent: bool,
    /// Whether a checkpoint has come for it.
    pub(crate) is_begun: bool,
    /// What [`Store::first_ticket`] gives for its leaderboard and player.
    pub(crate) first: Option<TicketId>,
    /// The event whose course it is for.
    pub(crate) event: Option<EventId>,
}

/// What came of storing a ticket.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AddedTicket {
    New,
    /// It was stored already, and nothing has changed.
    Known,
    /// It is not stored, since its player has used all their attempts at an event's course.
    NoAttemptLeft,
}

/// A checkpoint, and when it arrived.
pub(crate) struct StoredCheckpoint {
    pub(crate) checkpoint: Checkpoint,
    /// On the steady clock.
    pub(crate) received_at: Timestamp,
}

impl Store {
    /// Stores a ticket and, for a secret course, notes whether it is its player's first.
    pub(crate) async fn add_ticket(&self, ticket: &StoredTicket) -> Result<AddedTicket> {
        let mut transaction = self.writer.begin().await?;
        let stored = sqlx::query(
            "INSERT INTO tickets (id, player_id, course_id, leaderboard_id, race_id,
                                  issued_at, expires_at, unranked, clock_lead)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING",
        )
        .bind(ticket.id.to_string())
        .bind(ticket.player.to_string())
        .bind(ticket.course.to_string())
        .bind(ticket.leaderboard.to_string())
        .bind(ticket.race.map(|race| race.to_string()))
        .bind(ticket.issued.wall.0)
        .bind(ticket.expires_at.0)
        .bind(ticket.unranked.as_ref().map(to_json).transpose()?)
        .bind(ticket.issued.lead())
        .execute(&mut *transaction)
        .await?;
        if stored.rows_affected() == 0 {
            return Ok(AddedTicket::Known);
        }
        if ticket.unranked.is_none() {
            let is_on_own_leaderboard = ticket.leaderboard == ticket.course.into();
            if !is_on_own_leaderboard && !take_attempt(&mut transaction, ticket).await? {
                return Ok(AddedTicket::NoAttemptLeft);
            }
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
        }
        transaction.commit().await?;
        Ok(AddedTicket::New)
    }

    /// Gives a stored ticket these times, unless it has opened a secret replay, which shows that its
    /// player received it. Returns whether it did.
    pub(crate) async fn restart_ticket(&self, ticket: &StoredTicket) -> Result<bool> {
        let restarted = sqlx::query(
            "UPDATE tickets SET issued_at = $2, expires_at = $3, clock_lead = $4
             WHERE id = $1 AND has_peeked = 0",
        )
        .bind(ticket.id.to_string())
        .bind(ticket.issued.wall.0)
        .bind(ticket.expires_at.0)
        .bind(ticket.issued.lead())
        .execute(&self.writer)
        .await?;
        Ok(restarted.rows_affected() > 0)
    }

    pub(crate) async fn note_peek(&self, ticket: TicketId) -> Result<()> {
        let query = sqlx::query("UPDATE tickets SET has_peeked = 1 WHERE id = $1");
        query.bind(ticket.to_string()).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn ticket(&self, id: TicketId) -> Result<Option<FoundTicket>> {
        let row = sqlx::query(
            "SELECT player_id, course_id, leaderboard_id, race_id, issued_at, expires_at, unranked,
                 clock_lead, (SELECT 1 FROM runs WHERE ticket_id = $1) AS spent,
                 (SELECT 1 FROM checkpoints WHERE ticket_id = $1 LIMIT 1) AS begun,
                 (SELECT ticket_id FROM first_tickets WHERE player_id = tickets.player_id
                      AND leaderboard_id = tickets.leaderboard_id) AS first_id,
                 (SELECT event_id FROM event_courses
                      WHERE leaderboard_id = tickets.leaderboard_id LIMIT 1) AS event_id
             FROM tickets WHERE id = $1",
        )
        .bind(id.to_string())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let ticket = StoredTicket {
            id,
            player: parsed(&row, "player_id")?,
            course: parsed(&row, "course_id")?,
            leaderboard: parsed(&row, "leaderboard_id")?,
            race: optional(&row, "race_id")?,
            unranked: optional_json(&row, "unranked")?,
            issued: Moment::with_lead(
                Timestamp(row.try_get("issued_at")?),
                row.try_get("clock_lead")?,
            ),
            expires_at: Timestamp(row.try_get("expires_at")?),
        };
        let is_set = |column| row.try_get::<Option<i64>, _>(column).map(|one| one.is_some());
        let (is_spent, is_begun) = (is_set("spent")?, is_set("begun")?);
        let (first, event) = (optional(&row, "first_id")?, optional(&row, "event_id")?);
        Ok(Some(FoundTicket { ticket, is_spent, is_begun, first, event }))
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
