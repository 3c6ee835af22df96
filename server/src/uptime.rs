//! Keeping the clocks in step with the database, and a record of when the server was down.
//!
//! Every node reports the time as it renews its lease, so a gap in those reports is an outage,
//! whether the processes were gone or the database was.

use std::convert::Infallible;

use pulsegrid_shared::Timestamp;
use tokio::time::{Instant, sleep};

use crate::app::App;
use crate::limits::LONGEST_PUZZLE;
use crate::rooms::limits::{LEASE_RENEWAL, LEASE_STALE};
use crate::store::Outage;

/// Reports that this node is serving.
pub(crate) async fn report(app: &App, is_starting: bool) -> sqlx::Result<()> {
    let asked = app.clock.moment();
    let (database, reported) = app.store.clock().await?;
    if let Some(step) = app.clock.follow(database, asked, reported, is_starting) {
        tracing::warn!(
            "the system's clock was stepped by {step} ms; runs and races keep their time"
        );
        app.store.note_clock_step(database.lead(), step).await?;
    }
    let now = app.clock.steady();
    let is_long_ago = |last: &Timestamp| now.0 - last.0 > LEASE_STALE.as_millis() as i64;
    if let Some(began_at) = reported.filter(is_long_ago)
        && (is_starting || app.renewal.is_stale())
    {
        app.store.add_outage(Outage { began_at, ended_at: now }).await?;
    }
    app.store.note_serving(now).await
}

/// For a game's own server, which has no lease. It reports only while a puzzle may be under way, so
/// that it does not keep the disk awake.
pub(crate) async fn keep_reporting(app: &App) -> Infallible {
    loop {
        app.puzzle_begun.notified().await;
        let until = Instant::now() + LONGEST_PUZZLE;
        while Instant::now() < until {
            if let Err(error) = report(app, false).await {
                tracing::warn!("cannot note that the server is up: {error}");
            }
            sleep(LEASE_RENEWAL).await;
        }
    }
}

/// The outages that ended after this steady time, with any that is only now ending.
pub(crate) async fn outages_since(app: &App, time: Timestamp) -> sqlx::Result<Vec<Outage>> {
    if app.renewal.is_stale() {
        report(app, false).await?;
    }
    app.store.outages_since(time).await
}
