//! Whether thought pays: a planner plays dailies against those who do not think.
//! `PULSEGRID_SEEDS` says how many.

use super::support::Run;
use super::support::walker::Walker;
use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::Action::Restart;
use pulsegrid_shared::puzzle::{Arrow, BoardSet, Edge, NodeId, PAUSE, RESTART_COST};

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
