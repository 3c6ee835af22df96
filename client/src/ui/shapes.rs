//! The shapes that widgets are made of: panels, plates, bars and key caps.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Canvas;
use super::theme::{CYAN, PANEL, Tint, VIOLET};

/// A shorter panel has no bright corners, which would crowd it.
const BRACKETED_HEIGHT: f32 = 100.0;

/// `area` with two opposite corners cut off, as a closed path.
pub(crate) fn cut_corners(area: Rect, cut: f32) -> [Vec2; 7] {
    let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
    let start = (left + cut, top);
    [
        start,
        (right, top),
        (right, bottom - cut),
        (right - cut, bottom),
        (left, bottom),
        (left, top + cut),
        start,
    ]
    .map(Vec2::from)
}

/// `area`, smaller by `by` on every side.
pub(crate) fn inset(area: Rect, by: f32) -> Rect {
    Rect::new(area.x + by, area.y + by, area.w - 2.0 * by, area.h - 2.0 * by)
}

impl Canvas {
    pub(crate) fn panel(&mut self, area: Rect) {
        let (outline, theme) = (cut_corners(area, 16.0), self.colors.theme);
        let shade =
            |y: f32| theme.panel.mix(theme.trim, 0.09 * (area.bottom() - y) / area.h).fade(0.97);
        self.blend(&outline.map(|corner| (corner, shade(corner.y))));
        self.stroke(&outline, 1.2, VIOLET.fade(0.6));
        if area.h < BRACKETED_HEIGHT {
            return;
        }
        for (from, to, away) in [(outline[5], outline[0], 1.0), (outline[2], outline[3], -1.0)] {
            let bracket = [from + vec2(0.0, 10.0 * away), from, to, to + vec2(26.0 * away, 0.0)];
            self.stroke(&bracket, 2.0, CYAN.fade(0.8));
        }
    }

    /// A bar that is filled from `from` to `to`, both between 0 and 1.
    pub(crate) fn bar(&mut self, area: Rect, from: f32, to: f32, color: Color) {
        self.rect(area, VIOLET.fade(0.28));
        let [from, to] = [from, to].map(|share| area.x + area.w * share.clamp(0.0, 1.0));
        if to > from {
            let y = area.center().y;
            self.glow(&[vec2(from, y), vec2(to, y)], area.h + 5.0, color.light(0.4));
            self.rect(Rect::new(from, area.y, to - from, area.h), color);
        }
    }

    /// The ground that a button's text stands on.
    pub(crate) fn plate(&mut self, area: Rect, color: Color, is_lit: bool) {
        let outline = cut_corners(area, 10.0);
        if is_lit {
            let (panel, color) = (self.colors.theme.panel, self.colors.ink(color));
            let shade = |x: f32| panel.mix(color, 0.32 - 0.24 * (x - area.x) / area.w).fade(0.97);
            self.blend(&outline.map(|corner| (corner, shade(corner.x))));
            self.neon(&outline, 2.0, color);
        } else {
            self.fill(&outline, PANEL.fade(0.95));
            self.stroke(&outline, 1.0, VIOLET.fade(0.5));
        }
    }

    /// A filled shape with a thin rim, which hides the text under it.
    pub(crate) fn card(&mut self, area: Rect, ground: Color, rim: Color) {
        let outline = cut_corners(area, (area.h / 5.0).min(10.0));
        self.fill(&outline, ground);
        self.stroke(&outline, 1.2, rim);
        #[cfg(test)]
        self.note_cover(area, ground);
    }
}
