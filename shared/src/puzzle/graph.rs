//! A small graph as bit sets, for counting strokes.

/// A set of nodes, one bit each.
pub(super) type Nodes = u16;

/// Which nodes are joined, among at most 16.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Graph([Nodes; Nodes::BITS as usize]);

/// The positions of the set bits, lowest first.
pub(super) fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// The nodes that can be reached from `starts`, those included, when `ahead` gives each one's next.
pub(super) fn reach(starts: Nodes, ahead: impl Fn(usize) -> Nodes) -> Nodes {
    let (mut reached, mut explored): (Nodes, Nodes) = (starts, 0);
    while reached != explored {
        let node = (reached & !explored).trailing_zeros() as usize;
        explored |= 1 << node;
        reached |= ahead(node);
    }
    reached
}

impl Graph {
    pub(super) fn of(edges: impl IntoIterator<Item = [usize; 2]>) -> Self {
        edges.into_iter().fold(Self::default(), Self::with)
    }

    pub(super) fn with(mut self, [one, other]: [usize; 2]) -> Self {
        self.0[one] |= 1 << other;
        self.0[other] |= 1 << one;
        self
    }

    pub(super) fn without(mut self, [one, other]: [usize; 2]) -> Self {
        self.0[one] &= !(1 << other);
        self.0[other] &= !(1 << one);
        self
    }

    pub(super) fn has(&self, [one, other]: [usize; 2]) -> bool {
        self.0[one] & (1 << other) != 0
    }

    pub(super) fn neighbours(&self, node: usize) -> Nodes {
        self.0[node]
    }

    pub(super) fn degree(&self, node: usize) -> u32 {
        self.0[node].count_ones()
    }

    /// Every edge, once in each direction.
    pub(super) fn steps(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.0.len()).flat_map(|from| members(self.0[from]).map(move |to| [from, to]))
    }

    /// The nodes that have an edge.
    pub(super) fn touched(&self) -> Nodes {
        self.0.iter().fold(0, |all, neighbours| all | neighbours)
    }

    /// The nodes of odd degree: each appears in an odd number of neighbour sets.
    pub(super) fn odd(&self) -> Nodes {
        self.0.iter().fold(0, |odd, neighbours| odd ^ neighbours)
    }

    /// The nodes that can be reached from `start`, itself included.
    pub(super) fn reach(&self, start: usize) -> Nodes {
        self.reach_from(1 << start)
    }

    pub(super) fn reach_from(&self, starts: Nodes) -> Nodes {
        reach(starts, |node| self.0[node])
    }
}
