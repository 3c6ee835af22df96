//! What the second version of the rules adds: arrows, restarts, and a par that takes thought.

use super::support::walker::Walker;
use super::support::{Run, course, glass_json, level, loops, loops_json};
use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::Action::{End, Restart, Undo};
use pulsegrid_shared::puzzle::{
    Board, BoardError, Judgment, NodeId, Reason, Role, Rule, Timing, Way, generate,
};
use pulsegrid_shared::run::{Course, MoveError};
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
fn undoing_the_edge_that_lost_par_brings_par_back_even_after_letting_go() {
    let mut run = Run::of([loops()]);
    run.drag(&[0, 1, 4]);
    [End, Undo].into_iter().for_each(|action| run.act(action));
    assert!(run.state().attempt().is_par_in_reach());
    run.drag(&[1, 3, 2, 1, 4, 6, 5, 4]);
    assert_eq!((run.state().tally().at_par, run.state().tally().mistakes()), (1, 1));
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
fn the_first_rules_have_no_arrows_no_restart_and_an_undo_that_is_free_and_reopens_nothing() {
    assert!(judged_by(1, loops_json()).unwrap_err().to_string().contains("cannot judge"));
    let mut run = Run::of_course(&judged_by(1, glass_json()).unwrap());
    run.drag(&[0, 1]);
    assert!(matches!(run.try_act(Restart), Err(MoveError::NoRestart { .. })));
    run.act(Undo);
    run.drag(&[4, 3, 2]);
    [End, Undo].into_iter().for_each(|action| run.act(action));
    assert_eq!(run.state().attempt().drawing_at(), None);
    run.act(Undo);
    run.solve();
    let points = run.state().attempt().points().unwrap();
    assert_eq!((points.par, points.clean), (1500, 1500));
}
