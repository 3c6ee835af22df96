//! What the second version of the rules adds: arrows, restarts, and a par that takes thought.

mod puzzle_support;

use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::Action::{End, Restart, Undo};
use pulsegrid_shared::puzzle::{
    Arrow, Board, BoardError, BoardSet, Edge, Judgment, NodeId, PAUSE, RESTART_COST, Reason, Role,
    Rule, Timing, Way, generate,
};
use pulsegrid_shared::run::{Course, MoveError};
use puzzle_support::walker::Walker;
use puzzle_support::{Run, course, glass_json, level, loops, loops_json};
use serde_json::{Value, from_value, json};

fn judged_by(judge: u16, board: Value) -> serde_json::Result<Course> {
    from_value(
        json!({"judge": judge, "content": {"puzzle": {"timing": "timed", "boards": [board]}}}),
    )
}

#[test]
fn an_edge_against_its_arrow_is_made_with_no_mistake_as_a_stroke_of_its_own() {
    let mut run = Run::of([loops()]);
    run.drag(&[0, 1, 2, 3, 1, 4, 6, 5, 4]);
    assert_eq!(run.judgments[2], Judgment::Connect { from: NodeId(2), to: NodeId(3) });
    let (attempt, tally) = (run.state().attempt(), run.state().tally());
    assert_eq!((attempt.strokes(), attempt.mistakes(), attempt.points().unwrap().par), (3, 0, 0));
    assert_eq!((tally.completed, tally.pars().collect::<Vec<_>>()), (1, vec![false]));
}

#[test]
fn par_is_out_of_reach_at_the_very_move_that_loses_it() {
    let is_in_reach = |nodes: &[u8], lets_go: bool| {
        let mut run = Run::of([loops()]);
        run.drag(nodes);
        lets_go.then(|| run.act(End));
        run.state().attempt().is_par_in_reach()
    };
    assert!(is_in_reach(&[0, 1, 3], false) && is_in_reach(&[2], true));
    // Into a loop the wrong way, over the bridge too soon, from the target, and letting go.
    assert!(!is_in_reach(&[0, 1, 2], false) && !is_in_reach(&[0, 1, 4], false));
    assert!(!is_in_reach(&[4, 1], false) && !is_in_reach(&[0, 1, 3], true));
}

#[test]
fn undoing_the_edge_that_lost_par_is_a_mistake_and_any_other_undo_is_free() {
    let mut run = Run::of([loops()]);
    run.drag(&[0, 1, 3]);
    run.act(Undo);
    run.drag_on(&[4, 6]);
    run.act(Undo);
    assert_eq!(run.state().attempt().mistakes(), 0);
    run.act(Undo);
    run.drag_on(&[3, 2, 1, 4, 6, 5, 4]);
    let points = run.state().attempt().points().unwrap();
    assert_eq!((points.par, points.clean, points.penalty), (6000, 0, 1000));
    assert_eq!((run.state().tally().costly_undos, run.state().tally().mistakes()), (1, 1));
}

#[test]
fn a_restart_costs_five_seconds_and_nothing_else() {
    let (mut restarted, mut waited) = (Run::of([loops()]), Run::of([loops()]));
    restarted.drag(&[0, 1, 2, 3]);
    restarted.act(Restart);
    // With nothing drawn, a second one is free.
    restarted.act(Restart);
    assert_eq!(restarted.judgments.last(), Some(&Judgment::Restart { board: 0 }));
    assert_eq!(restarted.judge.standing(), waited.judge.standing());
    for (run, now) in [(&mut restarted, 20_000), (&mut waited, 25_000)] {
        run.now = now;
        run.solve();
    }
    assert_eq!((restarted.score(), restarted.state().tally().restarts), (waited.score(), 1));
}

#[test]
fn a_restart_forgives_no_mistake_and_with_no_time_to_pay_ends_the_run() {
    let mut run = Run::of([loops()]);
    run.drag(&[0, 1, 2]);
    run.act(Undo);
    run.now = 56_000;
    run.act(Restart);
    assert_eq!((run.state().attempt().mistakes(), run.judge.is_over()), (1, false));
    run.advance(56_001);
    assert!(run.state().tally().timed_out);
}

