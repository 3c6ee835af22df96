//! A small band whose every note is known. It gives the same samples on every machine.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::audio::{Analysis, AudioError, Decoder, analyze};
use pulsegrid_shared::rhythm::{Chart, generate};
use pulsegrid_shared::{Millis, Seed, SongId, SoundHash};

pub(crate) const RATE: u32 = 44_100;

/// Mono sound at `rate`. Times are in seconds.
pub(crate) struct Recording {
    pub(crate) rate: u32,
    pub(crate) samples: Vec<f32>,
    noise: u32,
}

impl Recording {
    pub(crate) fn new(rate: u32, seconds: f64) -> Self {
        Self { rate, samples: vec![0.0; (seconds * f64::from(rate)) as usize], noise: 1 }
    }

    /// Adds `wave(time since the start, white noise)`, with a short fade at its end.
    pub(crate) fn add(&mut self, start: f64, length: f64, mut wave: impl FnMut(f64, f64) -> f64) {
        let rate = f64::from(self.rate);
        let samples = self.samples.iter_mut().skip((start * rate).round() as usize);
        for (index, sample) in samples.take((length * rate) as usize).enumerate() {
            self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let (time, noise) =
                (index as f64 / rate, f64::from(self.noise as i32) / 2_147_483_648.0);
            *sample += (wave(time, noise) * (8.0 - 8.0 * time / length).min(1.0)) as f32;
        }
    }

    pub(crate) fn click(&mut self, start: f64) {
        self.add(start, 0.02, |time, _| {
            0.7 * libm::sin(TAU * 1500.0 * time) * libm::exp(-250.0 * time)
        });
    }

    pub(crate) fn kick(&mut self, start: f64) {
        self.add(start, 0.2, |time, noise| {
            let turns = 50.0 * time + 2.5 * (1.0 - libm::exp(-40.0 * time));
            0.4 * libm::sin(TAU * turns) * libm::exp(-18.0 * time)
                + 0.1 * noise * libm::exp(-300.0 * time)
        });
    }

    pub(crate) fn snare(&mut self, start: f64) {
        self.add(start, 0.15, |time, noise| {
            (0.25 * noise + 0.15 * libm::sin(TAU * 200.0 * time)) * libm::exp(-28.0 * time)
        });
    }

    pub(crate) fn hat(&mut self, start: f64, level: f64) {
        let mut last = 0.0;
        self.add(start, 0.06, |time, noise| {
            level * (noise - std::mem::replace(&mut last, noise)) * libm::exp(-70.0 * time)
        });
    }

    pub(crate) fn tone(&mut self, start: f64, length: f64, note: u8, level: f64) {
        let hertz = 440.0 * libm::exp2((f64::from(note) - 69.0) / 12.0);
        self.add(start, length, |time, _| {
            let (sine, cosine) = libm::sincos(TAU * hertz * time);
            level * (sine + 0.8 * sine * cosine) * (time * 400.0).min(1.0)
        });
    }

    /// Drums, bass and chords on `beats`, with a hat at `offbeat` of each.
    pub(crate) fn band(beats: &[f64], beats_in_bar: usize, offbeat: f64, hat_level: f64) -> Self {
        let mut recording = Self::new(RATE, beats[beats.len() - 1] + 0.5);
        for (index, pair) in beats.windows(2).enumerate() {
            let (time, length, place) = (pair[0], pair[1] - pair[0], index % beats_in_bar);
            let root = [45, 41, 48, 43][index / beats_in_bar % 4];
            if place == 0 || (place == 2 && beats_in_bar == 4) {
                recording.kick(time);
                recording.tone(time, 1.5 * length, root, 0.12);
            } else {
                recording.snare(time);
            }
            if place == 0 {
                for note in [root + 19, root + 24] {
                    recording.tone(time, 0.95 * length * beats_in_bar as f64, note, 0.05);
                }
            }
            recording.hat(time, 0.04);
            recording.hat(time + offbeat * length, hat_level);
        }
        recording
    }

    /// A WAV file with a gain for each channel; 0 `bits` means floating point.
    pub(crate) fn wav_as(&self, bits: u16, gains: &[f32]) -> Vec<u8> {
        let (bits_per_sample, sample_format) =
            if bits == 0 { (32, SampleFormat::Float) } else { (bits, SampleFormat::Int) };
        let channels = gains.len() as u16;
        let format = WavSpec { channels, sample_rate: self.rate, bits_per_sample, sample_format };
        let mut file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut file, format).unwrap();
        let full_scale = ((1_i64 << (bits_per_sample - 1)) - 1) as f64;
        for sample in
            self.samples.iter().flat_map(|sample| gains.iter().map(move |gain| sample * gain))
        {
            match bits {
                0 => writer.write_sample(sample),
                _ => writer
                    .write_sample((f64::from(sample).clamp(-1.0, 1.0) * full_scale).round() as i32),
            }
            .unwrap();
        }
        writer.finalize().unwrap();
        file.into_inner()
    }

    pub(crate) fn wav(&self) -> Vec<u8> {
        self.wav_as(16, &[1.0])
    }

    pub(crate) fn analysis(&self) -> Analysis {
        hear(self.wav()).unwrap()
    }
}

/// Beats from half a second on, at the tempo that `bpm` gives for each time.
pub(crate) fn beats(seconds: f64, bpm: impl Fn(f64) -> f64) -> Vec<f64> {
    std::iter::successors(Some(0.5), |&time| Some(time + 60.0 / bpm(time)))
        .take_while(|&time| time < seconds)
        .collect()
}

/// Clicks at a tempo that falls on no round number of frames, and their times.
pub(crate) fn clicks(rate: u32) -> (Recording, Vec<f64>) {
    let (mut recording, times) = (Recording::new(rate, 10.0), beats(9.5, |_| 127.0));
    times.iter().for_each(|&time| recording.click(time));
    (recording, times)
}

pub(crate) fn hear(file: Vec<u8>) -> Result<Analysis, AudioError> {
    analyze(Decoder::open(Cursor::new(file))?, |_| {})
}

pub(crate) fn chart(analysis: &Analysis, level: usize, seed: u32) -> Chart {
    generate(
        SongId::File(SoundHash([0; 32])),
        analysis,
        LaneCount::EIGHT,
        Difficulty::ALL[level],
        Seed(seed),
    )
    .unwrap()
}

pub(crate) fn seconds(time: Millis) -> f64 {
    f64::from(time.0) / 1000.0
}

/// The note times of the hardest chart.
pub(crate) fn note_times(analysis: &Analysis) -> Vec<f64> {
    let mut times: Vec<f64> =
        chart(analysis, 4, 0).notes().iter().map(|at| seconds(at.time)).collect();
    times.dedup();
    times
}

/// The share of the longer list that has a partner within `tolerance` in the other.
pub(crate) fn agreement(one: &[f64], other: &[f64], tolerance: f64) -> f64 {
    let has_partner = |time: &&f64| other.iter().any(|other| (other - *time).abs() <= tolerance);
    one.iter().filter(has_partner).count() as f64 / one.len().max(other.len()) as f64
}
