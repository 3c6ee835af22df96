//! What the game remembers about its player: their choices, and all that they have done.

mod achievements;
mod keeper;
mod ledger;
mod level;
mod preferences;
pub(crate) mod replays;
pub(crate) mod samples;
#[cfg(test)]
mod tests;
pub(crate) mod toast;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{LeaderboardId, SongId};

pub(crate) use achievements::{ACHIEVEMENTS, Achievement, Field};
use keeper::Keeper;
pub(crate) use ledger::{Best, Career, Deed, Entry, Event, Grade, Journal, Kind, Record, Run};
pub(crate) use level::{Experience, theme_levels};
use preferences::Preferences;
use toast::{Toast, Toasts};

use crate::platform::{Moment, Storage, calendar};

/// Changes take effect at once and are saved in the background. The default one is never saved.
#[derive(Default)]
pub(crate) struct Profile {
    preferences: Preferences,
    career: Career,
    keeper: Option<Keeper>,
    /// What the player has yet to be told about damaged files and failed writes.
    troubles: Vec<String>,
    toasts: Toasts,
}

/// The preferences are the profile's own fields to everyone else.
impl Deref for Profile {
    type Target = Preferences;

    fn deref(&self) -> &Preferences {
        &self.preferences
    }
}

impl DerefMut for Profile {
    fn deref_mut(&mut self) -> &mut Preferences {
        &mut self.preferences
    }
}

impl Profile {
    /// Reads the profile, or starts one. Damage is kept and reported; it does not stop the game.
    pub(crate) fn load(storage: &Storage) -> anyhow::Result<Self> {
        let mut troubles = Vec::new();
        let preferences = Preferences::load(storage, &mut troubles)?;
        let (journal, career) = Journal::open(storage, &mut troubles)?;
        let keeper = Some(Keeper::new(storage.clone(), journal, preferences.clone()));
        Ok(Self { preferences, career, keeper, troubles, toasts: Toasts::default() })
    }

    pub(crate) fn career(&self) -> &Career {
        &self.career
    }

    pub(crate) fn best(&self, leaderboard: LeaderboardId) -> Option<Best> {
        self.career.records.get(&leaderboard).map(|record| record.best())
    }

    /// The run that set that best.
    pub(crate) fn best_run(&self, leaderboard: LeaderboardId) -> Option<&Run> {
        self.career.records.get(&leaderboard).map(|record| &record.run)
    }

    /// The bests on every chart of a song: rerolled, on another beat, or from an earlier version.
    pub(crate) fn records_of(&self, song: SongId) -> impl Iterator<Item = &Record> {
        let records = self.career.records.values();
        records.filter(move |record| record.run.chart.is_some_and(|chart| chart.song == song))
    }

    /// The best on any of the charts with standard lanes that a song has had at this difficulty.
    pub(crate) fn song_best(&self, song: SongId, difficulty: Difficulty) -> Option<Best> {
        self.career.songs.get(&song)?[difficulty.index()]
    }

    pub(crate) fn achievements_earned(&self) -> usize {
        ACHIEVEMENTS.iter().filter(|achievement| achievement.is_earned(&self.career)).count()
    }

    pub(crate) fn experience(&self) -> Experience {
        Experience(
            self.career.experience + achievements::REWARD * self.achievements_earned() as u64,
        )
    }

    pub(crate) fn record(&mut self, deed: Deed) {
        if !self.career.knows(deed) {
            self.add(Entry { at: calendar::now(), event: Event::Deed(deed) }, None);
        }
    }

    pub(crate) fn record_run(&mut self, run: Run, replay: Arc<Replay>) {
        self.add(Entry { at: calendar::now(), event: Event::Run(Box::new(run)) }, Some(replay));
    }

    /// Counts `entry`, announces what it earns, and queues it for the disk.
    pub(crate) fn add(&mut self, entry: Entry, replay: Option<Arc<Replay>>) {
        let level = self.experience().level();
        let had = ACHIEVEMENTS.each_ref().map(|achievement| achievement.is_earned(&self.career));
        self.career.add(&entry);
        for (achievement, had) in ACHIEVEMENTS.iter().zip(had) {
            if !had && achievement.is_earned(&self.career) {
                self.toasts.add(Toast::Achievement(achievement));
            }
        }
        let reached = level + 1..=self.experience().level();
        for (theme, _) in theme_levels().filter(|(_, level)| reached.contains(level)) {
            self.toasts.add(Toast::Theme(theme));
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.add((entry, replay));
        }
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.keeper.as_ref().is_some_and(Keeper::is_busy)
    }

    /// Called once a frame. Gives what has gone wrong since the last call, if anything has.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        let keeper = self.keeper.as_mut();
        if let Some(trip) = keeper.and_then(|keeper| keeper.update(&self.preferences, now)) {
            trip.found.iter().for_each(|entry| self.career.add(entry));
            self.troubles.extend(trip.troubles);
        }
        (!self.troubles.is_empty()).then(|| std::mem::take(&mut self.troubles).join("; "))
    }
}