#[test]
fn par_in_30_seconds_beats_one_stroke_more_in_8_at_every_level() {
    for board in (1..=30).map(|number| generate(level(number), Seed(0))) {
        let (mut slow, mut fast) = (Run::of([board.clone()]), Run::of([board.clone()]));
        slow.now = 30_000;
        slow.solve();
        let mut strokes = board.solution();
        let longest = strokes.iter_mut().max_by_key(|stroke| stroke.len()).unwrap();
        let rest = longest.split_off(1);
        longest.push(rest[0]);
        fast.now = 5000;
        for stroke in strokes.iter().chain([&rest]) {
            fast.drag(&stroke.iter().map(|node| node.0).collect::<Vec<_>>());
        }
        assert!(fast.state().attempt().strokes() == board.par() + 1 && fast.now <= 8000);
        assert!(slow.score() > fast.score() && fast.score() > 0);
    }
}

#[test]
fn a_hint_gives_the_deductions_that_lead_to_its_edge() {
    let mut run = Run::of([loops()]);
    run.drag(&[0, 1]);
    let hint = run.state().hint().unwrap();
    assert_eq!((hint.to, hint.reason, hint.depth), (NodeId(3), Reason::BridgeLast(NodeId(4)), 1));
    let [deduction] = hint.deductions[..] else { panic!("{hint:?}") };
    assert_eq!(
        (deduction.node, deduction.role, deduction.rule),
        (NodeId(3), Role::Through, Rule::Balance(Way::In))
    );
    assert!(deduction.edges().eq([[NodeId(1), NodeId(3)]]));
    run.drag_on(&[2]);
    assert_eq!(run.state().hint().unwrap().reason, Reason::FewestStrokes);
}

/// The walker leads the way into positions that the solver would not have chosen.
#[test]
fn while_par_is_in_reach_every_hint_is_deduced_and_every_deduction_is_true() {
    for (number, seed) in (4..=30).flat_map(|number| (0..4).map(move |seed| (number, seed))) {
        let board = generate(level(number), Seed(seed));
        let solution = board.solution();
        let is_true = |edge: [NodeId; 2]| {
            solution.iter().any(|stroke| stroke.windows(2).any(|step| step == edge))
        };
        for walk in 0..10 {
            let mut run = Run::of([board.clone()]);
            for stroke in Walker::Wary.strokes(&board, walk) {
                run.drag(&stroke[..1]);
                for node in &stroke[1..] {
                    let hint = run.state().hint().unwrap();
                    let is_deduced = hint.reason != Reason::FewestStrokes;
                    assert_eq!(is_deduced, run.state().attempt().is_par_in_reach(), "{board:?}");
                    assert!(hint.deductions.iter().flat_map(|it| it.edges()).all(is_true));
                    run.drag_on(&[*node]);
                }
            }
        }
    }
}

/// An ordinary hand draws an edge in this long, and the planner takes as long again for each round
/// of deduction before it.
const STEP_MS: i32 = 600;

fn next_board(run: &mut Run) {
    let end = run.state().attempt().completed_at();
    run.advance(end.map_or(run.now, |end| (end + PAUSE).0));
}

/// Follows the hints, and gives the score and each board's time.
fn plan(set: &BoardSet) -> (u32, Vec<i32>) {
    let (mut run, mut times) = (Run::of(set.boards()), Vec::new());
    for _ in set.boards() {
        while let Some(hint) = run.state().hint() {
            if run.state().attempt().head() != Some(hint.from) {
                run.drag(&[hint.from.0]);
            }
            run.now += STEP_MS * (1 + hint.depth as i32) - 100;
            run.drag_on(&[hint.to.0]);
        }
        let attempt = run.state().attempt();
        times.push((attempt.completed_at().expect("the planner has time") - attempt.appeared()).0);
        next_board(&mut run);
    }
    (run.score(), times)
}

/// Draws each board once, in a third of the planner's time.
fn walk(set: &BoardSet, walker: Walker, planned: &[i32], seed: u64) -> u32 {
    let mut run = Run::of(set.boards());
    run.now = 0;
    for (board, time) in set.boards().iter().zip(planned) {
        let strokes = walker.strokes(board, seed);
        run.now += (time / 3 - 100 * strokes.concat().len() as i32).max(0);
        strokes.iter().for_each(|stroke| run.drag(stroke));
        next_board(&mut run);
    }
    run.score()
}

