//! Racers' successes, on their way from the rooms to the store.
//!
//! Anyone who watches a race can rebuild a racer's moves and submit them first. These show whose
//! they were.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pulsegrid_shared::RaceId;
use pulsegrid_shared::race::Sightings;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::limits::STORE_RETRY;
use crate::store::{QUERY_TIME, Store, within};

/// The sightings that rooms have recorded. Each leaves memory only once it is stored.
#[derive(Default)]
pub(crate) struct UnsavedSightings {
    stretches: Mutex<Vec<(RaceId, Sightings)>>,
    noted: Notify,
    saving: tokio::sync::Mutex<()>,
}

impl UnsavedSightings {
    pub(super) fn note(&self, race: RaceId, stretch: Sightings) {
        self.stretches().push((race, stretch));
        self.noted.notify_one();
    }

    /// Waits for `pause` before each write, so that many rooms' stretches share one commit.
    pub(super) async fn keep_saving(&self, store: &Store, pause: Duration) -> Infallible {
        loop {
            self.noted.notified().await;
            sleep(pause).await;
            while !self.try_to_save(store).await {
                sleep(STORE_RETRY).await;
            }
        }
    }

    pub(super) async fn try_to_save(&self, store: &Store) -> bool {
        let saved = self.save(store).await;
        saved
            .inspect_err(|error| tracing::error!("racers' moves are not saved yet: {error}"))
            .is_ok()
    }

    /// Stores all that has been noted so far.
    pub(crate) async fn save(&self, store: &Store) -> sqlx::Result<()> {
        let _turn = self.saving.lock().await;
        let stretches = self.stretches().clone();
        if !stretches.is_empty() {
            within(QUERY_TIME, store.add_sightings(&stretches)).await?;
            self.stretches().drain(..stretches.len());
        }
        Ok(())
    }

    fn stretches(&self) -> MutexGuard<'_, Vec<(RaceId, Sightings)>> {
        self.stretches.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
