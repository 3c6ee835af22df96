//! The starts and results of races, on their way from the rooms to the store.
//!
//! A racer's run is timed from the start, and may arrive after the room has gone or at another
//! process. A room cannot wait for a write, so it leaves both here.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};

use pulsegrid_shared::race::Finish;
use pulsegrid_shared::{RaceId, Timestamp};
use tokio::time::sleep;

use super::limits::ROOM_TICK;
use super::live::LiveRoom;
use crate::store::Store;

#[derive(Default)]
pub(crate) struct Ledger {
    unsaved: Mutex<Unsaved>,
}

/// An entry leaves memory only once it is stored.
#[derive(Default)]
struct Unsaved {
    starts: HashMap<RaceId, Timestamp>,
    /// In the order that they ended, which is the order to rate them in.
    finishes: VecDeque<(RaceId, Box<Finish>, Weak<LiveRoom>)>,
}

impl Ledger {
    pub(super) fn note_start(&self, race: RaceId, starts_at: Timestamp) {
        self.unsaved().starts.insert(race, starts_at);
    }

    /// `room` is told once the result is stored.
    pub(super) fn note_finish(&self, race: RaceId, finish: Box<Finish>, room: Weak<LiveRoom>) {
        self.unsaved().finishes.push_back((race, finish, room));
    }

    /// `None` for a race that never got past loading.
    pub(crate) async fn start_of(
        &self,
        store: &Store,
        race: RaceId,
    ) -> sqlx::Result<Option<Timestamp>> {
        let unsaved = self.unsaved().starts.get(&race).copied();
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
        if let Err(error) = self.save_starts(store).await {
            tracing::error!("the starts of races are not saved yet: {error}");
        }
        let finishes = self.unsaved().finishes.clone();
        for (race, finish, room) in finishes {
            match save_finish(store, race, &finish, &room).await {
                Ok(()) => self.unsaved().finishes.retain(|(other, ..)| *other != race),
                Err(error) => tracing::error!("the result of a race is not saved yet: {error}"),
            }
        }
    }

    async fn save_starts(&self, store: &Store) -> sqlx::Result<()> {
        let starts: Vec<_> = self.unsaved().starts.clone().into_iter().collect();
        if !starts.is_empty() {
            store.add_race_starts(&starts).await?;
        }
        let mut unsaved = self.unsaved();
        for (race, _) in &starts {
            unsaved.starts.remove(race);
        }
        Ok(())
    }

    fn unsaved(&self) -> MutexGuard<'_, Unsaved> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn save_finish(
    store: &Store,
    race: RaceId,
    finish: &Finish,
    room: &Weak<LiveRoom>,
) -> sqlx::Result<()> {
    store.add_race_result(race, finish).await?;
    if let Some(room) = room.upgrade()
        && let Some(result) = store.race_result(race).await?
    {
        room.recorded(result);
    }
    Ok(())
}
