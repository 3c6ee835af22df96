//! The settings of a pitched instrument, and the ones that every style starts from.

#[derive(Clone, Copy)]
pub(super) enum Wave {
    Saw,
    /// A pulse whose width drifts around this share of a cycle.
    Pulse(f32),
    /// A sine whose phase is bent by another, at this multiple of its frequency.
    Chime(f32),
    Noise,
}

/// Where a sound goes in the mix.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    /// In decibels.
    pub(super) level: f32,
    /// The shares sent to the effects.
    pub(super) reverb: f32,
    pub(super) echo: f32,
    /// How far the kick pushes it down, from 0 to 1.
    pub(super) duck: f32,
}

/// Times are in seconds and frequencies in hertz.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) wave: Wave,
    /// Oscillators per note, spread over ± `detune` cents and ± `width` of the stereo field.
    pub(super) unison: usize,
    pub(super) detune: f32,
    pub(super) width: f32,
    /// How far, in turns, each oscillator starts from the others. Little gives every note the same
    /// punch; half a turn gives a smooth ensemble.
    pub(super) scatter: f32,
    /// The level of a clean, centred sine at the note's pitch, for notes in the sub-bass.
    pub(super) sub: f32,
    /// In cents. It fades in, as a player's would.
    pub(super) vibrato: f32,
    /// The low-pass filter at full brightness. A note starts `sweep` octaves above it.
    pub(super) cutoff: f32,
    pub(super) sweep: f32,
    pub(super) sweep_life: f32,
    pub(super) resonance: f32,
    /// The gain into the overdrive; 0 leaves it out.
    pub(super) drive: f32,
    /// Keeps the part out of the way of those below it.
    pub(super) low_cut: f32,
    pub(super) attack: f32,
    /// The time constant of the fall from full level to `sustain`.
    pub(super) decay: f32,
    pub(super) sustain: f32,
    /// The time constant of the fall once the key is up.
    pub(super) release: f32,
    pub(super) channel: Channel,
}

impl Patch {
    pub(super) const fn at(mut self, level: f32) -> Self {
        self.channel.level = level;
        self
    }
}

pub(super) const LEAD: Patch = Patch {
    wave: Wave::Saw,
    unison: 3,
    detune: 11.0,
    width: 0.55,
    scatter: 0.2,
    sub: 0.0,
    vibrato: 18.0,
    cutoff: 8000.0,
    sweep: 1.2,
    sweep_life: 0.09,
    resonance: 0.9,
    drive: 0.0,
    low_cut: 420.0,
    attack: 0.003,
    decay: 0.14,
    sustain: 0.68,
    release: 0.035,
    channel: Channel { level: -14.0, reverb: 0.3, echo: 0.3, duck: 0.15 },
};

pub(super) const BASS: Patch = Patch {
    unison: 2,
    detune: 7.0,
    width: 0.35,
    scatter: 0.03,
    sub: 1.0,
    vibrato: 0.0,
    cutoff: 950.0,
    sweep: 2.4,
    sweep_life: 0.055,
    resonance: 1.3,
    drive: 1.5,
    low_cut: 95.0,
    attack: 0.002,
    decay: 0.15,
    sustain: 0.7,
    release: 0.009,
    channel: Channel { level: -12.0, reverb: 0.0, echo: 0.0, duck: 0.75 },
    ..LEAD
};

pub(super) const ARPEGGIO: Patch = Patch {
    wave: Wave::Pulse(0.35),
    unison: 2,
    detune: 8.0,
    width: 0.9,
    vibrato: 0.0,
    cutoff: 3400.0,
    low_cut: 300.0,
    sweep: 2.2,
    sweep_life: 0.05,
    resonance: 1.5,
    attack: 0.001,
    decay: 0.07,
    sustain: 0.25,
    release: 0.04,
    channel: Channel { level: -16.5, reverb: 0.3, echo: 0.4, duck: 0.45 },
    ..LEAD
};

pub(super) const PAD: Patch = Patch {
    unison: 4,
    detune: 15.0,
    width: 1.0,
    scatter: 0.5,
    vibrato: 4.0,
    cutoff: 7500.0,
    sweep: 0.5,
    sweep_life: 0.5,
    resonance: 0.7,
    low_cut: 190.0,
    attack: 0.015,
    decay: 0.6,
    sustain: 0.85,
    release: 0.11,
    channel: Channel { level: -24.0, reverb: 0.5, echo: 0.0, duck: 0.75 },
    ..LEAD
};

pub(super) const STAB: Patch = Patch {
    detune: 20.0,
    scatter: 0.25,
    cutoff: 4200.0,
    sweep: 1.8,
    sweep_life: 0.07,
    attack: 0.002,
    decay: 0.1,
    sustain: 0.35,
    release: 0.04,
    channel: Channel { level: -21.0, reverb: 0.45, echo: 0.2, duck: 0.3 },
    ..PAD
};

pub(super) const BELL: Patch = Patch {
    wave: Wave::Chime(3.0),
    unison: 2,
    detune: 4.0,
    width: 0.7,
    scatter: 0.1,
    low_cut: 250.0,
    vibrato: 0.0,
    cutoff: 12_000.0,
    sweep: 0.0,
    sweep_life: 0.2,
    attack: 0.001,
    decay: 0.3,
    sustain: 0.25,
    release: 0.14,
    channel: Channel { level: -17.5, reverb: 0.55, echo: 0.4, duck: 0.1 },
    ..LEAD
};

/// The sweep starts below the cutoff, and the attack is set to each note's length.
pub(super) const RISER: Patch = Patch {
    wave: Wave::Noise,
    unison: 2,
    cutoff: 15_000.0,
    sweep: -5.0,
    resonance: 2.2,
    low_cut: 400.0,
    sustain: 1.0,
    release: 0.03,
    channel: Channel { level: -21.0, reverb: 0.5, echo: 0.0, duck: 0.5 },
    ..PAD
};
