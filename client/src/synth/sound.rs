//! What each style is played on: its instruments, drum kit and room.

use pulsegrid_shared::compose::Style;

use super::drums::Kit;
use super::patch::{ARPEGGIO, BASS, BELL, LEAD, PAD, Patch, Wave};

#[derive(Clone, Copy)]
pub(super) struct Sound {
    pub(super) bass: Patch,
    pub(super) arpeggio: Patch,
    pub(super) pad: Patch,
    pub(super) lead: Patch,
    pub(super) bell: Patch,
    pub(super) kit: Kit,
    pub(super) beat_seconds: f32,
    /// The time that the reverb takes to fall by 60 dB.
    pub(super) reverb_seconds: f32,
    /// In decibels. It is set per style so that songs come out at -14 LUFS without being measured
    /// first; the music benchmark checks that they do.
    pub(super) level: f32,
}

impl Sound {
    pub(super) fn new(style: Style, timbre: u8, milli_bpm: u32) -> Self {
        let bit = |place: u8| usize::from(timbre >> place & 1);
        let usual = Self {
            bass: BASS,
            arpeggio: [ARPEGGIO, SAW_PLUCK][bit(0)],
            pad: [PAD, STRING_PAD][bit(1)],
            lead: [LEAD, PULSE_LEAD][bit(2)],
            bell: Patch { wave: Wave::Chime([3.0, 4.0][bit(3)]), ..BELL },
            kit: Kit { kick_life: 0.11, snare_hertz: 185.0, snare_gate: 0.24, hat_life: 0.018 },
            beat_seconds: 60_000.0 / milli_bpm as f32,
            reverb_seconds: 2.4,
            level: 0.2,
        };
        let mut sound = match style {
            Style::Dreamwave => Self {
                bass: Patch { cutoff: 650.0, sweep: 1.8, sweep_life: 0.09, ..BASS },
                arpeggio: [ARPEGGIO, GLASS_PLUCK][bit(0)],
                lead: Patch { cutoff: 5500.0, vibrato: 24.0, release: 0.06, ..usual.lead },
                kit: Kit { kick_life: 0.13, snare_hertz: 165.0, snare_gate: 0.32, hat_life: 0.022 },
                reverb_seconds: 3.4,
                level: 0.9,
                ..usual
            },
            Style::Outrun => usual,
            Style::Darksynth => Self {
                bass: GROWL_BASS,
                arpeggio: Patch { resonance: 3.0, drive: 1.5, cutoff: 2400.0, ..usual.arpeggio },
                pad: Patch { cutoff: 4500.0, detune: 22.0, ..usual.pad },
                lead: Patch { drive: 2.5, detune: 16.0, resonance: 1.6, ..usual.lead }.at(-13.0),
                kit: Kit { kick_life: 0.1, snare_hertz: 170.0, snare_gate: 0.2, hat_life: 0.015 },
                reverb_seconds: 2.0,
                level: 0.3,
                ..usual
            },
            Style::Spacesynth => Self {
                bass: Patch { cutoff: 1100.0, sweep_life: 0.035, resonance: 2.0, ..BASS },
                lead: [SUPERSAW, Patch { detune: 14.0, ..SUPERSAW }][bit(2)],
                kit: Kit {
                    kick_life: 0.085,
                    snare_hertz: 205.0,
                    snare_gate: 0.15,
                    hat_life: 0.016,
                },
                level: -0.4,
                ..usual
            },
            Style::Breakbeat => Self {
                bass: REESE_BASS,
                arpeggio: [SAW_PLUCK, GLASS_PLUCK][bit(0)],
                lead: [SUPERSAW, PULSE_LEAD][bit(2)],
                kit: Kit { kick_life: 0.07, snare_hertz: 220.0, snare_gate: 0.09, hat_life: 0.02 },
                reverb_seconds: 2.8,
                level: -0.4,
                ..usual
            },
        };
        sound.kit.snare_hertz *= 0.92 + 0.01 * f32::from(timbre >> 4);
        sound
    }

    /// The lead's instrument, made darker, quieter and wider so that it stays behind the tune.
    pub(super) fn harmony(&self) -> Patch {
        let lead = self.lead;
        Patch { cutoff: lead.cutoff * 0.6, width: 1.0, low_cut: 220.0, ..lead }
            .at(lead.channel.level - 5.0)
    }
}

const PULSE_LEAD: Patch = Patch { wave: Wave::Pulse(0.38), detune: 7.0, ..LEAD };
const SUPERSAW: Patch = Patch {
    unison: 7,
    detune: 24.0,
    width: 0.9,
    scatter: 0.4,
    cutoff: 11_000.0,
    vibrato: 8.0,
    ..LEAD
};
const STRING_PAD: Patch = Patch { wave: Wave::Pulse(0.3), unison: 3, detune: 11.0, ..PAD };
const SAW_PLUCK: Patch = Patch { wave: Wave::Saw, ..ARPEGGIO };
const GLASS_PLUCK: Patch =
    Patch { wave: Wave::Chime(2.0), cutoff: 5000.0, resonance: 0.7, sweep_life: 0.09, ..ARPEGGIO };
const GROWL_BASS: Patch = Patch {
    unison: 3,
    detune: 18.0,
    width: 0.6,
    cutoff: 1900.0,
    sweep: 1.8,
    drive: 5.0,
    sub: 0.8,
    ..BASS
}
.at(-10.0);
/// Saws detuned far enough to churn against each other during a long note.
const REESE_BASS: Patch = Patch {
    unison: 3,
    detune: 28.0,
    cutoff: 900.0,
    sweep: 1.4,
    sweep_life: 0.18,
    drive: 2.5,
    ..BASS
};
