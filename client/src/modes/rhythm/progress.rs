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

#[rustfmt::skip]
pub(super) static ACHIEVEMENTS: [Achievement; 14] = [
    goal(ICON, "First light", "Clear a song with a C or better", 1, |career| clears_from(career, 0) + u64::from(career.tutorial_done)),
    goal(ICON, "Overdrive", "Clear a song on Hard or above", 1, |career| clears_from(career, 2)),
    goal(ICON, "Redline", "Clear a song on Master", 1, |career| clears_from(career, 4)),
    goal(ICON, "Unbroken", "Play a full combo", 1, |career| career.modes.rhythm.full_combos),
    goal(ICON, "Closed circuit", "Play 25 full combos", 25, |career| career.modes.rhythm.full_combos),
    goal(ICON, "In the pocket", "Earn an S on a song", 1, |career| grades_from(career, Grade::S)),
    goal(ICON, "Chrome finish", "Earn an SS on a song", 1, |career| grades_from(career, Grade::DoubleS)),
    goal(ICON, "Atomic clock", "Play a song with only Perfects", 1, |career| career.modes.rhythm.all_perfects),
    goal(ICON, "Chain reaction", "Reach a combo of 100", 100, |career| career.modes.rhythm.longest_combo),
    goal(ICON, "Light trail", "Reach a combo of 500", 500, |career| career.modes.rhythm.longest_combo),
    goal(ICON, "Warmed up", "Hit 2,500 notes", 2500, |career| career.modes.rhythm.notes_hit()),
    goal(ICON, "Note storm", "Hit 100,000 notes", 100_000, |career| career.modes.rhythm.notes_hit()),
    goal(ICON, "Sustain", "Keep 500 holds", 500, |career| career.modes.rhythm.holds_kept),
    goal(ICON, "Both sides", "Clear every song of the album", ALBUM.len() as u64, album_clears),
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
