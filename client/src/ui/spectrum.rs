//! What the music is doing now: its level in each band, and the shape of its wave.

use std::f32::consts::PI;

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection};

/// About 45 ms: enough to tell bass notes apart, and short enough to follow the drums.
const SAMPLES: usize = 2048;
const BANDS: usize = 32;
const WAVE_POINTS: usize = 128;
/// The bands are spaced evenly in pitch between these, in hertz.
const RANGE: (f32, f32) = (45.0, 14_000.0);
/// The levels, in decibels below full scale, that show as nothing and as all.
const DECIBELS: (f32, f32) = (-50.0, -12.0);

/// Each band from the bass up, from 0 to 1.
pub(crate) type Levels = [f32; BANDS];

/// How loud each band of the music is now.
pub(crate) struct Spectrum {
    pub(crate) levels: Levels,
    /// From -1 to 1.
    pub(super) wave: [f32; WAVE_POINTS],
    samples: Vec<f32>,
    window: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    fft: Radix4<f32>,
}

impl Spectrum {
    pub(crate) fn new() -> Self {
        let fft = Radix4::new(SAMPLES, FftDirection::Forward);
        Self {
            levels: [0.0; BANDS],
            wave: [0.0; WAVE_POINTS],
            samples: vec![0.0; SAMPLES],
            window: (0..SAMPLES)
                .map(|index| (PI * index as f32 / SAMPLES as f32).sin().powi(2))
                .collect(),
            bins: vec![Complex32::ZERO; SAMPLES],
            scratch: vec![Complex32::ZERO; fft.get_inplace_scratch_len()],
            fft,
        }
    }

    /// `listen` fills in the samples just heard and gives their rate, if anything is playing. A
    /// `calm` spectrum moves too slowly to flicker.
    pub(crate) fn update(
        &mut self,
        seconds: f32,
        calm: bool,
        listen: impl FnOnce(&mut [f32]) -> Option<u32>,
    ) {
        let heard = listen(&mut self.samples).map(|rate| self.measure(rate as f32));
        let [rise, fall, follow] = (if calm { [1.5, 1.5, 4.0] } else { [60.0, 7.0, 40.0] })
            .map(|speed: f32| 1.0 - (-speed * seconds).exp());
        for (level, wanted) in self.levels.iter_mut().zip(heard.unwrap_or_default()) {
            *level += (wanted - *level) * if wanted > *level { rise } else { fall };
        }
        for (point, samples) in self.wave.iter_mut().zip(self.samples.chunks(SAMPLES / WAVE_POINTS))
        {
            let mean = heard.map_or(0.0, |_| samples.iter().sum::<f32>() / samples.len() as f32);
            *point += ((2.0 * mean).tanh() - *point) * follow;
        }
    }

    fn measure(&mut self, rate: f32) -> Levels {
        for ((bin, sample), weight) in self.bins.iter_mut().zip(&self.samples).zip(&self.window) {
            *bin = Complex32::new(sample * weight * 4.0 / SAMPLES as f32, 0.0);
        }
        self.fft.process_with_scratch(&mut self.bins, &mut self.scratch);
        let edge = |band: usize| {
            let hertz = RANGE.0 * (RANGE.1 / RANGE.0).powf(band as f32 / BANDS as f32);
            ((hertz / rate * SAMPLES as f32).round() as usize).min(SAMPLES / 2)
        };
        std::array::from_fn(|band| {
            let bins = &self.bins[edge(band)..edge(band + 1).max(edge(band) + 1)];
            let power: f32 = bins.iter().map(Complex32::norm_sqr).sum();
            // Music has less energy in the treble, which would otherwise hardly show.
            let decibels = 10.0 * power.max(1e-12).log10() + 0.3 * band as f32;
            ((decibels - DECIBELS.0) / (DECIBELS.1 - DECIBELS.0)).clamp(0.0, 1.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_raises_its_own_band_at_any_sample_rate_and_silence_lowers_it() {
        for rate in [8000, 44_100, 96_000] {
            let mut spectrum = Spectrum::new();
            spectrum.update(1.0, false, |samples| {
                for (index, sample) in samples.iter_mut().enumerate() {
                    *sample = 0.1 * (2.0 * PI * 1040.0 * index as f32 / rate as f32).sin();
                }
                Some(rate)
            });
            let raised: Vec<usize> =
                (0..BANDS).filter(|&band| spectrum.levels[band] > 0.7).collect();
            assert_eq!(raised, [17], "{rate}");
            spectrum.update(1.0, false, |_| None);
            assert!(spectrum.levels.iter().chain(&spectrum.wave).all(|level| level.abs() < 0.01));
        }
    }
}
