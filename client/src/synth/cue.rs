//! The game's short sounds, played on the soundtrack's instruments.

use pulsegrid_shared::Millis;
use pulsegrid_shared::compose::Instrument::{self, Arpeggio, Bass, Bell, Crash, Lead, Stab};
use pulsegrid_shared::compose::{Note, Style};

use super::drums::record;
use super::filter::Filter;
use super::oscillator::{Noise, sine};
use super::sound::Sound;
use super::{Frame, Renderer, decay, decibels};
use crate::platform::audio::Cue;

/// Sets the cues' echo, which is quick at this tempo.
const MILLI_BPM: u32 = 300_000;

/// Notes on one instrument: the first one's start, the time between starts and each one's length,
/// all in milliseconds, and their pitches.
type Run = (Instrument, i32, i32, i32, &'static [u8]);

/// The sound, from its first sample to silence, at a level that suits the music's.
pub(super) fn render(cue: Cue) -> Vec<[f32; 2]> {
    // Its length in milliseconds, its peak in decibels, and its notes.
    let (length, peak, runs): (i32, f32, &[Run]) = match cue {
        Cue::Hit => return with_peak(tick(), -12.0),
        Cue::Miss => (180, -15.0, &[(Bass, 0, 45, 50, &[46, 40])]),
        Cue::Move => (90, -19.0, &[(Arpeggio, 0, 0, 20, &[81])]),
        Cue::Confirm => (450, -12.0, &[(Arpeggio, 0, 55, 60, &[76, 81, 88])]),
        Cue::Back => (300, -15.0, &[(Arpeggio, 0, 60, 50, &[76, 69])]),
        Cue::Count => (250, -11.0, &[(Lead, 0, 0, 90, &[69])]),
        Cue::Go => (800, -8.0, &[(Lead, 0, 0, 320, &[81]), (Stab, 0, 0, 320, &[57, 64, 69])]),
        Cue::Fanfare => (
            2400,
            -6.0,
            &[
                (Lead, 0, 110, 95, &[69, 72, 77, 74, 79, 83]),
                (Stab, 0, 0, 280, &[57, 60, 65]),
                (Stab, 330, 0, 280, &[59, 62, 67]),
                (Lead, 660, 0, 800, &[81]),
                (Stab, 660, 0, 800, &[57, 61, 64, 69]),
                (Bass, 0, 330, 300, &[41, 43, 45]),
                (Bell, 770, 110, 200, &[85, 88, 93]),
                (Crash, 660, 0, 1, &[0]),
            ],
        ),
        Cue::Connect => (350, -13.0, &[(Bell, 0, 40, 50, &[81, 88])]),
        Cue::Refuse => (260, -12.0, &[(Bass, 0, 100, 70, &[45, 45]), (Stab, 0, 0, 150, &[57, 58])]),
        Cue::Complete => (
            1300,
            -8.0,
            &[(Bell, 0, 70, 140, &[69, 73, 76, 81, 85, 88]), (Stab, 0, 0, 450, &[57, 64, 69])],
        ),
        Cue::Warning => (380, -11.0, &[(Lead, 0, 140, 80, &[83, 77])]),
    };
    let mut notes: Vec<Note> = runs.iter().flat_map(notes).collect();
    notes.sort_by_key(|note| note.start);
    let sound = Sound::new(Style::Outrun, 0, MILLI_BPM);
    let renderer = Renderer::playing(notes, sound, Millis(length), Millis(length / 2));
    with_peak(renderer.into_frames(), peak)
}

fn notes(
    &(instrument, first, spacing, length, pitches): &Run,
) -> impl Iterator<Item = Note> + use<> {
    pitches.iter().zip(0..).map(move |(&pitch, place)| Note {
        start: Millis(first + place * spacing),
        length: Millis(length),
        instrument,
        pitch,
        velocity: 100,
        brightness: 85,
    })
}

/// Too short to have a pitch, so it suits a song in any key, and dry, so it marks one instant.
fn tick() -> Vec<Frame> {
    let (mut noise, mut snap) = (Noise::new(7), Filter::resonant(5200.0, 0.9));
    record(0.035, |age| {
        let knock = 0.6 * sine(age * 1900.0) * decay(age, 0.003);
        [knock + snap.band_pass(noise.sample()) * decay(age, 0.005); 2]
    })
}

fn with_peak(frames: Vec<Frame>, level: f32) -> Vec<Frame> {
    let peak = frames.as_flattened().iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
    let gain = decibels(level) / peak;
    frames.into_iter().map(|frame| frame.map(|sample| sample * gain)).collect()
}
