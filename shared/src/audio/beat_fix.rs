//! A player's correction of the beat that was heard.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::series::best;
use super::{Analysis, Beat};
use crate::Millis;

/// A sound this near a beat is on it.
const ON_BEAT: Millis = Millis(35);

/// What speaks for a downbeat at a place where one was heard, beside an accent of up to 2000.
const HEARD_DOWNBEAT: i32 = 400;

/// Another tempo, then a move by half of that tempo's beat, or both.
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

/// A tempo, against the one that was heard.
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

    /// The analysis with other beats, bars and tempo. Its sounds and sections stay as they are.
    pub fn apply(self, heard: &Analysis) -> Analysis {
        if self.is_as_heard() {
            return heard.clone();
        }
        let times: Vec<Millis> = heard.beats.iter().map(|beat| beat.time).collect();
        let first_downbeat = heard.beats.iter().position(|beat| beat.in_bar == 0).unwrap_or(0);
        let every_other = |from: usize| times.iter().copied().skip(from % 2).step_by(2).collect();
        let times = match self {
            Self::AsHeard => times,
            Self::Shifted => midpoints(&times),
            Self::Half => every_other(first_downbeat),
            Self::HalfShifted => every_other(first_downbeat + 1),
            Self::Double => with_midpoints(&times),
            Self::DoubleShifted => midpoints(&with_midpoints(&times)),
        };
        let milli_bpm = match self.tempo() {
            Tempo::AsHeard => heard.milli_bpm,
            Tempo::Half => heard.milli_bpm / 2,
            Tempo::Double => heard.milli_bpm.saturating_mul(2),
        };
        Analysis { milli_bpm, beats: count_bars(&times, heard), ..heard.clone() }
    }
}

fn midpoints(times: &[Millis]) -> Vec<Millis> {
    times.windows(2).map(|pair| Millis(pair[0].0.midpoint(pair[1].0))).collect()
}

fn with_midpoints(times: &[Millis]) -> Vec<Millis> {
    let mut all = [times, &midpoints(times)].concat();
    all.sort_unstable();
    all
}

/// Bars as long as those that were heard, which start where the accents are.
fn count_bars(times: &[Millis], heard: &Analysis) -> Vec<Beat> {
    let length = if heard.beats.iter().any(|beat| beat.in_bar >= 3) { 4 } else { 3 };
    let accent = |&time: &Millis| {
        let sound = heard.onsets.get(heard.onsets.partition_point(|at| at.time < time - ON_BEAT));
        let beat = heard.beats.get(heard.beats.partition_point(|at| at.time < time));
        let was_downbeat = beat.is_some_and(|beat| beat.time == time && beat.in_bar == 0);
        let sound = sound.filter(|sound| sound.time <= time + ON_BEAT);
        sound.map_or(0, |sound| i32::from(sound.bands[0]) + 10 * i32::from(sound.parts.crash))
            + HEARD_DOWNBEAT * i32::from(was_downbeat)
    };
    let accents = |&first: &usize| times.iter().skip(first).step_by(length).map(accent);
    let first = best(0..length, |first| accents(first).map(|accent| accent as f32).sum());
    let places = (length - first.unwrap_or(0)..).map(|place| (place % length) as u8);
    times.iter().zip(places).map(|(&time, in_bar)| Beat { time, in_bar }).collect()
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
