//! Whole runs: courses as written, replays, checkpoints and bots.

use super::support::{Run, course, glass, glass_json, level};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::puzzle::{
    Action, Arrow, Board, BoardError, BoardSet, Hint, NodeId, SetError, Tally, Timing, generate,
};
use pulsegrid_shared::rhythm::{Chart, Lane, Note};
use pulsegrid_shared::run::{
    self, Checkpoint, Course, Judge, Judgment, Move, MoveError, Outcome, Play, Rate, Recorder,
    Replay, Skill, State,
};
use pulsegrid_shared::{Millis, Seed, SongId, SoundHash};
use serde_json::{Value, from_value, json, to_value};

fn play(moves: Vec<Move>) -> Play {
    Play { moves, ..Play::default() }
}

fn tally(outcome: &Outcome) -> Tally {
    let run::Tally::Puzzle(tally) = outcome.tally else { panic!("not a puzzle") };
    tally
}

fn one_note() -> Course {
    let note = Note { time: Millis(500), lane: Lane::ALL[0], hold: Millis::ZERO };
    let song = SongId::File(SoundHash([0; 32]));
    Chart::generated(song, LaneCount::EIGHT, Difficulty::ALL[0], Seed(0), vec![note])
        .unwrap()
        .into()
}

#[test]
fn each_kind_of_course_has_its_levels_and_survives_writing() {
    let seed = Seed(9);
    let sets: [(_, Vec<u32>); 5] = [
        (BoardSet::ladder(seed), (1..=30).collect()),
        (BoardSet::daily(seed), vec![4, 8, 12, 18, 26]),
        (BoardSet::race(seed), vec![5, 9, 16]),
        (BoardSet::practice(level(31), seed, Timing::Untimed), (31..=60).collect()),
        (BoardSet::practice(level(u32::MAX), seed, Timing::Timed), vec![u32::MAX]),
    ];
    for (set, levels) in sets {
        let boards: Vec<_> = levels.iter().map(|&number| generate(level(number), seed)).collect();
        // A daily's finale is picked from many boards.
        let usual = if levels.len() == 5 { 4 } else { levels.len() };
        assert_eq!(set.boards()[..usual], boards[..usual]);
        assert!(set.boards().iter().map(|board| board.level().number()).eq(levels));
        let course = Course::from(set);
        assert_eq!(from_value::<Course>(to_value(&course).unwrap()).unwrap(), course);
    }
}

#[test]
fn a_course_id_covers_the_timing_and_the_boards() {
    let mut moved = glass_json();
    moved["nodes"][0]["x"] = json!(101);
    let id = course([glass()], Timing::Timed).id();
    assert_ne!(id, course([glass()], Timing::Untimed).id());
    assert_ne!(id, course([from_value(moved).unwrap()], Timing::Timed).id());
}

#[test]
fn a_written_board_that_breaks_a_rule_is_refused_by_name() {
    let node = |x: i32, y: i32| json!({"x": x, "y": y, "kind": "normal"});
    let cases: [(&str, Value, BoardError); 13] = [
        ("/level", json!(3), BoardError::NodeCount),
        ("/edges", json!([]), BoardError::EdgeCount),
        ("/time_limit_s", json!(600), BoardError::TimeLimit),
        ("/par", json!(3), BoardError::Par),
        ("/edges/5", json!([3, 200]), BoardError::BadEdge(5)),
        ("/edges/5", json!([3, 4]), BoardError::BadEdge(5)),
        ("/edges/5", json!([5, 5]), BoardError::BadEdge(5)),
        (
            "/edges",
            json!([[0, 1], [0, 2], [0, 3], [1, 2], [2, 3], [4, 5]]),
            BoardError::Disconnected,
        ),
        ("/nodes/5/kind", json!("source"), BoardError::Terminals),
        ("/nodes/0", node(i32::MIN, 100), BoardError::NearBorder(0)),
        ("/nodes/5", node(659, 900), BoardError::NearNode(5)),
        ("/nodes/5", node(700, 149), BoardError::NearEdge(5)),
        ("/nodes/5", node(590, 300), BoardError::NarrowAngle(3)),
    ];
    for (pointer, value, expected) in cases {
        let mut written = glass_json();
        *written.pointer_mut(pointer).unwrap() = value;
        assert_eq!(from_value::<Board>(written).unwrap_err().to_string(), expected.to_string());
    }
}

#[test]
fn a_written_course_needs_a_bounded_rising_list_of_boards() {
    let cases = [(0, SetError::BoardCount), (101, SetError::BoardCount), (2, SetError::LevelOrder)];
    for (copies, expected) in cases {
        let written = json!({"timing": "timed", "boards": vec![glass_json(); copies]});
        assert_eq!(from_value::<BoardSet>(written).unwrap_err().to_string(), expected.to_string());
    }
}

