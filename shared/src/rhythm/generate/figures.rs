//! The shapes that lanes make.
//!
//! A hand's places, 0 to 3, are left, down, up and right. On screen 0-1-2-3 is a stair; under the
//! thumb 0-2-3-1 is a circle. Down to up is the slow move, on a d-pad and for the middle finger
//! alike, so the quick figures do without it.

use crate::rhythm::Hand::{self, Left as L, Right as R};
use crate::rng::Rng;

/// Each hand goes round its own places, so a figure keeps its shape when speed makes the hands
/// alternate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    pub(super) hands: &'static [Hand],
    pub(super) places: [&'static [u8]; 2],
}

const fn figure(hands: &'static [Hand], left: &'static [u8], right: &'static [u8]) -> Figure {
    Figure { hands, places: [left, right] }
}

const TURNS: &[Hand] = &[L, R];
const PAIRS: &[Hand] = &[L, L, R, R];
const THREES: &[Hand] = &[L, L, L, R, R, R];
const FOURS: &[Hand] = &[L, L, L, L, R, R, R, R];

/// For notes slow enough that a hand can make any move.
const STEADY: [Figure; 12] = [
    figure(FOURS, &[0, 1, 2, 3], &[0, 1, 2, 3]), // a stair across all lanes
    figure(FOURS, &[0, 1, 2, 3], &[3, 2, 1, 0]), // a stair in from each side
    figure(FOURS, &[3, 2, 1, 0], &[0, 1, 2, 3]), // a stair out to each side
    figure(FOURS, &[0, 2, 3, 1], &[3, 2, 0, 1]), // a circle and its mirror
    figure(THREES, &[1, 2, 3], &[0, 1, 2]),      // a stair through the middle
    figure(PAIRS, &[0, 1, 2, 3], &[0, 1, 2, 3]), // steps, each echoed
    figure(PAIRS, &[0, 1, 2, 3], &[3, 2, 1, 0]), // steps, each mirrored
    figure(PAIRS, &[0, 3, 1, 2], &[0, 3, 1, 2]), // across, then down and up
    figure(TURNS, &[0, 1, 2, 3], &[3, 2, 1, 0]), // closing in
    figure(TURNS, &[3, 2, 1, 0], &[0, 1, 2, 3]), // opening out
    figure(TURNS, &[0, 1, 2, 3], &[0, 1, 2, 3]), // parallel stairs
    figure(TURNS, &[3, 3, 1, 1], &[0, 0, 2, 2]), // a trill that widens
];

/// For runs, in which a hand may be back within a quarter of a second.
const QUICK: [Figure; 9] = [
    figure(FOURS, &[0, 2, 3, 1], &[0, 2, 3, 1]), // rolls, the same way round
    figure(FOURS, &[0, 2, 3, 1], &[3, 2, 0, 1]), // rolls, against each other
    figure(PAIRS, &[3, 1, 0, 2], &[0, 1, 3, 2]), // rolls from the middle
    figure(PAIRS, &[0, 1, 3, 1], &[3, 2, 0, 2]), // in and out
    figure(TURNS, &[3, 2, 0, 2], &[0, 1, 3, 1]), // out and in
    figure(THREES, &[0, 1, 3], &[0, 2, 3]),      // stairs of three
    figure(PAIRS, &[2, 3], &[1, 0]),             // a double trill in the middle
    figure(PAIRS, &[0, 1], &[3, 2]),             // a double trill at the edges
    figure(FOURS, &[0, 1, 0, 1, 3, 2, 3, 2], &[0, 1, 0, 1, 3, 2, 3, 2]), // a trill that moves
];

pub(super) fn choose(rng: &mut Rng, is_quick: bool) -> Figure {
    let figures: &[Figure] = if is_quick { &QUICK } else { &STEADY };
    figures[rng.below(figures.len() as u32) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_figures_never_repeat_a_place_or_cross_from_down_to_up() {
        for places in QUICK.iter().flat_map(|figure| figure.places) {
            for (place, next) in places.iter().zip(places.iter().cycle().skip(1)) {
                assert!(place != next && place * next != 2, "{places:?}");
            }
        }
    }
}
