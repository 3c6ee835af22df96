//! Makes jacks, which are notes in the same lane as the last, where a sound is repeated.

use super::{Row, by_merit};
use crate::{Difficulty, Millis};

/// A finger presses again no sooner than this, by difficulty, unless its notes are apart in a stream.
pub(super) const JACK_GAPS: [Millis; 5] =
    [Millis(400), Millis(300), Millis(220), Millis(170), Millis(135)];
/// Jacks in a hundred rows, and more for every hundred of them that are chords beyond a first share.
const SHARE: usize = 5;
const SHARE_WITH_CHORDS: (usize, usize) = (50, 15);
/// A sound that comes later than this is not heard as a repeat.
const LONGEST_GAP: Millis = Millis(1200);
/// What it counts for that two sounds have one pitch, against the difference of their spectra.
const SAME_PITCH: i32 = 1000;

pub(super) fn add(rows: &mut [Row], difficulty: Difficulty) {
    let ranked = by_merit(rows, |index| {
        let (before, row) = (&rows[index.checked_sub(1)?], &rows[index]);
        let gaps = JACK_GAPS[difficulty.index()]..=LONGEST_GAP;
        let (one, other) = (&before.sound.onset, &row.sound.onset);
        let bands = one.bands.iter().zip(other.bands);
        let difference: i32 = bands.map(|(one, other)| i32::from(one.abs_diff(other))).sum();
        let pitch = match one.pitch.zip(other.pitch) {
            Some((one, other)) if one == other => SAME_PITCH,
            Some(_) => -SAME_PITCH,
            None => 0,
        };
        let is_playable =
            before.hold == Millis::ZERO && gaps.contains(&(row.time() - before.time()));
        is_playable.then_some(pitch - difference)
    });
    let chords = rows.iter().filter(|row| row.size > 1).count();
    let further = chords.saturating_sub(rows.len() * SHARE_WITH_CHORDS.1 / 100);
    let mut left = (rows.len() * SHARE + further * SHARE_WITH_CHORDS.0).div_ceil(100);
    for (index, _) in ranked {
        // No more than three in a row.
        let is_jack = |index: usize| rows.get(index).is_some_and(|row| row.is_jack);
        let before = (0..index).rev().take_while(|&other| is_jack(other)).count();
        if left > 0 && before + (index + 1..).take_while(|&other| is_jack(other)).count() < 2 {
            (rows[index].is_jack, left) = (true, left - 1);
        }
    }
}
