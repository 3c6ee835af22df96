//! Draws what is printed on a key or on a pad's control.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::shapes::cut_corners;
use super::symbols::{DIRECTIONS, Symbol, ring};
use super::theme::{CYAN, NIGHT, Tint};
use super::{Canvas, Style, text_width};
use crate::platform::input::{Glyph, Maker};

pub(super) const CAP_HEIGHT: f32 = 26.0;
const CAP_TYPE: f32 = 13.0;

impl Canvas {
    /// A long name is set smaller, to be at most three times as wide as `height`.
    pub(crate) fn glyph(&mut self, glyph: Glyph, center: Vec2, height: f32, color: Color) {
        let (radii, weight) = (Vec2::splat(height / 2.0), height / 11.0);
        let letter = Style::new(height * 0.8, color).bold().centered();
        match glyph {
            Glyph::Text(text) => {
                let style = |size| Style::new(size, color).bold().centered();
                let shrink = (3.0 * height / text_width(text, style(height))).min(1.0);
                self.text(text, center, style((height * shrink).floor()));
            }
            Glyph::Arrow(side) => {
                self.symbol(Symbol::Arrow(DIRECTIONS[side]), center, radii * 0.9, color);
            }
            Glyph::Face(side, Maker::PlayStation) => match side {
                0 => self.stroke(&ring::<5>(center, radii * 1.05, FRAC_PI_4), weight, color),
                1 => {
                    for arm in [radii * 0.75, radii * vec2(0.75, -0.75)] {
                        self.stroke(&[center - arm, center + arm], weight, color);
                    }
                }
                2 => {
                    let center = center + vec2(0.0, height / 9.0);
                    self.stroke(&ring::<4>(center, radii * 1.05, -FRAC_PI_2), weight, color);
                }
                _ => self.stroke(&ring::<21>(center, radii * 0.85, 0.0), weight, color),
            },
            Glyph::Face(side, maker) => {
                let letters = if maker == Maker::Xbox { "XAYB" } else { "YBXA" };
                self.stroke(&ring::<21>(center, radii * 1.2, 0.0), weight * 0.7, color);
                self.text(&letters[side..=side], center, letter);
            }
            Glyph::Tilt(stick, side) => {
                let apart = vec2(height * 0.42, 0.0);
                self.text(stick, center - apart, letter);
                self.symbol(Symbol::Wedge(DIRECTIONS[side]), center + apart, radii * 0.6, color);
            }
        }
    }

    /// Draws a glyph on a key cap whose left edge's middle is `at`, and gives the cap's width.
    pub(crate) fn cap(&mut self, glyph: Glyph, at: Vec2) -> f32 {
        let style = Style::new(CAP_TYPE, CYAN).bold().centered();
        let width = cap_width(glyph);
        let cap = Rect::new(at.x, at.y - CAP_HEIGHT / 2.0, width, CAP_HEIGHT);
        self.fill(&cut_corners(cap, 4.0), NIGHT.fade(0.85));
        self.stroke(&cut_corners(cap, 4.0), 1.0, CYAN.fade(0.55));
        match glyph {
            Glyph::Text(text) => _ = self.text(text, cap.center(), style),
            _ => self.glyph(glyph, cap.center(), 15.0, CYAN),
        }
        width
    }
}

/// The width of the key cap that shows `glyph`.
pub(crate) fn cap_width(glyph: Glyph) -> f32 {
    match glyph {
        Glyph::Text(text) => (text_width(text, Style::new(CAP_TYPE, CYAN).bold()) + 16.0).max(28.0),
        Glyph::Tilt(..) => 38.0,
        _ => 28.0,
    }
}
