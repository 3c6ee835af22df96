//! Describes a sound and its surroundings to the charting network.
//!
//! It is told the tempo but not where the beats fall, so its answer still holds when a player
//! moves them. The weights were trained on exactly these numbers.

use super::cues::{Cues, REGISTERS};
use super::network::{CHARTER_INPUTS, Output};
use super::series::{around, interpolate, maximum, mean, quantile};

const PARTS: [Output; 8] = [
    Output::Onset,
    Output::Lead,
    Output::Chords,
    Output::Bass,
    Output::Kick,
    Output::Snare,
    Output::Hat,
    Output::Crash,
];

/// Beats from a sound at which its neighbours are looked at, and at which it may be repeated.
const NEIGHBOURS: [f64; 6] = [-1.0, -0.5, -0.25, 0.25, 0.5, 1.0];
const REPEATS: [f64; 4] = [-8.0, -4.0, 4.0, 8.0];

/// Frames to each side that count as a sound's passage.
const PASSAGE: usize = 150;

/// The beat's length, in frames, in a song that has none.
const NOMINAL_BEAT: f64 = 45.0;

pub(super) struct Salience<'a> {
    cues: &'a Cues,
    beats: &'a [f64],
    /// For each register, the rise of the song's stronger sounds.
    strong_rises: [f32; REGISTERS],
    /// The level of the song's fuller passages.
    full_level: f32,
}

impl<'a> Salience<'a> {
    /// `times` are those of all the song's sounds.
    pub(super) fn new(cues: &'a Cues, beats: &'a [f64], times: &[f64]) -> Self {
        let rises: Vec<_> = times.iter().map(|&time| rises(cues, time)).collect();
        // A register that hardly moves is not magnified to match the others.
        let strong = |register: usize| quantile(rises.iter().map(|at| at[register]), 0.9).max(0.3);
        let full_level = quantile(times.iter().map(|&time| passage_level(cues, time)), 0.8);
        Self { cues, beats, strong_rises: std::array::from_fn(strong), full_level }
    }

    /// Each register's rise, where 1 is that of the song's stronger sounds.
    pub(super) fn rises(&self, time: f64) -> [f32; REGISTERS] {
        let rises = rises(self.cues, time);
        std::array::from_fn(|register| rises[register] / self.strong_rises[register])
    }

    pub(super) fn inputs(&self, time: f64) -> [f32; CHARTER_INPUTS] {
        let (cues, beat) = (self.cues, self.beat_length(time));
        let full = |time: f64| {
            PARTS.map(|part| chance(cues, part, time)).into_iter().chain(self.rises(time))
        };
        let mut inputs: Vec<f32> = full(time).collect();
        let mut repeated = [0.0; PARTS.len() + REGISTERS];
        for beats in REPEATS {
            let values = repeated.iter_mut().zip(full(time + beats * beat));
            values.for_each(|(sum, value)| *sum += value / REPEATS.len() as f32);
        }
        inputs.extend(repeated);
        for time in NEIGHBOURS.map(|beats| time + beats * beat) {
            let parts = [Output::Onset, Output::Lead, Output::Kick, Output::Snare];
            inputs.extend(parts.map(|part| chance(cues, part, time)));
            let [bass, body, chords, voices, treble] = self.rises(time);
            inputs.extend([(bass + body) / 2.0, (chords + voices + treble) / 3.0]);
        }
        // Log odds still tell sounds apart where their chances are all near 0 or 1.
        let odds = |chance: f32| libm::logf((chance + 0.003) / (1.003 - chance)) / 3.0;
        inputs.extend(PARTS.map(|part| odds(chance(cues, part, time))));
        inputs.extend(prominence(cues, time));
        inputs.push(passage_level(cues, time) / self.full_level.max(0.1));
        inputs.push(libm::log2f((beat / NOMINAL_BEAT) as f32));
        inputs.try_into().expect("there are as many as the network takes")
    }

    fn beat_length(&self, time: f64) -> f64 {
        let after = self.beats.partition_point(|&beat| beat <= time);
        let pair = self.beats.windows(2).nth(after.saturating_sub(1));
        let pair = pair.or(self.beats.windows(2).next_back());
        pair.map_or(NOMINAL_BEAT, |pair| pair[1] - pair[0])
    }
}

/// How likely the network thinks it that this starts within a frame or so of `time`.
pub(super) fn chance(cues: &Cues, output: Output, time: f64) -> f32 {
    maximum(&[-1.0, 0.0, 1.0].map(|by| interpolate(&cues[output], time + by)))
}

/// Each register's rise around a time, on a scale nearer to loudness.
fn rises(cues: &Cues, time: f64) -> [f32; REGISTERS] {
    let weights = [(-1.0, 0.5), (0.0, 1.0), (1.0, 1.0), (2.0, 0.5)];
    cues.rise.each_ref().map(|rise| {
        let parts = weights.map(|(offset, weight)| weight * interpolate(rise, time + offset));
        parts.iter().sum::<f32>().sqrt()
    })
}

/// Each register's rise against its mean over the passage, and then the same for all together.
fn prominence(cues: &Cues, time: f64) -> impl Iterator<Item = f32> {
    let at = |reach: usize| {
        cues.rise.each_ref().map(|rise| mean(around(rise, time.round() as usize + 1, reach)))
    };
    let (own, usual) = (at(1), at(PASSAGE));
    let pairs = own.into_iter().zip(usual).chain([(mean(&own), mean(&usual))]);
    pairs.map(|(own, usual)| 0.25 * own / (usual + 0.03))
}

fn passage_level(cues: &Cues, time: f64) -> f32 {
    mean(&cues.level_between(time - PASSAGE as f64, time + PASSAGE as f64))
}
