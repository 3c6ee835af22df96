//! The relation between the clock on the wall and time in a song.

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Rate;

use crate::platform::Moment;

/// Song time is (now − `zero`) × `rate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Timeline {
    pub(crate) zero: Moment,
    pub(crate) rate: Rate,
}

impl Timeline {
    /// The timeline on which the song is at `time` at the moment `at`.
    pub(crate) fn through(time: Millis, at: Moment, rate: Rate) -> Self {
        Self { zero: Moment(at.0 - real_micros(time, rate)), rate }
    }

    pub(crate) fn time_at(self, moment: Moment) -> Millis {
        Moment((moment.0 - self.zero.0) * i64::from(self.rate.percent()) / 100).since(Moment(0))
    }

    pub(crate) fn moment_of(self, time: Millis) -> Moment {
        Moment(self.zero.0 + real_micros(time, self.rate))
    }

    /// Seconds of the song for each real one.
    pub(super) fn speed(self) -> f64 {
        f64::from(self.rate.percent()) / 100.0
    }
}

/// How long so much of a song takes to play at a rate.
fn real_micros(time: Millis, rate: Rate) -> i64 {
    i64::from(time.0) * 100_000 / i64::from(rate.percent())
}
