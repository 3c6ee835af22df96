//! Makes holds of the sounds that ring on. The other fingers play on under them.

use super::{Row, by_merit};
use crate::rhythm::generate::metre::Metre;
use crate::{Difficulty, Millis};

/// The most holds in a thousand rows, by difficulty.
const MOST_HOLDS: [usize; 5] = [70, 65, 65, 85, 100];
/// The most rows that are played during a hold, by difficulty.
const ROWS_UNDER: [usize; 5] = [0, 0, 1, 3, 6];
/// A hold's lane is free again this long after its end, by difficulty.
pub(super) const RELEASE_GAPS: [Millis; 5] =
    [Millis(250), Millis(200), Millis(150), Millis(110), Millis(90)];
/// A shorter hold would play like a tap, yet could still be dropped.
const SHORTEST: Millis = Millis(160);
const LONGEST: Millis = Millis::from_seconds(8);
/// A sound's measured end may be this much before the half beat that it really reaches.
const RINGS_ON: Millis = Millis(70);
/// A cymbal, or a note of the tune that no other follows, is taken to ring for this long.
const UNMEASURED_RING: Millis = Millis(400);
/// How surely a part must play in a sound for that, of 100.
const SURELY: u8 = 40;

pub(super) fn add(rows: &mut [Row], metre: &Metre, difficulty: Difficulty) {
    let ranked = by_merit(rows, |index| {
        let sound = &rows[index].sound;
        length(rows, index, metre, difficulty)?;
        Some(sound.onset.sustain.0.min(1200) + sound.echo + i32::from(sound.onset.strength))
    });
    let count = rows.len() * MOST_HOLDS[difficulty.index()] / 1000;
    let mut chosen: Vec<usize> = ranked.into_iter().take(count).map(|(index, _)| index).collect();
    // From the last, so that each hold ends in time for the next.
    chosen.sort_unstable();
    for index in chosen.into_iter().rev() {
        rows[index].hold = length(rows, index, metre, difficulty).unwrap_or_default();
    }
}

/// How long a row's note can be held: while it sounds, and the free fingers can play what comes.
fn length(rows: &[Row], index: usize, metre: &Metre, difficulty: Difficulty) -> Option<Millis> {
    let (onset, later) = (&rows[index].sound.onset, &rows[index + 1..]);
    let has_tune = |row: &Row| row.sound.onset.parts.lead >= SURELY;
    let is_last_of_tune = has_tune(&rows[index]) && !later.first().is_some_and(has_tune);
    let ring = match onset.sustain {
        Millis::ZERO if onset.parts.crash >= SURELY || is_last_of_tune => UNMEASURED_RING,
        sustain => sustain.min(LONGEST),
    };
    let needs_all_fingers = |&(count, row): &(usize, &Row)| {
        count == ROWS_UNDER[difficulty.index()] || row.size > 2 || row.hold > Millis::ZERO
    };
    let needed = later.iter().enumerate().find(needs_all_fingers).map(|(_, row)| row.time());
    let latest = needed.map_or(Millis::MAX, |time| time - RELEASE_GAPS[difficulty.index()]);
    let end = metre.grid.half_beat_before((onset.time + ring + RINGS_ON).min(latest));
    Some(end - onset.time).filter(|&hold| hold >= SHORTEST && ring > Millis::ZERO)
}
