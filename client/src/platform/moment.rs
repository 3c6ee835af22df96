//! The one clock that input, sound and the network are all stamped with.

use std::ops::{Add, Sub};

use pulsegrid_shared::Millis;

/// Microseconds since the program started, on a clock that is never set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(pub(crate) i64);

impl Moment {
    pub(crate) fn now() -> Self {
        Self(super::host::micros_since_start())
    }

    /// The time since `earlier`, to the nearest millisecond.
    pub(crate) fn since(self, earlier: Self) -> Millis {
        let millis = (self.0 - earlier.0 + 500).div_euclid(1000);
        Millis(millis.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// Microseconds since 1970, by which another program can tell when this was.
    pub(crate) fn on_the_calendar(self) -> i64 {
        super::calendar::micros() + self.0 - Self::now().0
    }

    pub(crate) fn seconds_since(self, earlier: Self) -> f32 {
        (self.0 - earlier.0) as f32 / 1e6
    }
}

impl Add<Millis> for Moment {
    type Output = Self;

    fn add(self, length: Millis) -> Self {
        Self(self.0 + i64::from(length.0) * 1000)
    }
}

impl Sub<Millis> for Moment {
    type Output = Self;

    fn sub(self, length: Millis) -> Self {
        Self(self.0 - i64::from(length.0) * 1000)
    }
}
