//! Where the board and its readouts go, in a wide window or a tall one.

use macroquad::math::{Rect, Vec2, vec2};
use pulsegrid_shared::puzzle::BOARD_SIZE;

use crate::platform::input::Command;
use crate::ui::Page;

pub(super) struct Layout {
    pub(super) board: Rect,
    /// The left end of the level's name.
    pub(super) level: Vec2,
    /// The right end of the clock.
    pub(super) clock: Vec2,
    /// Strokes and mistakes.
    pub(super) counters: [Rect; 2],
    pub(super) buttons: [(Command, Rect); 3],
    pub(super) notices: Rect,
    pub(super) help: Rect,
    pub(super) rivals: Rect,
}

const fn rect(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect { x, y, w, h }
}

const WIDE: Layout = Layout {
    board: rect(304.0, 28.0, 672.0, 672.0),
    level: vec2(36.0, 136.0),
    clock: vec2(1244.0, 146.0),
    counters: [rect(1004.0, 204.0, 242.0, 64.0), rect(1004.0, 278.0, 242.0, 64.0)],
    buttons: [
        (Command::Undo, rect(1004.0, 366.0, 242.0, 82.0)),
        (Command::Restart, rect(1004.0, 458.0, 242.0, 82.0)),
        (Command::Hints, rect(1004.0, 550.0, 242.0, 82.0)),
    ],
    notices: rect(440.0, 44.0, 400.0, 160.0),
    help: rect(18.0, 460.0, 274.0, 240.0),
    rivals: rect(18.0, 190.0, 274.0, 320.0),
};

const TALL: Layout = Layout {
    board: rect(10.0, 270.0, 700.0, 700.0),
    level: vec2(36.0, 132.0),
    clock: vec2(686.0, 140.0),
    counters: [rect(10.0, 194.0, 345.0, 66.0), rect(365.0, 194.0, 345.0, 66.0)],
    buttons: [
        (Command::Undo, rect(10.0, 980.0, 226.0, 90.0)),
        (Command::Restart, rect(247.0, 980.0, 226.0, 90.0)),
        (Command::Hints, rect(484.0, 980.0, 226.0, 90.0)),
    ],
    notices: rect(40.0, 286.0, 640.0, 190.0),
    help: rect(10.0, 1080.0, 700.0, 190.0),
    rivals: rect(10.0, 1080.0, 700.0, 170.0),
};

impl Layout {
    pub(super) fn of(page: &Page) -> &'static Self {
        if page.is_tall { &TALL } else { &WIDE }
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
    fn nodes_are_at_least_44_pixels_from_a_phone_up() {
        for window in [
            vec2(390.0, 844.0),
            vec2(360.0, 780.0),
            vec2(844.0, 390.0),
            vec2(1280.0, 720.0),
            vec2(1280.0, 800.0),
        ] {
            let page = Page::of(window);
            let layout = Layout::of(&page);
            let pixels = (window / page.size).min_element();
            assert!(2.0 * REACH * layout.scale() * pixels >= 44.0, "{window}");
        }
    }
}
