//! Keeping the clocks in step with the database, and a record of when the server was down.
//!
//! Every node reports the time as it renews its lease, so a gap in those reports is an outage,
//! whether the processes were gone or the database was.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::Timestamp;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use crate::clock::Clock;
use crate::limits::{LEASE_STALE, LONGEST_CHECKPOINTED_RUN};
use crate::store::{Outage, Store};
use crate::timers::Timers;

/// This node's reports that it is serving.
pub(crate) struct Uptime {
    store: Store,
    clock: Clock,
    timers: Timers,
    /// When this node's lease was last renewed, if it has one.
    renewed_at: Mutex<Option<Instant>>,
    run_begun: Notify,
}

impl Uptime {
    pub(crate) fn new(store: &Store, clock: &Clock, timers: Timers) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            timers,
            renewed_at: Mutex::default(),
            run_begun: Notify::new(),
        }
    }

    pub(crate) fn note_renewal(&self) {
        *self.renewed_at() = Some(Instant::now());
    }

    /// Whether this node has a lease, and has not been able to renew it lately.
    pub(crate) fn is_stale(&self) -> bool {
        self.renewed_at().is_some_and(|last| last.elapsed() > self.timers.lease_stale)
    }

    /// A run with checkpoints has begun, and an outage would make those late.
    pub(crate) fn note_run_begun(&self) {
        self.run_begun.notify_one();
    }

    /// Reports that this node is serving.
    pub(crate) async fn report(&self, is_starting: bool) -> sqlx::Result<()> {
        let asked = self.clock.moment();
        let (database, reported) = self.store.clock().await?;
        if let Some(step) = self.clock.follow(database, asked, reported, is_starting) {
            tracing::warn!(
                "the system's clock was stepped by {step} ms; runs and races keep their time"
            );
            self.store.note_clock_step(database.lead(), step).await?;
        }
        let now = self.clock.steady();
        let is_long_ago = |last: &Timestamp| now.0 - last.0 > LEASE_STALE.as_millis() as i64;
        if let Some(began_at) = reported.filter(is_long_ago)
            && (is_starting || self.is_stale())
        {
            self.store.add_outage(Outage { began_at, ended_at: now }).await?;
        }
        self.store.note_serving(now).await
    }

    /// For the server inside the game, which has no lease. It reports only while a run with checkpoints
    /// may be under way, so that it does not keep the disk awake.
    pub(crate) async fn keep_reporting(&self) -> Infallible {
        loop {
            self.run_begun.notified().await;
            let until = Instant::now() + LONGEST_CHECKPOINTED_RUN;
            while Instant::now() < until {
                if let Err(error) = self.report(false).await {
                    tracing::warn!("cannot note that the server is up: {error}");
                }
                sleep(self.timers.lease_renewal).await;
            }
        }
    }

    /// The outages that ended after this steady time, with any that is only now ending.
    pub(crate) async fn outages_since(&self, time: Timestamp) -> sqlx::Result<Vec<Outage>> {
        if self.is_stale() {
            self.report(false).await?;
        }
        self.store.outages_since(time).await
    }

    fn renewed_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.renewed_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
