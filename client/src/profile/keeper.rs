//! Writes the profile's changes in the background, in order, and tries again when the disk fails.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Context;
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Replay;

use super::ledger::{Entry, Event, Journal};
use super::preferences::Preferences;
use crate::platform::task::{self, Task};
use crate::platform::{Moment, Storage};

/// Long enough to free some space, and not to repeat the complaint too often.
const RETRY_AFTER: Millis = Millis(20_000);

/// An entry that is not on disk yet, with its replay if it is a run.
pub(super) type Unsaved = (Entry, Option<Arc<Replay>>);

/// One trip to the disk.
pub(super) struct Trip {
    journal: Journal,
    saved: Preferences,
    /// What is still to be written.
    left: VecDeque<Unsaved>,
    failed: bool,
    /// What other copies of the game have written.
    pub(super) found: Vec<Entry>,
    pub(super) troubles: Vec<String>,
}

pub(super) struct Keeper {
    storage: Storage,
    journal: Journal,
    /// The preferences as they were last written.
    saved: Preferences,
    waiting: VecDeque<Unsaved>,
    under_way: Option<Task<Trip>>,
    retry_at: Option<Moment>,
}

impl Keeper {
    pub(super) fn new(storage: Storage, journal: Journal, saved: Preferences) -> Self {
        Self { storage, journal, saved, waiting: VecDeque::new(), under_way: None, retry_at: None }
    }

    pub(super) fn add(&mut self, unsaved: Unsaved) {
        self.waiting.push_back(unsaved);
        self.retry_at = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.under_way.is_some() || self.retry_at.is_none() && !self.waiting.is_empty()
    }

    /// Starts a trip if one is due, and gives the last one once it has ended.
    pub(super) fn update(&mut self, preferences: &Preferences, now: Moment) -> Option<Trip> {
        let mut ended = self.under_way.as_mut().and_then(Task::poll);
        if let Some(trip) = &mut ended {
            (self.journal, self.saved) = (trip.journal.clone(), trip.saved.clone());
            trip.left.append(&mut self.waiting);
            std::mem::swap(&mut trip.left, &mut self.waiting);
            (self.under_way, self.retry_at) = (None, trip.failed.then_some(now + RETRY_AFTER));
        }
        let is_due = self.under_way.is_none() && self.retry_at.is_none_or(|at| now >= at);
        if is_due && (!self.waiting.is_empty() || *preferences != self.saved) {
            let trip = Trip {
                journal: self.journal.clone(),
                saved: self.saved.clone(),
                left: std::mem::take(&mut self.waiting),
                failed: false,
                found: Vec::new(),
                troubles: Vec::new(),
            };
            let (storage, preferences) = (self.storage.clone(), preferences.clone());
            self.under_way =
                Some(Task::spawn(task::blocking(move || trip.make(&storage, preferences))));
        }
        ended
    }
}

impl Trip {
    fn make(mut self, storage: &Storage, preferences: Preferences) -> Self {
        if let Err(error) = self.write(storage, preferences) {
            self.failed = true;
            self.troubles.push(format!("{error:#}; the game will try again"));
        }
        self
    }

    fn write(&mut self, storage: &Storage, preferences: Preferences) -> anyhow::Result<()> {
        while let Some((entry, replay)) = self.left.front() {
            // The replay goes first, so that the journal never names one that is not there.
            if let (Event::Run(run), Some(replay)) = (&entry.event, replay) {
                let name = run.replay_name();
                let written = storage.write(&name, &replay.to_bytes());
                written
                    .with_context(|| format!("cannot save {}", storage.path(&name).display()))?;
            }
            self.journal.append(entry, |other| self.found.push(other), &mut self.troubles)?;
            self.left.pop_front();
        }
        if preferences != self.saved {
            preferences.save_changes(&self.saved, storage, &mut self.troubles)?;
            self.saved = preferences;
        }
        Ok(())
    }
}
