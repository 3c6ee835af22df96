//! How scores become an event's points.
//!
//! Points follow from a player's own scores alone, so one run changes one row of the standings.

use std::collections::BTreeMap;

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::DIFFICULTY_PERCENT;

/// How the scores on one leaderboard count in an event.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PointsSource {
    /// Of the sources with one slot, a player's best counts.
    pub(crate) slot: u32,
    /// The column of the standings that it adds to.
    pub(crate) part: u32,
    /// Its difficulty, if that is the player's choice.
    pub(crate) division: Option<Difficulty>,
    pub(crate) worth: u32,
    pub(crate) perfect_score: u32,
}

/// A player's result in an event.
#[derive(Debug, PartialEq)]
pub(crate) struct EventResult {
    pub(crate) points: u32,
    pub(crate) division: Option<Difficulty>,
    /// It ends with the last part that they have played.
    pub(crate) parts: Vec<Option<u32>>,
}

/// What a course of `full` worth gives at a difficulty that the player chose.
pub(crate) fn worth(full: u32, division: Option<Difficulty>) -> u32 {
    full / 100 * division.map_or(100, |division| DIFFICULTY_PERCENT[division.index()])
}

/// `None` for a player with no scores.
pub(crate) fn add_up(scores: impl IntoIterator<Item = (PointsSource, u32)>) -> Option<EventResult> {
    let mut best = BTreeMap::<u32, (u32, PointsSource)>::new();
    for (source, score) in scores {
        let points = u64::from(score) * u64::from(source.worth) / u64::from(source.perfect_score);
        let new = (points as u32, source);
        // Of equal points the easier run counts, so that nobody moves up a division for nothing.
        let merit =
            |&(points, source): &(u32, PointsSource)| (points, std::cmp::Reverse(source.division));
        let held = best.entry(source.slot).or_insert(new);
        *held = std::cmp::max_by_key(*held, new, merit);
    }
    let mut parts = vec![None; best.values().map(|(_, source)| source.part).max()? as usize + 1];
    for (points, source) in best.values() {
        *parts[source.part as usize].get_or_insert(0) += points;
    }
    let division = best.values().filter_map(|(_, source)| source.division).max();
    Some(EventResult { points: parts.iter().flatten().sum(), division, parts })
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::protocol::COURSE_WORTH;

    use super::*;

    fn song(slot: u32, difficulty: usize, score: u32) -> (PointsSource, u32) {
        let division = Some(Difficulty::ALL[difficulty]);
        let worth = worth(COURSE_WORTH, division);
        (PointsSource { slot, part: slot, division, worth, perfect_score: 1_000_000 }, score)
    }

    #[test]
    fn a_failed_try_at_a_harder_difficulty_costs_neither_points_nor_the_division() {
        let result = add_up([song(0, 4, 300_000), song(0, 0, 950_000), song(2, 1, 900_000)]);
        let (points, division) = (1_200_000, Some(Difficulty::ALL[1]));
        let parts = vec![Some(570_000), None, Some(630_000)];
        assert_eq!(result, Some(EventResult { points, division, parts }));
        assert_eq!(add_up([]), None);
    }

    #[test]
    fn of_equal_points_the_easier_run_counts_in_either_order() {
        let (easy, master) = (song(0, 0, 1_000_000), song(0, 4, 600_000));
        for scores in [[easy, master], [master, easy]] {
            assert_eq!(add_up(scores).unwrap().division, Some(Difficulty::ALL[0]));
        }
    }
}
