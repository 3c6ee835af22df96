//! When races start, on its way from the rooms to the store.
//!
//! A racer's run is timed from the start, and may arrive after the room has gone or at another
//! process. A room cannot wait for a write, so it leaves the time here.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::Timestamp;
use tokio::time::sleep;

use crate::limits::ROOM_TICK;
use crate::store::{RaceId, Store};

#[derive(Default)]
pub(crate) struct Starts {
    unsaved: Mutex<HashMap<RaceId, Timestamp>>,
}

impl Starts {
    pub(super) fn note(&self, race: RaceId, starts_at: Timestamp) {
        self.unsaved().insert(race, starts_at);
    }

    /// `None` for a race that is still loading, or was called off.
    pub(crate) async fn find(
        &self,
        store: &Store,
        race: RaceId,
    ) -> sqlx::Result<Option<Timestamp>> {
        // A start leaves memory only once it is stored, so looking in this order cannot miss it.
        let unsaved = self.unsaved().get(&race).copied();
        if unsaved.is_some() { Ok(unsaved) } else { store.race_start(race).await }
    }

    /// Saves each start well within its race's countdown.
    pub(crate) async fn keep_saving(&self, store: &Store) -> Infallible {
        loop {
            sleep(ROOM_TICK).await;
            self.save(store).await;
        }
    }

    /// What cannot be written stays for the next try.
    pub(crate) async fn save(&self, store: &Store) {
        let starts: Vec<_> = self.unsaved().iter().map(|(&race, &time)| (race, time)).collect();
        if starts.is_empty() {
            return;
        }
        if let Err(error) = store.add_race_starts(&starts).await {
            return tracing::error!("the starts of {} races are not saved: {error}", starts.len());
        }
        let mut unsaved = self.unsaved();
        for (race, _) in &starts {
            unsaved.remove(race);
        }
    }

    fn unsaved(&self) -> MutexGuard<'_, HashMap<RaceId, Timestamp>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
