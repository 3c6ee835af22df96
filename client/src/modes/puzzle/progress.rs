//! The puzzle mode's achievements and statistics.

use super::ruleset::ICON;
use crate::screens::profile::{figure, share};
use crate::services::profile::{Achievement, Career, goal};

#[rustfmt::skip]
pub(super) static ACHIEVEMENTS: [Achievement; 10] = [
    goal(ICON, "Live wire", "Complete 25 boards", 25, |career| career.modes.puzzle.boards).was(1),
    goal(ICON, "Electrician", "Complete 250 boards", 250, |career| career.modes.puzzle.boards),
    goal(ICON, "Power grid", "Complete 2,500 boards", 2500, |career| career.modes.puzzle.boards),
    goal(ICON, "Ten rungs", "Complete level 10 of the ladder", 10, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Thin air", "Complete level 20 of the ladder", 20, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Summit", "Complete the whole ladder", 30, |career| career.modes.puzzle.ladder_level),
    goal(ICON, "Seven bridges", "Meet par on 50 boards", 50, |career| career.modes.puzzle.at_par),
    goal(ICON, "Steady hand", "Complete 100 boards with no mistake", 100, |career| career.modes.puzzle.clean),
    goal(ICON, "Blueprint", "End a run of 15 or more boards, all clean and at par", 15, |career| career.modes.puzzle.most_flawless_boards).was(5),
    goal(ICON, "Superconductor", "Make 300 connections in a row", 300, |career| career.modes.puzzle.longest_combo).was(100),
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
