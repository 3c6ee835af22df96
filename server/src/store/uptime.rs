//! The database's clock, and the server's outages. Times here are on the steady clock.

use pulsegrid_shared::{Millis, Timestamp};

use super::{Result, Store};
use crate::clock::Moment;

/// A time when no node was serving, or none could reach the database.
#[derive(Clone, Copy)]
pub(crate) struct Outage {
    pub(crate) began_at: Timestamp,
    pub(crate) ended_at: Timestamp,
}

impl Outage {
    /// How much of it came after `time`.
    pub(crate) fn length_after(self, time: Timestamp) -> Millis {
        self.ended_at.since(self.began_at.max(time)).max(Millis::ZERO)
    }
}

impl Store {
    /// The database's time, and when a node last reported that it was serving.
    pub(crate) async fn clock(&self) -> Result<(Moment, Option<Timestamp>)> {
        let query = sqlx::query_as(
            "SELECT millis,
                 (SELECT CAST(value AS BIGINT) FROM settings WHERE name = 'clock_lead'),
                 (SELECT CAST(value AS BIGINT) FROM settings WHERE name = 'serving_at')
             FROM database_time",
        );
        let (wall, lead, serving_at): (i64, Option<i64>, Option<i64>) =
            query.fetch_one(&self.lease()).await?;
        Ok((Moment::with_lead(Timestamp(wall), lead.unwrap_or(0)), serving_at.map(Timestamp)))
    }

    /// Adds a step to the lead, unless another node has already changed it from `lead`.
    pub(crate) async fn note_clock_step(&self, lead: i64, step: i64) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ('clock_lead', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1 WHERE settings.value = $2",
        );
        let query = query.bind((lead + step).to_string()).bind(lead.to_string());
        query.execute(&self.lease()).await.map(drop)
    }

    pub(crate) async fn note_serving(&self, now: Timestamp) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ('serving_at', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1 WHERE CAST(settings.value AS BIGINT) < $2",
        );
        query.bind(now.0.to_string()).bind(now.0).execute(&self.lease()).await.map(drop)
    }

    /// The first node to come back says when it ended.
    pub(crate) async fn add_outage(&self, outage: Outage) -> Result<()> {
        sqlx::query(
            "INSERT INTO outages (began_at, ended_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(outage.began_at.0)
        .bind(outage.ended_at.0)
        .execute(&self.lease())
        .await
        .map(drop)
    }

    pub(crate) async fn outages_since(&self, time: Timestamp) -> Result<Vec<Outage>> {
        let query = sqlx::query_as("SELECT began_at, ended_at FROM outages WHERE ended_at > $1");
        let rows = query.bind(time.0).fetch_all(&self.readers).await?;
        let outage =
            |(began, ended)| Outage { began_at: Timestamp(began), ended_at: Timestamp(ended) };
        Ok(rows.into_iter().map(outage).collect())
    }
}
