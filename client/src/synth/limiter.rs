//! A look-ahead peak limiter.

use super::{Frame, Ramp, SILENCE, TICK, Tick};

/// -2 dB, which leaves a decibel for true peaks that the estimate below misses.
pub(super) const CEILING: f32 = 0.794;
/// The share of the way back to full level that is regained each tick: a 60 ms release.
const RECOVERY: f32 = 1.0 / 60.0;

/// Delays the sound by one tick, so that the gain is already down when a peak arrives.
pub(super) struct Limiter {
    held: Tick,
    /// The most gain that the held tick can take.
    held_limit: f32,
    gain: Ramp,
}

impl Limiter {
    pub(super) fn new() -> Self {
        Self { held: SILENCE, held_limit: 1.0, gain: Ramp::steady(1.0) }
    }

    /// Takes a tick, and returns the one before it.
    pub(super) fn process(&mut self, next: Tick) -> Tick {
        let limit = CEILING / self.peak(&next).max(CEILING);
        let recovered = self.gain.to + (1.0 - self.gain.to) * RECOVERY;
        // Both ends of a tick's ramp are within its limit, and so is all that lies between.
        self.gain.move_to(recovered.min(limit).min(self.held_limit));
        self.held_limit = limit;
        let mut tick = std::mem::replace(&mut self.held, next);
        for (at, frame) in tick.iter_mut().enumerate() {
            let gain = self.gain.at(at);
            *frame = [frame[0] * gain, frame[1] * gain];
        }
        tick
    }

    /// The highest level at the samples and, by cubic interpolation, halfway between them.
    fn peak(&self, next: &Tick) -> f32 {
        let mut peak = 0f32;
        for side in 0..2 {
            let before = |back: usize| -> Frame { self.held[TICK - back] };
            let (mut a, mut b, mut c) = (before(3)[side], before(2)[side], before(1)[side]);
            for frame in next {
                let d = frame[side];
                let between = 0.625 * (b + c) - 0.125 * (a + d);
                peak = peak.max(d.abs()).max(between.abs());
                (a, b, c) = (b, c, d);
            }
        }
        peak
    }
}
