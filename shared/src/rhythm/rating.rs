//! How hard a chart is, on one scale across songs and difficulties.

use std::fmt;

use super::{LaneCount, Note};
use crate::Millis;

/// The span over which effort is added up: about a phrase.
const WINDOW: Millis = Millis(4000);

/// The effort of a note, to which the following are added.
const NOTE: i64 = 1000;

/// For a hand that has had no rest since its last note, falling to nothing at `RESTED`.
const HURRY: i64 = 1000;
const RESTED: Millis = Millis(400);

/// For a gap unlike the one before, since a changing rhythm must be read.
const IRREGULAR: i64 = 150;

/// For a note played while the other hand holds.
const UNDER_HOLD: i64 = 300;

/// How hard a chart is: about the number of evenly spaced, unhurried notes a second that would be
/// as hard. It is shown with one decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating(u16);

impl Rating {
    pub const fn tenths(self) -> u16 {
        self.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl Rating {
    /// The mean effort over the chart's hardest third, since that is what a player fails on.
    /// `notes` are a valid chart's.
    pub(super) fn of(notes: &[Note], lanes: LaneCount) -> Self {
        let (start, last) = (notes[0].time, notes[notes.len() - 1].time);
        let window_of = |time: Millis| ((time - start).0 / WINDOW.0) as usize;
        let mut efforts = vec![0; window_of(last) + 1];
        let mut hand_ends = [Millis::MIN; 2];
        let (mut last_time, mut last_gap) = (start, Millis::ZERO);
        for note in notes {
            let hand = note.lane.hand(lanes) as usize;
            let hurry = RESTED - (note.time - hand_ends[hand]).clamp(Millis::ZERO, RESTED);
            let mut effort = NOTE + HURRY * i64::from(hurry.0) / i64::from(RESTED.0);
            if note.time > last_time {
                let gap = note.time - last_time;
                effort += IRREGULAR * i64::from(5 * (gap - last_gap).abs().0 > gap.0);
                effort += UNDER_HOLD * i64::from(hand_ends[1 - hand] > note.time);
                (last_time, last_gap) = (note.time, gap);
            }
            hand_ends[hand] = hand_ends[hand].max(note.end());
            efforts[window_of(note.time)] += effort;
        }
        efforts.retain(|&effort| effort > 0);
        efforts.sort_unstable();
        let hardest = &efforts[efforts.len() * 2 / 3..];
        let per_window = hardest.iter().sum::<i64>() / hardest.len() as i64;
        Self((per_window * 10_000 / NOTE / i64::from(WINDOW.0)).try_into().unwrap_or(u16::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rhythm::Lane;

    fn rating(times: impl Iterator<Item = i32>, lanes: &[usize]) -> Rating {
        Rating::of(&taps(times, lanes), LaneCount::EIGHT)
    }

    fn taps(times: impl Iterator<Item = i32>, lanes: &[usize]) -> Vec<Note> {
        let note = |(time, &lane): (i32, &usize)| Note {
            time: Millis(time),
            lane: Lane::ALL[lane],
            hold: Millis::ZERO,
        };
        times.zip(lanes.iter().cycle()).map(note).collect()
    }

    #[test]
    fn four_lanes_are_shared_between_the_hands_too() {
        let times = || (0..60_000).step_by(200);
        assert_eq!(Rating::of(&taps(times(), &[1, 2]), LaneCount::FOUR), rating(times(), &[3, 4]));
    }

    #[test]
    fn taps_under_the_same_hands_long_hold_at_most_double_their_effort() {
        let mut notes = taps((0..60_000).step_by(500), &[1]);
        notes[0] = Note { lane: Lane::ALL[0], hold: Millis(60_000), ..notes[0] };
        assert_eq!(Rating::of(&notes, LaneCount::FOUR).to_string(), "4.0");
    }

    #[test]
    fn an_impossible_chart_gets_the_highest_rating() {
        let chords = (0..4000).flat_map(|time| [time; 8]);
        assert_eq!(rating(chords, &[0, 1, 2, 3, 4, 5, 6, 7]).tenths(), u16::MAX);
    }

    #[test]
    fn two_easy_notes_a_second_rate_two() {
        assert_eq!(rating((0..60_000).step_by(500), &[0, 4]).to_string(), "2.0");
    }

    #[test]
    fn one_hand_is_harder_than_two() {
        let times = || (0..60_000).step_by(200);
        assert!(rating(times(), &[0, 1]) > rating(times(), &[0, 4]));
    }

    #[test]
    fn an_easy_intro_does_not_hide_a_hard_part() {
        let hard = || (60_000..120_000).step_by(125);
        let with_intro = (0..60_000).step_by(1000).chain(hard());
        assert_eq!(rating(with_intro, &[0, 4]), rating(hard(), &[0, 4]));
    }
}
