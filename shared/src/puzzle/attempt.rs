//! What the player has drawn on one board.

use super::graph::Graph;
use super::solver::{self, Pen};
use super::{Board, Edge, Hint, Judgment, NodeId, NodeKind, Points, Refusal};
use crate::Millis;

/// An edge that the player made and has not taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connection {
    pub from: NodeId,
    pub to: NodeId,
    pub(crate) at: Millis,
    /// Whether it lies outside the pattern.
    pub is_extra: bool,
    /// Whether it added one to the count of strokes.
    starts_stroke: bool,
}

#[derive(Clone, Copy, Debug)]
struct Stroke {
    head: NodeId,
    /// How many of the last connections it made.
    length: usize,
}

/// Every pair of twelve nodes.
const MOST_CONNECTIONS: usize = 66;

/// One board in play.
#[derive(Clone, Debug)]
pub struct Attempt {
    appeared: Millis,
    deadline: Option<Millis>,
    /// The pattern's edges that are not yet made.
    left: Graph,
    made: Vec<Connection>,
    stroke: Option<Stroke>,
    mistakes: u32,
    completion: Option<(Millis, Points)>,
}

impl Attempt {
    /// Reuses the memory of the attempt `before`, so that play allocates nothing.
    pub(super) fn new(
        board: &Board,
        appeared: Millis,
        deadline: Option<Millis>,
        before: Option<&mut Self>,
    ) -> Self {
        let mut made = before.map_or_else(
            || Vec::with_capacity(MOST_CONNECTIONS),
            |before| std::mem::take(&mut before.made),
        );
        made.clear();
        let left = board.pattern();
        Self { appeared, deadline, left, made, stroke: None, mistakes: 0, completion: None }
    }

    /// The first moment at which a move counts.
    pub fn appeared(&self) -> Millis {
        self.appeared
    }

    /// The last moment at which a move counts; `None` in an untimed course.
    pub fn deadline(&self) -> Option<Millis> {
        self.deadline
    }

    /// The edges that stand, in the order and direction that they were made.
    pub fn made(&self) -> &[Connection] {
        &self.made
    }

    /// The node that the stroke under way has reached.
    pub fn head(&self) -> Option<NodeId> {
        self.stroke.map(|stroke| stroke.head)
    }

    /// The unbroken runs of pattern edges among those that stand. Lifting breaks a run and so does
    /// an extra edge, so a whole pattern never has fewer than par.
    pub fn strokes(&self) -> u32 {
        self.made.iter().filter(|made| made.starts_stroke).count() as u32
    }

    /// Refusals and extra edges, undone or not.
    pub fn mistakes(&self) -> u32 {
        self.mistakes
    }

    pub fn completed_at(&self) -> Option<Millis> {
        self.completion.map(|(at, _)| at)
    }

    /// What the board earned, once it is complete.
    pub fn points(&self) -> Option<Points> {
        self.completion.map(|(_, points)| points)
    }

    pub(super) fn left(&self) -> &Graph {
        &self.left
    }

    pub(super) fn pattern_edges_made(&self) -> usize {
        self.made.iter().filter(|made| !made.is_extra).count()
    }

    /// Whether this is the one edge of the pattern that is not yet made.
    pub(super) fn lacks_only(&self, from: NodeId, to: NodeId) -> bool {
        let ends = [from.index(), to.index()];
        self.left.has(ends) && self.left.without(ends).touched() == 0
    }

    pub(super) fn hint(&self, board: &Board) -> Option<Hint> {
        solver::next_step(board, &self.left, self.pen())
    }

    pub(super) fn begin(&mut self, head: NodeId) {
        self.stroke = Some(Stroke { head, length: 0 });
    }

    pub(super) fn end(&mut self) {
        self.stroke = None;
    }

    /// The caller has checked that `from` is the head and that the board has both nodes.
    pub(super) fn extend(
        &mut self,
        board: &Board,
        at: Millis,
        from: NodeId,
        to: NodeId,
    ) -> Judgment {
        if let Some(reason) = self.refusal(board, from, to) {
            self.mistakes += 1;
            return Judgment::Refuse { from, to, reason };
        }
        let ends = [from.index(), to.index()];
        let is_extra = !self.left.has(ends);
        let starts_stroke = !is_extra && !matches!(self.pen(), Pen::Drawing(_));
        self.made.push(Connection { from, to, at, is_extra, starts_stroke });
        self.left = self.left.without(ends);
        self.stroke = self.stroke.map(|stroke| Stroke { head: to, length: stroke.length + 1 });
        self.mistakes += u32::from(is_extra);
        if is_extra { Judgment::Extra { from, to } } else { Judgment::Connect { from, to } }
    }

    /// Takes back the last edge. If the stroke under way made it, the head steps back too.
    pub(super) fn undo(&mut self) -> Option<Connection> {
        let undone = self.made.pop()?;
        if !undone.is_extra {
            self.left = self.left.with([undone.from.index(), undone.to.index()]);
        }
        if let Some(stroke) = self.stroke.as_mut().filter(|stroke| stroke.length > 0) {
            *stroke = Stroke { head: undone.from, length: stroke.length - 1 };
        }
        Some(undone)
    }

    pub(super) fn complete(&mut self, board: &Board, at: Millis) -> Points {
        let time_left = self.deadline.map_or(Millis::ZERO, |deadline| deadline - at);
        let points = Points::earned(board, self, time_left);
        self.completion = Some((at, points));
        self.end();
        points
    }

    fn refusal(&self, board: &Board, from: NodeId, to: NodeId) -> Option<Refusal> {
        let is_disabled = |node: NodeId| board.nodes()[node.index()].kind == NodeKind::Disabled;
        let edge = Edge::between(from, to);
        if is_disabled(from) || is_disabled(to) {
            Some(Refusal::Disabled)
        } else if from == to {
            Some(Refusal::SameNode)
        } else {
            let exists = self.made.iter().any(|made| Edge::between(made.from, made.to) == edge);
            exists.then_some(Refusal::Existing)
        }
    }

    fn pen(&self) -> Pen {
        match (self.stroke, self.made.last()) {
            (None, _) => Pen::Lifted,
            (Some(stroke), Some(last)) if stroke.length > 0 && !last.is_extra => {
                Pen::Drawing([last.from.index(), last.to.index()])
            }
            (Some(stroke), _) => Pen::Resting(stroke.head.index()),
        }
    }
}
