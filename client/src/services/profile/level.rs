//! Experience, the player's level, and the themes that levels unlock.

use crate::ui::Theme;

/// A total of experience points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Experience(pub(crate) u64);

impl Experience {
    /// The least that gives `level`. The second level costs 200, and each costs 100 more than the last.
    pub(crate) const fn for_level(level: u64) -> Self {
        Self(50 * (level - 1) * (level + 2))
    }

    /// From 1.
    pub(crate) fn level(self) -> u64 {
        ((4 * (self.0 / 50) + 9).isqrt() - 1) / 2
    }

    /// The points earned within the present level, and how many it takes.
    pub(crate) fn within_level(self) -> (u64, u64) {
        let [floor, next] = [0, 1].map(|above| Self::for_level(self.level() + above).0);
        (self.0 - floor, next - floor)
    }
}

/// Each theme, with the level that unlocks it: 1, 2, 4, 7, 11 and so on.
pub(crate) fn theme_levels() -> impl Iterator<Item = (Theme, u64)> {
    Theme::ALL.into_iter().zip((0..).map(|index| 1 + index * (index + 1) / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_starts_exactly_at_its_total() {
        assert_eq!([1, 2, 3, 4].map(|level| Experience::for_level(level).0), [0, 200, 500, 900]);
        for level in 2..2000 {
            let floor = Experience::for_level(level);
            assert_eq!((floor.level(), floor.within_level()), (level, (0, 100 * (level + 1))));
            assert_eq!(Experience(floor.0 - 1).level(), level - 1);
        }
    }
}
