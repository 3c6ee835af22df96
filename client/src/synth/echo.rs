//! Delay lines, and the stereo echo.

use super::filter::Filter;
use super::{Frame, RATE};

/// Gives back what was written to it a fixed time ago.
pub(super) struct DelayLine {
    samples: Box<[f32]>,
    at: usize,
}

impl DelayLine {
    pub(super) fn new(length: usize) -> Self {
        Self { samples: vec![0.0; length].into(), at: 0 }
    }

    #[inline(always)]
    pub(super) fn read(&self) -> f32 {
        self.samples[self.at]
    }

    #[inline(always)]
    pub(super) fn write(&mut self, sample: f32) {
        self.samples[self.at] = sample;
        self.at = if self.at + 1 == self.samples.len() { 0 } else { self.at + 1 };
    }
}

/// Repeats bounce from left to right a dotted eighth apart, so they fall on the song's own grid.
/// Each is thinner and duller than the last, so that none is mistaken for a note.
pub(super) struct Echo {
    left: DelayLine,
    right: DelayLine,
    thin: Filter,
    dull: Filter,
}

impl Echo {
    const FEEDBACK: f32 = 0.6;

    pub(super) fn new(beat_seconds: f32) -> Self {
        let length = (0.75 * beat_seconds * RATE).round() as usize;
        Self {
            left: DelayLine::new(length),
            right: DelayLine::new(length),
            thin: Filter::flat(300.0),
            dull: Filter::flat(3600.0),
        }
    }

    #[inline(always)]
    pub(super) fn process(&mut self, input: f32) -> Frame {
        let (left, right) = (self.left.read(), self.right.read());
        self.left.write(self.dull.low_pass(self.thin.high_pass(input + Self::FEEDBACK * right)));
        self.right.write(Self::FEEDBACK * left);
        [0.85 * left, 1.15 * right]
    }
}
