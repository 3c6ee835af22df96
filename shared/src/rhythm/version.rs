//! The released versions of rhythm's rules. Each is kept, since stored replays need it.

use super::{Chart, Lane, Source};
use crate::Millis;
use crate::run::Modifiers;

/// Which rules judge a chart. Each has the number that its courses name; 2 is the puzzle's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    /// A press takes the earliest open note of its lane. It judges only generated eight-lane charts
    /// with no modifier, in which no press is in reach of two notes.
    First = 1,
    /// A press takes the nearest open note of its lane, and any before that are missed. It judges
    /// every chart, with any modifiers.
    Second = 3,
}

impl Version {
    pub(crate) const NEWEST: Self = Self::Second;

    pub(crate) fn numbered(number: u16) -> Option<Self> {
        [Self::First, Self::Second].into_iter().find(|&version| version as u16 == number)
    }

    /// The version that a new course gets. Where both apply they agree, so such a course gets the
    /// first: it keeps its id and leaderboard, and every release can play it.
    pub(crate) fn for_new_course(chart: &Chart, modifiers: Modifiers) -> Self {
        if Self::First.can_judge(chart, modifiers) { Self::First } else { Self::Second }
    }

    pub(crate) fn can_judge(self, chart: &Chart, modifiers: Modifiers) -> bool {
        match self {
            Self::First => {
                modifiers.is_none()
                    && chart.lanes().is_default()
                    && matches!(chart.source(), Source::Generated { .. })
                    && !has_overlapping_windows(chart)
            }
            Self::Second => true,
        }
    }
}

fn has_overlapping_windows(chart: &Chart) -> bool {
    let (good, mut previous) = (chart.windows().good, [Millis::MIN; Lane::COUNT]);
    chart.notes().iter().any(|note| {
        note.time - good < std::mem::replace(&mut previous[note.lane.index()], note.time) + good
    })
}
