//! Turns a figure into a board: picks the source and the target, and places the decoys.

use super::candidates::ROOMY_CLEARANCE;
use super::{Figure, symmetry};
use crate::puzzle::geometry::Point;
use crate::puzzle::graph::{Graph, members};
use crate::puzzle::rules::{BOARD_SIZE, MARGIN, SPACING};
use crate::puzzle::{Board, Edge, Level, Node, NodeId, NodeKind};
use crate::rng::Rng;

const CENTRE: Point = Point::new(BOARD_SIZE / 2, BOARD_SIZE / 2);
/// Units between the places that are tried for a decoy.
const DECOY_STEP: i32 = 40;
/// Units from its neighbours past which a decoy gains nothing by moving outwards.
const AMPLE_ROOM: i32 = 220;
/// Units by which a figure may sit off centre: enough to move its axis, too few to look lopsided.
const MOST_DRIFT: i32 = 70;

/// `None` if the board would break a rule, or has no room for a decoy that its level calls for.
pub(super) fn assign(level: Level, figure: &Figure, rng: &mut Rng) -> Option<Board> {
    let node = |point: Point, kind| Node { x: point.x, y: point.y, kind };
    let mut nodes: Vec<_> = figure.points.iter().map(|&at| node(at, NodeKind::Normal)).collect();
    let [source, target] = terminals(figure, rng)?;
    nodes[source].kind = NodeKind::Source;
    nodes[target].kind = NodeKind::Target;
    let drift = drift(figure, rng);
    if level.most_decoys() > 0 {
        nodes.extend(decoys(figure, drift)?.into_iter().map(|at| node(at, NodeKind::Disabled)));
    }
    for node in &mut nodes {
        (node.x, node.y) = (node.x + drift.x, node.y + drift.y);
    }
    let edge = |&[one, other]: &[usize; 2]| Edge::between(NodeId::at(one), NodeId::at(other));
    let mut edges: Vec<_> = figure.edges.iter().map(edge).collect();
    edges.sort_unstable();
    Board::new(level, nodes, edges).ok()
}

/// A random shift within the free space, so that similar figures are not in the same position.
fn drift(Figure { points, .. }: &Figure, rng: &mut Rng) -> Point {
    let mut shift = |along: fn(&Point) -> i32| {
        let room =
            |gap: fn(i32) -> i32| points.iter().map(along).map(gap).fold(MOST_DRIFT, i32::min);
        rng.between(-room(|at| at - MARGIN)..=room(|at| BOARD_SIZE - MARGIN - at))
    };
    Point::new(shift(|point| point.x), shift(|point| point.y))
}

/// Two nodes of odd degree that lie far apart, so that the main stroke crosses the board.
fn terminals(Figure { points, edges }: &Figure, rng: &mut Rng) -> Option<[usize; 2]> {
    let odd = members(Graph::of(edges.iter().copied()).odd());
    let pairs = odd.clone().flat_map(|source| odd.clone().map(move |target| [source, target]));
    pairs
        .max_by_key(|&[one, other]| (points[one] - points[other]).length() * rng.between(100..=125))
}

/// One decoy on the figure's axis or a matching pair, in open space as far inside it as may be.
/// They stay clear of the border when moved by `drift`.
fn decoys(Figure { points, edges }: &Figure, drift: Point) -> Option<Vec<Point>> {
    let flips: [fn(Point) -> Point; 5] = [
        |Point { x, y }| Point::new(-x, y),
        |Point { x, y }| Point::new(x, -y),
        |Point { x, y }| Point::new(y, x),
        |Point { x, y }| Point::new(-y, -x),
        |Point { x, y }| Point::new(-x, -y),
    ];
    let points: Vec<_> = points.iter().map(|&point| point - CENTRE).collect();
    let pattern = Graph::of(edges.iter().copied());
    let flip = flips.into_iter().find(|&flip| {
        symmetry::mapping(&points, flip)
            .is_some_and(|image| edges.iter().all(|ends| pattern.has(ends.map(|end| image[end]))))
    });
    let twin = |place: Point| flip.map_or(place, |flip| flip(place));
    let is_free = |place: Point| {
        let is_on = |ends: &[usize; 2]| {
            place.is_within_segment(ROOMY_CLEARANCE, ends.map(|end| points[end]))
        };
        let Point { x, y } = place + drift;
        x.abs().max(y.abs()) <= BOARD_SIZE / 2 - MARGIN
            && !points.iter().any(|&point| place.is_within(SPACING, point))
            && !edges.iter().any(is_on)
    };
    let clearance = |place: Point| {
        points.iter().map(|&point| (point - place).length()).fold(AMPLE_ROOM, i32::min)
    };
    let steps = (BOARD_SIZE / 2 - MARGIN) / DECOY_STEP;
    let offsets = || (-steps..=steps).map(|step| step * DECOY_STEP);
    let place = offsets()
        .flat_map(|x| offsets().map(move |y| Point::new(x, y)))
        .filter(|&place| place == twin(place) || !place.is_within(2 * SPACING, twin(place)))
        .filter(|&place| is_free(place) && is_free(twin(place)))
        .max_by_key(|&place| 2 * clearance(place) - place.length())?;
    let both = [place, twin(place)].map(|place| place + CENTRE);
    Some(both[..if both[0] == both[1] { 1 } else { 2 }].to_vec())
}
