//! Raw waveforms. Phases are in turns. None of the waves branches, so loops over them vectorise.

/// A phase's distance from the nearest whole turn, from -0.5 to 0.5.
#[inline(always)]
fn centred(phase: f32) -> f32 {
    /// So large that a sum with it has no fraction. `round` is a library call on plain x86-64.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    phase - ((phase + ROUNDER) - ROUNDER)
}

/// A sawtooth with its jump rounded by a polynomial (PolyBLEP), so that harmonics past the Nyquist
/// frequency do not fold back as noise. `step` is the phase gained per sample.
#[inline(always)]
pub(super) fn saw(phase: f32, step: f32) -> f32 {
    let x = centred(phase - 0.5);
    let near_jump = (1.0 - (0.5 - x.abs()) * step.recip()).max(0.0);
    2.0 * x - (near_jump * near_jump).copysign(x)
}

/// The difference of two saws, which is band-limited and has no offset at any width.
#[inline(always)]
pub(super) fn pulse(phase: f32, step: f32, width: f32) -> f32 {
    saw(phase, step) - saw(phase + width, step)
}

/// A sine within 0.001, from two parabolas.
#[inline(always)]
pub(super) fn sine(phase: f32) -> f32 {
    let x = 2.0 * centred(phase);
    let rough = 4.0 * x * (1.0 - x.abs());
    rough * (0.776 + 0.224 * rough.abs())
}

#[inline(always)]
pub(super) fn advance(phase: f32, step: f32) -> f32 {
    let next = phase + step;
    if next >= 1.0 { next - 1.0 } else { next }
}

/// A smooth overdrive that never leaves -1 to 1.
#[inline(always)]
pub(super) fn saturate(x: f32) -> f32 {
    x / (1.0 + x * x).sqrt()
}

/// White noise from a xorshift generator, so that a song sounds the same on every play.
pub(super) struct Noise(u32);

impl Noise {
    pub(super) fn new(seed: u32) -> Self {
        Self(seed.wrapping_add(1).wrapping_mul(0x9e37_79b9) | 1)
    }

    /// From -1 to 1.
    #[inline(always)]
    pub(super) fn sample(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0 as i32 as f32 / i32::MAX as f32
    }
}
