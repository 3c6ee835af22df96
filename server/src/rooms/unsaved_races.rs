//! The starts and results of races, on their way from the rooms to the store.
//!
//! A racer's run is timed from the start, and may arrive after the room has gone or at another
//! process. A room cannot wait for a write, so it leaves both here, and they are written at once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};

use futures_util::future::join_all;
use pulsegrid_shared::race::Finish;
use pulsegrid_shared::{RaceId, Timestamp};
use tokio::sync::Notify;
use tokio::time::sleep;

use super::limits::{RESULTS_AT_ONCE, STORE_RETRY};
use super::live::LiveRoom;
use super::sightings::UnsavedSightings;
use crate::store::{QUERY_TIME, Store, TransientError, within};

type Finished = (RaceId, Box<Finish>, Weak<LiveRoom>);

/// What rooms have recorded of their races and the store does not have yet.
#[derive(Default)]
pub(crate) struct UnsavedRaces {
    unsaved: Mutex<Unsaved>,
    noted: Notify,
    pub(crate) sightings: UnsavedSightings,
}

/// An entry leaves memory only once it is stored.
#[derive(Default)]
struct Unsaved {
    starts: HashMap<RaceId, Timestamp>,
    /// In the order that they ended, which is the order to rate them in.
    finishes: VecDeque<Finished>,
}

impl UnsavedRaces {
    /// `starts_at` is on the steady clock.
    pub(super) fn note_start(&self, race: RaceId, starts_at: Timestamp) {
        self.unsaved().starts.insert(race, starts_at);
        self.noted.notify_one();
    }

    /// `room` is told once the result is stored.
    pub(super) fn note_finish(&self, race: RaceId, finish: Box<Finish>, room: Weak<LiveRoom>) {
        self.unsaved().finishes.push_back((race, finish, room));
        self.noted.notify_one();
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

    pub(super) fn is_saved(&self) -> bool {
        let unsaved = self.unsaved();
        unsaved.starts.is_empty() && unsaved.finishes.is_empty()
    }

    pub(super) async fn keep_saving(&self, store: &Store) -> Infallible {
        loop {
            self.noted.notified().await;
            while !self.save(store).await {
                sleep(STORE_RETRY).await;
            }
        }
    }

    /// Says whether all is saved. What cannot be written stays for the next try.
    pub(super) async fn save(&self, store: &Store) -> bool {
        let saved = self.save_in_order(store).await;
        saved.inspect_err(|error| tracing::error!("races are not saved yet: {error}")).is_ok()
    }

    async fn save_in_order(&self, store: &Store) -> sqlx::Result<()> {
        let (mut refused, mut result) = (0, Ok(()));
        loop {
            // A start must be stored within its countdown, however many results are waiting.
            self.save_starts(store).await?;
            let next = self.next_finishes(refused);
            if next.is_empty() {
                return result;
            }
            let saving = next.iter().map(|(race, finish, room)| {
                within(QUERY_TIME, save_finish(store, *race, finish, room))
            });
            for saved in join_all(saving).await {
                match saved {
                    Ok(()) => drop(self.unsaved().finishes.remove(refused)),
                    // One result that the database will not take must not hold up the rest.
                    Err(error) if TransientError::of(&error).is_none() => {
                        (refused, result) = (refused + 1, Err(error))
                    }
                    Err(error) => return Err(error),
                }
            }
        }
    }

    /// The earliest results that can be stored side by side, as no player is in two of them.
    fn next_finishes(&self, skipped: usize) -> Vec<Finished> {
        let (unsaved, mut players) = (self.unsaved(), HashSet::new());
        let next = unsaved.finishes.iter().skip(skipped).take(RESULTS_AT_ONCE);
        let is_apart = |(_, finish, _): &&Finished| {
            finish.racers.iter().all(|racer| players.insert(racer.player.id))
        };
        next.take_while(is_apart).cloned().collect()
    }

    async fn save_starts(&self, store: &Store) -> sqlx::Result<()> {
        let starts: Vec<_> = self.unsaved().starts.clone().into_iter().collect();
        if !starts.is_empty() {
            within(QUERY_TIME, store.add_race_starts(&starts)).await?;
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
