//! Ways to play a course differently, each with a leaderboard of its own.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Millis;

/// The range of any rate, in percent.
const SLOWEST: u8 = 50;
const FASTEST: u8 = 200;
/// A course's rate starts here and goes in steps, so that players meet on few leaderboards.
const SLOWEST_RANKED: u8 = 70;
const RANKED_STEP: u8 = 5;

/// Playback speed in percent, from 50 to 200.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Rate(u8);

impl Rate {
    pub const NORMAL: Self = Self(100);

    pub const fn percent(self) -> u8 {
        self.0
    }

    /// How much run time passes in `real` time.
    pub fn to_run_time(self, real: Millis) -> Millis {
        scaled(real, self.0, 100)
    }

    /// How much real time it takes for `run_time` to pass.
    pub fn to_real_time(self, run_time: Millis) -> Millis {
        scaled(run_time, 100, self.0)
    }

    /// Both rates applied together, to the whole percent and within the range of a rate.
    pub fn times(self, other: Self) -> Self {
        let percent = u16::from(self.0) * u16::from(other.0) / 100;
        Self(percent.clamp(SLOWEST.into(), FASTEST.into()) as u8)
    }
}

impl Default for Rate {
    fn default() -> Self {
        Self::NORMAL
    }
}

impl TryFrom<u8> for Rate {
    type Error = &'static str;

    fn try_from(percent: u8) -> Result<Self, Self::Error> {
        (SLOWEST..=FASTEST)
            .contains(&percent)
            .then_some(Self(percent))
            .ok_or("a rate is 50 to 200 percent")
    }
}

/// Rounds towards zero, and saturates.
fn scaled(time: Millis, multiplier: u8, divisor: u8) -> Millis {
    let exact = i64::from(time.0) * i64::from(multiplier) / i64::from(divisor);
    Millis(exact.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// Changes to how a chart is played. Each combination is a course with its own id and leaderboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedModifiers")]
pub struct Modifiers {
    /// The song's speed, from 70 to 200 percent in steps of 5. Notes and moves stay in the song's time.
    #[serde(default)]
    rate: Rate,
    /// Whether left and right are swapped. A course's notes are already in their swapped lanes.
    #[serde(default)]
    mirror: bool,
}

/// An unknown modifier is refused, since ignoring it would misjudge the course.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UncheckedModifiers {
    rate: Rate,
    mirror: bool,
}

/// A rate that a course cannot have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a course's rate is {SLOWEST_RANKED} to {FASTEST} percent, in steps of {RANKED_STEP}")]
pub struct InvalidRate;

impl Modifiers {
    pub const NONE: Self = Self { rate: Rate::NORMAL, mirror: false };

    pub fn new(rate: Rate, mirror: bool) -> Result<Self, InvalidRate> {
        let is_ranked = rate.0 >= SLOWEST_RANKED && rate.0.is_multiple_of(RANKED_STEP);
        is_ranked.then_some(Self { rate, mirror }).ok_or(InvalidRate)
    }

    /// Each rate that a course can have, from the slowest.
    pub fn rates() -> impl ExactSizeIterator<Item = Rate> {
        (SLOWEST_RANKED..=FASTEST).step_by(RANKED_STEP.into()).map(Rate)
    }

    pub const fn rate(self) -> Rate {
        self.rate
    }

    pub const fn is_mirrored(self) -> bool {
        self.mirror
    }

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }

    /// Adds nothing if there are none, so that such a course has the id of its content alone.
    pub(super) fn hash_into(self, hasher: &mut blake3::Hasher) {
        if !self.is_none() {
            hasher.update(b"modifiers\n").update(&[self.rate.0, self.mirror.into()]);
        }
    }
}

impl TryFrom<UncheckedModifiers> for Modifiers {
    type Error = InvalidRate;

    fn try_from(unchecked: UncheckedModifiers) -> Result<Self, InvalidRate> {
        Self::new(unchecked.rate, unchecked.mirror)
    }
}

/// From a multiple of the song's own speed, such as `1.3`.
impl FromStr for Rate {
    type Err = InvalidRate;

    fn from_str(text: &str) -> Result<Self, InvalidRate> {
        let percent =
            100.0 * text.trim_end_matches(['x', '×']).parse::<f64>().or(Err(InvalidRate))?;
        Modifiers::rates()
            .find(|rate| (f64::from(rate.0) - percent).abs() < 0.01)
            .ok_or(InvalidRate)
    }
}

/// As `1.3×` or `0.75×`.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 100, self.0 % 100) {
            (whole, rest) if rest.is_multiple_of(10) => write!(f, "{whole}.{}×", rest / 10),
            (whole, rest) => write!(f, "{whole}.{rest:02}×"),
        }
    }
}
