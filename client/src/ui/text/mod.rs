//! Running text, set in Noto Sans and the system's fonts at the display's own resolution.

mod atlas;
mod fonts;
mod line;
mod shape;
#[cfg(not(target_family = "wasm"))]
mod shaping;

use std::cell::RefCell;
use std::fmt::Display;

pub(super) use atlas::{Atlas, SIDE as ATLAS_SIDE};
use atlas::{Key, PHASES};
use line::Typesetter;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Canvas;
use super::mesh::Vertex;

/// The height of a capital, as a share of the type size.
const CAP_HEIGHT: f32 = 0.714;
/// From one line to the next, likewise.
pub(super) const LINE_SPACING: f32 = 1.38;
/// From this many pixels to the em, a glyph that is up to half a pixel out of place does not show.
const COARSE_SIZE: f32 = 32.0;

thread_local! {
    /// Layout and drawing share one, so that they agree on every width.
    static TYPESETTER: RefCell<Typesetter> = RefCell::new(Typesetter::new());
}

/// How to set a piece of text or lettering. Its position's `y` is the middle of a capital.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(super) size: f32,
    pub(super) color: Color,
    /// How much of the width lies to the left of the position.
    pub(super) anchor: f32,
    pub(super) bold: bool,
    pub(super) max_width: f32,
    /// Whether it is of any length, as a name or a title is, so that cutting it is no fault.
    #[cfg_attr(not(test), expect(dead_code, reason = "the all-screens test reads it"))]
    pub(super) may_cut: bool,
}

impl Style {
    pub(crate) const fn new(size: f32, color: Color) -> Self {
        Self { size, color, anchor: 0.0, bold: false, max_width: f32::INFINITY, may_cut: false }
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

    /// Longer lettering is made smaller. Text is expected to fit.
    pub(crate) const fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    /// Longer text is cut short with an ellipsis.
    pub(crate) const fn cut_at(self, max_width: f32) -> Self {
        Self { max_width, may_cut: true, ..self }
    }
}

pub(crate) fn text_width(text: impl Display, style: Style) -> f32 {
    TYPESETTER.with_borrow_mut(|setter| setter.set(&text, style.bold, f32::INFINITY)) * style.size
}

/// The lines that `text` breaks into, with none wider than `width`.
pub(super) fn lines(text: &str, style: Style, width: f32) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let room = width / style.size;
        let end = TYPESETTER.with_borrow_mut(|setter| setter.line_end(rest, style.bold, room))?;
        let line;
        (line, rest) = rest.split_at(end);
        Some(line.trim_end())
    })
}

/// The width of the widest stretch of `text` in which no line may break.
pub(super) fn widest_word(text: &str, style: Style) -> f32 {
    let mut start = 0;
    let words = unicode_linebreak::linebreaks(text)
        .map(|(end, _)| &text[std::mem::replace(&mut start, end)..end]);
    words.map(|word| text_width(word.trim_end(), style)).fold(0.0, f32::max)
}

/// Changes whenever widths may have, because installed fonts have been found.
pub(super) fn fonts_revision() -> u32 {
    TYPESETTER.with_borrow(|setter| setter.fonts.revision)
}

impl Canvas {
    /// Draws one line, and gives its width. Given `format_args!`, it allocates nothing.
    pub(crate) fn text(&mut self, text: impl Display, at: Vec2, style: Style) -> f32 {
        TYPESETTER.with_borrow_mut(|setter| {
            let width = setter.set(&text, style.bold, style.max_width / style.size) * style.size;
            let cap = style.size * CAP_HEIGHT;
            #[cfg(test)]
            self.note_text(&setter.text, at, vec2(width, cap), style, setter.is_cut);
            self.draw_set_line(setter, at + vec2(-width * style.anchor, cap / 2.0), style);
            width
        })
    }

    /// Wraps `text` into the width of `area`, from its top.
    pub(crate) fn paragraph(&mut self, text: &str, area: Rect, style: Style) {
        let step = style.size * LINE_SPACING;
        let mut at = area.point() + vec2(area.w * style.anchor, step / 2.0);
        for line in lines(text, style, area.w) {
            self.text(line, at, style);
            at.y += step;
        }
    }

    /// The height that [`Canvas::paragraph`] takes.
    pub(crate) fn paragraph_height(text: &str, width: f32, style: Style) -> f32 {
        lines(text, style, width).count() as f32 * style.size * LINE_SPACING
    }

    /// Whether some text that was drawn is still being looked for in the system's fonts.
    pub(crate) fn awaits_glyphs(&self) -> bool {
        TYPESETTER.with_borrow(|setter| setter.fonts.is_searching())
    }

    pub(super) fn prepare_text(&mut self) {
        TYPESETTER.with_borrow_mut(|setter| setter.fonts.update());
        self.atlas.make_room();
    }

    fn draw_set_line(&mut self, setter: &mut Typesetter, baseline: Vec2, style: Style) {
        let (mut pen, size) = (self.to_pixels(baseline), style.size / self.pixel);
        let color = self.bytes(self.colors.ink(style.color));
        if color == [0; 4] {
            return;
        }
        let phases = if size < COARSE_SIZE { f32::from(PHASES) } else { 1.0 };
        let Typesetter { fonts, glyphs, .. } = setter;
        for &(glyph, advance) in glyphs.iter() {
            let steps = (pen.x * phases).round();
            let (phase, quarters) = (steps.rem_euclid(phases) as u8, (size * 4.0).round() as u16);
            pen.x += advance * size;
            let slot =
                glyph.and_then(|glyph| self.atlas.slot(Key { glyph, quarters, phase }, fonts));
            let Some(slot) = slot else { continue };
            let (corner, first) =
                (vec2(steps.div_euclid(phases), pen.y.round()) + slot.offset, self.mesh.next());
            for share in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                let wanted = corner + share * slot.area.size();
                let at = vec2(wanted.x, wanted.y.clamp(self.clip.0, self.clip.1));
                self.mesh.vertices.push(Vertex {
                    at,
                    texel: slot.area.point() + at - corner,
                    color,
                });
            }
            self.mesh.quad(first, first + 2);
        }
    }
}
