//! The rules of play, one test each.

use super::support::{Run, course, glass, level};
use pulsegrid_shared::puzzle::Action::{Begin, End, Extend, Undo};
use pulsegrid_shared::puzzle::{
    Board, Hint, Judgment, NodeId, NodeKind, PAUSE, Points, Refusal, Timing, generate,
};
use pulsegrid_shared::run::MoveError;
use pulsegrid_shared::{Millis, Seed};

fn refusal(from: u8, to: u8, reason: Refusal) -> Judgment {
    Judgment::Refuse { from: NodeId(from), to: NodeId(to), reason }
}

fn two_boards() -> [Board; 2] {
    [glass(), generate(level(3), Seed(0))]
}

#[test]
fn a_clean_par_solve_earns_every_part() {
    let mut run = Run::of([glass()]);
    run.drag(&[4, 3, 2, 0, 1, 2]);
    run.act(Begin(NodeId(5)));
    run.now = 15_000;
    run.drag_on(&[3]);
    let points = Points { level: 3000, time: 2250, par: 4500, clean: 1500, penalty: 0 };
    assert_eq!(run.judgments[6], Judgment::Complete { board: 0, level: level(2), points });
    let standing = run.judge.standing();
    assert_eq!((standing.score, standing.combo, standing.progress), (11_250, 6, 1000));
    assert!(run.judge.is_over());
    assert_eq!(run.judge.finish(|_| panic!("nothing follows")).time_needed, Millis(15_000));
}

#[test]
fn single_drags_in_any_direction_finish_but_miss_par() {
    let mut run = Run::of([glass()]);
    for edge in [[5, 3], [1, 0], [3, 4], [2, 1], [0, 2], [3, 2]] {
        run.drag(&edge);
        run.act(End);
    }
    let points = run.state().attempt().points().unwrap();
    assert_eq!((run.state().attempt().strokes(), points.par, points.clean), (6, 0, 1500));
}

#[test]
fn a_connection_to_the_same_node_or_an_existing_one_is_refused_and_the_stroke_goes_on() {
    let mut run = Run::of([glass()]);
    run.drag(&[4, 3, 3, 4]);
    let refusals = [refusal(3, 3, Refusal::SameNode), refusal(3, 4, Refusal::Existing)];
    assert_eq!(run.judgments[1..], refusals);
    assert_eq!((run.state().attempt().head(), run.judge.standing().combo), (Some(NodeId(3)), 0));
    run.drag_on(&[2]);
    let attempt = run.state().attempt();
    assert_eq!((attempt.made().len(), attempt.strokes(), attempt.mistakes()), (2, 1, 2));
}

#[test]
fn a_connection_to_or_from_a_disabled_node_is_refused() {
    let board = generate(level(11), Seed(0));
    let decoy =
        board.nodes().iter().position(|node| node.kind == NodeKind::Disabled).unwrap() as u8;
    let mut run = Run::of([board]);
    run.drag(&[0, decoy]);
    run.drag(&[decoy, 0]);
    let refusals = [refusal(0, decoy, Refusal::Disabled), refusal(decoy, 0, Refusal::Disabled)];
    assert_eq!(run.judgments, refusals);
    assert_eq!((run.state().attempt().made().len(), run.state().tally().refusals), (0, 2));
}

#[test]
fn an_extra_edge_is_a_mistake_that_neither_blocks_completion_nor_bridges_strokes() {
    let mut run = Run::of([glass()]);
    run.drag(&[4, 3, 2, 0, 1, 2, 5, 2]);
    assert_eq!(run.judgments[5], Judgment::Extra { from: NodeId(2), to: NodeId(5) });
    assert_eq!(run.judgments[6], refusal(5, 2, Refusal::Existing));
    run.drag_on(&[3]);
    let points = run.state().attempt().points().unwrap();
    assert_eq!((run.state().attempt().strokes(), points.clean, points.penalty), (2, 0, 1500));
}

#[test]
fn undo_in_mid_stroke_steps_back_and_the_mistake_stays() {
    let mut run = Run::of([glass()]);
    run.drag(&[4, 3, 0]);
    run.act(Undo);
    assert_eq!(
        run.judgments[2],
        Judgment::Undo { from: NodeId(3), to: NodeId(0), is_mistake: false }
    );
    run.drag_on(&[2, 0, 1, 2]);
    run.drag(&[3, 5]);
    let points = run.state().attempt().points().unwrap();
    assert_eq!((points.par, points.clean, points.penalty), (4500, 0, 750));
}

#[test]
fn undo_gives_a_stroke_back_with_its_first_edge_and_reopens_one_that_had_ended() {
    let mut run = Run::of([glass()]);
    run.drag(&[4, 3, 2]);
    run.drag(&[0, 1]);
    run.act(Undo);
    assert_eq!((run.state().attempt().strokes(), run.judge.standing().combo), (1, 2));
    run.act(Undo);
    assert_eq!(run.state().attempt().head(), Some(NodeId(0)));
    run.act(End);
    assert_eq!(run.state().attempt().drawing_at(), Some(NodeId(3)));
    run.drag(&[3, 2]);
    assert_eq!((run.state().attempt().strokes(), run.state().attempt().mistakes()), (1, 0));
    // With no undo, letting go ends it for good.
    run.drag(&[2, 0]);
    assert_eq!(run.state().attempt().strokes(), 2);
}

#[test]
fn a_tap_or_an_undo_of_nothing_costs_nothing() {
    let mut run = Run::of([glass()]);
    [Undo, End, Begin(NodeId(0)), End].into_iter().for_each(|action| run.act(action));
    assert_eq!((run.judgments.len(), run.state().attempt().strokes()), (0, 0));
}

