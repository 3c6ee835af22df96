//! Goals to aim for. Each is a figure of the career and a number to reach, so none is stored.

use super::Career;
use crate::ui::Theme;
use crate::ui::symbols::Icon;
use crate::ui::theme::{CYAN, GOLD};

/// The experience that each is worth.
pub(crate) const EXPERIENCE: u64 = 50;
const ONLINE: Icon = Icon { color: CYAN, corners: 16 };
pub(crate) const GENERAL: Icon = Icon { color: GOLD, corners: 5 };

/// Something that the player has just earned.
#[derive(Clone, Copy)]
pub(crate) enum Reward {
    Achievement(&'static Achievement),
    Theme(Theme),
}

/// A named goal.
pub(crate) struct Achievement {
    pub(crate) icon: Icon,
    pub(crate) name: &'static str,
    pub(crate) task: &'static str,
    pub(crate) goal: u64,
    measure: fn(&Career) -> u64,
}

impl Achievement {
    /// From 0 to its goal.
    pub(crate) fn progress(&self, career: &Career) -> u64 {
        (self.measure)(career).min(self.goal)
    }

    pub(crate) fn is_earned(&self, career: &Career) -> bool {
        self.progress(career) == self.goal
    }
}

pub(crate) const fn goal(
    icon: Icon,
    name: &'static str,
    task: &'static str,
    goal: u64,
    measure: fn(&Career) -> u64,
) -> Achievement {
    Achievement { icon, name, task, goal, measure }
}

/// Those that belong to no mode.
#[rustfmt::skip]
pub(super) static COMMON: [Achievement; 15] = [
    goal(ONLINE, "On the record", "Have a run verified and ranked", 1, |career| career.online.ranked_runs),
    goal(ONLINE, "Name in lights", "Reach a top ten on a shared server", 1, |career| career.online.top_tens),
    goal(ONLINE, "High score", "Take first place on a shared server", 1, |career| career.online.firsts),
    goal(ONLINE, "Starting grid", "Finish a race", 1, |career| career.online.races),
    goal(ONLINE, "Photo finish", "Win a race against a person", 1, |career| career.online.wins_over_people),
    goal(ONLINE, "Pace car", "Win 10 races", 10, |career| career.online.wins),
    goal(ONLINE, "Rush hour", "Finish a race of four or more", 4, |career| career.online.largest_race),
    goal(ONLINE, "Fresh today", "Score in a daily", 1, |career| career.online.dailies),
    goal(ONLINE, "Seven sunsets", "Play the daily 7 days in a row", 7, |career| career.online.longest_streak),
    goal(GENERAL, "Boot sequence", "Finish the tutorial", 1, |career| career.tutorial_done.into()),
    goal(GENERAL, "Mixtape", "Add 10 songs of your own", 10, |career| career.songs_added),
    goal(GENERAL, "Rewind", "Watch a replay to its end", 1, |career| career.replays_watched),
    goal(GENERAL, "Exorcist", "Beat 5 ghosts", 5, |career| career.ghosts_beaten),
    goal(GENERAL, "Regular", "Play on 30 different days", 30, |career| career.days.len() as u64),
    goal(GENERAL, "Night drive", "Play for 600 minutes", 600, |career| career.played_ms / 60_000),
];
