//! How ratings move: Glicko-2, with each race a rating period of its own.

use pulsegrid_shared::Timestamp;
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};

/// A rating with a larger deviation still jumps by tens of points with each race.
const SETTLED_DEVIATION: f64 = 110.0;
/// Each such stretch with no race makes a rating a little less certain.
const REST_MILLIS: i64 = 5 * 24 * 60 * 60 * 1000;
/// By this many rests any rating is as uncertain as a newcomer's.
const MOST_RESTS: i64 = 2000;

/// A player's rating, with how certain it is. A newcomer has 1500.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SkillRating(pub(crate) Glicko2Rating);

impl SkillRating {
    pub(crate) fn points(self) -> i32 {
        self.0.rating.round() as i32
    }

    pub(crate) fn is_provisional(self) -> bool {
        self.0.deviation > SETTLED_DEVIATION
    }

    pub(crate) fn rested(self, since: Timestamp, now: Timestamp) -> Self {
        let rests = ((now.0 - since.0) / REST_MILLIS).min(MOST_RESTS);
        Self((0..rests).fold(self.0, |rating, _| decay_deviation(&rating)))
    }

    pub(crate) fn after_race([one, other]: [Self; 2], places: [u8; 2]) -> [Self; 2] {
        let outcome = match places[0].cmp(&places[1]) {
            std::cmp::Ordering::Less => Outcomes::WIN,
            std::cmp::Ordering::Equal => Outcomes::DRAW,
            std::cmp::Ordering::Greater => Outcomes::LOSS,
        };
        <[_; 2]>::from(glicko2(&one.0, &other.0, &outcome, &Glicko2Config::new())).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_settles_with_races_and_becomes_provisional_again_with_rest() {
        let mut pair = [SkillRating::default(); 2];
        for _ in 0..15 {
            pair = SkillRating::after_race(pair, [1, 1]);
        }
        let rested = |days: i64| pair[0].rested(Timestamp(0), Timestamp(days * 86_400_000));
        assert_eq!((rested(7).points(), rested(7).is_provisional()), (1500, false));
        assert_eq!((rested(700).points(), rested(700).is_provisional()), (1500, true));
    }
}