#[test]
fn the_last_edge_counts_at_the_deadline_and_not_a_millisecond_later() {
    for (at, completed) in [(60_000, 1), (60_001, 0)] {
        let mut run = Run::of([glass()]);
        run.drag(&[4, 3, 2, 0, 1, 2]);
        run.drag(&[3]);
        run.advance(at);
        run.drag_on(&[5]);
        let tally = run.state().tally();
        assert_eq!((tally.completed, tally.timed_out), (completed, completed == 0));
        assert_eq!(run.score(), 9000 * completed);
    }
}

#[test]
fn time_out_ends_the_run_once_and_keeps_earlier_points() {
    let mut run = Run::of(two_boards());
    run.solve();
    let (score, judged) = (run.score(), run.judgments.len());
    run.advance(200_000);
    run.solve();
    assert_eq!(run.judgments[judged..], [Judgment::TimeOut { board: 1, level: level(3) }]);
    assert_eq!((run.score(), run.judge.is_over(), run.state().hint()), (score, true, None));
    assert_eq!(run.judge.standing().progress, 1000 * 6 / 13);
}

#[test]
fn moves_in_the_pause_count_for_nothing_and_the_next_board_comes_on_time() {
    let mut run = Run::of(two_boards());
    run.solve();
    let next = run.state().attempt().completed_at().unwrap() + PAUSE;
    let (score, judged) = (run.score(), run.judgments.len());
    run.act(Undo);
    run.solve();
    run.act(Extend(NodeId(200)));
    run.advance(next.0 - 1);
    assert_eq!((run.score(), run.judgments.len(), run.state().index()), (score, judged, 0));
    run.advance(next.0);
    let attempt = run.state().attempt();
    assert_eq!((run.state().index(), attempt.appeared(), attempt.head()), (1, next, None));
    assert_eq!(attempt.deadline(), Some(next + Millis(58_000)));
}

#[test]
fn moves_before_the_first_board_or_after_the_last_count_for_nothing() {
    let mut run = Run::of([glass()]);
    run.now = -3000;
    run.solve();
    assert_eq!(run.judgments, []);
    run.now = 1000;
    run.solve();
    let score = run.score();
    run.now = 9000;
    run.act(Undo);
    run.solve();
    assert_eq!((run.score(), run.judgments.len()), (score, 7));
}

#[test]
fn the_longest_run_is_every_deadline_and_pause() {
    let course = course(two_boards(), Timing::Timed);
    assert_eq!(course.longest_run(), Millis(60_000 + 1600 + 58_000 + 1));
}

#[test]
fn an_untimed_board_waits_and_pays_nothing_for_time() {
    let mut run = Run::of_course(&course(two_boards(), Timing::Untimed));
    run.advance(86_400_000);
    run.solve();
    assert_eq!((run.score(), run.state().attempt().deadline()), (9000, None));
    run.judge.finish(|judgment| panic!("{judgment:?}"));
    assert!(run.judge.is_over() && !run.state().tally().timed_out);
}

#[test]
fn impossible_moves_are_errors_that_change_nothing() {
    let mut run = Run::of([glass()]);
    assert_eq!(run.try_act(Extend(NodeId(0))), Err(MoveError::NoStroke { at: Millis(1000) }));
    let unknown = |at, node| Err(MoveError::UnknownNode { at: Millis(at), node });
    assert_eq!(run.try_act(Begin(NodeId(6))), unknown(1100, 6));
    run.drag(&[0]);
    assert_eq!(run.try_act(Extend(NodeId(255))), unknown(1300, 255));
    assert_eq!((run.judgments.len(), run.state().attempt().head()), (0, Some(NodeId(0))));
}

#[test]
fn a_whole_board_may_come_in_one_frame_but_not_as_it_appears() {
    for (at, result) in [(149, Err(MoveError::TooFast { at: Millis(149) })), (150, Ok(()))] {
        let mut run = Run::of([glass()]);
        let first = [3, 2, 0, 1, 2].map(|node| Extend(NodeId(node)));
        for action in [Begin(NodeId(4))].into_iter().chain(first).chain([Begin(NodeId(3))]) {
            run.now = at;
            run.act(action);
        }
        run.now = at;
        assert_eq!(run.try_act(Extend(NodeId(5))), result);
        assert_eq!(run.judge.is_over(), result.is_ok());
    }
}

#[test]
fn a_hint_goes_on_with_the_stroke_or_says_where_to_begin() {
    let hint = |run: &Run| run.state().hint().map(|Hint { from, to, .. }| [from.0, to.0]);
    let mut run = Run::of([glass()]);
    assert_eq!(hint(&run), Some([4, 3]));
    run.drag(&[4, 3]);
    assert_eq!(hint(&run), Some([3, 2]));
    run.drag_on(&[5]);
    assert!([[3, 2], [2, 0], [2, 1]].contains(&hint(&run).unwrap()));
}

/// Every pair is tried at ten moves a second, far faster than a hand, until the board gives in.
#[test]
fn connecting_everything_scores_far_below_a_clean_solve() {
    for number in 1..=30 {
        let (mut everything, mut clean) = (0, 0);
        for board in (0..20).map(|seed| generate(level(number), Seed(seed))) {
            let nodes = board.nodes().len() as u8;
            let (mut masher, mut solver) = (Run::of([board.clone()]), Run::of([board]));
            (0..nodes).for_each(|from| (from + 1..nodes).for_each(|to| masher.drag(&[from, to])));
            assert_eq!(masher.state().tally().completed, 1);
            solver.now = 20_000;
            solver.solve();
            (everything, clean) = (everything + masher.score(), clean + solver.score());
        }
        let percent = 100 * everything / clean;
        println!("level {number}: {percent}% of a clean solve");
        assert!(percent <= if number <= 2 { 20 } else { 10 }, "level {number}: {percent}%");
    }
}