/// The values are those of judge version 1, and must hold for as long as its replays exist.
#[test]
fn a_written_replay_keeps_its_id_score_and_checkpoint() {
    let written = json!({
        "pulsegrid_replay": 1,
        "course": {"judge": 1, "content": {"puzzle": {"timing": "timed", "boards": [glass_json()]}}},
        "play": {"rate": 100, "aids": [], "moves": [
            [900, "begin", 4], [1200, "extend", 3], [1500, "extend", 0], [1900, "undo", 0],
            [2300, "extend", 2], [2600, "extend", 0], [2900, "extend", 1], [3200, "extend", 2],
            [3200, "end", 0], [3700, "begin", 3], [6000, "extend", 5],
        ]},
    });
    let replay = Replay::from_bytes(written.to_string().as_bytes()).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&replay.to_bytes()).unwrap(), written);
    let outcome = replay.verify().unwrap();
    assert_eq!(outcome.score, 3000 + 2700 + 1500 - 750);
    let checkpoints = json!([{"index": 0, "at": 6000, "hash": "3484ac3799fc9b469378182b69ddec27"}]);
    assert_eq!(
        (replay.course.id().to_string(), to_value(&outcome.checkpoints).unwrap()),
        ("c10fcb9da0245e1e727e95739edd2a0e".into(), checkpoints.clone())
    );
    assert_eq!(from_value::<Vec<Checkpoint>>(checkpoints).unwrap(), outcome.checkpoints);
}

#[test]
fn a_replay_with_impossible_moves_or_times_is_refused() {
    let puzzle = course([glass()], Timing::Timed);
    let error = |course, moves| play(from_value(moves).unwrap()).verify(course).unwrap_err();
    let at = Millis(700);
    let backwards = json!([[900, "begin", 4], [700, "extend", 3]]);
    assert_eq!(error(&puzzle, backwards), MoveError::Backwards { at, reached: Millis(900) });
    let lifted = json!([[500, "begin", 4], [600, "end", 0], [700, "extend", 3]]);
    assert_eq!(error(&puzzle, lifted), MoveError::NoStroke { at });
    assert_eq!(error(&puzzle, json!([[700, "down", 1]])), MoveError::WrongMode { at });
    let rhythm = one_note();
    assert_eq!(error(&rhythm, json!([[700, "begin", 1]])), MoveError::WrongMode { at });
    assert!(from_value::<Move>(json!([700, "undo", 1])).is_err());
}

#[test]
fn a_checkpoint_covers_the_moves_up_to_its_board_and_no_later() {
    let course = Course::from(BoardSet::race(Seed(1)));
    let mut moves = course.autoplay(Skill::FLAWLESS, Seed(1));
    let honest = play(moves.clone()).verify(&course).unwrap().checkpoints;
    assert!(honest.iter().map(|checkpoint| checkpoint.index).eq(0..3));
    moves.iter_mut().find(|next| next.at > honest[0].at).unwrap().at += Millis(1);
    let edited = play(moves).verify(&course).unwrap().checkpoints;
    assert_eq!([0, 1, 2].map(|index| edited[index] == honest[index]), [true, false, false]);
}

#[test]
fn rhythm_has_no_checkpoints() {
    let course = one_note();
    let outcome = play(course.autoplay(Skill::FLAWLESS, Seed(0))).verify(&course).unwrap();
    assert_eq!((outcome.score, outcome.checkpoints), (1_000_000, vec![]));
}

#[test]
fn a_flawless_bot_climbs_the_ladder_clean_and_at_par() {
    for seed in (0..5).map(Seed) {
        let course = Course::from(BoardSet::ladder(seed));
        let outcome = play(course.autoplay(Skill::FLAWLESS, seed)).verify(&course).unwrap();
        let tally = tally(&outcome);
        assert_eq!((tally.completed, tally.at_par, tally.clean), (30, 30, 30));
        println!("{} points in {:?}", outcome.score, outcome.time_needed);
        assert!((300_000..500_000).contains(&outcome.time_needed.0));
    }
}

#[test]
fn a_novice_clears_ten_levels_in_over_four_runs_of_five() {
    const RUNS: u32 = 200;
    let (mut cleared, mut edges, mut slips, mut playing) = (0, 0, 0, 0);
    for seed in (0..RUNS).map(Seed) {
        let boards: Vec<_> = (1..=10).map(|number| generate(level(number), seed)).collect();
        let course = course(boards.clone(), Timing::Timed);
        let outcome = play(course.autoplay(Skill::per_mille(200), seed)).verify(&course).unwrap();
        if tally(&outcome).completed == 10 {
            cleared += 1;
            edges += boards.iter().map(|board| board.edges().len() as u32).sum::<u32>();
            slips += tally(&outcome).mistakes();
            playing += outcome.time_needed.0 as u32 - 9 * 1600;
        }
    }
    let (pace, slip_rate) = (playing / edges, 1000 * slips / edges);
    println!("{cleared} of {RUNS} cleared; {pace} ms an edge; {slip_rate} slips in 1000 edges");
    assert!(cleared * 5 > RUNS * 4);
    assert!((1900..2500).contains(&pace) && (90..=110).contains(&slip_rate));
}

