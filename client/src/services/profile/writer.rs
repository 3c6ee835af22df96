//! Writes the profile's changes in the background, in order, and tries again when the disk fails.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Context;
use pulsegrid_shared::run::Replay;

use super::ledger::{Event, Journal, JournalEntry};
use super::preferences::Preferences;
use crate::platform::{Moment, Storage};
use crate::services::saver::Saver;

/// An entry that is not on disk yet, with its replay if it is a run.
pub(super) type Unsaved = (JournalEntry, Option<Arc<Replay>>);

/// The changes that are written in one go, and what was learnt while writing them.
pub(super) struct SaveBatch {
    journal: Journal,
    saved: Preferences,
    /// What is still to be written.
    left: VecDeque<Unsaved>,
    /// What other copies of the game have written.
    pub(super) found: Vec<JournalEntry>,
    pub(super) troubles: Vec<String>,
}

/// Brings the profile's files up to date.
pub(super) struct ProfileWriter {
    storage: Storage,
    journal: Journal,
    /// The preferences as they were last written.
    saved: Preferences,
    waiting: VecDeque<Unsaved>,
    saver: Saver<SaveBatch>,
}

impl ProfileWriter {
    pub(super) fn new(storage: Storage, journal: Journal, saved: Preferences) -> Self {
        Self { storage, journal, saved, waiting: VecDeque::new(), saver: Saver::default() }
    }

    pub(super) fn add(&mut self, unsaved: Unsaved) {
        self.waiting.push_back(unsaved);
        self.saver.start_afresh();
    }

    pub(super) fn is_busy(&self) -> bool {
        self.saver.is_busy(!self.waiting.is_empty())
    }

    /// Starts a batch if one is due, and gives the last one once it has ended.
    pub(super) fn update(&mut self, preferences: &Preferences, now: Moment) -> Option<SaveBatch> {
        let mut ended = self.saver.poll(now);
        if let Some(batch) = &mut ended {
            (self.journal, self.saved) = (batch.journal.clone(), batch.saved.clone());
            batch.left.append(&mut self.waiting);
            std::mem::swap(&mut batch.left, &mut self.waiting);
            let failure = self.saver.take_new_failure();
            batch.troubles.extend(failure.map(|cause| format!("{cause}; the game will try again")));
        }
        if self.saver.can_start(now) && (!self.waiting.is_empty() || *preferences != self.saved) {
            let mut batch = SaveBatch {
                journal: self.journal.clone(),
                saved: self.saved.clone(),
                left: std::mem::take(&mut self.waiting),
                found: Vec::new(),
                troubles: Vec::new(),
            };
            let (storage, preferences) = (self.storage.clone(), preferences.clone());
            self.saver.start(move || {
                let result = batch.write(&storage, preferences);
                (batch, result)
            });
        }
        ended
    }
}

impl SaveBatch {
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
