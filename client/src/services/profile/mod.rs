//! What the game remembers about its player: their choices, and all that they have done.

mod achievements;
pub(crate) mod fixtures;
mod ledger;
mod level;
mod preferences;
pub(crate) mod replays;
mod song_choices;
#[cfg(test)]
mod tests;
mod writer;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

pub(crate) use achievements::{Achievement, GENERAL, Reward, goal};
pub(crate) use ledger::{
    Best, Career, Event, Grade, Journal, JournalEntry, Kind, ProgressEvent, Record, Run,
};
pub(crate) use level::{Experience, theme_levels};
use preferences::Preferences;
use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{Difficulty, LeaderboardId, SongId};
pub(crate) use song_choices::SongChoices;
use writer::ProfileWriter;

use crate::platform::{Moment, Storage, calendar};

/// Changes take effect at once and are saved in the background. The default one is never saved.
#[derive(Default)]
pub(crate) struct Profile {
    preferences: Preferences,
    career: Career,
    writer: Option<ProfileWriter>,
    /// What the player has yet to be told about damaged files and failed writes.
    troubles: Vec<String>,
    /// Those of the modes.
    mode_achievements: Vec<&'static Achievement>,
    /// What has been earned and not yet announced.
    rewards: Vec<Reward>,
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
        let writer = Some(ProfileWriter::new(storage.clone(), journal, preferences.clone()));
        Ok(Self { preferences, career, writer, troubles, ..Self::default() })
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
        records.filter(move |record| self.career.ids_of(song).any(|id| record.song() == Some(id)))
    }

    /// The best on any of the charts with standard lanes that a song has had at this difficulty.
    pub(crate) fn song_best(&self, song: SongId, difficulty: Difficulty) -> Option<Best> {
        let best = |id| self.career.songs.get(&id)?[difficulty.index()];
        self.career.ids_of(song).filter_map(best).reduce(Best::merged)
    }

    pub(crate) fn set_mode_achievements(&mut self, achievements: Vec<&'static Achievement>) {
        self.mode_achievements = achievements;
        if self.kept_achievements.is_none() {
            let kept = self.achievements().filter(|goal| goal.met_first_goal(&self.career));
            self.preferences.kept_achievements = Some(kept.map(|goal| goal.name.into()).collect());
        }
    }

    pub(crate) fn has_earned(&self, achievement: &Achievement) -> bool {
        achievement.progress(&self.career) == achievement.goal
            || self.kept_achievements.iter().flatten().any(|name| name == achievement.name)
    }

    pub(crate) fn achievements(&self) -> impl Iterator<Item = &'static Achievement> {
        self.mode_achievements.iter().copied().chain(&achievements::COMMON)
    }

    pub(crate) fn take_rewards(&mut self) -> Vec<Reward> {
        std::mem::take(&mut self.rewards)
    }

    pub(crate) fn achievements_earned(&self) -> usize {
        self.achievements().filter(|achievement| self.has_earned(achievement)).count()
    }

    pub(crate) fn experience(&self) -> Experience {
        Experience(
            self.career.experience + achievements::EXPERIENCE * self.achievements_earned() as u64,
        )
    }

    pub(crate) fn record(&mut self, event: ProgressEvent) {
        if !self.career.knows(event) {
            self.add(JournalEntry { at: calendar::now(), event: Event::Progress(event) }, None);
        }
    }

    pub(crate) fn record_run(&mut self, run: Run, replay: Arc<Replay>) {
        let entry = JournalEntry { at: calendar::now(), event: Event::Run(Box::new(run)) };
        self.add(entry, Some(replay));
    }

    /// Counts `entry`, announces what it earns, and queues it for the disk.
    pub(crate) fn add(&mut self, entry: JournalEntry, replay: Option<Arc<Replay>>) {
        let level = self.experience().level();
        let open: Vec<_> = self.achievements().filter(|goal| !self.has_earned(goal)).collect();
        self.career.add(&entry);
        let earned: Vec<_> = open.into_iter().filter(|goal| self.has_earned(goal)).collect();
        self.rewards.extend(earned.into_iter().map(Reward::Achievement));
        let reached = level + 1..=self.experience().level();
        for (theme, _) in theme_levels().filter(|(_, level)| reached.contains(level)) {
            self.rewards.push(Reward::Theme(theme));
        }
        if let Some(writer) = &mut self.writer {
            writer.add((entry, replay));
        }
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.writer.as_ref().is_some_and(ProfileWriter::is_busy)
    }

    /// Called once a frame. Gives what has gone wrong since the last call, if anything has.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        let writer = self.writer.as_mut();
        if let Some(batch) = writer.and_then(|writer| writer.update(&self.preferences, now)) {
            batch.found.iter().for_each(|entry| self.career.add(entry));
            self.troubles.extend(batch.troubles);
        }
        (!self.troubles.is_empty()).then(|| std::mem::take(&mut self.troubles).join("; "))
    }
}
