//! A player's correction of the beat that was heard.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::series::best;
use super::{Analysis, Beat};
use crate::Millis;

/// A sound this near a beat is on it.
const ON_BEAT: Millis = Millis(35);

/// The bonus for leaving a downbeat where analysis put it. An accent scores up to 2000.
const HEARD_DOWNBEAT: f32 = 200.0;

/// A correction: half or double the tempo, a shift by half a beat, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum BeatFix {
    #[default]
    AsHeard,
    Shifted,
    Half,
    HalfShifted,
    Double,
    DoubleShifted,
}

/// A corrected tempo, relative to the one that analysis found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tempo {
    AsHeard,
    Half,
    Double,
}

impl BeatFix {
    /// In order of declaration. Share codes hold an index into this.
    pub const ALL: [Self; 6] = [
        Self::AsHeard,
        Self::Shifted,
        Self::Half,
        Self::HalfShifted,
        Self::Double,
        Self::DoubleShifted,
    ];

    const NAMES: [&str; 6] =
        ["as_heard", "shifted", "half", "half_shifted", "double", "double_shifted"];

    pub const fn new(tempo: Tempo, is_shifted: bool) -> Self {
        Self::ALL[2 * tempo as usize + is_shifted as usize]
    }

    pub const fn tempo(self) -> Tempo {
        [Tempo::AsHeard, Tempo::Half, Tempo::Double][self as usize / 2]
    }

    pub const fn is_shifted(self) -> bool {
        self as usize % 2 == 1
    }

    pub fn is_as_heard(&self) -> bool {
        *self == Self::AsHeard
    }

    /// How it changes the tempo that analysis found.
    pub const fn milli_bpm(self, heard: u32) -> u32 {
        match self.tempo() {
            Tempo::AsHeard => heard,
            Tempo::Half => heard / 2,
            Tempo::Double => heard.saturating_mul(2),
        }
    }

    /// The analysis with other beats, bars and tempo. Its sounds and sections stay as they are.
    pub fn apply(self, heard: &Analysis) -> Analysis {
        if self.is_as_heard() {
            return heard.clone();
        }
        let (beats, bar) = (&heard.beats, Beat::usual_bar(&heard.beats));
        let beats = match self {
            Self::AsHeard => beats.clone(),
            Self::Shifted => shifted(beats),
            Self::Half | Self::HalfShifted => halved(beats, bar, self.is_shifted()),
            Self::Double => doubled(beats, bar),
            Self::DoubleShifted => shifted(&doubled(beats, bar)),
        };
        let milli_bpm = self.milli_bpm(heard.milli_bpm);
        Analysis { milli_bpm, beats: counted_from_accents(beats, bar, heard), ..heard.clone() }
    }
}

fn shifted(beats: &[Beat]) -> Vec<Beat> {
    let between = |pair: &[Beat]| Millis(pair[0].time.0.midpoint(pair[1].time.0));
    beats.windows(2).map(|pair| Beat { time: between(pair), ..pair[0] }).collect()
}

fn doubled(beats: &[Beat], bar: u8) -> Vec<Beat> {
    let count = |half: u8| {
        move |beat: Beat| Beat { in_bar: (2 * (beat.in_bar % bar) + half) % bar, ..beat }
    };
    let mut all: Vec<Beat> = beats.iter().copied().map(count(0)).collect();
    all.extend(shifted(beats).into_iter().map(count(1)));
    all.sort_by_key(|beat| beat.time);
    all
}

/// Two bars become one. Beats are counted from each downbeat, so an odd bar does not shift later ones.
fn halved(beats: &[Beat], bar: u8, takes_weak_beats: bool) -> Vec<Beat> {
    let mut is_second_bar = true;
    let halve = |beat: &Beat| {
        is_second_bar ^= beat.in_bar == 0;
        let place = beat.in_bar % bar + bar * u8::from(is_second_bar);
        (place % 2 == u8::from(takes_weak_beats)).then_some(Beat { in_bar: place / 2, ..*beat })
    };
    beats.iter().filter_map(halve).collect()
}

/// Rotates the count of beats, so that bars start where the accents are.
fn counted_from_accents(beats: Vec<Beat>, bar: u8, heard: &Analysis) -> Vec<Beat> {
    let accent = |beat: &Beat| {
        let next = heard.onsets.partition_point(|sound| sound.time < beat.time - ON_BEAT);
        let sound = heard.onsets.get(next).filter(|sound| sound.time <= beat.time + ON_BEAT);
        sound.map_or(0.0, |sound| f32::from(sound.bands[0]) + 10.0 * f32::from(sound.parts.crash))
    };
    let accents = |&place: &u8| -> f32 {
        let favour = if place == 0 { HEARD_DOWNBEAT } else { 0.0 };
        beats
            .iter()
            .filter(|beat| beat.in_bar % bar == place)
            .map(|beat| accent(beat) + favour)
            .sum()
    };
    let first = best(0..bar, accents).unwrap_or(0);
    let turned = |beat: Beat| Beat { in_bar: (beat.in_bar % bar + bar - first) % bar, ..beat };
    beats.into_iter().map(turned).collect()
}

/// The name that the protocol, the settings and the command line use.
impl fmt::Display for BeatFix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for BeatFix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let index = Self::NAMES.iter().position(|&name| name == text);
        index
            .map(|index| Self::ALL[index])
            .ok_or_else(|| format!("a beat is one of {}", Self::NAMES.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fix_has_one_name_and_is_made_of_its_parts() {
        for fix in BeatFix::ALL {
            assert_eq!(serde_json::to_value(fix).unwrap(), fix.to_string());
            assert_eq!(fix.to_string().parse(), Ok(fix));
            assert_eq!(BeatFix::new(fix.tempo(), fix.is_shifted()), fix);
        }
    }
}
