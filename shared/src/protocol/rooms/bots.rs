//! How well the bots that a room runs play.

use serde::{Deserialize, Serialize};

use crate::Difficulty;
use crate::run::Skill;

/// The strength of a room's bot, from 1 to 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "u8")]
pub struct BotStrength(u8);

/// Each strength's name, its skill in thousandths, and its usual accuracy at each difficulty.
const BOTS: [(&str, u16, [u8; 5]); 7] = [
    ("Static", 150, [57, 52, 47, 41, 35]),
    ("Raster", 400, [77, 74, 69, 64, 57]),
    ("Neon", 560, [87, 85, 82, 78, 73]),
    ("Vector", 660, [93, 91, 89, 86, 82]),
    ("Chrome", 740, [96, 95, 94, 91, 88]),
    ("Laser", 810, [98, 98, 97, 96, 94]),
    ("Turbo", 930, [99, 99, 99, 99, 99]),
];
/// The rating that earns the second strength as a rival, and the step to each one after it.
const RATINGS: (i32, i32) = (1400, 150);

impl BotStrength {
    /// Weakest first.
    pub const ALL: [Self; 7] = [Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The strength that suits a player with this quick-match rating.
    pub fn for_rating(rating: i32) -> Self {
        let index = (rating - RATINGS.0).div_euclid(RATINGS.1) + 1;
        Self::ALL[index.clamp(0, BOTS.len() as i32 - 1) as usize]
    }

    pub const fn get(self) -> u8 {
        self.0
    }

    /// What bots of this strength are called.
    pub const fn name(self) -> &'static str {
        BOTS[self.0 as usize - 1].0
    }

    pub const fn skill(self) -> Skill {
        Skill::per_mille(BOTS[self.0 as usize - 1].1)
    }

    /// Its usual accuracy on a generated chart, in percent.
    pub const fn accuracy(self, difficulty: Difficulty) -> u8 {
        BOTS[self.0 as usize - 1].2[difficulty.index()]
    }
}

impl TryFrom<u8> for BotStrength {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::ALL.into_iter().find(|known| known.0 == number).ok_or("a bot's strength is 1 to 7")
    }
}
