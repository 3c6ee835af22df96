//! Fits a screen's own coordinates into the window.

use macroquad::math::{Rect, Vec2};

/// A scale and an offset, from some coordinates to the window's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    window: Vec2,
    origin: Vec2,
    /// Window units for each of the screen's.
    pub(super) scale: f32,
}

impl Viewport {
    /// Centres a layout of `size`, as large as fits.
    pub(crate) fn fit(size: Vec2, window: Vec2) -> Self {
        let window = window.max(Vec2::ONE);
        let scale = (window / size).min_element();
        Self { window, origin: (window - size * scale) / 2.0, scale }
    }

    pub(super) fn window(self) -> Vec2 {
        self.window
    }

    pub(super) fn to_window(self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    pub(crate) fn to_screen(self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.scale
    }

    /// The whole window in the screen's coordinates, which may reach beyond its layout.
    pub(crate) fn bounds(self) -> Rect {
        let (corner, size) = (self.to_screen(Vec2::ZERO), self.window / self.scale);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }
}
