//! Starts the voices and drums that notes ask for, and mixes them through the effects.

use std::collections::BTreeMap;

use pulsegrid_shared::compose::{Instrument, Note};

use super::drums::Drum;
use super::echo::Echo;
use super::filter::Equaliser;
use super::patch::{Channel, Patch, RISER, STAB};
use super::reverb::Reverb;
use super::sound::Sound;
use super::voice::Voice;
use super::{Frame, Ramp, SILENCE, TICK, TICK_SECONDS, Tick, decibels};

/// The side-chain takes this many seconds to duck, which is too fast to hear and too slow to click.
const DUCK_ATTACK: f32 = 0.004;
/// It comes back up over this share of a beat, so that the pumping is in time.
const DUCK_BEATS: f32 = 0.55;
/// How far the kick pushes down the echo and reverb.
const EFFECTS_DUCK: f32 = 0.5;

/// A drum is known by its instrument and its pitch.
type DrumKey = (Instrument, u8);

struct Strike {
    drum: DrumKey,
    velocity: f32,
    /// Frames so far.
    played: usize,
}

pub(super) struct Mixer {
    sound: Sound,
    voices: Vec<Voice>,
    drums: BTreeMap<DrumKey, Drum>,
    strikes: Vec<Strike>,
    /// The last kick's velocity, and its age in seconds.
    kick: (f32, f32),
    /// How hard the side-chain is pressing, from 0 to 1.
    pressure: Ramp,
    echo: Echo,
    reverb: Reverb,
    equalisers: [Equaliser; 2],
    master: Ramp,
}

struct Buses {
    dry: Tick,
    echo: [f32; TICK],
    reverb: [f32; TICK],
    pressure: Ramp,
}

impl Mixer {
    pub(super) fn new(sound: Sound) -> Self {
        Self {
            sound,
            voices: Vec::new(),
            drums: BTreeMap::new(),
            strikes: Vec::new(),
            kick: (0.0, 0.0),
            pressure: Ramp::steady(0.0),
            echo: Echo::new(sound.beat_seconds),
            reverb: Reverb::new(sound.reverb_seconds),
            equalisers: [Equaliser::new(); 2],
            master: Ramp::steady(decibels(sound.level)),
        }
    }

    pub(super) fn start(&mut self, note: Note) {
        let patch = match note.instrument {
            Instrument::Bass => self.sound.bass,
            Instrument::Arpeggio => self.sound.arpeggio,
            Instrument::Pad => self.sound.pad,
            Instrument::Stab => STAB,
            Instrument::Lead => self.sound.lead,
            Instrument::Harmony => self.sound.harmony(),
            Instrument::Bell => self.sound.bell,
            Instrument::Riser => {
                let seconds = note.length.0 as f32 * TICK_SECONDS;
                Patch { attack: seconds, sweep_life: seconds * 0.6, ..RISER }
            }
            _ => return self.strike(note),
        };
        self.voices.push(Voice::new(patch, note));
    }

    fn strike(&mut self, note: Note) {
        let (drum, velocity) = ((note.instrument, note.pitch), f32::from(note.velocity) / 100.0);
        if !self.drums.contains_key(&drum) {
            self.drums.extend(self.sound.kit.build(drum.0, drum.1).map(|built| (drum, built)));
        }
        if note.instrument == Instrument::Kick {
            self.kick = (velocity, 0.0);
        }
        self.strikes.push(Strike { drum, velocity, played: 0 });
    }

    /// The next millisecond of the mix, scaled by `fade`.
    pub(super) fn next_tick(&mut self, fade: f32) -> Tick {
        self.press();
        let mut buses =
            Buses { dry: SILENCE, echo: [0.0; TICK], reverb: [0.0; TICK], pressure: self.pressure };
        self.voices.retain_mut(|voice| {
            buses.add(&voice.next_tick(), voice.channel(), 1.0);
            !voice.is_over()
        });
        self.strikes.retain_mut(|strike| {
            let Drum { frames, channel } = &self.drums[&strike.drum];
            buses.add(&frames[strike.played..][..TICK], *channel, strike.velocity);
            strike.played += TICK;
            strike.played < frames.len()
        });

        self.master.move_to(fade * decibels(self.sound.level));
        for (at, frame) in buses.dry.iter_mut().enumerate() {
            let echo = self.echo.process(buses.echo[at]);
            let hall = self.reverb.process(buses.reverb[at] + 0.2 * (echo[0] + echo[1]));
            let (wet, gain) = (1.0 - EFFECTS_DUCK * self.pressure.at(at), self.master.at(at));
            frame[0] = gain * self.equalisers[0].process(frame[0] + wet * (echo[0] + hall[0]));
            frame[1] = gain * self.equalisers[1].process(frame[1] + wet * (echo[1] + hall[1]));
        }
        buses.dry
    }

    fn press(&mut self) {
        let (velocity, age) = &mut self.kick;
        *age += TICK_SECONDS;
        let spent = (*age / (DUCK_BEATS * self.sound.beat_seconds)).min(1.0);
        let wanted = *velocity * (1.0 - spent * spent * (3.0 - 2.0 * spent));
        self.pressure.move_to(wanted.min(self.pressure.to + TICK_SECONDS / DUCK_ATTACK));
    }
}

impl Buses {
    fn add(&mut self, frames: &[Frame], channel: Channel, velocity: f32) {
        let level = velocity * decibels(channel.level);
        let ducked = |pressure: f32| level * (1.0 - channel.duck * pressure);
        let gain = Ramp { from: ducked(self.pressure.from), to: ducked(self.pressure.to) };
        for (at, frame) in frames[..TICK].iter().enumerate() {
            let (left, right) = (frame[0] * gain.at(at), frame[1] * gain.at(at));
            let centre = 0.5 * (left + right);
            self.dry[at][0] += left;
            self.dry[at][1] += right;
            self.echo[at] += centre * channel.echo;
            self.reverb[at] += centre * channel.reverb;
        }
    }
}
