//! Finds the fewest strokes from any position, by trying each edge against their exact count.

use std::cmp::Reverse;

use super::deduction::Knowledge;
use super::graph::reach;
use super::position::Position;
use super::{Board, NodeId};

/// Among the steps that cost the fewest strokes, takes one that leaves the source, keeps a way open
/// to the target and stops there, and else the straightest.
pub(super) fn best_step(board: &Board, position: &Position) -> Option<[usize; 2]> {
    let Position { arrows, source, target, last_step, .. } = *position;
    let point = |node: usize| board.nodes()[node].point();
    let rank = |&[from, to]: &[usize; 2]| {
        let after = position.after([from, to]);
        let (is_new, is_unwanted, straightness) = match last_step {
            None => (true, false, 0),
            Some([_, head]) if from != head => (true, head != target, 0),
            Some([before, head]) => {
                let (came, goes) = (point(head) - point(before), point(to) - point(head));
                let lengths = i64::from(came.length()) * i64::from(goes.length());
                (false, head == target, 1000 * came.dot(goes) / lengths)
            }
        };
        let strokes = u32::from(is_new) + after.strokes_needed();
        let ahead = reach(1 << to, |node| after.left.neighbours(node) & !arrows.ins(node));
        (strokes, is_unwanted, from != source, ahead & (1 << target) == 0, Reverse(straightness))
    };
    position.steps().min_by_key(rank)
}

/// Par strokes that draw the board.
pub(super) fn solve(board: &Board) -> Vec<Vec<NodeId>> {
    let mut position = board.opening();
    // With every direction known, a path that seems to reach the target really does.
    let ways = Knowledge::of(&position).all_ways().map(|arrows| Position { arrows, ..position });
    position = ways.filter(|it| it.strokes_needed() == board.par()).unwrap_or(position);
    let mut strokes: Vec<Vec<NodeId>> = Vec::new();
    while let Some(step) = best_step(board, &position) {
        let [from, to] = step.map(NodeId::at);
        match strokes.last_mut() {
            Some(stroke) if stroke.last() == Some(&from) => stroke.push(to),
            _ => strokes.push(vec![from, to]),
        }
        position = position.after(step);
    }
    strokes
}
