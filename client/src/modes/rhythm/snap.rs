//! Colours notes by their place in the beat, as StepMania and Etterna do.

use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::Beat;

use crate::ui::prelude::*;

/// Into how many parts a beat is cut, and the colour of a note that needs no more.
const PARTS: [(i32, Color); 6] =
    [(1, RED), (2, BLUE), (4, GOLD), (3, GREEN), (6, PINK), (8, ORANGE)];
/// A note is on a part if it is within this long of it, and within a fiftieth of a beat.
const TOLERANCE: Millis = Millis(12);
/// Rounding alone moves a note this far.
const ROUNDING: Millis = Millis(3);

/// The last beat's tempo goes on for one beat more. Any other note outside the beats is grey.
pub(super) fn color(time: Millis, beats: &[Beat]) -> Color {
    let next = beats.partition_point(|beat| beat.time <= time + TOLERANCE);
    let Some(&[before, after]) = beats
        .get(next.min(beats.len().saturating_sub(1)).saturating_sub(1)..)
        .and_then(<[_]>::first_chunk)
    else {
        return MUTED;
    };
    let (since, length) = ((time - before.time).0, (after.time - before.time).0.max(1));
    let tolerance = (length / 50).clamp(ROUNDING.0, TOLERANCE.0);
    let is_on = |&&(parts, _): &&(i32, Color)| {
        let past = (since * parts).rem_euclid(length);
        past.min(length - past) <= tolerance * parts
    };
    let is_near = (-tolerance..2 * length).contains(&since);
    PARTS.iter().filter(|_| is_near).find(is_on).map_or(MUTED, |&(_, color)| color)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_beat_has_its_colour() {
        let beats = [1000, 1480, 1960].map(|time| Beat { time: Millis(time), in_bar: 0 });
        let colors = [996, 1240, 1120, 1160, 1080, 1060, 1030, 1482, 2200, 500, 9000]
            .map(|time| color(Millis(time), &beats));
        assert_eq!(colors, [RED, BLUE, GOLD, GREEN, PINK, ORANGE, MUTED, RED, BLUE, MUTED, MUTED]);
        assert_eq!(color(Millis(0), &beats[..1]), MUTED);
    }
}
