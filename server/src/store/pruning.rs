//! Deleting what nothing can ask for any more.

use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use sqlx::{AnyConnection, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::from_text;
use super::{Dialect, Result, Store, sqlite, take_turn};
use crate::clock::Moment;
use crate::limits::{PICK_PRECISION, SIGHTING_MEMORY, TICKET_MEMORY};

/// Rows in one transaction, so that scores get their turns between.
const ROWS_AT_ONCE: i64 = 500;
/// Courses are larger.
const COURSES_AT_ONCE: i64 = 100;
/// The setting that says how far pruning has got, so that no ticket is looked at twice.
const PRUNED_UNTIL: &str = "pruned_until";

impl Store {
    /// Of tickets that expired long ago, drops the checkpoints. Drops the tickets too, unless they
    /// have a run or count as an attempt at a daily, and then the courses that nobody played.
    pub(crate) async fn prune(&self, now: Moment) -> Result<()> {
        // A ticket's life leaves out the server's outages.
        let outages = self.outages_since(Timestamp(now.steady.0 - TICKET_MEMORY)).await?;
        let downtime: i64 = outages.iter().map(|one| one.ended_at.0 - one.began_at.0).sum();
        let memory = TICKET_MEMORY + downtime;
        let cutoff = now.wall.0 - memory;
        while self.prune_tickets(Timestamp(cutoff)).await? {}
        // Every ticket of a course that was last picked by then has just been looked at.
        while self.prune_courses(cutoff - i64::from(TICKET_LIFE.0) - PICK_PRECISION).await? {}
        for (sql, cutoff) in [
            ("DELETE FROM races WHERE starts_at <= $1", now.steady.0 - memory),
            ("DELETE FROM outages WHERE ended_at <= $1", now.steady.0 - TICKET_MEMORY),
            ("DELETE FROM invitations WHERE expires_at <= $1", now.wall.0),
        ] {
            sqlx::query(sql).bind(cutoff).execute(&self.writer).await?;
        }
        while self.prune_sightings(now.steady.0 - SIGHTING_MEMORY - downtime).await? {}
        if self.dialect == Dialect::Sqlite {
            sqlite::empty_log(&self.writer).await?;
        }
        Ok(())
    }

    /// Returns whether there were any.
    async fn prune_tickets(&self, cutoff: Timestamp) -> Result<bool> {
        let from: i64 = from_text(&self.setting_or(PRUNED_UNTIL, "0").await?)?;
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, "pruning").await?;
        let until: Option<i64> = sqlx::query_scalar(
            "SELECT MAX(expires_at) FROM (
                 SELECT expires_at FROM tickets WHERE expires_at > $1 AND expires_at <= $2
                 ORDER BY expires_at LIMIT $3
             ) AS oldest",
        )
        .bind(from)
        .bind(cutoff.0)
        .bind(ROWS_AT_ONCE)
        .fetch_one(&mut *transaction)
        .await?;
        let Some(until) = until else { return Ok(false) };
        sqlx::query(
            "DELETE FROM checkpoints WHERE ticket_id IN
                 (SELECT id FROM tickets WHERE expires_at > $1 AND expires_at <= $2)",
        )
        .bind(from)
        .bind(until)
        .execute(&mut *transaction)
        .await?;
        sqlx::query(
            "DELETE FROM tickets WHERE expires_at > $1 AND expires_at <= $2
                 AND NOT EXISTS (SELECT 1 FROM runs WHERE ticket_id = tickets.id)
                 AND (unranked IS NOT NULL
                     OR (SELECT date FROM leaderboards WHERE id = leaderboard_id) IS NULL)",
        )
        .bind(from)
        .bind(until)
        .execute(&mut *transaction)
        .await?;
        sqlx::query("UPDATE settings SET value = $2 WHERE name = $1")
            .bind(PRUNED_UNTIL)
            .bind(until.to_string())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(true)
    }

    async fn prune_courses(&self, cutoff: i64) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        // One that is picked meanwhile fails the second test, and keeps its new time.
        let courses: Vec<String> = sqlx::query_scalar(
            "UPDATE courses SET picked_at = NULL
             WHERE id IN (SELECT id FROM courses WHERE picked_at <= $1 LIMIT $2) AND picked_at <= $1
             RETURNING id",
        )
        .bind(cutoff)
        .bind(COURSES_AT_ONCE)
        .fetch_all(&mut *transaction)
        .await?;
        drop_unused_courses(&mut transaction, &courses).await?;
        transaction.commit().await?;
        Ok(!courses.is_empty())
    }

    async fn prune_sightings(&self, cutoff: i64) -> Result<bool> {
        let query = sqlx::query(
            "DELETE FROM sightings WHERE starts_at <= (SELECT MAX(starts_at) FROM (
                 SELECT starts_at FROM sightings WHERE starts_at <= $1 ORDER BY starts_at LIMIT $2
             ) AS oldest)",
        );
        Ok(query.bind(cutoff).bind(ROWS_AT_ONCE).execute(&self.writer).await?.rows_affected() > 0)
    }
}

/// Drops those of the courses that no ticket, daily, event or library song has, with their empty leaderboards.
pub(super) async fn drop_unused_courses(
    transaction: &mut AnyConnection,
    courses: &[String],
) -> Result<()> {
    let rows: Vec<_> = courses.iter().map(|id| vec![Cell::text(id)]).collect();
    let sql = "DELETE FROM courses WHERE id IN ({keys})
        AND NOT EXISTS (SELECT 1 FROM tickets WHERE course_id = courses.id)
        AND NOT EXISTS (SELECT 1 FROM dailies WHERE course_id = courses.id)
        AND NOT EXISTS (SELECT 1 FROM event_courses WHERE course_id = courses.id)
        AND NOT EXISTS (SELECT 1 FROM library_charts WHERE course_id = courses.id) RETURNING id";
    let dropped = for_rows(transaction, sql, rows).await?;
    let rows = dropped.iter().map(|row| Ok(vec![Cell::Text(row.try_get("id")?)]));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    let sql = "DELETE FROM leaderboards WHERE id IN ({keys})";
    for_rows(transaction, sql, rows).await.map(drop)
}
