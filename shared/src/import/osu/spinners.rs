//! The lanes of the spinners that old osu!mania charts have in place of holds.
//!
//! A spinner has no place of its own, so osu! draws a lane from a generator that the chart seeds.

use rosu_map::Beatmap;

/// A shorter spinner is played as a tap.
const SHORTEST_HOLD_MS: f64 = 100.0;
/// On eight lanes, one with a cymbal that is shorter than this takes the first lane. No other does.
const SHORT_CRASH_MS: f64 = 1000.0;

/// The state of Marsaglia's xorshift128 generator.
pub(super) struct Spinners([u32; 4]);

impl Spinners {
    pub(super) fn new(map: &Beatmap) -> Self {
        let seed = 20.0 * (map.hp_drain_rate + map.circle_size).round_ties_even()
            + (f64::from(map.overall_difficulty) * 41.2).trunc() as f32
            + map.approach_rate.round_ties_even();
        Self([seed as u32, 842_502_087, 3_579_807_591, 273_326_509])
    }

    /// The next spinner's lane, and how long it is held.
    pub(super) fn next(&mut self, lanes: usize, length: f64, has_cymbal: bool) -> (usize, f64) {
        let lane = match lanes {
            8 if has_cymbal && length < SHORT_CRASH_MS => 0,
            8 => 1 + self.below(7),
            _ => self.below(lanes),
        };
        (lane, if length < SHORTEST_HOLD_MS { 0.0 } else { length })
    }

    fn below(&mut self, count: usize) -> usize {
        let [oldest, second, third, newest] = self.0;
        let mixed = oldest ^ (oldest << 11);
        let drawn = newest ^ (newest >> 19) ^ mixed ^ (mixed >> 8);
        self.0 = [second, third, newest, drawn];
        ((u64::from(drawn & 0x7fff_ffff) * (count as u64).min(1 << 31)) >> 31) as usize
    }
}
