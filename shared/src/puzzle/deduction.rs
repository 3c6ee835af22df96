//! Working out which way each edge leads at par, by steps that a person can take at a glance.
//!
//! At par, one stroke starts or ends at each odd node, and none at an even one. Every deduction
//! follows from that, and looks at one node's ways in and out.

use arrayvec::ArrayVec;

use super::NodeId;
use super::arrows::Arrows;
use super::graph::{Nodes, members};
use super::position::Position;

/// Each of twelve nodes can have its role deduced once, and its edges once.
pub(super) type Deductions = ArrayVec<Deduction, 24>;

/// What strokes do at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// They only pass through.
    Through,
    /// One starts there.
    Start,
    /// One ends there.
    End,
}

/// Which way an edge leads, as seen from one of its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    In,
    Out,
}

/// How a deduction is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The node's role is known, and it has all the edges that it needs in one direction. The rest
    /// lead this way.
    Balance(Way),
    /// Most of an odd node's edges lead one way, which gives its role. The rest lead this way.
    Majority(Way),
    /// All the starts that par allows are found, or all the ends, which gives an odd node's role.
    Count,
}

/// One thing that is worked out at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deduction {
    pub node: NodeId,
    pub role: Role,
    pub rule: Rule,
    /// The far ends of the edges that it directs.
    others: Nodes,
}

impl Deduction {
    /// The edges that it directs, each from its first node to its second.
    pub fn edges(self) -> impl Iterator<Item = [NodeId; 2]> + Clone {
        members(self.others).map(NodeId::at).map(move |other| match self.way() {
            Some(Way::In) => [other, self.node],
            _ => [self.node, other],
        })
    }

    fn way(self) -> Option<Way> {
        match self.rule {
            Rule::Balance(way) | Rule::Majority(way) => Some(way),
            Rule::Count => None,
        }
    }

    /// Whether it finds that `node` has this role.
    pub(super) fn gives_role(self, node: usize) -> bool {
        self.node.index() == node && !matches!(self.rule, Rule::Balance(_))
    }

    /// Whether it finds that an edge at `node` leads `way`, to or from one of `among`.
    pub(super) fn directs(self, node: usize, way: Way, among: Nodes) -> bool {
        self.edges().map(|ends| ends.map(NodeId::index)).any(|[from, to]| match way {
            Way::In => to == node && among & (1 << from) != 0,
            Way::Out => from == node && among & (1 << to) != 0,
        })
    }

    /// Whether it needs what `earlier` found.
    fn rests_on(self, earlier: Self) -> bool {
        let node = self.node.index();
        match self.way() {
            Some(Way::In) => earlier.gives_role(node) || earlier.directs(node, Way::Out, !0),
            Some(Way::Out) => earlier.gives_role(node) || earlier.directs(node, Way::In, !0),
            None => earlier.gives_role(earlier.node.index()) && earlier.role != self.role,
        }
    }
}

/// All that is known of a position so far.
pub(super) struct Knowledge<'a> {
    position: &'a Position,
    /// Which way edges are known to lead: by their arrows, or by deduction.
    pub(super) ways: Arrows,
    pub(super) starts: Nodes,
    ends: Nodes,
    /// Where a stroke has yet to start or end.
    odd: Nodes,
    found: Deductions,
}

impl<'a> Knowledge<'a> {
    /// What can be seen at a glance: the arrows, and on a board that has any, that a stroke
    /// starts at the source and one ends at the target.
    pub(super) fn of(position: &'a Position) -> Self {
        let odd = position.left.odd() ^ position.head().map_or(0, |head| 1 << head);
        let given = |node: usize| if position.has_arrows() { odd & (1 << node) } else { 0 };
        let (starts, ends) = (given(position.source), given(position.target));
        let ways = position.arrows.on(&position.left);
        Self { position, ways, starts, ends, odd, found: Deductions::new() }
    }

    /// Makes every deduction that rests only on what is known now. Says whether there was any.
    pub(super) fn deduce(&mut self) -> bool {
        let nodes = members(self.position.left.touched());
        let round: Deductions = nodes.filter_map(|node| self.deduction_at(node)).collect();
        for &deduction in &round {
            deduction.edges().for_each(|ends| self.ways.insert(ends.map(NodeId::index)));
            match deduction.role {
                Role::Start => self.starts |= 1 << deduction.node.0,
                Role::End => self.ends |= 1 << deduction.node.0,
                Role::Through => {}
            }
            self.found.push(deduction);
        }
        !round.is_empty()
    }

    /// The direction of every edge, if deductions find them all.
    pub(super) fn all_ways(mut self) -> Option<Arrows> {
        while self.deduce() {}
        members(self.position.left.touched()).all(|node| self.open(node) == 0).then_some(self.ways)
    }

    /// The deductions that `is_wanted` picks, and all that they rest on, in the order that they follow.
    pub(super) fn explain(&self, is_wanted: impl Fn(Deduction) -> bool) -> Deductions {
        let mut chain = Deductions::new();
        for &deduction in self.found.iter().rev() {
            if is_wanted(deduction) || chain.iter().any(|later| later.rests_on(deduction)) {
                chain.push(deduction);
            }
        }
        chain.reverse();
        chain
    }

    /// The far ends of the edges at `node` whose direction is not known.
    fn open(&self, node: usize) -> Nodes {
        self.position.left.neighbours(node) & !(self.ways.ins(node) | self.ways.outs(node))
    }

    fn role(&self, node: usize) -> Option<Role> {
        let roles =
            [(!self.odd, Role::Through), (self.starts, Role::Start), (self.ends, Role::End)];
        roles.into_iter().find(|(nodes, _)| nodes & (1 << node) != 0).map(|(_, role)| role)
    }

    fn deduction_at(&self, node: usize) -> Option<Deduction> {
        // The stroke under way is one more way into its head.
        let arrival = u32::from(self.position.head() == Some(node));
        let total = self.position.left.degree(node) + arrival;
        let (ins, outs) =
            (self.ways.ins(node).count_ones() + arrival, self.ways.outs(node).count_ones());
        let (fewer, more) = (total / 2, total.div_ceil(2));
        let (role, rule) = match self.role(node) {
            Some(_) if self.open(node) == 0 => return None,
            Some(role) => {
                let all_outs = if role == Role::Start { more } else { fewer };
                let rest = (outs == all_outs).then_some(Way::In);
                (role, Rule::Balance(rest.or((ins == total - all_outs).then_some(Way::Out))?))
            }
            None if outs == more => (Role::Start, Rule::Majority(Way::In)),
            None if ins == more => (Role::End, Rule::Majority(Way::Out)),
            None => (self.role_by_count()?, Rule::Count),
        };
        let others = if rule == Rule::Count { 0 } else { self.open(node) };
        Some(Deduction { node: NodeId::at(node), role, rule, others })
    }

    /// The role of every odd node that has none yet, once the other role is used up.
    fn role_by_count(&self) -> Option<Role> {
        let odd = self.odd.count_ones();
        let starts_are_found = (self.starts.count_ones() == odd / 2).then_some(Role::End);
        starts_are_found.or((self.ends.count_ones() == odd.div_ceil(2)).then_some(Role::Start))
    }
}
