//! Streaming sample-rate conversion, so that every file is analysed at the same rate.

use std::f32::consts::PI;

use super::lanes::{LANES, Lanes};

/// Fractions of an input sample that have a kernel of their own.
const PHASES: u64 = 256;

/// The share of the lower rate's bandwidth at which the response has fallen to half.
const CUTOFF: f32 = 0.92;

/// A windowed-sinc converter with no delay: output sample 0 is at the time of input sample 0.
pub(in crate::audio) struct Resampler {
    kernels: Vec<f32>,
    taps: usize,
    /// Input samples per output sample, in units of 2⁻³².
    step: u64,
    /// Where the next output's kernel starts in `pending`, in the same units.
    position: u64,
    pending: Vec<f32>,
}

impl Resampler {
    /// `half_length` is the kernel's, in samples of the lower rate. A longer one aliases less.
    pub(in crate::audio) fn new(from: u32, to: u32, half_length: f32) -> Self {
        let stretch = (from as f32 / to as f32).max(1.0);
        let taps = ((2.0 * half_length * stretch) as usize).next_multiple_of(2 * LANES);
        let centre = taps / 2 - 1;
        let mut kernels = Vec::with_capacity(taps * PHASES as usize);
        for phase in 0..PHASES {
            let kernel = (0..taps).map(|tap| {
                let distance = tap as f32 - centre as f32 - phase as f32 / PHASES as f32;
                let angle = PI * CUTOFF * distance / stretch;
                let sinc = if angle == 0.0 { 1.0 } else { libm::sinf(angle) / angle };
                let reach = (distance / (half_length * stretch)).clamp(-1.0, 1.0);
                sinc * (1.0 + libm::cosf(PI * reach))
            });
            let sum: f32 = kernel.clone().sum();
            kernels.extend(kernel.map(|weight| weight / sum));
        }
        let step = (u64::from(from) << 32) / u64::from(to);
        Self { kernels, taps, step, position: 0, pending: vec![0.0; centre] }
    }

    /// How many input samples must follow one before it is converted.
    pub(in crate::audio) fn look_ahead(&self) -> usize {
        self.taps / 2
    }

    /// Replaces `output` with all the samples that `input` completes.
    pub(in crate::audio) fn push(&mut self, input: &[f32], output: &mut Vec<f32>) {
        self.pending.extend_from_slice(input);
        output.clear();
        let mut position = self.position;
        while let Some(samples) = self.pending[(position >> 32) as usize..].get(..self.taps) {
            let phase = (((position & 0xffff_ffff) * PHASES) >> 32) as usize;
            output.push(dot(samples, &self.kernels[phase * self.taps..][..self.taps]));
            position += self.step;
        }
        self.pending.drain(..(position >> 32) as usize);
        self.position = position & 0xffff_ffff;
    }
}

/// The sum of products, added in an order that vectorises and is the same everywhere.
#[inline]
pub(in crate::audio) fn dot(first: &[f32], second: &[f32]) -> f32 {
    let length = first.len().min(second.len());
    let (first, first_rest) = first[..length].as_chunks::<LANES>();
    let (second, second_rest) = second[..length].as_chunks::<LANES>();
    let mut sums = Lanes::splat(0.0);
    for (first, second) in first.iter().zip(second) {
        sums = sums + Lanes(*first) * Lanes(*second);
    }
    let rest: f32 = first_rest.iter().zip(second_rest).map(|(first, second)| first * second).sum();
    let Lanes([a, b, c, d]) = sums;
    (a + c) + (b + d) + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(rate: u32, hertz: f32, sample: usize) -> f32 {
        libm::sinf(2.0 * PI * hertz * sample as f32 / rate as f32)
    }

    fn convert(from: u32, hertz: f32) -> Vec<f32> {
        let input: Vec<_> = (0..from as usize / 10).map(|at| tone(from, hertz, at)).collect();
        let mut resampler = Resampler::new(from, 25_600, 6.0);
        let (mut whole, mut part) = (Vec::new(), Vec::new());
        for block in input.chunks(333) {
            resampler.push(block, &mut part);
            whole.extend_from_slice(&part);
        }
        whole
    }

    #[test]
    fn a_tone_keeps_its_level_and_time_from_any_rate() {
        for from in [8_000, 22_050, 44_100, 48_000, 192_000] {
            let output = convert(from, 1000.0);
            assert!(output.len() > 2500);
            for (at, sample) in output.iter().enumerate().skip(50) {
                assert!((sample - tone(25_600, 1000.0, at)).abs() < 0.01, "{from} Hz at {at}");
            }
        }
    }

    #[test]
    fn a_tone_too_high_for_the_new_rate_is_removed() {
        assert!(convert(96_000, 20_000.0)[50..].iter().all(|sample| sample.abs() < 0.01));
    }
}
