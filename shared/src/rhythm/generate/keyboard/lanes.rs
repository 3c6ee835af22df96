//! Gives each row its lanes: of all that it could have, those that cost least after the rows before.

use std::collections::BTreeMap;

use super::Row;
use super::holds::RELEASE_GAPS;
use super::jacks::JACK_GAPS;
use crate::rhythm::generate::metre::Moment;
use crate::rhythm::{Lane, Note};
use crate::rng::Rng;
use crate::{Difficulty, LaneCount, Millis, Seed};

/// What a choice of lanes costs. Chance adds up to `CHANCE`, which gives the rest their scale.
const CHANCE: u32 = 100;
/// For a jack that is too fast, which is taken only when no other lanes are free.
const TOO_FAST: i32 = 100_000;
/// For a jack that the music did not ask for, or for leaving out one that it did.
const WRONG_JACK: i32 = 1000;
/// For leaving a roll.
const OFF_ROLL: i32 = 400;
/// For other lanes than the same music had before.
const UNLIKE_BEFORE: i32 = 45;
/// For a move that the chart has never made after the last two rows, against one that it always has.
/// That gives each chart figures of its own, which a player learns to read.
const UNFAMILIAR: i32 = 100;
/// Counted among the moves made, so that the first one is not yet a habit.
const FIRST_MOVES: i32 = 2;
/// For a move to the left while the tune rises, or to the right while it falls.
const AGAINST_TUNE: i32 = 40;
/// For each lane that would be pressed in every other row for the third time.
const TRILL: i32 = 70;
/// For a finger that has had no rest, falling to nothing after this long.
const TIRED: (i32, Millis) = (120, Millis(260));
/// For each note that a lane has had more than the least used one.
const BUSY_LANE: i32 = 6;
/// For a chord that one hand plays alone.
const ONE_HAND_CHORD: i32 = 15;

/// Of a hundred single notes after a single note, people give this many to the other hand.
const HAND_CHANGES: i32 = 70;
/// The same in a chart with many chords, and the percentage of chords from which that holds.
const HAND_CHANGES_AMONG_CHORDS: (i32, usize) = (65, 25);

/// Single notes this close are a run. One of at least this length may be a roll, by this chance in
/// a thousand.
const RUN_GAP: Millis = Millis(125);
const ROLLS: (usize, u32) = (5, 400);

/// A set of lanes, with a bit for each.
type Lanes = u8;

fn each(lanes: Lanes) -> impl Iterator<Item = usize> {
    (0..Lane::COUNT).filter(move |lane| lanes >> lane & 1 == 1)
}

/// What the rows so far have left the player's fingers with.
struct Fingers {
    count: LaneCount,
    /// The lanes of the last rows, the latest first.
    recent: [Lanes; 4],
    pressed_at: [Millis; Lane::COUNT],
    free_at: [Millis; Lane::COUNT],
    uses: [i32; Lane::COUNT],
    /// How far the changes of hand are behind their usual share, in hundredths of one.
    changes_owed: i32,
}

impl Fingers {
    fn is_left(&self, lanes: Lanes) -> bool {
        lanes >> (self.count.get() / 2) == 0
    }

    /// Whether it is a single note in the other hand, if it and the last row are both single notes.
    fn changes_hand(&self, lanes: Lanes) -> Option<bool> {
        let are_single = lanes.is_power_of_two() && self.recent[0].is_power_of_two();
        are_single.then(|| self.is_left(lanes) != self.is_left(self.recent[0]))
    }

    /// The cost to the fingers, whatever the music does.
    fn strain(&self, lanes: Lanes, row: &Row, difficulty: Difficulty) -> i32 {
        let least_used = self.uses[..self.count.get()].iter().copied().min().unwrap_or(0);
        let of_lane = |lane: usize| {
            let rest = (row.time() - self.pressed_at[lane]).min(TIRED.1);
            let is_jack = self.recent[0] >> lane & 1 == 1;
            let is_too_fast =
                is_jack && row.time() - self.pressed_at[lane] < JACK_GAPS[difficulty.index()];
            TOO_FAST * i32::from(is_too_fast)
                + TIRED.0 * (TIRED.1 - rest).0 / TIRED.1.0
                + TRILL * i32::from((self.recent[1] & self.recent[3]) >> lane & 1)
                + BUSY_LANE * (self.uses[lane] - least_used)
        };
        let jacks = (lanes & self.recent[0]).count_ones().abs_diff(row.is_jack.into());
        let is_right = lanes.trailing_zeros() as usize >= self.count.get() / 2;
        let is_one_hand_chord = row.size > 1 && (self.is_left(lanes) || is_right);
        each(lanes).map(of_lane).sum::<i32>()
            + WRONG_JACK * jacks as i32
            + ONE_HAND_CHORD * i32::from(is_one_hand_chord)
            - self.changes_owed / 8 * i32::from(self.changes_hand(lanes) == Some(true))
    }

