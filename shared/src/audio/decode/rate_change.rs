//! Converts the part of a song that has another sample rate than its start.

use crate::audio::signal::Resampler;

/// The kernel's half-length, which is longer than analysis needs, since this sound is played.
const HALF_LENGTH: f32 = 24.0;

pub(super) struct RateChange {
    pub(super) from: u32,
    channels: [Resampler; 2],
}

impl RateChange {
    pub(super) fn new(from: u32, to: u32) -> Self {
        Self { from, channels: [(); 2].map(|()| Resampler::new(from, to, HALF_LENGTH)) }
    }

    /// Appends to `output` all the frames that `input` completes.
    pub(super) fn push(&mut self, input: &[[f32; 2]], output: &mut Vec<[f32; 2]>) {
        let [left, right] = [0, 1].map(|side| {
            let samples: Vec<f32> = input.iter().map(|frame| frame[side]).collect();
            let mut converted = Vec::new();
            self.channels[side].push(&samples, &mut converted);
            converted
        });
        output.extend(left.into_iter().zip(right).map(<[f32; 2]>::from));
    }

    /// Appends the last frames, which were waiting for those after them.
    pub(super) fn finish(mut self, output: &mut Vec<[f32; 2]>) {
        self.push(&vec![[0.0; 2]; self.channels[0].look_ahead()], output);
    }
}
