//! Totals and bests. Entries give the same career in any order, so two copies of the game agree.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pulsegrid_shared::run::Aid;
use pulsegrid_shared::{Difficulty, LeaderboardId, Seed, SongId, Timestamp};
use serde::{Deserialize, Serialize};

use super::modes::ModeTotals;
use super::{Event, Grade, JournalEntry, Kind, ProgressEvent, Run};

const DAY_MILLISECONDS: i64 = 24 * 60 * 60 * 1000;

/// The highest score on a course. `full_combo` is of any run, not only that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Best {
    pub(crate) score: u32,
    pub(crate) grade: Grade,
    pub(crate) full_combo: bool,
}

/// The run that holds a best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) at: Timestamp,
    pub(crate) run: Run,
    pub(crate) full_combo: bool,
}

/// What ranked runs, races and dailies add up to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OnlineTotals {
    pub(crate) ranked_runs: u64,
    /// On servers that other people can reach.
    pub(crate) top_tens: u64,
    pub(crate) firsts: u64,
    pub(crate) races: u64,
    pub(crate) wins: u64,
    pub(crate) wins_over_people: u64,
    pub(crate) largest_race: u64,
    pub(crate) dailies: u64,
    pub(crate) longest_streak: u64,
    #[serde(default)]
    pub(crate) event_attempts: u64,
}

/// What the whole journal adds up to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Career {
    /// From runs alone.
    pub(crate) experience: u64,
    pub(crate) played_ms: u64,
    /// The UTC days with a run, counted from 1970.
    pub(crate) days: BTreeSet<i64>,
    #[serde(flatten)]
    pub(crate) modes: ModeTotals,
    pub(crate) online: OnlineTotals,
    pub(crate) tutorial_done: bool,
    pub(crate) songs_added: u64,
    pub(crate) ghosts_beaten: u64,
    pub(crate) replays_watched: u64,
    #[serde(default)]
    pub(crate) clean_passes: u64,
    #[serde(default)]
    pub(crate) edits: u64,
    #[serde(default)]
    pub(crate) charts_exported: u64,
    pub(crate) records: BTreeMap<LeaderboardId, Record>,
    /// The bests on each song's standard charts, by difficulty.
    pub(crate) songs: BTreeMap<SongId, [Option<Best>; Difficulty::ALL.len()]>,
    /// The ids that version 0.1 had for a song, under which some of its bests are.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) former_ids: BTreeMap<SongId, BTreeSet<SongId>>,
}

impl Best {
    /// The higher of the two, with a full combo if either has one.
    pub(crate) fn merged(self, other: Self) -> Self {
        let higher = if other.score > self.score { other } else { self };
        Self { full_combo: self.full_combo || other.full_combo, ..higher }
    }
}

impl Record {
    pub(crate) fn song(&self) -> Option<SongId> {
        self.run.chart.map(|chart| chart.song)
    }

    pub(crate) fn best(&self) -> Best {
        Best { full_combo: self.full_combo, ..self.run.as_best() }
    }
}

impl Career {
    pub(crate) fn add(&mut self, entry: &JournalEntry) {
        match &entry.event {
            Event::Run(run) if run.aid == Some(Aid::Autoplay) => {}
            Event::Run(run) => self.add_run(entry.at, run),
            Event::Progress(event) => self.add_progress(*event),
        }
    }

    /// Whether `event` says only what is known already, as one reported at every launch does.
    pub(crate) fn knows(&self, event: ProgressEvent) -> bool {
        match event {
            ProgressEvent::TutorialDone => self.tutorial_done,
            ProgressEvent::SongsAdded(count) | ProgressEvent::Edits(count) => count == 0,
            ProgressEvent::DailyStreak(days) => u64::from(days) <= self.online.longest_streak,
            // It is only worth keeping for a song with bests.
            ProgressEvent::SongIdentified { former, song } => {
                self.ids_of(song).any(|id| id == former)
                    || !self.records.values().any(|record| record.song() == Some(former))
            }
            _ => false,
        }
    }

    /// A song's id, and those that it has had.
    pub(crate) fn ids_of(&self, song: SongId) -> impl Iterator<Item = SongId> {
        std::iter::once(song).chain(self.former_ids.get(&song).into_iter().flatten().copied())
    }

    fn add_run(&mut self, at: Timestamp, run: &Run) {
        self.experience += u64::from(run.experience);
        self.played_ms += u64::from(run.length.0.unsigned_abs());
        self.days.insert(at.0.div_euclid(DAY_MILLISECONDS));
        self.online.dailies += u64::from(run.kind == Kind::Daily && run.score > 0);
        self.modes.add(run);
        if run.can_be_best() {
            self.add_best(at, run);
        }
    }

    fn add_best(&mut self, at: Timestamp, run: &Run) {
        let new = run.as_best();
        let record = || Record { at, run: run.clone(), full_combo: false };
        let held = self.records.entry(run.leaderboard).or_insert_with(record);
        let full_combo = held.full_combo || new.full_combo;
        // The earlier of equal scores stays, as on a leaderboard.
        if (run.score, Reverse((at, run.id))) > (held.run.score, Reverse((held.at, held.run.id))) {
            *held = record();
        }
        held.full_combo = full_combo;

        if let Some(chart) = run.chart.filter(|chart| chart.seed == Some(Seed(0))) {
            let slot = &mut self.songs.entry(chart.song).or_default()[chart.difficulty.index()];
            *slot = Some(slot.unwrap_or(new).merged(new));
        }
    }

    fn add_progress(&mut self, event: ProgressEvent) {
        let online = &mut self.online;
        match event {
            ProgressEvent::TutorialDone => self.tutorial_done = true,
            ProgressEvent::SongsAdded(count) => self.songs_added += u64::from(count),
            ProgressEvent::RaceFinished { place, racers, people } => {
                online.races += 1;
                online.wins += u64::from(place == 1 && racers > 1);
                online.wins_over_people += u64::from(place == 1 && people > 0);
                raise(&mut online.largest_race, racers);
            }
            ProgressEvent::DailyStreak(days) => raise(&mut online.longest_streak, days),
            ProgressEvent::Ranked { rank, shared } => {
                online.ranked_runs += 1;
                online.top_tens += u64::from(shared && rank <= 10);
                online.firsts += u64::from(shared && rank == 1);
            }
            ProgressEvent::EventAttempt => online.event_attempts += 1,
            ProgressEvent::CleanPass => self.clean_passes += 1,
            ProgressEvent::Edits(count) => self.edits += u64::from(count),
            ProgressEvent::ChartExported => self.charts_exported += 1,
            ProgressEvent::GhostBeaten => self.ghosts_beaten += 1,
            ProgressEvent::ReplayWatched => self.replays_watched += 1,
            ProgressEvent::SongIdentified { former, song } => {
                self.former_ids.entry(song).or_default().insert(former);
            }
        }
    }
}

pub(super) fn raise(highest: &mut u64, value: u32) {
    *highest = (*highest).max(value.into());
}
