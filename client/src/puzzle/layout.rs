//! Where the board and its readouts go, in a wide window or a tall one.

use macroquad::math::{Rect, Vec2, vec2};
use pulsegrid_shared::puzzle::BOARD_SIZE;

use crate::ui::theme::SCREEN;

pub(super) struct Layout {
    pub(super) size: Vec2,
    pub(super) board: Rect,
    /// The left end of the level's name.
    pub(super) level: Vec2,
    /// The right end of the clock.
    pub(super) clock: Vec2,
    /// Strokes and mistakes.
    pub(super) counters: [Rect; 2],
    /// Undo and hint.
    pub(super) buttons: [Rect; 2],
    pub(super) help: Rect,
    pub(super) rivals: Rect,
}

const fn rect(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect { x, y, w, h }
}

const WIDE: Layout = Layout {
    size: SCREEN,
    board: rect(304.0, 28.0, 672.0, 672.0),
    level: vec2(36.0, 136.0),
    clock: vec2(1244.0, 146.0),
    counters: [rect(1004.0, 204.0, 242.0, 64.0), rect(1004.0, 278.0, 242.0, 64.0)],
    buttons: [rect(1004.0, 366.0, 242.0, 52.0), rect(1004.0, 428.0, 242.0, 52.0)],
    help: rect(18.0, 520.0, 274.0, 180.0),
    rivals: rect(18.0, 190.0, 274.0, 320.0),
};

const TALL: Layout = Layout {
    size: vec2(480.0, 940.0),
    board: rect(6.0, 232.0, 468.0, 468.0),
    level: vec2(24.0, 118.0),
    clock: vec2(456.0, 128.0),
    counters: [rect(6.0, 164.0, 229.0, 58.0), rect(245.0, 164.0, 229.0, 58.0)],
    buttons: [rect(6.0, 710.0, 229.0, 60.0), rect(245.0, 710.0, 229.0, 60.0)],
    help: rect(6.0, 780.0, 468.0, 130.0),
    rivals: rect(6.0, 780.0, 468.0, 130.0),
};

impl Layout {
    /// The one that gives the larger board.
    pub(super) fn for_window(window: Vec2) -> &'static Self {
        let board = |layout: &Self| layout.board.w * (window / layout.size).min_element();
        if board(&TALL) > board(&WIDE) { &TALL } else { &WIDE }
    }

    pub(super) fn is_tall(&self) -> bool {
        self.size.y > self.size.x
    }

    /// The screen's units for each of the board's.
    pub(super) fn scale(&self) -> f32 {
        self.board.w / BOARD_SIZE as f32
    }

    pub(super) fn to_screen(&self, point: Vec2) -> Vec2 {
        self.board.point() + point * self.scale()
    }

    pub(super) fn to_board(&self, point: Vec2) -> Vec2 {
        (point - self.board.point()) / self.scale()
    }
}

#[cfg(test)]
mod tests {
    use super::super::dragging::REACH;
    use super::*;

    #[test]
    fn nodes_and_buttons_are_at_least_44_pixels_from_a_phone_up() {
        for window in
            [vec2(390.0, 844.0), vec2(360.0, 780.0), vec2(1280.0, 720.0), vec2(1280.0, 800.0)]
        {
            let layout = Layout::for_window(window);
            let pixels = (window / layout.size).min_element();
            assert!(2.0 * REACH * layout.scale() * pixels >= 44.0, "{window}");
            assert!(layout.buttons[0].h * pixels >= 44.0, "{window}");
            assert_eq!(layout.is_tall(), window.y > window.x);
        }
    }
}
