//! Where notes and the cursor come to rest.

use super::{BEAT, TempoMap};
use crate::Millis;
use crate::audio::Onset;

/// What notes snap to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snap {
    /// The lines that cut each beat into this many parts.
    Beat(u8),
    /// The starts of the sounds that analysis found.
    Sound,
}

impl Snap {
    /// Has the lines of all the others. These are also the rows of a StepMania chart.
    pub const FINEST: Self = Self::Beat(48);
    pub const ALL: [Self; 9] = [
        Self::Beat(1),
        Self::Beat(2),
        Self::Beat(3),
        Self::Beat(4),
        Self::Beat(6),
        Self::Beat(8),
        Self::Beat(12),
        Self::Beat(16),
        Self::Sound,
    ];

    pub fn nearest(self, time: Millis, tempos: &TempoMap, onsets: &[Onset]) -> Millis {
        let before = self.before(time + Millis(1), tempos, onsets);
        let places = before.into_iter().chain(self.after(time, tempos, onsets));
        places.min_by_key(|&place| (place - time).abs()).unwrap_or(time)
    }

    /// The first place that is later than `time`.
    pub fn after(self, time: Millis, tempos: &TempoMap, onsets: &[Onset]) -> Option<Millis> {
        match self {
            Self::Beat(parts) => {
                tempos.lines(time + Millis(1)..=Millis::MAX, parts).next().map(|line| line.0)
            }
            Self::Sound => {
                onsets.get(onsets.partition_point(|onset| onset.time <= time)).map(|it| it.time)
            }
        }
    }

    /// The last place that is earlier than `time`.
    pub fn before(self, time: Millis, tempos: &TempoMap, onsets: &[Onset]) -> Option<Millis> {
        match self {
            Self::Beat(parts) => {
                let step = BEAT / i64::from(parts.max(1));
                let last = tempos.position(time).div_euclid(step);
                (0..).map(|back| tempos.time((last - back) * step)).find(|&line| line < time)
            }
            Self::Sound => {
                onsets[..onsets.partition_point(|onset| onset.time < time)].last().map(|it| it.time)
            }
        }
    }
}