    /// The lane after the last one, to the right or the left, and round again from the other side.
    fn next_of_roll(&self, is_rightward: bool) -> Lanes {
        let (last, count) = (self.recent[0].trailing_zeros() as usize, self.count.get());
        1 << ((last + if is_rightward { 1 } else { count - 1 }) % count)
    }
}

/// For each row that continues a roll, whether that goes to the right.
fn rolls(rows: &[Row], rng: &mut Rng) -> Vec<Option<bool>> {
    let is_run = |one: &Row, next: &Row| {
        let is_plain = one.size + next.size == 2 && one.hold == Millis::ZERO;
        is_plain && next.time() - one.time() <= RUN_GAP
    };
    let mut directions = Vec::with_capacity(rows.len());
    for run in rows.chunk_by(is_run) {
        let direction = (run.len() >= ROLLS.0 && rng.chance(ROLLS.1)).then(|| rng.chance(500));
        directions.push(None);
        directions.extend(std::iter::repeat_n(direction, run.len() - 1));
    }
    directions
}

pub(super) fn place(
    rows: &[Row],
    count: LaneCount,
    difficulty: Difficulty,
    seed: Seed,
) -> Vec<Note> {
    let chords = rows.iter().filter(|row| row.size > 1).count();
    let (among_chords, from) = HAND_CHANGES_AMONG_CHORDS;
    let usual_changes = if 100 * chords >= from * rows.len() { among_chords } else { HAND_CHANGES };
    let mut fingers = Fingers {
        count,
        recent: [0; 4],
        pressed_at: [Millis::MIN; Lane::COUNT],
        free_at: [Millis::MIN; Lane::COUNT],
        uses: [0; Lane::COUNT],
        changes_owed: 0,
    };
    let mut remembered: BTreeMap<Moment, Lanes> = BTreeMap::new();
    // After each two rows, how often each set of lanes has come.
    let mut habits: BTreeMap<[Lanes; 2], BTreeMap<Lanes, i32>> = BTreeMap::new();
    // The capacity is exact, since a room holds its chart for as long as it is open.
    let mut notes = Vec::with_capacity(rows.iter().map(|row| row.size).sum());
    let mut last_pitch = None;
    for phrase in rows.chunk_by(|one, next| one.sound.phrase() == next.sound.phrase()) {
        let first = &phrase[0].sound;
        let mut rng = Rng::new(seed, &format!("keys {} {}", first.moment.label, first.phrase().1));
        for (row, roll) in phrase.iter().zip(rolls(phrase, &mut rng)) {
            let (pitch, before) = (row.sound.onset.pitch, remembered.get(&row.sound.moment));
            let tune = pitch.zip(last_pitch).map(|(pitch, last): (u8, u8)| pitch.cmp(&last));
            let is_free = |&lanes: &Lanes| {
                lanes.count_ones() as usize == row.size
                    && each(lanes).all(|lane| fingers.free_at[lane] <= row.time())
            };
            let habit = habits.entry([fingers.recent[0], fingers.recent[1]]).or_default();
            let of_size = habit.iter().filter(|(lanes, _)| lanes.count_ones() as usize == row.size);
            let moves = FIRST_MOVES + of_size.map(|(_, times)| times).sum::<i32>();
            let cost = |&lanes: &Lanes| {
                let is_against_tune = fingers.changes_hand(lanes).is_some()
                    && tune
                        .is_some_and(|tune| tune.is_ne() && tune != lanes.cmp(&fingers.recent[0]));
                let is_off_roll = roll.is_some_and(|way| fingers.next_of_roll(way) != lanes);
                fingers.strain(lanes, row, difficulty)
                    + AGAINST_TUNE * i32::from(is_against_tune)
                    + OFF_ROLL * i32::from(is_off_roll)
                    + UNLIKE_BEFORE * i32::from(before.is_some_and(|&before| before != lanes))
                    + UNFAMILIAR * (moves - habit.get(&lanes).unwrap_or(&0)) / moves
                    + rng.below(CHANCE) as i32
            };
            let lanes = (1..1 << count.get()).filter(is_free).min_by_key(cost);
            let lanes = lanes.expect("one lane is held at most, and a row has three notes at most");
            *habit.entry(lanes).or_default() += 1;

            let held = each(lanes).nth(rng.below(row.size as u32) as usize);
            for lane in each(lanes) {
                let hold = if held == Some(lane) { row.hold } else { Millis::ZERO };
                notes.push(Note { time: row.time(), lane: Lane::ALL[lane], hold });
                (fingers.pressed_at[lane], fingers.uses[lane]) =
                    (row.time(), fingers.uses[lane] + 1);
                if hold > Millis::ZERO {
                    fingers.free_at[lane] = row.time() + hold + RELEASE_GAPS[difficulty.index()];
                }
            }
            if let Some(changes) = fingers.changes_hand(lanes) {
                fingers.changes_owed += usual_changes - 100 * i32::from(changes);
            }
            fingers.recent.rotate_right(1);
            fingers.recent[0] = lanes;
            remembered.entry(row.sound.moment).or_insert(lanes);
            last_pitch = pitch;
        }
    }
    notes
}
