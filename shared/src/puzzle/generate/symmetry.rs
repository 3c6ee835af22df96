//! Finds the ways in which a layout maps onto itself.

use super::frame::Balance;
use super::layout::Layout;
use crate::puzzle::geometry::{Point, TURN};

/// Units by which rounding may move a node from its exact image.
const TOLERANCE: i32 = 12;

/// A mirroring or a turn, as the node that each node lands on.
pub(super) type Mapping = Vec<usize>;

/// The mapping that `transform` makes, if it lands every point on another.
pub(super) fn mapping(points: &[Point], transform: impl Fn(Point) -> Point) -> Option<Mapping> {
    let landing = |&point: &Point| {
        let image = transform(point);
        points.iter().position(|other| other.is_within(TOLERANCE, image))
    };
    points.iter().map(landing).collect()
}

/// The symmetry groups of a layout that the eye will find, each as its generators,
/// the richest first. A mirror counts only if `is_upright`, and a half turn alone only on a
/// layout that was made for it.
pub(super) fn groups(Layout { points, balance }: &Layout, is_upright: bool) -> Vec<Vec<Mapping>> {
    let mirror = mapping(points, |Point { x, y }| Point::new(-x, y)).filter(|_| is_upright);
    let mut groups = Vec::new();
    // Any layout but a wheel may be stretched, which only a half turn survives.
    let most_folds = if *balance == Balance::Wheel { 6 } else { 2 };
    for fold in (2..=most_folds).rev() {
        let Some(turn) = mapping(points, |point| point.rotated(TURN / fold)) else { continue };
        if let Some(mirror) = &mirror {
            groups.push((2 * fold, vec![turn.clone(), mirror.clone()]));
        }
        if fold > 2 || *balance == Balance::HalfTurn {
            groups.push((fold, vec![turn]));
        }
    }
    groups.extend(mirror.map(|mirror| (2, vec![mirror])));
    groups.sort_by_key(|&(richness, _)| -richness);
    groups.into_iter().map(|(_, generators)| generators).collect()
}
