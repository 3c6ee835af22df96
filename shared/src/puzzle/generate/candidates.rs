//! The edges that a layout has room for, and which of them spoil or cross each other.
//!
//! These limits are stricter than the rules of a valid board: they are what looks clear.

use super::Figure;
use super::symmetry::Mapping;
use crate::puzzle::geometry::{Angle, Point, segments_cross};
use crate::puzzle::graph::members;

/// Units from an edge to any other node.
pub(super) const ROOMY_CLEARANCE: i32 = 80;
/// Units that an edge may span. Longer ones cut a figure in two.
const LONGEST_EDGE: i32 = 720;

/// A set of candidate edges, one bit each. Twelve nodes have 66 pairs.
pub(super) type EdgeSet = u128;

/// An edge that could be part of the pattern.
pub(super) struct Candidate {
    pub(super) ends: [usize; 2],
    pub(super) length: i32,
    /// Those that it may not be drawn with.
    pub(super) clashes: EdgeSet,
    pub(super) crosses: EdgeSet,
    /// Those that it meets at a sharp but clear angle.
    pub(super) pinches: EdgeSet,
    /// Those that carry on in line with it.
    pub(super) continues: EdgeSet,
    /// Those that run beside it.
    pub(super) parallels: EdgeSet,
}

/// How two candidate edges lie to each other.
enum Relation {
    Clash,
    Cross,
    Pinch,
    Continue,
    Parallel,
}

fn relation(points: &[Point], one: [usize; 2], other: [usize; 2]) -> Option<Relation> {
    let segment = |ends: [usize; 2]| ends.map(|end| points[end]);
    if let Some(&joint) = one.iter().find(|end| other.contains(end)) {
        let ray = |[a, b]: [usize; 2]| points[a + b - joint] - points[joint];
        let (one, other) = (ray(one), ray(other));
        return if Angle::DEGREES_24.spans(one, other) {
            Some(Relation::Clash)
        } else if Angle::DEGREES_35.spans(one, other) {
            Some(Relation::Pinch)
        } else {
            Angle::DEGREES_4.spans_lines(one, other).then_some(Relation::Continue)
        };
    }
    let [along, across] = [one, other].map(|[from, to]| points[to] - points[from]);
    if !segments_cross(segment(one), segment(other)) {
        Angle::DEGREES_4.spans_lines(along, across).then_some(Relation::Parallel)
    } else if Angle::DEGREES_50.spans_lines(along, across) {
        Some(Relation::Clash)
    } else {
        Some(Relation::Cross)
    }
}

fn has_room(points: &[Point], ends: [usize; 2]) -> bool {
    let segment = ends.map(|end| points[end]);
    (0..points.len()).all(|node| {
        ends.contains(&node) || !points[node].is_within_segment(ROOMY_CLEARANCE, segment)
    })
}

/// Whether every edge of a figure has room, and none clashes with or crosses another.
pub(super) fn is_clear(Figure { points, edges }: &Figure) -> bool {
    edges.iter().enumerate().all(|(index, &edge)| {
        let spoils = |&other| {
            matches!(relation(points, edge, other), Some(Relation::Clash | Relation::Cross))
        };
        has_room(points, edge) && !edges[..index].iter().any(spoils)
    })
}

/// Every edge that a layout has room for.
pub(super) struct CandidateEdges {
    pub(super) edges: Vec<Candidate>,
}

impl CandidateEdges {
    pub(super) fn new(points: &[Point]) -> Self {
        let pairs = (0..points.len()).flat_map(|high| (0..high).map(move |low| [low, high]));
        let mut edges: Vec<Candidate> = Vec::new();
        for ends in pairs {
            let length = (points[ends[0]] - points[ends[1]]).length();
            if length > LONGEST_EDGE || !has_room(points, ends) {
                continue;
            }
            let mut edge = Candidate {
                ends,
                length,
                clashes: 0,
                crosses: 0,
                pinches: 0,
                continues: 0,
                parallels: 0,
            };
            let index = edges.len();
            for (earlier, other) in edges.iter_mut().enumerate() {
                if let Some(relation) = relation(points, ends, other.ends) {
                    *edge.related(&relation) |= 1 << earlier;
                    *other.related(&relation) |= 1 << index;
                }
            }
            edges.push(edge);
        }
        Self { edges }
    }

    pub(super) fn each(&self, set: EdgeSet) -> impl Iterator<Item = &Candidate> + Clone {
        members(set).map(|index| &self.edges[index])
    }

    /// How many pairs within a set are related in one way.
    pub(super) fn pairs(&self, set: EdgeSet, related: impl Fn(&Candidate) -> EdgeSet) -> u32 {
        self.each(set).map(|edge| (related(edge) & set).count_ones()).sum::<u32>() / 2
    }

    /// The sets of edges that a symmetry group maps onto each other, and that can be drawn whole.
    /// Any union of them is symmetric.
    pub(super) fn orbits(&self, generators: &[Mapping]) -> Vec<EdgeSet> {
        let mut seen: EdgeSet = 0;
        let mut orbits = Vec::new();
        for start in 0..self.edges.len() {
            if seen & (1 << start) != 0 {
                continue;
            }
            let Some(orbit) = self.orbit(start, generators) else { continue };
            seen |= orbit;
            if self.pairs(orbit, |edge| edge.clashes) == 0 {
                orbits.push(orbit);
            }
        }
        orbits
    }

    fn orbit(&self, start: usize, generators: &[Mapping]) -> Option<EdgeSet> {
        let (mut orbit, mut explored): (EdgeSet, EdgeSet) = (1 << start, 0);
        while let Some(index) = members(orbit & !explored).next() {
            explored |= 1 << index;
            for mapping in generators {
                let [one, other] = self.edges[index].ends.map(|end| mapping[end]);
                let image = [one.min(other), one.max(other)];
                orbit |= 1 << self.edges.iter().position(|edge| edge.ends == image)?;
            }
        }
        Some(orbit)
    }
}

impl Candidate {
    fn related(&mut self, relation: &Relation) -> &mut EdgeSet {
        match relation {
            Relation::Clash => &mut self.clashes,
            Relation::Cross => &mut self.crosses,
            Relation::Pinch => &mut self.pinches,
            Relation::Continue => &mut self.continues,
            Relation::Parallel => &mut self.parallels,
        }
    }
}
