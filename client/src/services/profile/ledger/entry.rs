//! One thing that the player did. Once written, it never changes.

use pulsegrid_shared::run::{Aid, Outcome, Replay, Tally};
use pulsegrid_shared::{LeaderboardId, Millis, SongId, Timestamp};
use serde::{Deserialize, Serialize};

use super::modes::{ChartName, base_experience};
use super::{Best, Grade};

/// One line of the journal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct JournalEntry {
    /// By this computer's clock.
    pub(crate) at: Timestamp,
    pub(crate) event: Event,
}

/// What a line of the journal records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Run(Box<Run>),
    #[serde(rename = "deed")]
    Progress(ProgressEvent),
}

/// Something other than a run that achievements count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ProgressEvent {
    TutorialDone,
    /// This many files were new to the library.
    SongsAdded(u32),
    /// `place` is from 1. `people` is how many of the other racers were not bots.
    RaceFinished {
        place: u32,
        racers: u32,
        people: u32,
    },
    /// A server counts this many days in a row with a daily played.
    DailyStreak(u32),
    /// A server ranked a run. It is `shared` if other people can reach it.
    Ranked {
        rank: u32,
        shared: bool,
    },
    GhostBeaten,
    ReplayWatched,
    /// A run that counts in an event was finished.
    EventAttempt,
    /// A loop went round as a full combo.
    CleanPass,
    /// This many edits were made to a chart.
    Edits(u32),
    ChartExported,
    /// The song that version 0.1 knew as `former`, by its file's bytes, has been read again.
    SongIdentified {
        former: SongId,
        song: SongId,
    },
}

/// How a run came to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Solo,
    Daily,
    Race,
    Practice,
}

/// All that lists and totals need of a run, so that its replay is read only to be watched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// Names its replay.
    pub(crate) id: u64,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) kind: Kind,
    pub(crate) title: String,
    pub(crate) label: String,
    /// Absent if the course was not a chart.
    pub(crate) chart: Option<ChartName>,
    pub(crate) score: u32,
    pub(crate) grade: Grade,
    pub(crate) tally: Tally,
    pub(crate) aid: Option<Aid>,
    #[serde(rename = "length_ms")]
    pub(crate) length: Millis,
    pub(crate) experience: u32,
}

impl Run {
    pub(crate) fn new(
        id: u64,
        leaderboard: LeaderboardId,
        kind: Kind,
        [title, label]: [String; 2],
        replay: &Replay,
        outcome: &Outcome,
    ) -> Self {
        let (score, tally, play) = (outcome.score, outcome.tally, &replay.play);
        let (chart, grade) =
            (ChartName::of(&replay.course), Grade::of_run(&replay.course, outcome));
        let aid = play.aids.get(&Aid::Autoplay).copied().or(play.aid_used());
        let length = outcome.time_needed;
        let mut run = Self {
            id,
            leaderboard,
            kind,
            title,
            label,
            chart,
            score,
            grade,
            tally,
            aid,
            length,
            experience: 0,
        };
        run.experience = run.worth();
        run
    }

    /// `Night Drive · Hard`
    pub(crate) fn name(&self) -> String {
        format!("{} · {}", self.title, self.label)
    }

    /// Where its replay is in the data folder.
    pub(crate) fn replay_name(&self) -> String {
        format!("replays/{}.json", self.id)
    }

    /// Whether it was played with no help, and so counts as a feat.
    pub(crate) fn is_fair(&self) -> bool {
        self.aid.is_none() && self.kind != Kind::Practice
    }

    /// A race's secret course is never played again, so there is nothing to be best at.
    pub(crate) fn can_be_best(&self) -> bool {
        self.is_fair()
            && self.score > 0
            && !(self.kind == Kind::Race && self.tally.mode().has_secret_course())
    }

    pub(crate) fn is_full_combo(&self) -> bool {
        self.tally.is_clean()
    }

    pub(crate) fn as_best(&self) -> Best {
        Best { score: self.score, grade: self.grade, full_combo: self.is_full_combo() }
    }

    fn worth(&self) -> u32 {
        let points = base_experience(self);
        match self.kind {
            _ if self.aid == Some(Aid::Autoplay) => 0,
            _ if !self.is_fair() => points / 2,
            Kind::Daily | Kind::Race => points + points / 2,
            Kind::Solo | Kind::Practice => points,
        }
    }
}
