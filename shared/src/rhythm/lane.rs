//! A chart's lanes, and the two hands that play them.

use serde::{Deserialize, Serialize};

use crate::LaneCount;

/// A lane, numbered from 0 on the left. A chart has 4 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Lane(u8);

/// One of the player's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Left,
    Right,
}

impl Lane {
    /// The most lanes that a chart can have.
    pub const COUNT: usize = 8;
    /// The lanes of the widest chart.
    pub const ALL: [Self; Self::COUNT] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The hand that plays it in a chart of this many lanes. A middle lane is the right hand's.
    pub const fn hand(self, lanes: LaneCount) -> Hand {
        if self.index() < lanes.get() / 2 { Hand::Left } else { Hand::Right }
    }

    /// The lane as far from the right as this is from the left. `lanes` must contain it.
    pub(super) const fn mirrored(self, lanes: LaneCount) -> Self {
        Self(lanes.get() as u8 - 1 - self.0)
    }
}

impl TryFrom<u8> for Lane {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        Self::ALL.get(usize::from(index)).copied().ok_or("a lane is 0 to 7")
    }
}

impl From<Lane> for u8 {
    fn from(lane: Lane) -> Self {
        lane.0
    }
}

impl LaneCount {
    pub const fn contains(self, lane: Lane) -> bool {
        lane.index() < self.get()
    }

    /// Each lane, from the left.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Lane> + Clone {
        (0..self.into()).map(Lane)
    }
}
