//! How hard a chart is, and what makes it so, on one scale across songs, lane counts and rates.
//!
//! Each note takes some effort, which is added up over every two seconds. The rating is the mean of
//! the hardest minute, with more for keeping that up.

use std::cmp::Reverse;
use std::fmt;

use super::{Lane, Note};
use crate::run::Rate;
use crate::{LaneCount, Millis};

/// Effort is added up over a window of so many steps, which moves on one step at a time.
const STEP: Millis = Millis(500);
const WINDOW_STEPS: usize = 4;
/// The hardest windows count: a minute's worth, or a third of a shorter chart's.
const HARDEST: usize = 120;
/// Stamina is this percentage of the mean of the hardest three minutes, of which a short chart has few.
const STAMINA: (i64, usize) = (20, 360);

/// The effort of a note, to which the following are added.
const NOTE: i64 = 1000;
/// In place of that, for a note that a hand presses together with another.
const SAME_HAND: i64 = 500;
/// For a hand that has had no rest since its last note, falling to nothing after this long.
const HURRY: (i64, Millis) = (1000, Millis(250));
/// The same for one finger.
const JACK: (i64, Millis) = (600, Millis(300));
/// For holding a note, and for each note that is played during a hold.
const HOLD: i64 = 150;

/// The mean effort in a window that makes one tenth of a point, up to this many tenths. From there
/// the rating's square grows by so much for each such effort. That keeps it near Etterna's scale.
const EFFORT_PER_TENTH: i64 = 180;
const EVEN_TENTHS: i64 = 100;
const SQUARE_GROWTH: i64 = 145;

/// What makes a chart hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// How fast its notes follow one another.
    Stream,
    Chords,
    /// One lane again and again.
    Jacks,
    Holds,
    /// How long it stays hard.
    Stamina,
}

impl Demand {
    pub const ALL: [Self; 5] =
        [Self::Stream, Self::Chords, Self::Jacks, Self::Holds, Self::Stamina];

    pub const fn name(self) -> &'static str {
        ["Stream", "Chords", "Jacks", "Holds", "Stamina"][self as usize]
    }
}

/// How hard a chart is: the sum of its demands. It is shown with one decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating {
    tenths: u16,
    parts: [u16; Demand::ALL.len()],
}

/// The effort in some stretch of time, for each demand but stamina.
type Efforts = [i64; Demand::Stamina as usize];

impl Rating {
    pub const fn tenths(self) -> u16 {
        self.tenths
    }

    /// How many of its tenths come from this demand.
    pub const fn part(self, demand: Demand) -> u16 {
        self.parts[demand as usize]
    }

    /// `notes` are a valid chart's.
    pub(super) fn of(notes: &[Note], lanes: LaneCount, rate: Rate) -> Self {
        let total = |efforts: &Efforts| efforts.iter().sum::<i64>();
        let add_up = |efforts: &[Efforts]| -> Efforts {
            std::array::from_fn(|demand| efforts.iter().map(|one| one[demand]).sum())
        };
        let mut windows: Vec<Efforts> =
            steps(notes, lanes, rate).windows(WINDOW_STEPS).map(add_up).collect();
        windows.retain(|window| total(window) > 0);
        windows.sort_unstable_by_key(|window| Reverse((total(window), *window)));

        let hardest = &windows[..(windows.len() / 3).clamp(1, HARDEST)];
        let [stream, chords, jacks, holds] = add_up(hardest).map(|sum| sum / hardest.len() as i64);
        let lasting: i64 = windows.iter().take(STAMINA.1).map(total).sum();
        let stamina = lasting * STAMINA.0 / 100 / STAMINA.1 as i64;
        let efforts = [stream, chords, jacks, holds, stamina];
        let whole: i64 = efforts.iter().sum();
        let tenths = tenths(whole);
        let mut parts = efforts.map(|effort| (i64::from(tenths) * effort / whole) as u16);
        // What rounding down has left over goes to stream, which every chart has.
        parts[Demand::Stream as usize] += tenths - parts.iter().sum::<u16>();
        Self { tenths, parts }
    }
}

fn tenths(effort: i64) -> u16 {
    let even = (effort + EFFORT_PER_TENTH / 2) / EFFORT_PER_TENTH;
    let tenths = match even - EVEN_TENTHS {
        ..=0 => even,
        beyond => (EVEN_TENTHS.pow(2) + SQUARE_GROWTH * beyond).isqrt(),
    };
    u16::try_from(tenths).unwrap_or(u16::MAX)
}

