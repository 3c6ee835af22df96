//! The window, and the two spaces that are fitted into it: a field's page, and that of menus.

use macroquad::math::{Rect, Vec2, vec2};

use super::Viewport;
use super::theme::SCREEN;

/// A menu's units are never smaller than this many pixels, so that a phone's text can be read.
const SMALLEST_MENU_SCALE: f32 = 0.75;
/// In a window too small for that, a menu still has this many units along the shorter side.
const SHORTEST_MENU_SIDE: f32 = 520.0;

/// The space that a field is drawn in. It has one of two sizes, and is scaled to fit the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) size: Vec2,
    pub(crate) is_tall: bool,
    /// In pixels, which on a dense display are each several of its own.
    pub(crate) window: Vec2,
}

impl Page {
    pub(crate) const WIDE: Self = Self { size: SCREEN, is_tall: false, window: SCREEN };

    /// The page that comes out larger in a window of this size.
    pub(crate) fn of(window: Vec2) -> Self {
        let is_tall = window.y > window.x;
        let size = if is_tall { vec2(SCREEN.y, SCREEN.x) } else { SCREEN };
        Self { size, is_tall, window: window.max(Vec2::ONE) }
    }

    pub(crate) fn viewport(&self) -> Viewport {
        Viewport::fit(self.size, self.window)
    }

    /// The whole window in the page's coordinates, which may reach beyond the page.
    pub(crate) fn bounds(&self) -> Rect {
        self.viewport().bounds()
    }

    /// The pixels in each unit of a menu.
    pub(super) fn menu_scale(&self) -> f32 {
        let least = SMALLEST_MENU_SCALE.min(self.window.min_element() / SHORTEST_MENU_SIDE);
        self.viewport().scale.max(least)
    }
}
