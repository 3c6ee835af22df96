//! Edges that have a direction, as bit sets.

use super::graph::{Graph, Nodes, members};

/// Which way some of a graph's edges lead: a board's arrows, or what has been worked out from them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrows {
    outs: [Nodes; Nodes::BITS as usize],
    ins: [Nodes; Nodes::BITS as usize],
}

impl Arrows {
    pub(super) fn of(steps: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut arrows = Self::default();
        steps.into_iter().for_each(|step| arrows.insert(step));
        arrows
    }

    pub(super) fn insert(&mut self, [from, to]: [usize; 2]) {
        self.outs[from] |= 1 << to;
        self.ins[to] |= 1 << from;
    }

    pub(super) fn remove(&mut self, [from, to]: [usize; 2]) {
        self.outs[from] &= !(1 << to);
        self.ins[to] &= !(1 << from);
    }

    pub(super) fn has(&self, [from, to]: [usize; 2]) -> bool {
        self.outs[from] & (1 << to) != 0
    }

    /// The nodes that `node` leads to.
    pub(super) fn outs(&self, node: usize) -> Nodes {
        self.outs[node]
    }

    /// The nodes that lead to `node`.
    pub(super) fn ins(&self, node: usize) -> Nodes {
        self.ins[node]
    }

    /// Only those that lie on an edge of `graph`.
    pub(super) fn on(mut self, graph: &Graph) -> Self {
        for node in 0..self.outs.len() {
            self.outs[node] &= graph.neighbours(node);
            self.ins[node] &= graph.neighbours(node);
        }
        self
    }

    /// The nodes that have an arrow.
    pub(super) fn touched(&self) -> Nodes {
        self.outs.iter().chain(&self.ins).fold(0, |all, nodes| all | nodes)
    }

    /// Each arrow, in ascending order.
    pub(super) fn steps(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.outs.len()).flat_map(|from| members(self.outs[from]).map(move |to| [from, to]))
    }
}
