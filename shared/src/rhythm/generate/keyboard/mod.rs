//! Charts for a keyboard, on four or six lanes, where each lane has a finger of its own.
//!
//! The sounds are those that the eight-lane chart has. The music decides which become chords, holds
//! and jacks, and people's charts of a like density decide how many.

mod chords;
mod holds;
mod jacks;
mod lanes;

use std::cmp::Reverse;

use super::metre::{Metre, Sound};
use crate::rhythm::Note;
use crate::{Difficulty, LaneCount, Millis, Seed};

/// The notes that start together.
struct Row {
    sound: Sound,
    size: usize,
    /// How long one of them is held.
    hold: Millis,
    /// Whether it is to have a lane of the row before.
    is_jack: bool,
}

impl Row {
    fn time(&self) -> Millis {
        self.sound.onset.time
    }
}

pub(super) fn notes(
    metre: &Metre,
    sounds: &[Sound],
    lanes: LaneCount,
    difficulty: Difficulty,
    seed: Seed,
) -> Vec<Note> {
    let single = |&sound| Row { sound, size: 1, hold: Millis::ZERO, is_jack: false };
    let mut rows: Vec<Row> = sounds.iter().map(single).collect();
    chords::add(&mut rows, difficulty);
    holds::add(&mut rows, metre, difficulty);
    jacks::add(&mut rows, difficulty);
    lanes::place(&rows, lanes, difficulty, seed)
}

/// The index and merit of each row that has one, best first. Music that comes back is treated alike.
fn by_merit(rows: &[Row], merit: impl Fn(usize) -> Option<i32>) -> Vec<(usize, i32)> {
    let mut ranked: Vec<_> = (0..rows.len()).filter_map(|at| Some((at, merit(at)?))).collect();
    ranked
        .sort_unstable_by_key(|&(index, merit)| (Reverse(merit), rows[index].sound.moment, index));
    ranked
}
