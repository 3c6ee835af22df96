//! One thing that the player did. Once written, it never changes.

use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::{Aid, Content, Outcome, Replay, Tally};
use pulsegrid_shared::{LeaderboardId, Millis, Seed, SongId, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Best, Grade};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// By this computer's clock.
    pub(crate) at: Timestamp,
    pub(crate) event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Run(Box<Run>),
    Deed(Deed),
}

/// Something other than a run that achievements count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Deed {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ChartName {
    pub(crate) song: SongId,
    pub(crate) difficulty: Difficulty,
    pub(crate) seed: Seed,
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
    /// Absent for a puzzle.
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
        let (chart, boards) = match replay.course.content() {
            Content::Rhythm(chart) => {
                let (song, difficulty, seed) = (chart.song(), chart.difficulty(), chart.seed());
                (Some(ChartName { song, difficulty, seed }), 0)
            }
            Content::Puzzle(set) => (None, set.boards().len() as u32),
        };
        let grade = match tally {
            Tally::Rhythm(_) => Grade::of_score(score),
            Tally::Puzzle(tally) => Grade::of_boards(&tally, boards),
        };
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

    /// A puzzle race's boards are never played again, so there is nothing to be best at.
    pub(crate) fn can_be_best(&self) -> bool {
        self.is_fair() && self.score > 0 && (self.chart.is_some() || self.kind != Kind::Race)
    }

    /// No mistake: in a puzzle, on any board that was completed or begun.
    pub(crate) fn is_full_combo(&self) -> bool {
        match self.tally {
            Tally::Rhythm(tally) => tally.is_full_combo(),
            Tally::Puzzle(tally) => tally.completed > 0 && tally.mistakes() == 0,
        }
    }

    pub(crate) fn as_best(&self) -> Best {
        Best { score: self.score, grade: self.grade, full_combo: self.is_full_combo() }
    }

    /// About one point for a second of good play in either mode.
    fn worth(&self) -> u32 {
        let points = match self.tally {
            Tally::Rhythm(tally) => {
                let difficulty = self.chart.map_or(0, |chart| chart.difficulty.index());
                let quarters = 4 + difficulty as u64 + u64::from(tally.is_full_combo());
                let milliseconds = u64::from(self.length.0.unsigned_abs());
                (milliseconds * u64::from(self.score) * quarters).div_ceil(4_000_000_000) as u32
            }
            Tally::Puzzle(tally) => 10 * tally.completed + 4 * (tally.at_par + tally.clean),
        };
        match self.kind {
            _ if self.aid == Some(Aid::Autoplay) => 0,
            _ if !self.is_fair() => points / 2,
            Kind::Daily | Kind::Race => points + points / 2,
            Kind::Solo | Kind::Practice => points,
        }
    }
}
