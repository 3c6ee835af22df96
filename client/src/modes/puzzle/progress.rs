//! The puzzle mode's achievements and statistics.

use super::ruleset::ICON;
use crate::screens::profile::{figure, share};
use crate::services::profile::{Achievement, Career, goal};

#[rustfmt::skip]
pub(super) static ACHIEVEMENTS: [Achievement; 9] = [
    goal(ICON, "Live wire", "Complete a board", 1, |career| career.modes.puzzle.boards),
    goal(ICON, "Electrician", "Complete 250 boards", 250, |career| career.modes.puzzle.boards),
    goal(ICON, "Ten rungs", "Complete level 10 of the ladder", 10, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Thin air", "Complete level 20 of the ladder", 20, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Summit", "Complete the whole ladder", 30, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Seven bridges", "Meet par on 50 boards", 50, |career| career.modes.puzzle.at_par),
    goal(ICON, "Steady hand", "Complete 100 boards with no mistake", 100, |career| career.modes.puzzle.clean),
    goal(ICON, "Blueprint", "End a run of 5 or more boards, all clean and at par", 5, |career| career.modes.puzzle.most_flawless_boards),
    goal(ICON, "Superconductor", "Make 100 connections in a row", 100, |career| career.modes.puzzle.longest_combo),
];

pub(super) fn statistics(career: &Career) -> Vec<(&'static str, String)> {
    let puzzle = &career.modes.puzzle;
    vec![
        ("Runs", figure(puzzle.runs)),
        ("Boards", figure(puzzle.boards)),
        ("At par", share(puzzle.at_par, puzzle.boards)),
        ("Clean", share(puzzle.clean, puzzle.boards)),
        ("Highest ladder level", figure(puzzle.ladder_level)),
        ("Longest flawless run", figure(puzzle.most_flawless_boards)),
        ("Longest combo", figure(puzzle.longest_combo)),
    ]
}
