//! Which instrument plays the tune in each passage, and how it is varied.

use super::Instrument::{self, Bell};
use super::form::{Bar, Role};
use super::harmony::{Chord, Harmony, OCTAVE};
use super::melody::{self, Theme, Tone};
use super::pattern::{Pattern, hits};
use super::pick;
use super::sheet::{BAR, Sheet, Touch};
use super::style::Idiom;
use crate::rng::Rng;

/// Rhythms that are calmer than any hook's, so that the drop is a step up.
const VERSE_CALLS: &[Pattern] = &[
    "X-----x-X---x---",
    "....X-x-X-----x-",
    "X---..x-x-x-X---",
    "..x-x-X-----x---",
    "X-----X-----x-x-",
    "X---x---..x-X---",
];
/// The MIDI notes around which the themes lie, whatever the key.
const VERSE_CENTRE: i32 = 69;
const HOOK_CENTRE: i32 = 75;

pub(super) struct Lead {
    verse: Theme,
    hook: Theme,
    hook_centre: i32,
}

impl Lead {
    pub(super) fn compose(rng: &mut Rng, idiom: &Idiom, harmony: &Harmony) -> Self {
        let degree_at =
            |pitch| (0..2 * OCTAVE).filter(|&degree| harmony.pitch(degree) < pitch).count() as i32;
        let (verse_call, hook_call) = (pick(rng, VERSE_CALLS), pick(rng, idiom.calls));
        let hook_centre = degree_at(HOOK_CENTRE);
        Self {
            verse: melody::compose(
                rng,
                harmony,
                harmony.verse,
                verse_call,
                degree_at(VERSE_CENTRE),
            ),
            hook: melody::compose(rng, harmony, harmony.hook, hook_call, hook_centre),
            hook_centre,
        }
    }

    pub(super) fn play(&self, sheet: &mut Sheet, bar: Bar, harmony: &Harmony) {
        let chord = harmony.chord(bar);
        // A four-bar passage takes the theme's second half, so that it still ends with the cadence.
        let place = (bar.index + if bar.of == 4 { 4 } else { 0 }) as usize % 8;
        let hook = &self.hook[place];
        let mut sing = |touch: Touch, line: &[Tone], shift: i32| {
            for &Tone { hit, degree } in line {
                let velocity = touch.velocity - if hit.mark == b'X' { 0 } else { 8 };
                let (step, pitch) = (bar.step + hit.step, harmony.pitch(degree + shift));
                sheet.note(Touch { velocity, gate: 92, ..touch }, step, hit.steps, pitch);
            }
        };
        let lead = |velocity| Touch::new(Instrument::Lead, velocity);
        match bar.role {
            Role::Intro if bar.in_second_half() => sing(Touch::new(Bell, 75), &outline(hook), 0),
            Role::Intro => {}
            Role::Verse => {
                sing(lead(78).brightness(40), &self.verse[place], 0);
                if bar.visit > 0 {
                    sing(Touch::new(Bell, 50), &outline(&self.verse[place]), OCTAVE);
                }
            }
            Role::Build if bar.is_last() => sing(lead(88).brightness(80), &self.pickup(), 0),
            Role::Build => {
                // Repeats the first half of the motif, to lead into the hook.
                let head = self.hook[0].iter().filter(|tone| tone.hit.step + tone.hit.steps <= 10);
                let head = melody::fit(&head.copied().collect::<Vec<_>>(), chord);
                sing(lead(bar.sweep(0, 66, 88)).brightness(bar.sweep(0, 20, 80)), &head, 0);
            }
            Role::Drop => {
                sing(lead(100).brightness(85), hook, 0);
                if bar.visit > 0 || bar.in_second_half() {
                    sing(Touch::new(Instrument::Harmony, 75), hook, -OCTAVE);
                }
            }
            Role::Peak => {
                let varied = melody::ornament(hook);
                sing(lead(100), &varied, 0);
                sing(Touch::new(Instrument::Harmony, 95), &second_voice(&varied, chord), 0);
                sing(Touch::new(Bell, 50), &outline(hook), OCTAVE);
            }
            Role::Break => sing(Touch::new(Bell, 90), hook, 0),
            Role::Outro => sing(Touch::new(Bell, bar.sweep(0, 95, 70)), hook, 0),
        }
    }

    pub(super) fn finish(&self, sheet: &mut Sheet, step: i32, harmony: &Harmony) {
        let home = (self.hook_centre + OCTAVE / 2) / OCTAVE * OCTAVE;
        sheet.note(Touch::new(Bell, 95), step, BAR / 2, harmony.pitch(home));
    }

    /// A scale that climbs to the hook's first note, through the band's silence.
    fn pickup(&self) -> Vec<Tone> {
        let goal = self.hook[0].first().map_or(self.hook_centre, |tone| tone.degree);
        let run = hits("........x-x-X-x-").zip(goal - 4..);
        run.map(|(hit, degree)| Tone { hit, degree }).collect()
    }
}

/// A line's accented notes alone.
fn outline(line: &[Tone]) -> Vec<Tone> {
    line.iter().filter(|tone| tone.hit.mark == b'X').copied().collect()
}

/// A third below the line, or a fourth where the third would leave the chord.
fn second_voice(line: &[Tone], chord: Chord) -> Vec<Tone> {
    let below = |&tone: &Tone| {
        let fourth = chord.contains(tone.degree) && !chord.contains(tone.degree - 2);
        Tone { degree: tone.degree - if fourth { 3 } else { 2 }, ..tone }
    };
    line.iter().map(below).collect()
}
