//! Solves a board as a person would, with no guessing, and measures the thought that this takes.
//!
//! Before each edge it deduces only until one way on is certain. The rounds of deduction that this
//! takes are the edge's depth: how far a player must think ahead before drawing it.

use super::NodeId;
use super::deduction::{Deductions, Knowledge, Way};
use super::graph::{Nodes, members};
use super::position::Position;

/// Why an edge is the one to draw next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Every other edge at the node is made or leads in.
    OnlyWay,
    /// Its arrow leads out of the node.
    Arrow,
    /// Deductions show that it leads out of the node.
    Deduced,
    /// No arrow is left in this part of the pattern, so any edge will do that cuts no loop off.
    AnyWay,
    /// The edge to this other node is a bridge: crossing it now would cut a loop off.
    BridgeLast(NodeId),
    /// It takes the fewest strokes from here, which no deduction shows: par is out of reach, or the
    /// board was not made by the generator.
    FewestStrokes,
}

/// The edge to draw next, and why. If `from` is not the stroke's head, a new stroke starts there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub from: NodeId,
    pub to: NodeId,
    pub reason: Reason,
    /// What must be worked out first, in order.
    pub deductions: Deductions,
    /// The longest chain among those. Seeing a bridge alone has depth 1.
    pub depth: u32,
}

/// How much reasoning it takes to solve a board at par.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Complexity {
    /// The greatest depth of any edge.
    pub depth: u32,
    /// The sum of all the edges' depths.
    pub effort: u32,
    /// How often a bridge must be left until later.
    pub bridges: u32,
    /// At how many nodes the stroke could take an edge with no arrow, and be going the wrong way.
    pub traps: u32,
}

/// An edge that is certain to keep par in reach.
struct Certain {
    step: [usize; 2],
    reason: Reason,
    depth: u32,
}

/// For a position from which par is in reach. `None` if deduction finds no edge.
pub(super) fn hint(position: &Position) -> Option<Hint> {
    let mut known = Knowledge::of(position);
    let Certain { step: [from, to], reason, depth } = think(position, &mut known)?;
    let leads_out = known.ways.has([from, to]);
    let deductions = known.explain(|deduction| match leads_out && reason != Reason::OnlyWay {
        _ if position.head().is_none() && deduction.gives_role(from) => true,
        true => deduction.directs(from, Way::Out, 1 << to),
        false => deduction.directs(from, Way::In, !0),
    });
    Some(Hint { from: NodeId::at(from), to: NodeId::at(to), reason, deductions, depth })
}

/// Draws the whole board. `None` if that takes a guess, or an edge deeper than `most_depth`.
pub(super) fn complexity(mut position: Position, most_depth: u32) -> Option<Complexity> {
    let mut complexity = Complexity::default();
    let ways = Knowledge::of(&position).all_ways().unwrap_or_default();
    while !position.is_done() {
        let next = think(&position, &mut Knowledge::of(&position))?;
        complexity.depth =
            Some(complexity.depth.max(next.depth)).filter(|&depth| depth <= most_depth)?;
        complexity.effort += next.depth;
        complexity.bridges += u32::from(matches!(next.reason, Reason::BridgeLast(_)));
        let [from, _] = next.step;
        let unmarked = position.left.neighbours(from) & !position.arrows.ins(from);
        complexity.traps += u32::from(unmarked & ways.ins(from) != 0);
        position = position.after(next.step);
    }
    Some(complexity)
}

fn think(position: &Position, known: &mut Knowledge) -> Option<Certain> {
    let mut rounds = 0;
    loop {
        let found = match position.head() {
            Some(head) => certain_from(head, position, known),
            None => {
                let starts = known.starts | (position.left.odd() & free_of_arrows(position));
                let source = starts & (1 << position.source);
                let mut starts = members(source).chain(members(starts & !source));
                starts.find_map(|start| certain_from(start, position, known))
            }
        };
        if let Some((step, reason)) = found {
            let depth = rounds.max(matches!(reason, Reason::BridgeLast(_)).into());
            return Some(Certain { step, reason, depth });
        }
        known.deduce().then_some(())?;
        rounds += 1;
    }
}

/// An edge for a stroke that is at `from`, if what is known settles one.
fn certain_from(
    from: usize,
    position: &Position,
    known: &Knowledge,
) -> Option<([usize; 2], Reason)> {
    let choices = position.left.neighbours(from) & !known.ways.ins(from);
    if choices.is_power_of_two() {
        return Some(([from, members(choices).next()?], Reason::OnlyWay));
    }
    let bridge = members(choices).find(|&to| cuts_a_loop_off(position, [from, to]));
    let choices = choices & !bridge.map_or(0, |to| 1 << to);
    let first_of = |nodes: Nodes, reason| Some((members(choices & nodes).next()?, reason));
    let (to, reason) = first_of(position.arrows.outs(from), Reason::Arrow)
        .or_else(|| first_of(known.ways.outs(from), Reason::Deduced))
        .or_else(|| first_of(if choices.is_power_of_two() { !0 } else { 0 }, Reason::OnlyWay))
        .or_else(|| first_of(free_of_arrows(position), Reason::AnyWay))?;
    Some(([from, to], bridge.map_or(reason, |to| Reason::BridgeLast(NodeId::at(to)))))
}

/// Whether the step leaves edges behind that have no odd node, for a stroke to start at.
fn cuts_a_loop_off(position: &Position, [from, to]: [usize; 2]) -> bool {
    let after = position.left.without([from, to]);
    let behind = after.reach(from);
    behind != 1 << from && behind & ((1 << to) | after.odd()) == 0
}

/// The nodes of those parts of what is left that have no arrow.
fn free_of_arrows(position: &Position) -> Nodes {
    !position.left.reach_from(position.arrows.on(&position.left).touched())
}
