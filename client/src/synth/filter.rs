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
        let (gain, damping) = ((PI * cutoff.min(HIGHEST_CUTOFF) / RATE).tan(), 1.0 / q);
        Self { gain, damping, scale: 1.0 / (1.0 + gain * (gain + damping)), ..Self::default() }
    }

    /// This filter, still ringing, with the cutoff and resonance of `other`.
    pub(super) fn tuned_like(self, other: Self) -> Self {
        Self { band_state: self.band_state, low_state: self.low_state, ..other }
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

/// The tone of the whole mix, for one side.
#[derive(Clone, Copy)]
pub(super) struct Equaliser {
    /// Below hearing, where sound only uses up headroom.
    rumble: Filter,
    /// Where the fundamentals of the pad, arpeggio and lead pile up.
    mud: Filter,
    air: Filter,
}

impl Equaliser {
    pub(super) fn new() -> Self {
        Self {
            rumble: Filter::flat(24.0),
            mud: Filter::resonant(420.0, 0.8),
            air: Filter::resonant(9000.0, 0.5),
        }
    }

    /// Cuts the mud by 3 dB and lifts the air by 2 dB.
    #[inline(always)]
    pub(super) fn process(&mut self, input: f32) -> f32 {
        let clean = self.rumble.high_pass(input);
        clean - 0.29 * self.mud.band_pass(clean) + 0.26 * self.air.band_pass(clean)
    }
}
