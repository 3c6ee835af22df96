//! What the webhook has been told of each event, and which node may tell it more.

use std::sync::LazyLock;
use std::time::Duration;

use pulsegrid_shared::protocol::EventSummary;
use pulsegrid_shared::{EventId, PlayerId, Timestamp};
use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, Row};

use super::columns::optional;
use super::events::{SELECT_SUMMARY, summary};
use super::{Result, Store};

/// A public event that has opened, and whose final standings have not been announced.
pub(crate) struct Unannounced {
    pub(crate) event: EventSummary,
    pub(crate) has_opening: bool,
    /// The leader who was announced last, and when.
    pub(crate) leader: Option<PlayerId>,
    pub(crate) leader_at: Timestamp,
}

/// Something that is announced of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum News {
    Opening,
    Leader(PlayerId),
    Final,
}

/// No node may use the webhook for this long from now, by the database's clock.
fn pause(length: Duration) -> Query<'static, Any, AnyArguments> {
    sqlx::query(
        "UPDATE settings SET value = CAST((SELECT millis FROM database_time) + $1 AS TEXT)
         WHERE name = 'webhook_free_at'",
    )
    .bind(length.as_millis() as i64)
}

impl Store {
    /// Those that end first come first.
    pub(crate) async fn unannounced_events(&self, now: Timestamp) -> Result<Vec<Unannounced>> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!(
                "{}, announced, announced_leader, leader_announced_at FROM events
                 WHERE is_private = 0 AND announced < 2 AND starts_at <= $1 ORDER BY ends_at, id",
                *SELECT_SUMMARY
            )
        });
        let rows = sqlx::query(SQL.as_str()).bind(now.0).fetch_all(&self.readers).await?;
        let read = |row| {
            Ok(Unannounced {
                event: summary(row, now)?,
                has_opening: row.try_get::<i64, _>("announced")? > 0,
                leader: optional(row, "announced_leader")?,
                leader_at: Timestamp(row.try_get("leader_announced_at")?),
            })
        };
        rows.iter().map(read).collect()
    }

    /// Keeps every other node from the webhook for this long, unless it is not free.
    pub(crate) async fn claim_webhook(&self, length: Duration) -> Result<bool> {
        let claim = sqlx::query(
            "INSERT INTO settings (name, value)
             SELECT 'webhook_free_at', CAST(millis + $1 AS TEXT) FROM database_time WHERE true
             ON CONFLICT (name) DO UPDATE SET value = excluded.value
             WHERE CAST(settings.value AS BIGINT) <= (SELECT millis FROM database_time)",
        );
        Ok(claim.bind(length.as_millis() as i64).execute(&self.writer).await?.rows_affected() > 0)
    }

    /// Ends a claim. The webhook is free again after `wait`.
    pub(crate) async fn release_webhook(&self, wait: Duration) -> Result<()> {
        pause(wait).execute(&self.writer).await.map(drop)
    }

    pub(crate) async fn note_announced(
        &self,
        event: EventId,
        news: News,
        now: Timestamp,
    ) -> Result<()> {
        let query = match news {
            News::Opening => sqlx::query("UPDATE events SET announced = 1 WHERE id = $1"),
            News::Final => sqlx::query("UPDATE events SET announced = 2 WHERE id = $1"),
            // The leader may have deleted their account since.
            News::Leader(_) => sqlx::query(
                "UPDATE events SET announced_leader = (SELECT id FROM players WHERE id = $2),
                     leader_announced_at = $3 WHERE id = $1",
            ),
        };
        let mut query = query.bind(event.to_string());
        if let News::Leader(player) = news {
            query = query.bind(player.to_string()).bind(now.0);
        }
        query.execute(&self.writer).await.map(drop)
    }
}
