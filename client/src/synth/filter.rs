//! A two-pole state-variable filter, in the trapezoidal form that stays stable while it is swept.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use super::RATE;

/// The highest cutoff, in hertz: the filter's formula blows up at the Nyquist frequency.
const HIGHEST_CUTOFF: f32 = 19_000.0;
/// An offset far below hearing. It stops a silent filter's state from decaying into subnormal
/// numbers, which some processors handle a hundred times more slowly.
pub(super) const SUBNORMAL_GUARD: f32 = 1e-18;

#[derive(Clone, Copy, Default)]
pub(super) struct Filter {
    gain: f32,
    damping: f32,
    scale: f32,
    band_state: f32,
    low_state: f32,
}

impl Filter {
    /// A filter with no resonant peak.
    pub(super) fn flat(cutoff: f32) -> Self {
        Self::resonant(cutoff, FRAC_1_SQRT_2)
    }

    pub(super) fn resonant(cutoff: f32, q: f32) -> Self {
        let mut filter = Self::default();
        filter.tune(cutoff, q);
        filter
    }

    pub(super) fn tune(&mut self, cutoff: f32, q: f32) {
        self.gain = (PI * cutoff.min(HIGHEST_CUTOFF) / RATE).tan();
        self.damping = 1.0 / q;
        self.scale = 1.0 / (1.0 + self.gain * (self.gain + self.damping));
    }

    #[inline(always)]
    fn step(&mut self, input: f32) -> (f32, f32) {
        let drive = self.gain * (input + SUBNORMAL_GUARD - self.low_state);
        let band = self.scale * (self.band_state + drive);
        let low = self.low_state + self.gain * band;
        self.band_state = 2.0 * band - self.band_state + SUBNORMAL_GUARD;
        self.low_state = 2.0 * low - self.low_state;
        (low, band * self.damping)
    }

    #[inline(always)]
    pub(super) fn low_pass(&mut self, input: f32) -> f32 {
        self.step(input).0
    }

    #[inline(always)]
    pub(super) fn band_pass(&mut self, input: f32) -> f32 {
        self.step(input).1
    }

    #[inline(always)]
    pub(super) fn high_pass(&mut self, input: f32) -> f32 {
        let (low, band) = self.step(input);
        input - low - band
    }
}
