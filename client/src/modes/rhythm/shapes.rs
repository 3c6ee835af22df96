//! Each lane's own shape, which tells it from the others with no help from colour.
//!
//! A shape points the way of its lane's key. The left hand's are notched and carry an open mark, and
//! the right hand's are round and carry a solid one.

use arrayvec::ArrayVec;
use pulsegrid_shared::rhythm::{Hand, Lane, LaneCount};

use crate::ui::prelude::*;
use crate::ui::symbols::DIRECTIONS;

/// Half of each outline, from the tip to the tail, as distances forward and to the side.
type Half = &'static [(f32, f32)];
const NOTCHED_SIDEWAYS: Half = &[(1.05, 0.0), (0.45, 1.0), (-1.0, 1.0), (-0.62, 0.0)];
const NOTCHED_UPRIGHT: Half = &[(1.35, 0.0), (0.25, 1.0), (-1.1, 1.0), (-0.62, 0.0)];
const ROUND_SIDEWAYS: Half =
    &[(1.05, 0.0), (0.35, 1.0), (-0.52, 1.0), (-0.76, 0.87), (-0.94, 0.5), (-1.0, 0.0)];
const ROUND_UPRIGHT: Half =
    &[(1.4, 0.0), (0.2, 0.92), (-0.2, 1.0), (-0.62, 0.94), (-0.9, 0.78), (-1.0, 0.55), (-1.0, 0.0)];

pub(super) struct Shape {
    lane: Lane,
    center: Vec2,
    radii: Vec2,
    /// A closed path.
    pub(super) outline: ArrayVec<Vec2, 13>,
}

impl Shape {
    pub(super) fn new(lane: Lane, center: Vec2, radii: Vec2) -> Self {
        let toward = DIRECTIONS[lane.index() % 4];
        let half = match (lane.hand(LaneCount::EIGHT), toward.y == 0.0) {
            (Hand::Left, true) => NOTCHED_SIDEWAYS,
            (Hand::Left, false) => NOTCHED_UPRIGHT,
            (Hand::Right, true) => ROUND_SIDEWAYS,
            (Hand::Right, false) => ROUND_UPRIGHT,
        };
        let back = half.iter().rev().skip(1).map(|&(forward, aside)| vec2(forward, -aside));
        let corners = half.iter().map(|&corner| Vec2::from(corner)).chain(back);
        Self {
            lane,
            center,
            radii,
            outline: corners.map(|corner| center + toward.rotate(corner) * radii).collect(),
        }
    }

    /// Shades it from `top` down to `foot`.
    pub(super) fn fill(&self, canvas: &mut Canvas, top: Color, foot: Color) {
        // A fan from the middle, since a notched shape is not convex.
        let corners = [self.center].into_iter().chain(self.outline.iter().copied());
        let shaded = corners
            .map(|at| (at, top.mix(foot, 0.5 + (at.y - self.center.y) / (2.0 * self.radii.y))));
        canvas.blend(&shaded.collect::<ArrayVec<_, 14>>());
    }

    pub(super) fn draw_mark(&self, canvas: &mut Canvas, color: Color) {
        let toward = DIRECTIONS[self.lane.index() % 4];
        let (mark, forward) = match self.lane.hand(LaneCount::EIGHT) {
            Hand::Left => (Symbol::Chevron(toward), 0.24),
            Hand::Right => (Symbol::Wedge(toward), 0.0),
        };
        let at = self.center + toward * self.radii * forward;
        canvas.symbol(mark, at, Vec2::splat(self.radii.y * 0.52), color);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::theme::{NIGHT, WHITE};
    use crate::ui::{Page, Picture};

    #[test]
    fn any_two_lanes_differ_even_in_one_shade_of_grey() {
        let mut canvas = Canvas::new();
        // Each is 42 pixels wide, as it is halfway down the road.
        let lit = Lane::ALL.map(|lane| {
            canvas.begin(Page::WIDE.size / 10.0, 1.0);
            let shape = Shape::new(lane, Page::WIDE.size / 2.0, vec2(210.0, 100.0));
            shape.fill(&mut canvas, WHITE, WHITE);
            shape.draw_mark(&mut canvas, NIGHT);
            Picture::of(&canvas).pixels.iter().map(|pixel| pixel.y > 0.5).collect::<Vec<_>>()
        });
        for (lane, one) in lit.iter().enumerate() {
            for (earlier, other) in lit[..lane].iter().enumerate() {
                let differing = one.iter().zip(other).filter(|(a, b)| a != b).count();
                let area = one.iter().filter(|&&lit| lit).count();
                assert!(differing * 5 > area, "{earlier} and {lane}: {differing} of {area}");
            }
        }
    }
}
