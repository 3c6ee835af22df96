//! Chooses a board's arrows, so that par can be deduced and is as deep as its level asks.
//!
//! Par strokes are drawn at random, with an arrow on every edge. Arrows are then taken away one by
//! one, as long as each edge's direction can still be deduced, and put back while that is too deep.

use arrayvec::ArrayVec;

use crate::puzzle::arrows::Arrows;
use crate::puzzle::deduction::Knowledge;
use crate::puzzle::graph::{Graph, Nodes, members, reach};
use crate::puzzle::position::Position;
use crate::puzzle::reasoning::{self, Complexity};
use crate::rng::Rng;

/// Two for each of twelve nodes.
const MOST_EDGES: usize = 24;

/// Arrows for a board that has none, and its complexity with them, at most `most_depth` deep.
/// `None` if the random strokes missed the target.
pub(super) fn choose(
    mut position: Position,
    most_depth: u32,
    rng: &mut Rng,
) -> Option<(Arrows, Complexity)> {
    let hidden = random_strokes(&position, rng)?;
    let mut order: ArrayVec<_, MOST_EDGES> =
        hidden.steps().map(|step| (rng.below(u32::MAX), step)).collect();
    order.sort_unstable();
    position.arrows = hidden;
    let mut removed = ArrayVec::<_, MOST_EDGES>::new();
    for (_, step) in order {
        position.arrows.remove(step);
        if is_only_way(&hidden, &position) && Knowledge::of(&position).all_ways().is_some() {
            removed.push(step);
        } else {
            position.arrows.insert(step);
        }
    }
    loop {
        match reasoning::complexity(position, most_depth) {
            Some(complexity) => return Some((position.arrows, complexity)),
            None => position.arrows.insert(removed.pop()?),
        }
    }
}

/// A path with no arrow from a start to an end could be drawn backwards. With none, the source is a
/// start in every drawing at par and the target an end, as the deductions assume.
fn is_only_way(hidden: &Arrows, position: &Position) -> bool {
    let odd = position.left.odd();
    let is_start = |&node: &usize| hidden.outs(node).count_ones() > hidden.ins(node).count_ones();
    let starts: Nodes = members(odd).filter(is_start).map(|node| 1 << node).sum();
    reach(starts, |node| hidden.outs(node) & !position.arrows.outs(node)) & odd == starts
}

/// A direction for every edge, along par strokes of which one runs from the source to the target.
fn random_strokes(position: &Position, rng: &mut Rng) -> Option<Arrows> {
    let (mut left, mut ways) = (position.left, Arrows::default());
    let mut wander = |left: &mut Graph, mut at: usize, goal: Option<usize>, rng: &mut Rng| {
        while let Some(next) = any_of(left.neighbours(at), rng).filter(|_| Some(at) != goal) {
            ways.insert([at, next]);
            (*left, at) = (left.without([at, next]), next);
        }
        at
    };
    if wander(&mut left, position.source, Some(position.target), rng) != position.target {
        return None;
    }
    // A walk from an odd node can only end at another. Once none is left, every walk is a loop.
    while let Some(start) = any_of(left.odd(), rng).or_else(|| any_of(left.touched(), rng)) {
        wander(&mut left, start, None, rng);
    }
    Some(ways)
}

fn any_of(nodes: Nodes, rng: &mut Rng) -> Option<usize> {
    members(nodes).nth(rng.below(nodes.count_ones()) as usize)
}
