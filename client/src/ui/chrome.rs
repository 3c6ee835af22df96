//! The furniture that screens share: headings, panels, bars and control hints.

use std::fmt::{self, Write};

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::symbols::Symbol;
use super::theme::{BODY, CYAN, LARGE, MARGIN, MUTED, SMALL, TEXT, Tint, VIOLET};
use super::{Canvas, List, Page, Style};
use crate::platform::input::{Command, Glyph, Nav};

/// A shorter panel has no bright corners, which would crowd it.
const BRACKETED_HEIGHT: f32 = 100.0;
const HINT_GAP: f32 = 26.0;
/// The heading's arrow, which a pointer presses to go back.
pub(crate) const BACK_BUTTON: Rect = Rect { x: 0.0, y: 30.0, w: MARGIN + 34.0, h: 76.0 };

/// Where the hints would be, a finger has a button that goes back.
fn back_plate(page: &Page) -> Rect {
    let content = page.content();
    let top = content.bottom() + 10.0;
    Rect::new(content.x, top, 220.0, page.size.y - top - 6.0)
}

/// That button and the heading's arrow both reach to the corners of the screen.
pub(crate) fn is_back_for_a_finger(page: &Page, at: Vec2) -> bool {
    let plate = back_plate(page);
    at.x < plate.right() && (at.y > plate.y || at.y < BACK_BUTTON.bottom())
}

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
    /// A screen's name, with a line of text to the right of it.
    pub(crate) fn heading(&mut self, name: &str, aside: &str) {
        let (y, content) = (BACK_BUTTON.center().y, self.page.content());
        self.symbol(
            Symbol::Chevron(Vec2::NEG_X),
            vec2(content.x + 6.0, y),
            Vec2::splat(11.0),
            MUTED,
        );
        let start = content.x + 42.0;
        let width =
            self.lettering(name, vec2(start, y), Style::new(32.0, CYAN).within(content.w - 50.0));
        let (style, room) =
            (Style::new(BODY, MUTED).right(), content.right() - start - width - 40.0);
        // With no room beside the name, it goes under it.
        if self.page.is_tall && self.text_width(aside, style) > room {
            self.text(
                aside,
                vec2(start, y + 41.0),
                Style::new(BODY, MUTED).within(content.w - 42.0),
            );
        } else {
            self.text(aside, vec2(content.right(), y), style.within(room));
        }
    }

    pub(crate) fn panel(&mut self, area: Rect) {
        let (outline, mood) = (cut_corners(area, 16.0), self.colors.mood);
        let shade =
            |y: f32| mood.panel.mix(mood.trim, 0.09 * (area.bottom() - y) / area.h).fade(0.97);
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

    /// A small heading inside a panel.
    pub(crate) fn caption(&mut self, text: &str, at: Vec2) -> f32 {
        let capitals = fmt::from_fn(|out| {
            text.chars().flat_map(char::to_uppercase).try_for_each(|c| out.write_char(c))
        });
        self.text(capitals, at, Style::new(SMALL, self.colors.mood.trim.mix(TEXT, 0.5)).bold())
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

    /// Rows down `area`, each a name and colour, a count, and what the count is out of.
    pub(crate) fn counts<'a>(
        &mut self,
        area: Rect,
        rows: impl IntoIterator<Item = ((&'a str, Color), u32, u32)>,
    ) {
        for (row, ((name, color), count, of)) in rows.into_iter().enumerate() {
            let y = area.y + 14.0 + 32.0 * row as f32;
            self.text(name, vec2(area.x, y), Style::new(SMALL, color).bold());
            let bar = Rect::new(area.x + 96.0, y - 2.5, area.w - 158.0, 5.0);
            self.bar(bar, 0.0, count as f32 / of as f32, color);
            self.text(count, vec2(area.right(), y), Style::new(BODY, TEXT).bold().right());
        }
    }

    /// Says along the bottom what each control does, naming the controls of the device in hand.
    pub(crate) fn hints(&mut self, hints: &[(Nav, &str)]) {
        if self.controls.is_touch {
            if let Some((_, action)) = hints.iter().find(|(nav, _)| *nav == Nav::Back) {
                self.back_button(action);
            }
            return;
        }
        let (content, style) = (self.page.content(), Style::new(SMALL, TEXT));
        let width = |canvas: &mut Self, &(nav, action): &(Nav, &str)| {
            canvas.unseen(|canvas| canvas.control(nav, Vec2::ZERO))
                + 9.0
                + canvas.text_width(action, style)
        };
        let wraps = hints.iter().map(|hint| width(self, hint) + HINT_GAP).sum::<f32>()
            > content.w + HINT_GAP;
        let mut at = vec2(content.x, self.bounds().bottom() - if wraps { 52.0 } else { 32.0 });
        for hint in hints {
            if at.x + width(self, hint) > content.right() + 1.0 {
                at = vec2(content.x, at.y + 31.0);
            }
            at.x += self.control(hint.0, at) + 9.0;
            at.x += self.text(hint.1, at, style) + HINT_GAP;
        }
    }

    /// The one hint of a screen on which every other control is in use.
    pub(crate) fn pause_hint(&mut self, action: &str) {
        if self.controls.is_touch {
            // A finger has the heading's arrow.
            return;
        }
        let at = vec2(self.page.content().x, self.bounds().bottom() - 32.0);
        self.command_hint(Command::Pause, action, at, TEXT);
    }

    /// A command's control as a key cap, and then what it does.
    pub(crate) fn command_hint(&mut self, command: Command, action: &str, at: Vec2, color: Color) {
        let width = self.prompt(self.controls.command(command), at);
        self.text(action, at + vec2(width + 9.0, 0.0), Style::new(SMALL, color));
    }

    /// Draws a control as a key cap, and gives its width.
    pub(crate) fn control(&mut self, nav: Nav, at: Vec2) -> f32 {
        self.prompt(self.controls.nav(nav), at)
    }

    /// A key cap that says what to press, which a finger is not shown.
    pub(crate) fn prompt(&mut self, glyph: Glyph, at: Vec2) -> f32 {
        if self.controls.is_touch { 0.0 } else { self.cap(glyph, at) }
    }

    fn back_button(&mut self, action: &str) {
        let area = back_plate(&self.page);
        let at = vec2(area.x + 32.0, area.center().y);
        List::plate(self, area, CYAN, false);
        self.symbol(Symbol::Chevron(Vec2::NEG_X), at, Vec2::splat(10.0), CYAN);
        self.text(
            action,
            at + vec2(26.0, 0.0),
            Style::new(LARGE, TEXT).bold().within(area.w - 70.0),
        );
    }
}
