//! Goals to aim for. Each is a figure of the career and a number to reach.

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
    /// Its goal in version 0.1, if that was lower.
    first_goal: Option<u64>,
    measure: fn(&Career) -> u64,
}

impl Achievement {
    /// From 0 to its goal.
    pub(crate) fn progress(&self, career: &Career) -> u64 {
        (self.measure)(career).min(self.goal)
    }

    pub(crate) const fn was(self, first_goal: u64) -> Self {
        Self { first_goal: Some(first_goal), ..self }
    }

    pub(super) fn met_first_goal(&self, career: &Career) -> bool {
        self.first_goal.is_some_and(|goal| self.progress(career) >= goal)
    }
}

pub(crate) const fn goal(
    icon: Icon,
    name: &'static str,
    task: &'static str,
    goal: u64,
    measure: fn(&Career) -> u64,
) -> Achievement {
    Achievement { icon, name, task, goal, first_goal: None, measure }
}

/// Those that belong to no mode.
#[rustfmt::skip]
pub(super) static COMMON: [Achievement; 23] = [
    goal(ONLINE, "On the record", "Have 10 runs verified and ranked", 10, |career| career.online.ranked_runs).was(1),
    goal(ONLINE, "Name in lights", "Reach a top ten 25 times on a shared server", 25, |career| career.online.top_tens).was(1),
    goal(ONLINE, "High score", "Take first place 50 times on a shared server", 50, |career| career.online.firsts).was(1),
    goal(ONLINE, "Starting grid", "Finish a race", 1, |career| career.online.races),
    goal(ONLINE, "Photo finish", "Win 5 races against people", 5, |career| career.online.wins_over_people).was(1),
    goal(ONLINE, "Pace car", "Win 50 races", 50, |career| career.online.wins).was(10),
    goal(ONLINE, "Rush hour", "Finish a race of six or more", 6, |career| career.online.largest_race).was(4),
    goal(ONLINE, "Endurance", "Finish 250 races", 250, |career| career.online.races),
    goal(ONLINE, "Fresh today", "Score in 10 dailies", 10, |career| career.online.dailies).was(1),
    goal(ONLINE, "Seven sunsets", "Play the daily 7 days in a row", 7, |career| career.online.longest_streak),
    goal(ONLINE, "Full moon", "Play the daily 30 days in a row", 30, |career| career.online.longest_streak),
    goal(ONLINE, "Contender", "Finish 5 attempts in events", 5, |career| career.online.event_attempts),
    goal(ONLINE, "Season ticket", "Finish 100 attempts in events", 100, |career| career.online.event_attempts),
    goal(GENERAL, "Boot sequence", "Finish the tutorial", 1, |career| career.tutorial_done.into()),
    goal(GENERAL, "Mixtape", "Add 10 songs of your own", 10, |career| career.songs_added),
    goal(GENERAL, "Rewind", "Watch 10 replays to their end", 10, |career| career.replays_watched).was(1),
    goal(GENERAL, "Exorcist", "Beat 25 ghosts", 25, |career| career.ghosts_beaten).was(5),
    goal(GENERAL, "Coming back", "Play on 7 different days", 7, |career| career.days.len() as u64),
    goal(GENERAL, "Regular", "Play on 30 different days", 30, |career| career.days.len() as u64),
    goal(GENERAL, "Resident", "Play on 100 different days", 100, |career| career.days.len() as u64),
    goal(GENERAL, "Four seasons", "Play on 250 different days", 250, |career| career.days.len() as u64),
    goal(GENERAL, "Night drive", "Play for 600 minutes", 600, |career| career.played_ms / 60_000),
    goal(GENERAL, "Long haul", "Play for 100 hours", 100, |career| career.played_ms / 3_600_000),
];
