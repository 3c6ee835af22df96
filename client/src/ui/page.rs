//! The space that screens are laid out in, which is scaled to fit the window.

use macroquad::math::{Rect, Vec2, vec2};

use super::theme::{COLUMN, LEFT_COLUMN, RIGHT_COLUMN, SCREEN};

/// With the gap beside it, this is 44 px on a phone.
const FINGER: f32 = 74.0;

/// There are only two pages, so a screen that has been seen on both has been seen in every window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) size: Vec2,
    /// The content of a screen with one column, between its heading and its hints.
    pub(crate) column: Rect,
    /// The same for a screen with two. On the tall page `right` is below `left`.
    pub(crate) left: Rect,
    pub(crate) right: Rect,
    pub(crate) is_tall: bool,
}

impl Page {
    pub(crate) const WIDE: Self = Self {
        size: SCREEN,
        column: COLUMN,
        left: LEFT_COLUMN,
        right: RIGHT_COLUMN,
        is_tall: false,
    };
    pub(crate) const TALL: Self = Self {
        size: vec2(720.0, 1280.0),
        column: Rect { x: 32.0, y: 132.0, w: 656.0, h: 1056.0 },
        left: Rect { x: 32.0, y: 132.0, w: 656.0, h: 520.0 },
        right: Rect { x: 32.0, y: 668.0, w: 656.0, h: 520.0 },
        is_tall: true,
    };

    /// The page that comes out larger in a window of this size.
    pub(crate) fn of(window: Vec2) -> Self {
        if window.y > window.x { Self::TALL } else { Self::WIDE }
    }

    /// The height for a button or row of `height`. The tall page is a phone's, and its are larger.
    pub(crate) fn target(&self, height: f32) -> f32 {
        if self.is_tall { height.max(FINGER) } else { height }
    }

    /// All that lies between the heading and the hints.
    pub(crate) fn content(&self) -> Rect {
        self.left.combine_with(self.right)
    }

    /// An area in the middle of the page, narrowed if it must be to keep the margins.
    pub(crate) fn centered(&self, width: f32, height: f32) -> Rect {
        let (size, content) = (vec2(width.min(self.content().w), height), self.size / 2.0);
        Rect::new(content.x - size.x / 2.0, content.y - size.y / 2.0, size.x, size.y)
    }
}
