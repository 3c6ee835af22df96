//! Deleting what nothing can ask for any more.

use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::ladder_leaderboard;
use sqlx::AnyConnection;

use super::columns::from_text;
use super::given::{Cell, for_rows};
use super::{Result, Store, take_turn};

/// Tickets in one transaction, so that scores get their turns between.
const TICKETS_AT_ONCE: i64 = 500;
/// The setting that says how far pruning has got, so that no ticket is looked at twice.
const PRUNED_UNTIL: &str = "pruned_until";

impl Store {
    /// Of tickets that had expired by `cutoff`, drops the checkpoints. Drops the tickets too, with
    /// their ladder courses, unless they have a run or count as an attempt at a daily.
    pub(crate) async fn prune(&self, cutoff: Timestamp) -> Result<()> {
        while self.prune_tickets(cutoff).await? {}
        let starts = sqlx::query("DELETE FROM races WHERE starts_at <= $1").bind(cutoff.0);
        starts.execute(&self.writer).await.map(drop)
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
        .bind(TICKETS_AT_ONCE)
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
        let dropped: Vec<(String, String)> = sqlx::query_as(
            "DELETE FROM tickets WHERE expires_at > $1 AND expires_at <= $2
                 AND NOT EXISTS (SELECT 1 FROM runs WHERE ticket_id = tickets.id)
                 AND (unranked IS NOT NULL
                     OR (SELECT date FROM leaderboards WHERE id = leaderboard_id) IS NULL)
             RETURNING leaderboard_id, course_id",
        )
        .bind(from)
        .bind(until)
        .fetch_all(&mut *transaction)
        .await?;
        let ladder = ladder_leaderboard().to_string();
        let ladders = dropped.into_iter().filter(|(leaderboard, _)| *leaderboard == ladder);
        let ladders = ladders.map(|(_, course)| course).collect();
        drop_unused_courses(&mut transaction, ladders).await?;
        sqlx::query("UPDATE settings SET value = $2 WHERE name = $1")
            .bind(PRUNED_UNTIL)
            .bind(until.to_string())
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(true)
    }
}

/// Each of the ladder's courses is made for one ticket. One that someone has since picked by its
/// id has a leaderboard of its own, and stays.
pub(super) async fn drop_unused_courses(
    transaction: &mut AnyConnection,
    ladders: Vec<String>,
) -> Result<()> {
    let rows: Vec<_> = ladders.into_iter().map(|id| vec![Cell::text(id)]).collect();
    let sql = "DELETE FROM courses WHERE id IN ({keys})
        AND NOT EXISTS (SELECT 1 FROM tickets WHERE course_id = courses.id)
        AND NOT EXISTS (SELECT 1 FROM leaderboards WHERE leaderboards.id = courses.id)";
    for_rows(transaction, sql, rows).await.map(drop)
}
