//! A board: nodes and a target pattern that are known to follow the rules.

use serde::{Deserialize, Serialize};

use super::arrows::Arrows;
use super::geometry::Point;
use super::graph::Graph;
use super::position::Position;
use super::{BoardError, Complexity, Level, Version, reasoning, rules, search};
use crate::Millis;

/// A node's place in [`Board::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NodeId(pub u8);

impl NodeId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) const fn at(index: usize) -> Self {
        Self(index as u8)
    }
}

/// The role of a node on its board. Course ids depend on these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    Source = 0,
    Normal = 1,
    Target = 2,
    /// A decoy, which refuses every connection.
    Disabled = 3,
}

/// A node in a space of 1000 by 1000, with `y` growing downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Node {
    pub x: i32,
    pub y: i32,
    pub kind: NodeKind,
}

impl Node {
    pub(super) fn point(self) -> Point {
        Point::new(self.x, self.y)
    }
}

/// Two nodes that the pattern joins, the lower first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = Vec<NodeId>))]
pub struct Edge(pub [NodeId; 2]);

impl Edge {
    pub fn between(one: NodeId, other: NodeId) -> Self {
        Self([one.min(other), one.max(other)])
    }

    pub(super) fn ends(self) -> [usize; 2] {
        self.0.map(NodeId::index)
    }
}

/// An edge of the pattern that is one-way, from the first node to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = Vec<NodeId>))]
pub struct Arrow(pub [NodeId; 2]);

impl Arrow {
    pub(super) fn ends(self) -> [usize; 2] {
        self.0.map(NodeId::index)
    }
}

/// One level's nodes and target pattern, of the sizes that the level sets, and readable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedBoard")]
pub struct Board {
    level: Level,
    time_limit_s: i32,
    /// The fewest strokes that can draw the pattern.
    par: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arrows: Vec<Arrow>,
}

#[derive(Deserialize)]
struct UncheckedBoard {
    level: Level,
    time_limit_s: i32,
    par: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    #[serde(default)]
    arrows: Vec<Arrow>,
}

impl Board {
    /// A board with no arrows.
    pub(super) fn new(
        level: Level,
        nodes: Vec<Node>,
        edges: Vec<Edge>,
    ) -> Result<Self, BoardError> {
        let par = rules::check(level, &nodes, &edges)?.odd().count_ones() / 2;
        let time_limit_s = level.time_limit().0 / 1000;
        Ok(Self { level, time_limit_s, par, nodes, edges, arrows: Vec::new() })
    }

    pub(super) fn with_arrows(self, arrows: Vec<Arrow>) -> Result<Self, BoardError> {
        rules::check_arrows(&self.edges, &arrows)?;
        let board = Self { arrows, ..self };
        let keeps_par = board.arrows.is_empty() || board.opening().strokes_needed() == board.par;
        keeps_par.then_some(board).ok_or(BoardError::ParOutOfReach)
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn time_limit(&self) -> Millis {
        Millis::from_seconds(self.time_limit_s)
    }

    /// The fewest strokes that can draw the pattern.
    pub fn par(&self) -> u32 {
        self.par
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The target pattern, in ascending order.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges that are one-way, in ascending order.
    pub fn arrows(&self) -> &[Arrow] {
        &self.arrows
    }

    pub fn source(&self) -> NodeId {
        self.only(NodeKind::Source)
    }

    pub fn target(&self) -> NodeId {
        self.only(NodeKind::Target)
    }

    /// Par strokes that draw the pattern, each as the nodes that it visits. On a generated board, the
    /// first runs from the source to the target.
    pub fn solution(&self) -> Vec<Vec<NodeId>> {
        search::solve(self)
    }

    /// How much thought par takes. `None` if it takes a guess, which no generated board does.
    pub fn complexity(&self) -> Option<Complexity> {
        reasoning::complexity(self.opening(), u32::MAX)
    }

    /// The board with nothing drawn.
    pub(super) fn opening(&self) -> Position {
        Position {
            left: Graph::of(self.edges.iter().map(|edge| edge.ends())),
            arrows: Arrows::of(self.arrows.iter().map(|arrow| arrow.ends())),
            source: self.source().index(),
            target: self.target().index(),
            last_step: None,
        }
    }

    /// Feeds the board to a course's id in a fixed layout, which no serialiser can change.
    pub(super) fn hash_into(&self, hasher: &mut blake3::Hasher, version: Version) {
        hasher.update(&self.level.number().to_le_bytes());
        hasher.update(&[self.nodes.len() as u8, self.edges.len() as u8]);
        for node in &self.nodes {
            hasher.update(&node.x.to_le_bytes());
            hasher.update(&node.y.to_le_bytes());
            hasher.update(&[node.kind as u8]);
        }
        for edge in &self.edges {
            hasher.update(&edge.0.map(|node| node.0));
        }
        if version != Version::First {
            hasher.update(&[self.arrows.len() as u8]);
            for arrow in &self.arrows {
                hasher.update(&arrow.0.map(|node| node.0));
            }
        }
    }

    fn only(&self, kind: NodeKind) -> NodeId {
        let index = self.nodes.iter().position(|node| node.kind == kind);
        NodeId::at(index.expect("a checked board has a source and a target"))
    }
}

impl TryFrom<UncheckedBoard> for Board {
    type Error = BoardError;

    fn try_from(written: UncheckedBoard) -> Result<Self, BoardError> {
        let board = Self::new(written.level, written.nodes, written.edges)?;
        if board.time_limit_s != written.time_limit_s {
            return Err(BoardError::TimeLimit);
        }
        if board.par != written.par {
            return Err(BoardError::Par);
        }
        board.with_arrows(written.arrows)
    }
}
