//! What the player has drawn on one board.

use super::position::Position;
use super::{
    Board, Edge, Hint, Judgment, NodeId, NodeKind, Points, Reason, Refusal, Version, reasoning,
    search,
};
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
    /// Whether it was drawn against its arrow, which makes it a stroke of its own.
    pub is_backwards: bool,
    /// Whether it is the edge of the pattern that put par out of reach, so that undoing it is a mistake.
    pub loses_par: bool,
    /// Whether a counted stroke had reached `from`. Undoing this edge restores that.
    was_drawing: bool,
}

impl Connection {
    /// Whether it added one to the count of strokes.
    fn starts_stroke(&self) -> bool {
        self.is_backwards || !self.is_extra && !self.was_drawing
    }
}

#[derive(Clone, Copy, Debug)]
struct Stroke {
    head: NodeId,
    /// How many of the last connections it made.
    length: usize,
}

/// What a restart takes off the board's clock. The screen says at once when par is lost, so if this
/// were free, a quick hand that guessed and restarted would beat a player who thinks.
pub const RESTART_COST: Millis = Millis(5000);

/// Every pair of twelve nodes.
const MOST_CONNECTIONS: usize = 66;

/// One board in play.
#[derive(Clone, Debug)]
pub struct Attempt {
    version: Version,
    appeared: Millis,
    deadline: Option<Millis>,
    par: u32,
    /// What is left to draw. [`Self::position`] adds where the pen is.
    rest: Position,
    made: Vec<Connection>,
    stroke: Option<Stroke>,
    /// Whether an undo has reopened the last edge's stroke, so that one begun at its end goes on with it.
    is_reopened: bool,
    mistakes: u32,
    completion: Option<(Millis, Points)>,
}

impl Attempt {
    /// Reuses the memory of the attempt `before`, so that play allocates nothing.
    pub(super) fn new(
        board: &Board,
        version: Version,
        appeared: Millis,
        deadline: Option<Millis>,
        before: Option<&mut Self>,
    ) -> Self {
        let mut made = before.map_or_else(
            || Vec::with_capacity(MOST_CONNECTIONS),
            |before| std::mem::take(&mut before.made),
        );
        made.clear();
        let (rest, par) = (board.opening(), board.par());
        Self {
            version,
            appeared,
            deadline,
            par,
            rest,
            made,
            stroke: None,
            is_reopened: false,
            mistakes: 0,
            completion: None,
        }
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

    /// The node from which an edge would go on with a stroke that is already counted.
    pub fn drawing_at(&self) -> Option<NodeId> {
        self.position().last_step.map(|[_, head]| NodeId::at(head))
    }

    /// The unbroken runs of pattern edges among those that stand. Lifting breaks a run, and so does
    /// an extra edge or one against its arrow, so a whole pattern never has fewer than par.
    pub fn strokes(&self) -> u32 {
        self.made.iter().filter(|made| made.starts_stroke()).count() as u32
    }

    /// Whether the board can still be finished in par strokes, with no undo.
    pub fn is_par_in_reach(&self) -> bool {
        self.strokes() + self.position().strokes_needed() <= self.par
    }

    /// Refusals, extra edges, and undos of an edge that lost par. No undo or restart forgives one.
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

    pub(super) fn position(&self) -> Position {
        let goes_on = |last: &&Connection| match self.stroke {
            Some(stroke) if stroke.length > 0 => !last.is_extra && !last.is_backwards,
            stroke => self.is_reopened && stroke.is_none_or(|stroke| stroke.head == last.to),
        };
        let last = self.made.last().filter(goes_on);
        Position { last_step: last.map(|last| [last.from.index(), last.to.index()]), ..self.rest }
    }

    pub(super) fn pattern_edges_made(&self) -> usize {
        self.made.iter().filter(|made| !made.is_extra).count()
    }

    /// Whether this is the one edge of the pattern that is not yet made.
    pub(super) fn lacks_only(&self, from: NodeId, to: NodeId) -> bool {
        let ends = [from.index(), to.index()];
        self.rest.left.has(ends) && self.rest.after(ends).is_done()
    }

    pub(super) fn hint(&self, board: &Board) -> Option<Hint> {
        let position = self.position();
        // Deductions assume that strokes start at the source and end at the target, as on generated boards.
        let keeps_par = |hint: &Hint| {
            let after = position.after([hint.from.index(), hint.to.index()]);
            let is_new = position.head() != Some(hint.from.index());
            self.strokes() + u32::from(is_new) + after.strokes_needed() <= self.par
        };
        reasoning::hint(&position).filter(keeps_par).or_else(|| {
            let [from, to] = search::best_step(board, &position)?.map(NodeId::at);
            let reason = Reason::FewestStrokes;
            Some(Hint { from, to, reason, deductions: Default::default(), depth: 0 })
        })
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
        let is_extra = !self.rest.left.has(ends);
        let is_backwards = self.rest.arrows.has([to.index(), from.index()]);
        let was_drawing = self.drawing_at().is_some();
        let could_lose_par = self.version != Version::First && !is_extra && self.is_par_in_reach();
        let made =
            Connection { from, to, at, is_extra, is_backwards, was_drawing, loses_par: false };
        self.made.push(made);
        self.is_reopened = false;
        self.rest.left = self.rest.left.without(ends);
        self.stroke = self.stroke.map(|stroke| Stroke { head: to, length: stroke.length + 1 });
        if could_lose_par && !self.is_par_in_reach() {
            self.made.pop();
            self.made.push(Connection { loses_par: true, ..made });
        }
        self.mistakes += u32::from(is_extra);
        if is_extra { Judgment::Extra { from, to } } else { Judgment::Connect { from, to } }
    }

    /// Takes back the last edge. If the stroke under way made it, the head steps back too.
    pub(super) fn undo(&mut self) -> Option<Connection> {
        let undone = self.made.pop()?;
        if !undone.is_extra {
            self.rest.left = self.rest.left.with([undone.from.index(), undone.to.index()]);
        }
        self.is_reopened = undone.was_drawing && self.version != Version::First;
        // If this were free, trying each edge in turn would beat thinking.
        self.mistakes += u32::from(undone.loses_par);
        if let Some(stroke) = self.stroke.as_mut().filter(|stroke| stroke.length > 0) {
            *stroke = Stroke { head: undone.from, length: stroke.length - 1 };
        }
        Some(undone)
    }

    /// Takes back every edge, and time from the clock. Says whether there was any edge.
    pub(super) fn restart(&mut self, board: &Board, at: Millis) -> bool {
        let had_edges = !self.made.is_empty();
        if had_edges {
            self.deadline = self.deadline.map(|deadline| (deadline - RESTART_COST).max(at));
        }
        self.made.clear();
        (self.rest, self.stroke) = (board.opening(), None);
        had_edges
    }

    pub(super) fn complete(&mut self, board: &Board, at: Millis) -> Points {
        let time_left = self.deadline.map_or(Millis::ZERO, |deadline| deadline - at);
        let points = Points::earned(board, self, time_left, self.version);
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
}
