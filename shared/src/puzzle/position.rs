//! A board partly drawn, as the solvers see it.

use super::arrows::Arrows;
use super::graph::Graph;
use super::strokes;

/// What is left to draw, and where the pen is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The pattern's edges that are not yet made.
    pub(super) left: Graph,
    /// All of the board's, made or not.
    pub(super) arrows: Arrows,
    pub(super) source: usize,
    pub(super) target: usize,
    /// The last edge of the stroke under way, if one more would add no stroke.
    pub(super) last_step: Option<[usize; 2]>,
}

impl Position {
    /// The node that the stroke under way has reached, if any edge is left there.
    pub(super) fn head(&self) -> Option<usize> {
        self.last_step.map(|[_, head]| head).filter(|&head| self.left.neighbours(head) != 0)
    }

    pub(super) fn has_arrows(&self) -> bool {
        self.arrows.touched() != 0
    }

    pub(super) fn is_done(&self) -> bool {
        self.left.touched() == 0
    }

    /// Each edge that is left, in each direction that is not against its arrow.
    pub(super) fn steps(&self) -> impl Iterator<Item = [usize; 2]> {
        self.left.steps().filter(|&[from, to]| !self.arrows.has([to, from]))
    }

    /// After drawing an edge, which must not be against its arrow.
    pub(super) fn after(&self, step: [usize; 2]) -> Self {
        Self { left: self.left.without(step), last_step: Some(step), ..*self }
    }

    /// The fewest new strokes that finish the board.
    pub(super) fn strokes_needed(&self) -> u32 {
        strokes::fewest(&self.left, &self.arrows, self.head())
    }
}
