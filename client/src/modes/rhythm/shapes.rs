//! The shapes of notes and receptors: arrows, bars or circles.
//!
//! Arrows tell each lane from the others with no help from colour. Those of eight lanes point the way
//! of their keys: the left hand's are notched and carry an open mark, and the right hand's are round
//! and carry a solid one. Those of fewer lanes point as on a dance pad.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::rhythm::{Hand, Lane};

use super::road::Road;
use crate::services::settings::NoteStyle;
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
const ARROW: Half = &[(1.0, 0.0), (-0.04, 1.0), (-0.04, 0.44), (-0.92, 0.44), (-0.92, 0.0)];
const DIAMOND: Half = &[(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
const BAR: Half = &[(1.0, 0.0), (1.0, 0.6), (0.9, 1.0), (-0.9, 1.0), (-1.0, 0.6), (-1.0, 0.0)];
/// A circle has this many corners, with the first one twice.
const CORNERS: usize = 25;

/// Which way a lane's arrow points. A middle lane has none.
fn direction(lane: Lane, lanes: LaneCount) -> Option<Vec2> {
    let [left, down, up, right] = DIRECTIONS.map(Some);
    let [up_left, up_right, down_left, down_right] =
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|corner| Some(Vec2::from(corner) * FRAC_1_SQRT_2));
    match lanes.get() {
        5 => [down_left, up_left, None, up_right, down_right][lane.index()],
        6 => [left, up_left, down, up, up_right, right][lane.index()],
        7 => [left, up_left, down, None, up, up_right, right][lane.index()],
        _ => Some(DIRECTIONS[lane.index() % 4]),
    }
}

pub(super) struct Shape {
    center: Vec2,
    radii: Vec2,
    /// What it carries, and where from its middle.
    mark: Option<(Symbol, Vec2)>,
    /// A closed path.
    pub(super) outline: ArrayVec<Vec2, CORNERS>,
}

impl Shape {
    /// A note at this `scale` along its lane, `growth` times as large as one there is.
    pub(super) fn on(road: Road, lane: Lane, scale: f32, growth: f32) -> Self {
        let radii = road.note_radii() * road.size(scale) * growth;
        Self::new(road.style, (lane, road.lanes), road.point(lane, scale), radii)
    }

    pub(super) fn new(
        style: NoteStyle,
        (lane, lanes): (Lane, LaneCount),
        center: Vec2,
        radii: Vec2,
    ) -> Self {
        let (half, toward, mark) = match (style, direction(lane, lanes)) {
            (NoteStyle::Circles, _) => {
                return Self {
                    center,
                    radii,
                    mark: None,
                    outline: ring(center, radii, 0.0).into(),
                };
            }
            (NoteStyle::Bars, _) => (BAR, Vec2::X, None),
            (NoteStyle::Arrows, None) => (DIAMOND, Vec2::X, None),
            (NoteStyle::Arrows, Some(toward)) if lanes != LaneCount::EIGHT => (ARROW, toward, None),
            (NoteStyle::Arrows, Some(toward)) => {
                let (shapes, mark) = match lane.hand(lanes) {
                    Hand::Left => (
                        [NOTCHED_SIDEWAYS, NOTCHED_UPRIGHT],
                        (Symbol::Chevron(toward), toward * radii * 0.24),
                    ),
                    Hand::Right => {
                        ([ROUND_SIDEWAYS, ROUND_UPRIGHT], (Symbol::Wedge(toward), Vec2::ZERO))
                    }
                };
                (shapes[usize::from(toward.y != 0.0)], toward, Some(mark))
            }
        };
        let back = half.iter().rev().skip(1).map(|&(forward, aside)| vec2(forward, -aside));
        let corners = half.iter().map(|&corner| Vec2::from(corner)).chain(back);
        let outline = corners.map(|corner| center + toward.rotate(corner) * radii).collect();
        Self { center, radii, mark, outline }
    }

    /// Shades it from `top` down to `foot`.
    pub(super) fn fill(&self, canvas: &mut Canvas, top: Color, foot: Color) {
        // A fan from the middle, since a notched shape is not convex.
        let corners = [self.center].into_iter().chain(self.outline.iter().copied());
        let shaded = corners
            .map(|at| (at, top.mix(foot, 0.5 + (at.y - self.center.y) / (2.0 * self.radii.y))));
        canvas.blend(&shaded.collect::<ArrayVec<_, { CORNERS + 1 }>>());
    }

    pub(super) fn draw_mark(&self, canvas: &mut Canvas, color: Color) {
        if let Some((mark, offset)) = self.mark {
            canvas.symbol(mark, self.center + offset, Vec2::splat(self.radii.y * 0.52), color);
        }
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
            let shape = Shape::new(
                NoteStyle::Arrows,
                (lane, LaneCount::EIGHT),
                Page::WIDE.size / 2.0,
                vec2(210.0, 100.0),
            );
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
