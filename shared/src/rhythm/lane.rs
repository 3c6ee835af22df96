//! The eight lanes and the two hands that play them.

use serde::{Deserialize, Serialize};

/// One of eight lanes, numbered from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct Lane(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    Left,
    Right,
}

impl Lane {
    pub const COUNT: usize = 8;
    pub const ALL: [Self; Self::COUNT] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn hand(self) -> Hand {
        if self.0 < 4 { Hand::Left } else { Hand::Right }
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
