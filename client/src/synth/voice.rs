//! One sounding note: oscillators, a swept filter, overdrive and an envelope.

use std::f32::consts::FRAC_PI_4;

use pulsegrid_shared::compose::Note;

use super::filter::Filter;
use super::oscillator::{Noise, advance, pulse, saturate, saw, sine};
use super::patch::{Channel, Patch, Wave};
use super::{RATE, Ramp, SILENCE, TICK, TICK_SECONDS, Tick, decay, hertz};

/// The classic supersaw's count; more adds cost but no thickness.
const MAX_UNISON: usize = 7;
/// How far below its patch's cutoff a note of no brightness is filtered.
const BRIGHTNESS_OCTAVES: f32 = 3.2;
/// A released note is dropped at this level, -54 dB.
const INAUDIBLE: f32 = 0.002;
/// Above this the sine under a note is turned down, or a bass line's high notes would boom.
const SUB_BASS_HERTZ: f32 = 60.0;
const VIBRATO_HERTZ: f32 = 5.4;
/// In seconds: only held notes waver.
const VIBRATO_DELAY: f32 = 0.18;

/// A tick with its left and right samples apart, which is how oscillators fill it fastest.
type Sides = [[f32; TICK]; 2];

#[derive(Clone, Copy)]
struct Oscillator {
    phase: f32,
    /// The phase gained per sample, before vibrato.
    step: f32,
    left: f32,
    right: f32,
}

pub(super) struct Voice {
    patch: Patch,
    oscillators: [Oscillator; MAX_UNISON],
    noise: Noise,
    sub_phase: f32,
    sub_step: f32,
    low_pass: [Filter; 2],
    high_pass: [Filter; 2],
    cutoff: f32,
    velocity: f32,
    envelope: Ramp,
    ticks: i32,
    held_ticks: i32,
}

impl Voice {
    pub(super) fn new(patch: Patch, note: Note) -> Self {
        let mut noise = Noise::new(note.start.0.unsigned_abs() << 7 | u32::from(note.pitch));
        let step = hertz(note.pitch) / RATE;
        let oscillators = std::array::from_fn(|at| {
            let place = (2 * at + 1) as f32 / patch.unison as f32 - 1.0;
            let place = place * patch.unison as f32 / (patch.unison as f32 - 1.0).max(1.0);
            // Alternate notes are mirrored, so that neither side is always the sharp one.
            let side = if note.pitch.is_multiple_of(2) { place } else { -place };
            let angle = FRAC_PI_4 * (1.0 + side * patch.width);
            let share = (2.0 / patch.unison as f32).sqrt();
            // Uneven spacing keeps the oscillators from all beating at one rate.
            let cents = patch.detune * (place + 0.12 * noise.sample());
            Oscillator {
                phase: 0.5 + patch.scatter * noise.sample(),
                step: step * (cents / 1200.0).exp2(),
                left: share * angle.cos(),
                right: share * angle.sin(),
            }
        });
        let dullness = 1.0 - f32::from(note.brightness) / 100.0;
        Self {
            patch: Patch {
                sub: patch.sub * (SUB_BASS_HERTZ / hertz(note.pitch)).min(1.0),
                ..patch
            },
            oscillators,
            noise,
            sub_phase: 0.0,
            sub_step: step,
            low_pass: [Filter::default(); 2],
            high_pass: [Filter::flat(patch.low_cut); 2],
            cutoff: patch.cutoff * (-BRIGHTNESS_OCTAVES * dullness).exp2(),
            velocity: f32::from(note.velocity) / 100.0,
            envelope: Ramp::steady(0.0),
            ticks: 0,
            held_ticks: note.length.0,
        }
    }

    pub(super) fn channel(&self) -> Channel {
        self.patch.channel
    }

    pub(super) fn is_over(&self) -> bool {
        self.ticks > self.held_ticks && self.envelope.to < INAUDIBLE
    }

    pub(super) fn next_tick(&mut self) -> Tick {
        self.ticks += 1;
        let age = self.ticks as f32 * TICK_SECONDS;
        let Patch { sweep, sweep_life, resonance, drive, sub, .. } = self.patch;
        let freshness = decay(age, sweep_life);
        self.envelope.move_to(self.level(age));
        let tuning = Filter::resonant(self.cutoff * (sweep * freshness).exp2(), resonance);
        let [mut low_left, mut low_right] = self.low_pass.map(|filter| filter.tuned_like(tuning));
        let [mut high_left, mut high_right] = self.high_pass;

        let wavering = ((age - VIBRATO_DELAY) * 4.0).clamp(0.0, 1.0) * sine(age * VIBRATO_HERTZ);
        let bend = (self.patch.vibrato * wavering / 1200.0).exp2();
        let [lefts, rights] = self.oscillate(age, freshness, bend);
        let mut tick = SILENCE;
        // Keeps the overdriven level near the clean one.
        let makeup = 0.6 / saturate(0.6 * drive);
        for (at, frame) in tick.iter_mut().enumerate() {
            let mut left = low_left.low_pass(lefts[at]);
            let mut right = low_right.low_pass(rights[at]);
            if drive > 0.0 {
                (left, right) = (saturate(left * drive) * makeup, saturate(right * drive) * makeup);
            }
            let mut centre = 0.0;
            if sub > 0.0 {
                centre = sub * sine(self.sub_phase);
                self.sub_phase = advance(self.sub_phase, self.sub_step * bend);
            }
            let gain = self.envelope.at(at);
            frame[0] = gain * (high_left.high_pass(left) + centre);
            frame[1] = gain * (high_right.high_pass(right) + centre);
        }
        (self.low_pass, self.high_pass) = ([low_left, low_right], [high_left, high_right]);
        tick
    }

    fn level(&self, age: f32) -> f32 {
        let Patch { attack, sustain, release, .. } = self.patch;
        if self.ticks > self.held_ticks {
            self.envelope.to * decay(TICK_SECONDS, release)
        } else if age < attack {
            self.velocity * age / attack
        } else {
            self.velocity * (sustain + (1.0 - sustain) * decay(age - attack, self.patch.decay))
        }
    }

    fn oscillate(&mut self, age: f32, freshness: f32, bend: f32) -> Sides {
        let mut sides = [[0.0; TICK]; 2];
        for oscillator in &mut self.oscillators[..self.patch.unison] {
            let step = oscillator.step * bend;
            match self.patch.wave {
                Wave::Saw => oscillator.add(&mut sides, step, |phase| saw(phase, step)),
                Wave::Pulse(width) => {
                    let width = width + 0.1 * sine(age * 0.7);
                    oscillator.add(&mut sides, step, |phase| 0.6 * pulse(phase, step, width));
                }
                Wave::Chime(ratio) => {
                    // High notes are bent less, which keeps their sidebands below Nyquist.
                    let depth = (0.06 + 0.2 * freshness).min(0.03 / (step * ratio));
                    let chime = |phase| 0.8 * sine(phase + depth * sine(phase * ratio));
                    oscillator.add(&mut sides, step, chime);
                }
                Wave::Noise => oscillator.add(&mut sides, step, |_| self.noise.sample()),
            }
        }
        sides
    }
}

impl Oscillator {
    #[inline(always)]
    fn add(&mut self, sides: &mut Sides, step: f32, mut wave: impl FnMut(f32) -> f32) {
        let Self { phase, left, right, .. } = *self;
        let [lefts, rights] = sides;
        for at in 0..TICK {
            let sample = wave(phase + step * at as i32 as f32);
            lefts[at] += sample * left;
            rights[at] += sample * right;
        }
        self.phase = (phase + step * TICK as f32).fract();
    }
}
