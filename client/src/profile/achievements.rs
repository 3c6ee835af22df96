//! Goals to aim for. Each is a figure of the career and a number to reach, so none is stored.

use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::{ComposedId, SongId};

use super::{Career, Grade};
use Field::{General, Online, Puzzle, Rhythm};

/// The experience that each is worth.
pub(crate) const REWARD: u64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Rhythm,
    Puzzle,
    Online,
    General,
}

pub(crate) struct Achievement {
    pub(crate) field: Field,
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

const fn goal(
    field: Field,
    name: &'static str,
    task: &'static str,
    goal: u64,
    measure: fn(&Career) -> u64,
) -> Achievement {
    Achievement { field, name, task, goal, measure }
}

fn clears_from(career: &Career, difficulty: usize) -> u64 {
    career.rhythm.clears[difficulty..].iter().sum()
}

fn grades_from(career: &Career, grade: Grade) -> u64 {
    career.rhythm.grades[grade as usize..].iter().sum()
}

fn album_clears(career: &Career) -> u64 {
    let bests = ALBUM
        .iter()
        .filter_map(|&seed| career.songs.get(&SongId::Composed(ComposedId::full(seed))));
    bests.filter(|bests| bests.iter().flatten().any(|best| best.grade >= Grade::C)).count() as u64
}

#[rustfmt::skip]
pub(crate) static ACHIEVEMENTS: [Achievement; 38] = [
    goal(Rhythm, "First light", "Clear a song with a C or better", 1, |career| clears_from(career, 0) + u64::from(career.tutorial_done)),
    goal(Rhythm, "Overdrive", "Clear a song on Hard or above", 1, |career| clears_from(career, 2)),
    goal(Rhythm, "Redline", "Clear a song on Master", 1, |career| clears_from(career, 4)),
    goal(Rhythm, "Unbroken", "Play a full combo", 1, |career| career.rhythm.full_combos),
    goal(Rhythm, "Closed circuit", "Play 25 full combos", 25, |career| career.rhythm.full_combos),
    goal(Rhythm, "In the pocket", "Earn an S on a song", 1, |career| grades_from(career, Grade::S)),
    goal(Rhythm, "Chrome finish", "Earn an SS on a song", 1, |career| grades_from(career, Grade::DoubleS)),
    goal(Rhythm, "Atomic clock", "Play a song with only Perfects", 1, |career| career.rhythm.all_perfects),
    goal(Rhythm, "Chain reaction", "Reach a combo of 100", 100, |career| career.rhythm.longest_combo),
    goal(Rhythm, "Light trail", "Reach a combo of 500", 500, |career| career.rhythm.longest_combo),
    goal(Rhythm, "Warmed up", "Hit 2,500 notes", 2500, |career| career.rhythm.notes_hit()),
    goal(Rhythm, "Note storm", "Hit 100,000 notes", 100_000, |career| career.rhythm.notes_hit()),
    goal(Rhythm, "Sustain", "Keep 500 holds", 500, |career| career.rhythm.holds_kept),
    goal(Rhythm, "Both sides", "Clear every song of the album", ALBUM.len() as u64, album_clears),
    goal(Puzzle, "Live wire", "Complete a board", 1, |career| career.puzzle.boards),
    goal(Puzzle, "Electrician", "Complete 250 boards", 250, |career| career.puzzle.boards),
    goal(Puzzle, "Ten rungs", "Complete level 10 of the ladder", 10, |career| career.puzzle.ladder_level),
    goal(Puzzle, "Thin air", "Complete level 20 of the ladder", 20, |career| career.puzzle.ladder_level),
    goal(Puzzle, "Summit", "Complete the whole ladder", 30, |career| career.puzzle.ladder_level),
    goal(Puzzle, "Seven bridges", "Meet par on 50 boards", 50, |career| career.puzzle.at_par),
    goal(Puzzle, "Steady hand", "Complete 100 boards with no mistake", 100, |career| career.puzzle.clean),
    goal(Puzzle, "Blueprint", "End a run of 5 or more boards, all clean and at par", 5, |career| career.puzzle.most_flawless_boards),
    goal(Puzzle, "Superconductor", "Make 100 connections in a row", 100, |career| career.puzzle.longest_combo),
    goal(Online, "On the record", "Have a run verified and ranked", 1, |career| career.online.ranked_runs),
    goal(Online, "Name in lights", "Reach a top ten on a shared server", 1, |career| career.online.top_tens),
    goal(Online, "High score", "Take first place on a shared server", 1, |career| career.online.firsts),
    goal(Online, "Starting grid", "Finish a race", 1, |career| career.online.races),
    goal(Online, "Photo finish", "Win a race against a person", 1, |career| career.online.wins_over_people),
    goal(Online, "Pace car", "Win 10 races", 10, |career| career.online.wins),
    goal(Online, "Rush hour", "Finish a race of four or more", 4, |career| career.online.largest_race),
    goal(Online, "Fresh today", "Score in a daily", 1, |career| career.online.dailies),
    goal(Online, "Seven sunsets", "Play the daily 7 days in a row", 7, |career| career.online.longest_streak),
    goal(General, "Boot sequence", "Finish the tutorial", 1, |career| career.tutorial_done.into()),
    goal(General, "Mixtape", "Add 10 songs of your own", 10, |career| career.songs_added),
    goal(General, "Rewind", "Watch a replay to its end", 1, |career| career.replays_watched),
    goal(General, "Exorcist", "Beat 5 ghosts", 5, |career| career.ghosts_beaten),
    goal(General, "Regular", "Play on 30 different days", 30, |career| career.days.len() as u64),
    goal(General, "Night drive", "Play for 600 minutes", 600, |career| career.played_ms / 60_000),
];
