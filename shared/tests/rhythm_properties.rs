//! What holds for every chart and every way of playing it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::{self, Action, Chart, Difficulty, FLAWLESS, Lane, Note};
use pulsegrid_shared::run::{Course, Judge, Move, Play, Rate, Recorder, Replay, Skill};
use pulsegrid_shared::{ComposedId, FileHash, Millis, Seed, SongId};

fn config() -> Config {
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
                Difficulty::ALL[difficulty],
                Seed(seed),
            );
            chart.unwrap().into()
        },
    )
}

/// A chart packed as tightly as the rules allow: each random note is kept if it fits.
fn crowded() -> impl Strategy<Value = Course> {
    let note = (prop_oneof![Just(0), 0..80], 0..8_usize, prop_oneof![9 => Just(0), 1 => 1..900]);
    (0..5_usize, vec(note, 900)).prop_map(|(difficulty, wishes)| {
        let (song, difficulty) = (SongId::File(FileHash([1; 32])), Difficulty::ALL[difficulty]);
        let chart = |notes: &[Note]| Chart::new(song, difficulty, Seed(0), notes.to_vec());
        let (mut notes, mut time) = (Vec::new(), 0);
        for (step, lane, hold) in wishes {
            time += step;
            notes.push(Note { time: Millis(time), lane: Lane::ALL[lane], hold: Millis(hold) });
            if chart(&notes).is_err() {
                notes.pop();
            }
        }
        chart(&notes).unwrap().into()
    })
}

fn any_course() -> impl Strategy<Value = Course> {
    prop_oneof![generated(), crowded()]
}

/// Random lanes, pressed about every `pace` ms for as long as the course lasts.
fn mashing(course: &Course, pace: i32, dice: &[(u16, usize, u16)]) -> Vec<Move> {
    let (mut moves, mut time) = (Vec::new(), Millis::ZERO);
    for &(gap, lane, held) in dice.iter().cycle() {
        time += Millis(1 + i32::from(gap) % (2 * pace));
        if time > course.content().longest_run() {
            break;
        }
        let (lane, release) = (Lane::ALL[lane], time + Millis(i32::from(held) % pace));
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
    fn random_mashing_scores_under_a_quarter(course in any_course(), pace in 8..400, dice in dice()) {
        let play = Play { moves: mashing(&course, pace, &dice), ..Play::default() };
        prop_assert!(play.verify(&course).unwrap().score < 250_000);
    }

    #[test]
    fn drumming_on_every_lane_at_once_scores_under_a_quarter(course in any_course(), pace in 60..600_usize) {
        let beats = (0..course.content().longest_run().0).step_by(pace);
        let press = |at| Lane::ALL.map(|lane| Move { at: Millis(at), action: Action::Down(lane).into() });
        let play = Play { moves: beats.flat_map(press).collect(), ..Play::default() };
        prop_assert!(play.verify(&course).unwrap().score < 250_000);
    }
}
