//! A hall: all-pass diffusers into a feedback network of eight delay lines.

use super::echo::DelayLine;
use super::filter::{Filter, SUBNORMAL_GUARD};
use super::{Frame, RATE, decibels};

/// Lengths in samples. They are prime, so that echoes do not pile up into a ringing pitch.
const DIFFUSERS: [usize; 4] = [211, 337, 557, 809];
const LINES: [usize; 8] = [1697, 2063, 2459, 2897, 3371, 3881, 4447, 5051];
const DIFFUSION: f32 = 0.65;
/// The coefficient of each line's one-pole low-pass: treble dies first, as it does in air.
const DAMPING: f32 = 0.68;

struct Line {
    delay: DelayLine,
    /// The loss per trip, which makes lines of every length die away together.
    gain: f32,
    damped: f32,
}

pub(super) struct Reverb {
    /// Bass in a reverb is only mud.
    low_cut: Filter,
    diffusers: [DelayLine; 4],
    lines: [Line; 8],
}

impl Reverb {
    /// `seconds` is the time to fall by 60 dB.
    pub(super) fn new(seconds: f32) -> Self {
        let line = |length| Line {
            delay: DelayLine::new(length),
            gain: decibels(-60.0 * length as f32 / (seconds * RATE)),
            damped: 0.0,
        };
        Self {
            low_cut: Filter::flat(240.0),
            diffusers: DIFFUSERS.map(DelayLine::new),
            lines: LINES.map(line),
        }
    }

    #[inline]
    pub(super) fn process(&mut self, input: f32) -> Frame {
        let mut smeared = 0.35 * self.low_cut.high_pass(input) + SUBNORMAL_GUARD;
        for diffuser in &mut self.diffusers {
            let delayed = diffuser.read();
            let fed = smeared + DIFFUSION * delayed;
            diffuser.write(fed);
            smeared = delayed - DIFFUSION * fed;
        }
        let mut sum = 0.0;
        for line in &mut self.lines {
            line.damped += DAMPING * (line.gain * line.delay.read() - line.damped);
            sum += line.damped;
        }
        // A Householder reflection spreads each line over all of them and loses no energy; handing
        // each to its neighbour keeps any from mostly feeding itself.
        let shared = smeared - sum * (2.0 / LINES.len() as f32);
        let mut previous = self.lines[7].damped;
        for line in &mut self.lines {
            line.delay.write(previous + shared);
            previous = line.damped;
        }
        let [a, b, c, d, e, f, g, h] = &self.lines;
        [a.damped - d.damped + e.damped - h.damped, b.damped - c.damped + f.damped - g.damped]
    }
}
