//! The game's colours, type sizes and margins.
//!
//! Colours have premultiplied alpha, so one blend mode both paints and adds light. The canvas swaps
//! the named ones for those of the player's theme and palette: see [`super::Colors`].

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};

/// The size of the wide page.
pub(crate) const SCREEN: Vec2 = vec2(1280.0, 720.0);
/// The space inside a panel's edge, and that between two widgets.
pub(crate) const PADDING: f32 = 20.0;
pub(crate) const GAP: f32 = 8.0;

pub(crate) const TINY: f32 = 13.0;
pub(crate) const SMALL: f32 = 15.0;
pub(crate) const BODY: f32 = 19.0;
pub(crate) const LARGE: f32 = 23.0;
pub(crate) const TITLE: f32 = 30.0;

pub(super) const fn hex(rgb: u32) -> Color {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0)
}

pub(crate) const CLEAR: Color = Color::new(0.0, 0.0, 0.0, 0.0);
pub(crate) const NIGHT: Color = hex(0x060214);
pub(crate) const PANEL: Color = hex(0x0b0622);
pub(crate) const WHITE: Color = hex(0xffffff);
pub(crate) const TEXT: Color = hex(0xeeeaff);
pub(crate) const MUTED: Color = hex(0xa298d0);
/// A choice that cannot be made now.
pub(crate) const DISABLED: Color = hex(0x625a88);
pub(crate) const CYAN: Color = hex(0x1ee8ff);
pub(crate) const BLUE: Color = hex(0x5c9cff);
pub(crate) const VIOLET: Color = hex(0x8a48ff);
pub(crate) const PINK: Color = hex(0xff3cb4);
pub(crate) const ORANGE: Color = hex(0xff9248);
pub(crate) const GOLD: Color = hex(0xffdc50);
pub(crate) const GREEN: Color = hex(0x46ffa4);
pub(crate) const RED: Color = hex(0xff485c);

pub(crate) const NODE_SOURCE: Color = hex(0x00ff64);
pub(crate) const NODE_IDLE: Color = hex(0x333366);
pub(crate) const NODE_LIVE: Color = hex(0x00d4ff);
pub(crate) const NODE_TARGET: Color = hex(0xff6400);

/// These are the same in every theme.
pub(crate) const DIFFICULTIES: [Color; 5] = [GREEN, hex(0x28e4ff), GOLD, ORANGE, hex(0xff46b8)];

/// Ways to vary a colour.
pub(crate) trait Tint {
    /// The same paint, thinner.
    fn fade(self, opacity: f32) -> Self;
    /// Light of this colour, which adds to what is behind it and hides nothing.
    fn light(self, brightness: f32) -> Self;
    fn mix(self, other: Self, amount: f32) -> Self;
}

impl Tint for Color {
    fn fade(self, opacity: f32) -> Self {
        Self::from_vec(self.to_vec() * opacity.clamp(0.0, 1.0))
    }

    fn light(self, brightness: f32) -> Self {
        Self { a: 0.0, ..self.fade(brightness) }
    }

    fn mix(self, other: Self, amount: f32) -> Self {
        Self::from_vec(self.to_vec().lerp(other.to_vec(), amount.clamp(0.0, 1.0)))
    }
}
