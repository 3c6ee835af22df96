//! Chooses a symmetric pattern over a layout, for levels from 6 up.
//!
//! Edges are taken a whole orbit at a time, so symmetry holds by construction. Several patterns are
//! tried, short edges first, and the one that best shows the board's theme is kept.

use super::candidates::{Candidate, CandidateEdges, EdgeSet};
use super::frame::Balance;
use super::{Figure, frame, layout, pick, symmetry};
use crate::puzzle::Level;
use crate::puzzle::geometry::{Point, TURN};
use crate::puzzle::graph::{Graph, Nodes, members};
use crate::rng::Rng;

const FIRST_WEB: u32 = 16;
/// Patterns tried for each symmetry group. More would find the same few best ones for every seed.
const TRIES: usize = 16;
/// More strokes than this make a board a list of short paths, with little to deduce.
const MOST_PAR: u32 = 3;
/// Edges at a node that make it read as a hub.
const HUB_DEGREE: u32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Theme {
    /// Spokes about one or two busy nodes.
    Hub,
    /// Paths that run side by side.
    Rails,
    /// Closed cells, as in a cut stone.
    Facets,
    /// Two parts with loops, and one bridge between them.
    Bridge,
    /// Dense, with no loose end.
    Web,
}

/// What a level asks of a pattern.
pub(super) struct PatternSpec {
    theme: Theme,
    nodes: usize,
    edges: u32,
    most_crossings: u32,
}

impl PatternSpec {
    pub(super) fn new(level: Level, rng: &mut Rng) -> Self {
        let is_web = level.number() >= FIRST_WEB;
        let middle = [Theme::Hub, Theme::Rails, Theme::Facets, Theme::Bridge, Theme::Bridge];
        Self {
            theme: if is_web { Theme::Web } else { *pick(rng, &middle) },
            nodes: level.active_nodes(),
            edges: level.target_edges() as u32,
            most_crossings: *pick(rng, if is_web { &[0, 2, 4] } else { &[0, 0, 1] }),
        }
    }

    pub(super) fn draft(&self, rng: &mut Rng) -> Option<Figure> {
        let layout = layout::draft(self.nodes, rng);
        let headings = if layout.balance == Balance::Wheel { 24 } else { 4 };
        let angle = rng.between(0..=headings - 1) * TURN / headings;
        let points = frame::fit(&layout.points, layout.balance, angle, rng)?;
        let candidates = CandidateEdges::new(&points);
        let divide =
            if self.theme == Theme::Bridge { divide(&points, &candidates, rng) } else { 0 };
        let pattern =
            symmetry::groups(&layout, angle % (TURN / 4) == 0).iter().find_map(|generators| {
                let orbits = candidates.orbits(generators);
                let tries = (0..TRIES).filter_map(|_| self.grow(&candidates, &orbits, divide, rng));
                let judged = tries
                    .filter_map(|pattern| Some((self.quality(&candidates, pattern)?, pattern)));
                judged.max().map(|(_, pattern)| pattern)
            })?;
        Some(Figure { points, edges: candidates.each(pattern).map(|edge| edge.ends).collect() })
    }

    /// One pattern with the right number of edges, if this order of orbits leads to one. It has at
    /// most one of the edges of `divide`.
    fn grow(
        &self,
        candidates: &CandidateEdges,
        orbits: &[EdgeSet],
        divide: EdgeSet,
        rng: &mut Rng,
    ) -> Option<EdgeSet> {
        let hub = rng.below(self.nodes as u32) as usize;
        let rail = candidates.edges.get(rng.below(candidates.edges.len() as u32) as usize)?;
        let feature = rng.below(2 * orbits.len() as u32) as usize;
        let mut order: Vec<_> = (orbits.iter().enumerate())
            .map(|(index, &orbit)| {
                let is_favoured = match self.theme {
                    Theme::Hub => candidates.each(orbit).any(|edge| edge.ends.contains(&hub)),
                    Theme::Rails => orbit & (rail.parallels | rail.continues) != 0,
                    Theme::Facets | Theme::Bridge | Theme::Web => index == feature,
                };
                let length = candidates.each(orbit).next().map_or(0, |edge| edge.length);
                (length * rng.between(100..=220) / if is_favoured { 4 } else { 1 }, orbit)
            })
            .collect();
        order.sort_unstable();

        // First join the figure up, then tie off its loose ends, then fill it in.
        let needs: [fn(&Graph, [usize; 2]) -> bool; 3] = [
            |graph, [one, other]| graph.reach(one) & (1 << other) == 0,
            |graph, ends| ends.iter().any(|&end| graph.degree(end) < 2),
            |_, _| true,
        ];
        let (mut pattern, mut barred, mut graph): (EdgeSet, EdgeSet, _) = (0, 0, Graph::default());
        for is_needed in needs {
            for &(_, orbit) in &order {
                let grown = pattern | orbit;
                if orbit & barred == 0
                    && grown.count_ones() <= self.edges
                    && (grown & divide).count_ones() <= 1
                    && candidates.each(orbit).any(|edge| is_needed(&graph, edge.ends))
                    && candidates.pairs(grown, |edge| edge.crosses) <= self.most_crossings
                {
                    pattern = grown;
                    barred |= orbit;
                    for edge in candidates.each(orbit) {
                        barred |= edge.clashes;
                        graph = graph.with(edge.ends);
                    }
                }
            }
        }
        (pattern.count_ones() == self.edges).then_some(pattern)
    }

