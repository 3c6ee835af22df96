//! Arrows and icons, which the typeface lacks.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use macroquad::prelude::{Color, Vec2, vec2};

use super::Canvas;

/// A kind of arrow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symbol {
    /// An open arrowhead that points this way.
    Chevron(Vec2),
    /// A solid one.
    Wedge(Vec2),
    /// One with a shaft, as on a key.
    Arrow(Vec2),
}

/// The directions of a hand's four lanes, from the left.
pub(crate) const DIRECTIONS: [Vec2; 4] = [Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y, Vec2::X];

/// The corners of a regular shape, with the first repeated at the end to close it.
pub(crate) fn ring<const POINTS: usize>(center: Vec2, radii: Vec2, turn: f32) -> [Vec2; POINTS] {
    let sides = POINTS - 1;
    std::array::from_fn(|corner| {
        center + Vec2::from_angle(turn + TAU * (corner % sides) as f32 / sides as f32) * radii
    })
}

impl Canvas {
    /// Draws `symbol` to reach `radii` from `center`.
    pub(crate) fn symbol(&mut self, symbol: Symbol, center: Vec2, radii: Vec2, color: Color) {
        let weight = radii.min_element() * 0.3;
        let place = |toward: Vec2, x: f32, y: f32| center + toward.rotate(vec2(x, y)) * radii;
        match symbol {
            Symbol::Chevron(to) => {
                let path = [place(to, -0.45, -0.9), place(to, 0.45, 0.0), place(to, -0.45, 0.9)];
                self.stroke(&path, weight * 1.5, color);
            }
            Symbol::Wedge(to) => {
                let (a, b, c) = (place(to, -0.6, -0.9), place(to, 0.75, 0.0), place(to, -0.6, 0.9));
                self.fill(&[a, b, c], color);
                self.stroke(&[a, b, c, a], weight * 0.5, color);
            }
            Symbol::Arrow(to) => {
                let head = [place(to, 0.2, -0.7), place(to, 0.9, 0.0), place(to, 0.2, 0.7)];
                self.stroke(&head, weight, color);
                self.stroke(&[place(to, -0.9, 0.0), head[1]], weight, color);
            }
        }
    }
}

/// A colour and a regular shape, which stand for a mode or a kind of achievement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Icon {
    pub(crate) color: Color,
    /// At most 16.
    pub(crate) corners: usize,
}

impl Icon {
    pub(crate) fn outline(self, center: Vec2, radius: f32) -> ArrayVec<Vec2, 17> {
        let turn = |corner: usize| TAU * (corner % self.corners) as f32 / self.corners as f32;
        (0..=self.corners).map(|corner| center + Vec2::from_angle(turn(corner)) * radius).collect()
    }
}
