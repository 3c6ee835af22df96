//! What makes a board valid: its level's sizes, a sound pattern, and room to read it.

use super::geometry::Angle;
use super::graph::{Graph, members};
use super::{Arrow, Edge, Level, Node, NodeKind};

/// The width and height of the space that nodes lie in.
pub const BOARD_SIZE: i32 = 1000;
/// Units from a node to the border, which leave room for its glow.
pub(super) const MARGIN: i32 = 60;
/// Units between nodes, so that touch targets do not overlap on a phone.
pub(super) const SPACING: i32 = 160;
/// Units from an edge to any other node, so that a drag along it catches no third node.
const CLEARANCE: i32 = 50;

/// The rule that a board breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    #[error("the board has the wrong number of nodes for its level")]
    NodeCount,
    #[error("the board has the wrong number of edges for its level")]
    EdgeCount,
    #[error("the board's time limit is not its level's")]
    TimeLimit,
    #[error("the board's par is not its pattern's")]
    Par,
    #[error("edge {0} of the board does not join two active nodes, in ascending order")]
    BadEdge(usize),
    #[error(
        "arrow {0} of the board is out of order, or not the only one on an edge of the pattern"
    )]
    BadArrow(usize),
    #[error("the board's arrows leave no way to draw it in par strokes")]
    ParOutOfReach,
    #[error("the board's pattern does not connect all its active nodes")]
    Disconnected,
    #[error("the board needs one source and one target, each of odd degree")]
    Terminals,
    #[error("node {0} of the board is too near the border")]
    NearBorder(usize),
    #[error("node {0} of the board is too near another")]
    NearNode(usize),
    #[error("node {0} of the board is too near an edge")]
    NearEdge(usize),
    #[error("two edges at node {0} of the board are too close in angle")]
    NarrowAngle(usize),
}

/// Returns the pattern of a board that breaks no rule. Counts come first, and bound the rest.
pub(super) fn check(level: Level, nodes: &[Node], edges: &[Edge]) -> Result<Graph, BoardError> {
    let decoys = nodes.iter().filter(|node| node.kind == NodeKind::Disabled).count();
    if nodes.len() - decoys != level.active_nodes() || decoys > level.most_decoys() {
        return Err(BoardError::NodeCount);
    }
    if edges.len() != level.target_edges() {
        return Err(BoardError::EdgeCount);
    }
    let pattern = check_pattern(nodes, edges)?;
    if pattern.reach(edges[0].ends()[0]).count_ones() as usize != level.active_nodes() {
        return Err(BoardError::Disconnected);
    }
    check_layout(nodes, edges, &pattern)?;
    Ok(pattern)
}

pub(super) fn check_arrows(edges: &[Edge], arrows: &[Arrow]) -> Result<(), BoardError> {
    for (index, &arrow) in arrows.iter().enumerate() {
        let (Arrow([from, to]), earlier) = (arrow, &arrows[..index]);
        let is_in_order = earlier.last().is_none_or(|&last| last < arrow);
        let is_alone = !earlier.contains(&Arrow([to, from]));
        if !(is_in_order && is_alone && edges.contains(&Edge::between(from, to))) {
            return Err(BoardError::BadArrow(index));
        }
    }
    Ok(())
}

fn check_pattern(nodes: &[Node], edges: &[Edge]) -> Result<Graph, BoardError> {
    let is_active = |end: usize| nodes.get(end).is_some_and(|node| node.kind != NodeKind::Disabled);
    for (index, edge) in edges.iter().enumerate() {
        let [low, high] = edge.ends();
        let in_order = low < high && (index == 0 || edges[index - 1] < *edge);
        if !(in_order && is_active(low) && is_active(high)) {
            return Err(BoardError::BadEdge(index));
        }
    }
    let pattern = Graph::of(edges.iter().map(|edge| edge.ends()));
    for kind in [NodeKind::Source, NodeKind::Target] {
        let of_kind = (0..nodes.len()).filter(|&index| nodes[index].kind == kind);
        if !of_kind.map(|index| pattern.degree(index) % 2).eq([1]) {
            return Err(BoardError::Terminals);
        }
    }
    Ok(pattern)
}

fn check_layout(nodes: &[Node], edges: &[Edge], pattern: &Graph) -> Result<(), BoardError> {
    let inside = MARGIN..=BOARD_SIZE - MARGIN;
    if let Some(index) = nodes.iter().position(|n| !inside.contains(&n.x) || !inside.contains(&n.y))
    {
        return Err(BoardError::NearBorder(index));
    }
    let point = |index: usize| nodes[index].point();
    for index in 0..nodes.len() {
        let here = point(index);
        if (0..index).any(|other| here.is_within(SPACING, point(other))) {
            return Err(BoardError::NearNode(index));
        }
        let mut passing =
            edges.iter().map(|edge| edge.ends()).filter(|ends| !ends.contains(&index));
        if passing.any(|ends| here.is_within_segment(CLEARANCE, ends.map(point))) {
            return Err(BoardError::NearEdge(index));
        }
        let mut rays = members(pattern.neighbours(index)).map(|other| point(other) - here);
        while let Some(ray) = rays.next() {
            if rays.clone().any(|other| Angle::DEGREES_14.spans(ray, other)) {
                return Err(BoardError::NarrowAngle(index));
            }
        }
    }
    Ok(())
}
