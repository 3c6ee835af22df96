//! Collects the parts' notes, timed in steps. A step is a sixteenth note.

use super::{Instrument, Note};
use crate::Millis;

pub(super) const BEAT: i32 = 4;
pub(super) const BAR: i32 = 4 * BEAT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tempo {
    pub(super) bpm: i32,
}

impl Tempo {
    const STEP_MILLIS_AT_ONE_BPM: i32 = 60_000 / BEAT;

    /// Each step is rounded on its own, so that error never builds up.
    pub(super) fn time(self, step: i32) -> Millis {
        Millis((step * Self::STEP_MILLIS_AT_ONE_BPM + self.bpm / 2) / self.bpm)
    }

    pub(super) fn whole_bars_in(self, length: Millis) -> i32 {
        length.0 * self.bpm / (BAR * Self::STEP_MILLIS_AT_ONE_BPM)
    }
}

/// How a part is being played. Levels are in percent.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) instrument: Instrument,
    pub(super) velocity: i32,
    pub(super) brightness: i32,
    /// The share of its written length for which a note is held.
    pub(super) gate: i32,
}

impl Touch {
    pub(super) fn new(instrument: Instrument, velocity: i32) -> Self {
        Self { instrument, velocity, brightness: 100, gate: 100 }
    }

    pub(super) fn brightness(self, brightness: i32) -> Self {
        Self { brightness, ..self }
    }

    pub(super) fn gate(self, gate: i32) -> Self {
        Self { gate, ..self }
    }
}

pub(super) struct Sheet {
    tempo: Tempo,
    notes: Vec<Note>,
}

impl Sheet {
    pub(super) fn new(tempo: Tempo) -> Self {
        Self { tempo, notes: Vec::new() }
    }

    pub(super) fn note(&mut self, touch: Touch, step: i32, steps: i32, pitch: i32) {
        let start = self.tempo.time(step);
        let written = self.tempo.time(step + steps) - start;
        self.notes.push(Note {
            start,
            length: Millis(written.0 * touch.gate / 100),
            instrument: touch.instrument,
            pitch: pitch as u8,
            velocity: touch.velocity.clamp(1, 100) as u8,
            brightness: touch.brightness.clamp(0, 100) as u8,
        });
    }

    pub(super) fn drum(&mut self, instrument: Instrument, step: i32, velocity: i32) {
        self.note(Touch::new(instrument, velocity), step, 1, 0);
    }

    pub(super) fn into_notes(mut self, end: Millis) -> Vec<Note> {
        for note in &mut self.notes {
            note.length = note.length.min(end - note.start);
        }
        self.notes.sort_by_key(|note| (note.start, note.instrument, note.pitch));
        self.notes
    }
}