/// The efforts in each step of real time, with empty steps for a window to start and end on.
fn steps(notes: &[Note], lanes: LaneCount, rate: Rate) -> Vec<Efforts> {
    let since_start = |time: Millis| rate.to_real_time(time - notes[0].time);
    let step_of = |time: Millis| (time.0 / STEP.0) as usize + WINDOW_STEPS - 1;
    let last_step = step_of(since_start(notes[notes.len() - 1].time));
    let mut steps = vec![Efforts::default(); last_step + WINDOW_STEPS];
    let (mut hand_times, mut lane_times) = ([Millis::MIN; 2], [Millis::MIN; Lane::COUNT]);
    let mut held_until = Millis::MIN;
    for chord in notes.chunk_by(|one, next| one.time == next.time) {
        let time = since_start(chord[0].time);
        let haste = |(most, rested): (i64, Millis), last: Millis| {
            most * i64::from((rested - (time - last).min(rested)).0) / i64::from(rested.0)
        };
        let efforts = &mut steps[step_of(time)];
        for (index, note) in chord.iter().enumerate() {
            let (hand, lane) = (note.lane.hand(lanes) as usize, note.lane.index());
            let demand = if index == 0 { Demand::Stream } else { Demand::Chords };
            efforts[demand as usize] += match std::mem::replace(&mut hand_times[hand], time) {
                last if last == time => SAME_HAND,
                last => NOTE + haste(HURRY, last),
            };
            efforts[Demand::Jacks as usize] +=
                haste(JACK, std::mem::replace(&mut lane_times[lane], time));
            efforts[Demand::Holds as usize] +=
                HOLD * (i64::from(note.is_hold()) + i64::from(held_until > note.time));
        }
        held_until = chord.iter().map(Note::end).fold(held_until, Millis::max);
    }
    steps
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::words::tenths(self.tenths))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A row every `gap` milliseconds for some seconds, taking each of `rows` in turn.
    fn pattern(seconds: i32, gap: usize, rows: &[&[usize]]) -> Vec<Note> {
        let rows = (0..1000 * seconds).step_by(gap).zip(rows.iter().cycle());
        let tap = |time, lane: usize| Note { time, lane: Lane::ALL[lane], hold: Millis::ZERO };
        rows.flat_map(|(time, row)| row.iter().map(move |&lane| tap(Millis(time), lane))).collect()
    }

    fn rating(notes: &[Note]) -> Rating {
        Rating::of(notes, LaneCount::FOUR, Rate::NORMAL)
    }

    const ROLL: &[&[usize]] = &[&[0], &[2], &[1], &[3]];

    #[test]
    fn two_easy_notes_a_second_for_three_minutes_are_stream_and_stamina_alone() {
        let easy = rating(&pattern(180, 500, ROLL));
        assert_eq!((easy.parts, easy.to_string()), ([23, 0, 0, 0, 4], "2.7".into()));
    }

    #[test]
    fn each_demand_grows_with_what_it_is_named_for() {
        let plain = rating(&pattern(60, 150, ROLL));
        let mut held = pattern(60, 150, ROLL);
        held.iter_mut().for_each(|note| note.hold = Millis(400));
        for (demand, notes) in [
            (Demand::Stream, pattern(60, 100, ROLL)),
            (Demand::Chords, pattern(60, 150, &[&[0, 3], &[2], &[1], &[2]])),
            (Demand::Jacks, pattern(60, 150, &[&[0], &[0], &[3], &[3]])),
            (Demand::Holds, held),
            (Demand::Stamina, pattern(180, 150, ROLL)),
        ] {
            let harder = rating(&notes);
            assert!(harder.part(demand) > plain.part(demand) && harder > plain, "{demand:?}");
        }
    }

    #[test]
    fn a_rate_is_rated_as_the_same_notes_closer_together() {
        let fast = Rating::of(&pattern(120, 150, ROLL), LaneCount::FOUR, 150.try_into().unwrap());
        assert_eq!(fast, rating(&pattern(80, 100, ROLL)));
    }

    #[test]
    fn one_hand_is_harder_than_two_at_any_lane_count() {
        let of = |lanes, rows| Rating::of(&pattern(60, 120, rows), lanes, Rate::NORMAL);
        let (one, two) = (of(LaneCount::FOUR, &[&[0], &[1]]), of(LaneCount::FOUR, &[&[1], &[2]]));
        assert!(one > two);
        assert_eq!(of(LaneCount::EIGHT, &[&[3], &[4]]), two);
    }

    #[test]
    fn an_easy_intro_does_not_hide_a_hard_part() {
        let hard = pattern(240, 125, ROLL);
        let later = hard.iter().map(|&note| Note { time: note.time + Millis(60_000), ..note });
        let with_intro: Vec<Note> = pattern(60, 1000, ROLL).into_iter().chain(later).collect();
        assert_eq!(rating(&with_intro), rating(&hard));
    }

    #[test]
    fn the_scale_is_even_up_to_ten_and_then_grows_ever_more_slowly() {
        let efforts = [50, 100, 101, 280, 650, 100_000_000].map(|even| even * EFFORT_PER_TENTH);
        assert_eq!(efforts.map(tenths), [50, 100, 100, 190, 299, u16::MAX]);
    }

    #[test]
    fn the_parts_of_an_impossible_chart_still_add_up() {
        let absurd = rating(&pattern(10, 1, &[&[0, 1, 2, 3]]));
        assert!(absurd.tenths() > 2000 && absurd.parts.iter().sum::<u16>() == absurd.tenths());
    }
}