/// The fewest new strokes that draw `left`, by trying every order.
fn fewest_strokes(left: &[[NodeId; 2]], arrows: &[Arrow], head: Option<NodeId>) -> u32 {
    let after = |index: usize, to| {
        fewest_strokes(&[&left[..index], &left[index + 1..]].concat(), arrows, to)
    };
    let steps = || {
        let steps =
            (0..left.len()).flat_map(|i| [0, 1].map(|end| (i, left[i][end], left[i][1 - end])));
        steps.filter(|&(_, from, to)| !arrows.contains(&Arrow([to, from])))
    };
    let going_on = steps().filter(|step| Some(step.1) == head).map(|(i, _, to)| after(i, Some(to)));
    let starting = || steps().map(|(index, _, to)| 1 + after(index, Some(to))).min().unwrap_or(0);
    going_on.min().unwrap_or_else(starting)
}

fn any_action() -> impl Strategy<Value = Action> {
    let node = || (0..11_u8).prop_map(NodeId);
    prop_oneof![
        2 => node().prop_map(Action::Begin),
        5 => node().prop_map(Action::Extend),
        1 => Just(Action::End),
        2 => Just(Action::Undo),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A step with no action follows the hint, so that runs get somewhere.
    #[test]
    fn a_live_run_in_any_batching_equals_its_replay(
        seed: u32,
        steps in prop::collection::vec(
            (-40..1500, prop::option::weighted(0.3, prop_oneof![40 => any_action(), 1 => Just(Action::Restart)]), prop::option::of(-300..300)),
            0..220,
        ),
    ) {
        let course = Course::from(BoardSet::race(Seed(seed)));
        let mut recorder = Recorder::new(course.clone(), Rate::NORMAL);
        let (mut live, mut now) = (Vec::new(), Millis(-500));
        for (wait, action, frame) in steps {
            now += Millis(wait);
            if let Some(lead) = frame {
                recorder.advance(now + Millis(lead), |judgment| live.push(judgment));
            }
            let State::Puzzle(state) = recorder.judge().state() else { unreachable!() };
            let attempt = state.attempt();
            prop_assert!(attempt.points().is_none() || attempt.strokes() >= state.board().par());
            let hinted = state.hint().map(|Hint { from, to, .. }| {
                if attempt.head() == Some(from) { Action::Extend(to) } else { Action::Begin(from) }
            });
            let action = action.or(hinted).unwrap_or(Action::End);
            recorder.act(now, action.into(), |judgment| live.push(judgment));
        }
        let sent = recorder.checkpoints().to_vec();
        let (replay, outcome) = recorder.finish(|judgment| live.push(judgment));
        prop_assert_eq!(&sent, &outcome.checkpoints);
        prop_assert_eq!(sent.len() as u32, tally(&outcome).completed);
        prop_assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap().verify(), Ok(outcome));

        let (mut judge, mut replayed) = (Judge::new(&course, Rate::NORMAL), Vec::new());
        for &next in &replay.play.moves {
            judge.apply(next, |judgment| replayed.push(judgment)).unwrap();
        }
        judge.finish(|judgment| replayed.push(judgment));
        prop_assert_eq!(&live, &replayed);
        // Judgments are written with no mode's tag, and must still read back as the puzzle's.
        prop_assert_eq!(from_value::<Vec<Judgment>>(to_value(&live).unwrap()).unwrap(), live);
    }

    #[test]
    fn hints_finish_any_position_in_the_fewest_strokes(
        seed: u32,
        number in 1..=5_u32,
        opening in prop::collection::vec(any_action(), 0..30),
    ) {
        let board = generate(level(number), Seed(seed));
        let mut run = Run::of([board.clone()]);
        for action in opening {
            run.try_act(action).ok();
        }
        // Ending on a real edge, or with the pointer lifted, makes it plain which stroke is open.
        if !matches!(run.judgments.last(), Some(pulsegrid_shared::puzzle::Judgment::Connect { .. })) {
            run.act(Action::End);
        } else if let Some(Hint { from, to, .. }) = run.state().hint() {
            run.drag(&[from.0, to.0]);
        }
        let attempt = run.state().attempt();
        let is_made = |ends: &[NodeId; 2]| {
            attempt.made().iter().any(|made| ends.contains(&made.from) && ends.contains(&made.to))
        };
        let left: Vec<_> = board.edges().iter().map(|edge| edge.0).filter(|e| !is_made(e)).collect();
        let best = attempt.strokes() + fewest_strokes(&left, board.arrows(), attempt.drawing_at());
        prop_assert_eq!(attempt.is_par_in_reach(), best == board.par());
        for _ in &left {
            let Hint { from, to, .. } = run.state().hint().unwrap();
            if run.state().attempt().head() != Some(from) {
                run.drag(&[from.0]);
            }
            run.drag_on(&[to.0]);
        }
        prop_assert_eq!((run.state().tally().completed, run.state().attempt().strokes()), (1, best));
    }
}