    /// How well a pattern shows the theme; `None` if it will not do at all.
    fn quality(&self, candidates: &CandidateEdges, pattern: EdgeSet) -> Option<i32> {
        let graph = Graph::of(candidates.each(pattern).map(|edge| edge.ends));
        let is_connected = graph.reach(0).count_ones() as usize == self.nodes;
        if !is_connected || !(1..=MOST_PAR).contains(&(graph.odd().count_ones() / 2)) {
            return None;
        }
        let degrees = || (0..self.nodes).map(|node| graph.degree(node));
        let loose_ends = degrees().filter(|&degree| degree == 1).count() as i32;
        let busiest = degrees().max()?;
        let with_parallel =
            candidates.each(pattern).filter(|t| t.parallels & pattern != 0).count() as u32;
        let (is_fitting, theme_score) = match self.theme {
            Theme::Hub => (busiest >= HUB_DEGREE && loose_ends <= 4, 10 * busiest),
            Theme::Rails => {
                (3 * with_parallel >= 2 * self.edges && loose_ends <= 2, 4 * with_parallel)
            }
            Theme::Bridge => {
                let is_bridge = |edge: &Candidate| joins_loops(&graph, edge.ends);
                (loose_ends <= 2 && candidates.each(pattern).any(is_bridge), 0)
            }
            Theme::Facets | Theme::Web => {
                (loose_ends == 0, 8 * candidates.pairs(pattern, |t| t.crosses))
            }
        };
        let lengths = || candidates.each(pattern).map(|edge| edge.length);
        let unevenness = lengths().max()? - lengths().min()?;
        let lines = candidates.pairs(pattern, |edge| edge.continues) as i32;
        let pinches = candidates.pairs(pattern, |edge| edge.pinches) as i32;
        is_fitting.then_some(
            theme_score as i32 + 4 * lines - 6 * pinches - 6 * loose_ends - unevenness / 15,
        )
    }
}

/// The edges that cross an upright or level line, which has at least three nodes to each side.
fn divide(points: &[Point], candidates: &CandidateEdges, rng: &mut Rng) -> EdgeSet {
    let along: fn(&Point) -> i32 = if rng.chance(500) { |point| point.x } else { |point| point.y };
    let mut places: Vec<_> = points.iter().map(along).collect();
    places.sort_unstable();
    let line = *pick(rng, &places[2..places.len() - 3]);
    let crosses = |edge: &Candidate| {
        let [one, other] = edge.ends.map(|end| along(&points[end]) <= line);
        one != other
    };
    (0..)
        .zip(&candidates.edges)
        .filter(|(_, edge)| crosses(edge))
        .map(|(index, _)| 1 << index)
        .sum()
}

/// Whether an edge is the only link between two parts that each have a loop.
fn joins_loops(graph: &Graph, ends: [usize; 2]) -> bool {
    let rest = graph.without(ends);
    let [one, other] = ends.map(|end| rest.reach(end));
    let has_loop = |part| {
        members(part).map(|node| rest.degree(node)).sum::<u32>() >= 2 * Nodes::count_ones(part)
    };
    one != other && has_loop(one) && has_loop(other)
}
