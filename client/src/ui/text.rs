//! Running text, set in Noto Sans at the display's own resolution.

use macroquad::prelude::{
    Color, Font, Rect, TextParams, Vec2, draw_text_ex, load_ttf_font_from_bytes, measure_text, vec2,
};

use super::Canvas;
use super::theme::Tint;

/// The height of a capital, as a share of the type size.
const CAP_HEIGHT: f32 = 0.714;
const LINE_SPACING: f32 = 1.45;

pub(super) struct Fonts {
    regular: Font,
    bold: Font,
}

impl Fonts {
    pub(super) fn load() -> anyhow::Result<Self> {
        Ok(Self {
            regular: load_ttf_font_from_bytes(notosans::REGULAR_TTF)?,
            bold: load_ttf_font_from_bytes(notosans::BOLD_TTF)?,
        })
    }
}

/// How to set a piece of text or lettering. Its position's `y` is the middle of a capital.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(super) size: f32,
    pub(super) color: Color,
    /// How much of the width lies to the left of the position.
    pub(super) anchor: f32,
    bold: bool,
    max_width: f32,
}

impl Style {
    pub(crate) const fn new(size: f32, color: Color) -> Self {
        Self { size, color, anchor: 0.0, bold: false, max_width: f32::INFINITY }
    }

    pub(crate) const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(crate) const fn centered(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    pub(crate) const fn right(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    /// Longer text is cut short with an ellipsis.
    pub(crate) const fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }
}

impl Canvas {
    /// Draws one line, and gives its width.
    pub(crate) fn text(&mut self, text: &str, at: Vec2, style: Style) -> f32 {
        let width = self.text_width(text, style);
        if width > style.max_width {
            let kept = self.fitting(text, style, style.max_width - style.size);
            return self.text(&format!("{}…", kept.trim_end()), at, style.within(f32::INFINITY));
        }
        self.flush();
        let start = at + vec2(-width * style.anchor, style.size * CAP_HEIGHT / 2.0);
        let start = self.view.to_window(start).round();
        let (font, font_size) = self.face(style);
        let color = style.color.fade(self.opacity);
        let params = TextParams { font: Some(font), font_size, color, ..TextParams::default() };
        draw_text_ex(text, start.x, start.y, params);
        width
    }

    /// Wraps `text` into `area` from its top. What does not fit is cut short with an ellipsis.
    pub(crate) fn paragraph(&mut self, text: &str, area: Rect, style: Style) {
        let step = style.size * LINE_SPACING;
        let mut at = area.point() + vec2(area.w * style.anchor, step / 2.0);
        for mut rest in text.lines() {
            loop {
                let mut line = self.fitting(rest, style, area.w);
                if at.y + step * 1.5 > area.bottom() {
                    self.text(rest, at, style.within(area.w));
                    return;
                }
                if line.len() < rest.len() {
                    line = line.rsplit_once(' ').map_or(line, |(words, _)| words);
                }
                self.text(line, at, style);
                at.y += step;
                rest = rest[line.len()..].trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    pub(crate) fn text_width(&self, text: &str, style: Style) -> f32 {
        let (font, size) = self.face(style);
        measure_text(text, Some(font), size, 1.0).width / self.view.scale
    }

    /// The longest start of `text` that is no wider than `width`.
    fn fitting<'a>(&self, text: &'a str, style: Style, width: f32) -> &'a str {
        let ends: Vec<usize> = text.char_indices().map(|(at, c)| at + c.len_utf8()).collect();
        let count = ends.partition_point(|&end| self.text_width(&text[..end], style) <= width);
        &text[..count.checked_sub(1).map_or(0, |last| ends[last])]
    }

    fn face(&self, style: Style) -> (&Font, u16) {
        let font = if style.bold { &self.fonts.bold } else { &self.fonts.regular };
        (font, (style.size * self.view.scale).round().max(1.0) as u16)
    }
}