/// Takes the first edge that has not failed it yet, starting at the source and preferring arrows.
/// When the screen says that par is lost, it restarts, while it has the time to finish.
fn guess_and_restart(set: &BoardSet, edge_ms: i32) -> u32 {
    let mut run = Run::of(set.boards());
    for board in set.boards() {
        let both_ways = board.edges().iter().flat_map(|&Edge([a, b])| [[a, b], [b, a]]);
        let mut steps: Vec<_> =
            both_ways.filter(|&[a, b]| !board.arrows().contains(&Arrow([b, a]))).collect();
        steps.sort_by_key(|&step| {
            (step[0] != board.source(), !board.arrows().contains(&Arrow(step)))
        });
        let mut failed = Vec::new();
        while run.state().hint().is_some() {
            let attempt = run.state().attempt();
            let (drawn, head) = (attempt.made().len(), attempt.head());
            let is_left = |step: &&[NodeId; 2]| {
                attempt
                    .made()
                    .iter()
                    .all(|made| !(step.contains(&made.from) && step.contains(&made.to)))
            };
            let is_odd = |node| {
                board
                    .edges()
                    .iter()
                    .filter(|edge| edge.0.contains(&node) && is_left(&&edge.0))
                    .count()
                    % 2
                    == 1
            };
            let choices = steps.iter().filter(is_left);
            let rank = |step: &&[NodeId; 2]| {
                (failed.contains(&(drawn, **step)), Some(step[0]) != head, !is_odd(step[0]))
            };
            let [from, to] = *choices.min_by_key(rank).unwrap();
            if head != Some(from) {
                run.drag(&[from.0]);
            }
            run.now += edge_ms - 100;
            run.drag_on(&[to.0]);
            let attempt = run.state().attempt();
            let spare = attempt.deadline().unwrap().0 - RESTART_COST.0 - run.now;
            if attempt.made().last().is_some_and(|made| made.loses_par)
                && spare > (edge_ms + 50) * board.edges().len() as i32
            {
                failed.push((drawn, [from, to]));
                run.act(Restart);
            }
        }
        next_board(&mut run);
    }
    run.score()
}

#[test]
fn a_planner_outscores_a_walker_on_19_dailies_in_20_and_a_guesser_with_the_same_hands_on_most() {
    let dailies = std::env::var("PULSEGRID_SEEDS").map_or(20, |text| text.parse().unwrap());
    let mut wins = [0; 4];
    for seed in 0..dailies {
        let set = BoardSet::daily(Seed(seed));
        let (planned, times) = plan(&set);
        let [random, wary] =
            [Walker::Random, Walker::Wary].map(|it| walk(&set, it, &times, seed.into()));
        let [guessed, guessed_fast] = [STEP_MS, STEP_MS / 3].map(|ms| guess_and_restart(&set, ms));
        for (wins, score) in wins.iter_mut().zip([random, wary, guessed, guessed_fast]) {
            *wins += u32::from(planned > score);
        }
    }
    println!(
        "of {dailies} dailies, it beats the random and wary walkers, and the usual and fast guessers, on {wins:?}"
    );
    let [random, wary, guesser, _] = wins;
    assert!(20 * random.min(wary) >= 19 * dailies && 4 * guesser >= 3 * dailies);
}

#[test]
fn written_arrows_must_lie_on_the_pattern_and_leave_par_in_reach() {
    let cases = [
        (json!([[0, 2]]), BoardError::BadArrow(0)),
        (json!([[200, 2]]), BoardError::BadArrow(0)),
        (json!([[6, 5], [3, 2]]), BoardError::BadArrow(1)),
        (json!([[2, 3], [3, 2]]), BoardError::BadArrow(1)),
        (json!([[1, 2], [3, 2]]), BoardError::ParOutOfReach),
    ];
    for (arrows, expected) in cases {
        let mut written = loops_json();
        written["arrows"] = arrows;
        assert_eq!(from_value::<Board>(written).unwrap_err().to_string(), expected.to_string());
    }
}

#[test]
fn a_course_id_covers_the_arrows_and_the_judge() {
    let mut turned = loops_json();
    turned["arrows"][0] = json!([2, 3]);
    assert_ne!(course([loops()], Timing::Timed).id(), judged_by(2, turned).unwrap().id());
    assert_ne!(judged_by(1, glass_json()).unwrap().id(), judged_by(2, glass_json()).unwrap().id());
}

#[test]
fn the_first_rules_have_no_arrows_no_restart_and_no_price_on_an_undo() {
    assert!(judged_by(1, loops_json()).unwrap_err().to_string().contains("cannot judge"));
    let mut run = Run::of_course(&judged_by(1, glass_json()).unwrap());
    run.drag(&[0, 1]);
    assert!(matches!(run.try_act(Restart), Err(MoveError::NoRestart { .. })));
    run.act(Undo);
    run.solve();
    let points = run.state().attempt().points().unwrap();
    assert_eq!((points.par, points.clean), (1500, 1500));
}
