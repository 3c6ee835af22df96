//! The puzzle on the server: its sets of boards, its ladders, and a run's boards on its page.

mod plots;

use maud::Markup;
use pulsegrid_shared::protocol::{DailySeeds, ladder_leaderboard, ladder_leaderboard_of};
use pulsegrid_shared::puzzle::{BoardSet, Version};
use pulsegrid_shared::run::{Content, Course, Judge, Play, Tally};
use pulsegrid_shared::words::number;
use pulsegrid_shared::{Difficulty, LaneCount, LeaderboardId, Seed};

use super::{Figure, LeaderboardNote, ServerMode};
use crate::http::Result;
use crate::picked::Picked;

pub(super) struct Puzzle;

/// A ladder's boards. Those of every seed rank on one leaderboard. This is work for a worker.
pub(crate) fn ladder(seed: Seed) -> Picked {
    let mut picked = Picked::new(BoardSet::ladder(seed));
    picked.summary.leaderboard_id = ladder_leaderboard();
    picked
}

impl ServerMode for Puzzle {
    fn daily_courses(&self, seeds: DailySeeds) -> Result<Vec<Picked>> {
        Ok(vec![Picked::new(BoardSet::daily(seeds.boards))])
    }

    fn race_course(
        &self,
        seed: Seed,
        difficulty: Option<Difficulty>,
        _: LaneCount,
        _: u16,
    ) -> Result<Picked> {
        let mut picked = Picked::new(match difficulty {
            Some(difficulty) => BoardSet::graded_race(difficulty.index(), seed),
            None => BoardSet::race(seed),
        });
        picked.summary.difficulty = difficulty;
        Ok(picked)
    }

    /// The ladder's, under each version of the rules.
    fn permanent_leaderboards(&self) -> Vec<LeaderboardId> {
        Version::ALL.map(ladder_leaderboard_of).into()
    }

    /// The two ladders link to each other.
    fn leaderboard_note(&self, leaderboard: LeaderboardId) -> Option<LeaderboardNote> {
        let mut versions = Version::ALL.into_iter();
        Some(match versions.find(|&version| ladder_leaderboard_of(version) == leaderboard)? {
            Version::First => LeaderboardNote {
                text: "Its boards had no arrows, and it is closed. New runs rank on ",
                link_text: "today’s ladder",
                target: ladder_leaderboard(),
                needs_entries: false,
            },
            Version::Second => LeaderboardNote {
                text: "Runs from before arrows are on ",
                link_text: "the first ladder",
                target: ladder_leaderboard_of(Version::First),
                needs_entries: true,
            },
        })
    }

    fn rating_tint(&self) -> &'static str {
        "cyan"
    }

    fn figures(&self, tally: &Tally) -> Vec<Figure> {
        let Tally::Puzzle(tally) = tally else { return Vec::new() };
        vec![
            ("Boards", number(tally.completed), "cyan"),
            ("At par", number(tally.at_par), "gold"),
            ("Clean", number(tally.clean), "green"),
            ("Mistakes", number(tally.mistakes()), "red"),
        ]
    }

    fn plots(&self, course: &Course, play: &Play) -> Option<Markup> {
        let Content::Puzzle(set) = course.content() else { return None };
        let (mut judge, mut judgments) = (Judge::new(course, play.rate), Vec::new());
        for &next in &play.moves {
            judge.apply(next, |judgment| judgments.push((next.at, judgment))).ok()?;
        }
        Some(plots::boards(set, &judgments))
    }
}
