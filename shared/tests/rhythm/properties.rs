//! What holds for every chart and every way of playing it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::{self, Action, Chart, FLAWLESS, Lane, Note};
use pulsegrid_shared::run::{Course, Judge, Move, Play, Rate, Recorder, Replay, Skill};
use pulsegrid_shared::{ComposedId, Millis, Seed, SongId};

use super::support::{SONG, modifiers};

pub(super) fn config() -> Config {
    Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A real chart of a composed song.
fn generated() -> impl Strategy<Value = Course> {
    (any::<u32>(), 20..60_u16, 0..5_usize, any::<u32>()).prop_map(
        |(song, seconds, difficulty, seed)| {
            let id = ComposedId { seconds, ..ComposedId::full(Seed(song)) };
            let analysis = compose(id).unwrap().analysis();
            let chart = rhythm::generate(
                SongId::Composed(id),
                &analysis,
                LaneCount::EIGHT,
                Difficulty::ALL[difficulty],
                Seed(seed),
            );
            chart.unwrap().into()
        },
    )
}

/// A chart of random notes, each kept if it is `gaps` after the last note of any lane, of its own
/// hand and of its own lane.
fn random_chart(
    lanes: impl Strategy<Value = u8>,
    gaps: fn(Difficulty) -> [i32; 3],
) -> impl Strategy<Value = Course> {
    let note = (prop_oneof![Just(0), 0..80], 0..8_usize, prop_oneof![9 => Just(0), 1 => 1..900]);
    (0..5_usize, lanes, vec(note, 900)).prop_map(move |(difficulty, lanes, candidates)| {
        let (difficulty, lanes) =
            (Difficulty::ALL[difficulty], LaneCount::try_from(lanes).unwrap());
        let [any_gap, hand_gap, lane_gap] = gaps(difficulty).map(Millis);
        let (mut notes, mut time) = (Vec::<Note>::new(), Millis::ZERO);
        let (mut hand_free, mut lane_free) = ([Millis::MIN; 2], [Millis::MIN; Lane::COUNT]);
        for (step, lane, hold) in candidates {
            time += Millis(step);
            let note = Note { time, lane: Lane::ALL[lane % lanes.get()], hold: Millis(hold) };
            let (hand, lane) = (note.lane.hand(lanes) as usize, note.lane.index());
            let is_spaced =
                notes.last().is_none_or(|last| time == last.time || time >= last.time + any_gap);
            if is_spaced && time >= hand_free[hand] && time >= lane_free[lane] {
                (hand_free[hand], lane_free[lane]) = (note.end() + hand_gap, note.end() + lane_gap);
                notes.push(note);
            }
        }
        notes.sort_by_key(|note| (note.time, note.lane));
        Chart::generated(SONG, lanes, difficulty, Seed(0), notes).unwrap().into()
    })
}

/// A chart that the generator made, or one packed as tightly as its style allows.
fn in_style() -> impl Strategy<Value = Course> {
    prop_oneof![generated(), random_chart(Just(8), crate::audio::style_gaps)]
}

/// One of those, or a chart of any lanes with jacks and chords at will; with any modifiers.
fn any_course() -> impl Strategy<Value = Course> {
    let course = prop_oneof![in_style(), random_chart(4..=8_u8, |_| [0, i32::MIN, 1])];
    (course, prop_oneof![Just(20), 14..=40_u8], any::<bool>()).prop_map(
        |(course, steps, mirror)| course.with_modifiers(modifiers(5 * steps, mirror)).unwrap(),
    )
}

/// Random lanes, pressed about every `pace` ms for as long as the course lasts.
fn mashing(course: &Course, pace: i32, dice: &[(u16, usize, u16)]) -> Vec<Move> {
    let (mut moves, mut time) = (Vec::new(), Millis::ZERO);
    let (end, lanes) = (course.longest_run(), course.variant().lanes.get());
    for &(gap, lane, held) in dice.iter().cycle() {
        time += Millis(1 + i32::from(gap) % (2 * pace));
        if time > end {
            break;
        }
        let (lane, release) = (Lane::ALL[lane % lanes], time + Millis(i32::from(held) % pace));
        moves.push(Move { at: time, action: Action::Down(lane).into() });
        moves.push(Move { at: release, action: Action::Up(lane).into() });
    }
    moves.sort_by_key(|next| next.at);
    moves
}

fn dice() -> impl Strategy<Value = Vec<(u16, usize, u16)>> {
    vec((any::<u16>(), 0..8_usize, any::<u16>()), 700)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn live_judging_in_any_batching_equals_replay_verification(
        course in any_course(),
        skill in 0..=1000_u16,
        dice in dice(),
        frames in vec(prop_oneof![1..40, 1..1500], 1..50),
    ) {
        let mut moves = course.autoplay(Skill::per_mille(skill), Seed(skill.into()));
        moves.extend(mashing(&course, 900, &dice));
        moves.sort_by_key(|next| next.at);

        let (mut live, mut live_judgments) = (Recorder::new(course.clone(), Rate::NORMAL), Vec::new());
        let (mut waiting, mut now) = (moves.iter().peekable(), Millis(-500));
        for frame in frames.iter().cycle() {
            now += Millis(*frame);
            while let Some(next) = waiting.next_if(|next| next.at < now) {
                live.act(next.at, next.action, |judgment| live_judgments.push(judgment));
            }
            live.advance(now, |judgment| live_judgments.push(judgment));
            if live.judge().is_over() {
                break;
            }
        }
        let (replay, outcome) = live.finish(|judgment| live_judgments.push(judgment));

        let (mut whole, mut judgments) = (Judge::new(&course, Rate::NORMAL), Vec::new());
        for &next in &moves {
            whole.apply(next, |judgment| judgments.push(judgment)).unwrap();
        }
        prop_assert_eq!(&whole.finish(|judgment| judgments.push(judgment)), &outcome);
        prop_assert_eq!(judgments, live_judgments);
        prop_assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap().verify(), Ok(outcome));
    }

    #[test]
    fn autoplay_scores_a_million_on_every_chart(course in any_course(), seed: u32) {
        let play = Play { moves: course.autoplay(Skill::FLAWLESS, Seed(seed)), ..Play::default() };
        prop_assert_eq!(play.verify(&course).unwrap().score, FLAWLESS);
    }

    #[test]
    fn every_run_is_over_by_the_courses_longest_time(course in any_course()) {
        let mut judge = Judge::new(&course, Rate::NORMAL);
        judge.advance(course.longest_run(), |_| {});
        prop_assert!(judge.is_over());
    }

    /// This is why such a chart can keep the first judge, and with it its id.
    #[test]
    fn both_judges_agree_on_a_chart_in_the_generators_style(course in in_style(), pace in 30..400, dice in dice()) {
        let mut written = serde_json::json!(course);
        prop_assert_eq!(std::mem::replace(&mut written["judge"], 3.into()), 1);
        let second: Course = serde_json::from_value(written).unwrap();
        let play = Play { moves: mashing(&course, pace, &dice), ..Play::default() };
        prop_assert_eq!(play.verify(&second), play.verify(&course));
    }

    #[test]
    fn random_mashing_scores_under_a_quarter(course in in_style(), pace in 8..400, dice in dice()) {
        let play = Play { moves: mashing(&course, pace, &dice), ..Play::default() };
        prop_assert!(play.verify(&course).unwrap().score < 250_000);
    }

    #[test]
    fn drumming_on_every_lane_at_once_scores_under_a_quarter(course in in_style(), pace in 60..600_usize) {
        let beats = (0..course.longest_run().0).step_by(pace);
        let press = |at| Lane::ALL.map(|lane| Move { at: Millis(at), action: Action::Down(lane).into() });
        let play = Play { moves: beats.flat_map(press).collect(), ..Play::default() };
        prop_assert!(play.verify(&course).unwrap().score < 250_000);
    }
}
