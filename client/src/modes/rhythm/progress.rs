//! The rhythm mode's achievements and statistics.

use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::{ComposedId, SongId};

use super::ruleset::ICON;
use crate::screens::profile::{figure, share};
use crate::services::profile::{Achievement, Career, Grade, goal};

fn clears_from(career: &Career, difficulty: usize) -> u64 {
    career.modes.rhythm.clears[difficulty..].iter().sum()
}

fn grades_from(career: &Career, grade: Grade) -> u64 {
    career.modes.rhythm.grades[grade as usize..].iter().sum()
}

fn album_clears(career: &Career) -> u64 {
    let bests = ALBUM
        .iter()
        .filter_map(|&seed| career.songs.get(&SongId::Composed(ComposedId::full(seed))));
    bests.filter(|bests| bests.iter().flatten().any(|best| best.grade >= Grade::C)).count() as u64
}

/// The fewest clears on any of the lane counts that songs are charted for.
fn clears_on_every_layout(career: &Career) -> u64 {
    career.modes.rhythm.clears_by_lanes.into_iter().step_by(2).min().unwrap_or(0)
}

#[rustfmt::skip]
pub(super) static ACHIEVEMENTS: [Achievement; 27] = [
    goal(ICON, "First light", "Clear a song with a C or better", 1, |career| clears_from(career, 0) + u64::from(career.tutorial_done)),
    goal(ICON, "Overdrive", "Clear a song on Hard or above 10 times", 10, |career| clears_from(career, 2)).was(1),
    goal(ICON, "Redline", "Clear a song on Master 25 times", 25, |career| clears_from(career, 4)).was(1),
    goal(ICON, "Unbroken", "Play a full combo", 1, |career| career.modes.rhythm.full_combos),
    goal(ICON, "Closed circuit", "Play 25 full combos", 25, |career| career.modes.rhythm.full_combos),
    goal(ICON, "Perpetual motion", "Play 250 full combos", 250, |career| career.modes.rhythm.full_combos),
    goal(ICON, "In the pocket", "Earn 10 S grades on songs", 10, |career| grades_from(career, Grade::S)).was(1),
    goal(ICON, "Chrome finish", "Earn 25 SS grades on songs", 25, |career| grades_from(career, Grade::DoubleS)).was(1),
    goal(ICON, "Atomic clock", "Play 10 runs with only Perfects", 10, |career| career.modes.rhythm.all_perfects).was(1),
    goal(ICON, "Chain reaction", "Reach a combo of 250", 250, |career| career.modes.rhythm.longest_combo).was(100),
    goal(ICON, "Light trail", "Reach a combo of 2,000", 2000, |career| career.modes.rhythm.longest_combo).was(500),
    goal(ICON, "Warmed up", "Hit 10,000 notes", 10_000, |career| career.modes.rhythm.notes_hit()).was(2500),
    goal(ICON, "Note storm", "Hit 100,000 notes", 100_000, |career| career.modes.rhythm.notes_hit()),
    goal(ICON, "Meteor shower", "Hit 1,000,000 notes", 1_000_000, |career| career.modes.rhythm.notes_hit()),
    goal(ICON, "Sustain", "Keep 2,500 holds", 2500, |career| career.modes.rhythm.holds_kept).was(500),
    goal(ICON, "Both sides", "Clear every song of the album", ALBUM.len() as u64, album_clears),
    goal(ICON, "All-rounder", "Clear a song 10 times each on 4, 6 and 8 lanes", 10, clears_on_every_layout),
    goal(ICON, "Fast forward", "Clear a song at a rate of 1.2 or more 25 times", 25, |career| career.modes.rhythm.fast_clears),
    goal(ICON, "Crate digger", "Clear a person's chart 50 times", 50, |career| career.modes.rhythm.peoples_clears),
    goal(ICON, "Heavyweight", "Clear a chart rated 15 or more 10 times", 10, |career| career.modes.rhythm.clears_by_rating[0]),
    goal(ICON, "Event horizon", "Clear a chart rated 25 or more 10 times", 10, |career| career.modes.rhythm.clears_by_rating[1]),
    goal(ICON, "Once more", "Play 25 clean passes of a loop", 25, |career| career.clean_passes),
    goal(ICON, "Muscle memory", "Play 500 clean passes of a loop", 500, |career| career.clean_passes),
    goal(ICON, "Red pen", "Make 100 edits to charts", 100, |career| career.edits),
    goal(ICON, "Mapper", "Make 2,500 edits to charts", 2500, |career| career.edits),
    goal(ICON, "Life's work", "Make 25,000 edits to charts", 25_000, |career| career.edits),
    goal(ICON, "On tour", "Export a chart for another game 5 times", 5, |career| career.charts_exported),
];

pub(super) fn statistics(career: &Career) -> Vec<(&'static str, String)> {
    let rhythm = &career.modes.rhythm;
    let notes = rhythm.judgments.iter().sum();
    vec![
        ("Runs", figure(rhythm.runs)),
        ("Clears", figure(rhythm.clears.iter().sum())),
        ("Grade S or SS", figure(rhythm.grades[Grade::S as usize..].iter().sum())),
        ("Full combos", figure(rhythm.full_combos)),
        ("Longest combo", figure(rhythm.longest_combo)),
        ("Notes hit", share(rhythm.notes_hit(), notes)),
        ("Perfects", share(rhythm.judgments[0], notes)),
        ("Holds kept", figure(rhythm.holds_kept)),
    ]
}
