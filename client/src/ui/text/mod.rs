//! Running text, set in Noto Sans and the system's fonts at the display's own resolution.

mod atlas;
mod fonts;
mod line;
mod shape;

use std::fmt::Display;

pub(super) use atlas::{Atlas, SIDE as ATLAS_SIDE};
use atlas::{Key, PHASES};
pub(super) use line::Typesetter;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Canvas;
use super::mesh::Vertex;

/// The height of a capital, as a share of the type size.
const CAP_HEIGHT: f32 = 0.714;
const LINE_SPACING: f32 = 1.45;
/// From this many pixels to the em, a glyph that is up to half a pixel out of place does not show.
const COARSE_SIZE: f32 = 32.0;

/// How to set a piece of text or lettering. Its position's `y` is the middle of a capital.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(super) size: f32,
    pub(super) color: Color,
    /// How much of the width lies to the left of the position.
    pub(super) anchor: f32,
    pub(super) bold: bool,
    pub(super) max_width: f32,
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

    /// Longer text is cut short with an ellipsis, and longer lettering is made smaller.
    pub(crate) const fn within(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }
}

impl Canvas {
    /// Draws one line, and gives its width. Given `format_args!`, it allocates nothing.
    pub(crate) fn text(&mut self, text: impl Display, at: Vec2, style: Style) -> f32 {
        let room = style.max_width / style.size;
        let width = self.typesetter.get_mut().set(&text, style.bold, room) * style.size;
        #[cfg(test)]
        if let Some(transcript) = &mut self.transcript {
            transcript.push((text.to_string(), at + Vec2::X * width * (0.5 - style.anchor)));
        }
        self.draw_set_line(at + vec2(-width * style.anchor, style.size * CAP_HEIGHT / 2.0), style);
        width
    }

    /// Wraps `text` into `area` from its top, and gives the height that it took. What does not fit
    /// is cut short with an ellipsis.
    pub(crate) fn paragraph(&mut self, text: &str, area: Rect, style: Style) -> f32 {
        let (step, style) = (style.size * LINE_SPACING, style.within(area.w));
        let mut at = area.point() + vec2(area.w * style.anchor, step / 2.0);
        let mut lines = text.lines().peekable();
        while let Some(mut rest) = lines.next() {
            loop {
                if at.y + step * 1.5 > area.bottom() {
                    let more = if lines.peek().is_some() { "…" } else { "" };
                    self.text(format_args!("{rest}{more}"), at, style);
                    return at.y + step / 2.0 - area.y;
                }
                let line =
                    self.typesetter.get_mut().first_line(rest, style.bold, area.w / style.size);
                self.text(line.trim_end(), at, style);
                at.y += step;
                rest = rest[line.len()..].trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        at.y - step / 2.0 - area.y
    }

    pub(crate) fn text_width(&self, text: impl Display, style: Style) -> f32 {
        self.typesetter.borrow_mut().set(&text, style.bold, f32::INFINITY) * style.size
    }

    /// Whether some character that was drawn is still being looked for in the system's fonts.
    pub(crate) fn awaits_glyphs(&self) -> bool {
        self.typesetter.borrow().fonts.is_searching()
    }

    /// The corners of every glyph that has been drawn, in pixels.
    #[cfg(test)]
    pub(crate) fn text_corners(&self) -> impl Iterator<Item = Vec2> {
        self.mesh.vertices.iter().filter(|vertex| vertex.is_of_glyph()).map(|vertex| vertex.at)
    }

    pub(super) fn prepare_text(&mut self) {
        self.typesetter.get_mut().fonts.update();
        self.atlas.make_room();
    }

    fn draw_set_line(&mut self, baseline: Vec2, style: Style) {
        let (mut pen, size) = (self.to_pixels(baseline), style.size / self.pixel);
        let color = self.bytes(self.colors.ink(style.color));
        if color == [0; 4] {
            return;
        }
        let phases = if size < COARSE_SIZE { f32::from(PHASES) } else { 1.0 };
        let Typesetter { fonts, glyphs, .. } = self.typesetter.get_mut();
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
