//! For tests: a record of the text in a frame, and what is wrong with how it lies.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::{Canvas, Style};

/// One line of text that was drawn.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub(crate) text: String,
    /// What its capitals cover, in the window's pixels.
    pub(crate) area: Rect,
    /// Whether it lost its end, and is not of a kind that may.
    is_cut: bool,
}

impl Canvas {
    /// `size` is the line's width and the height of a capital.
    pub(super) fn note_text(
        &mut self,
        text: &str,
        at: Vec2,
        size: Vec2,
        style: Style,
        is_cut: bool,
    ) {
        let corner = self.to_pixels(at - size * vec2(style.anchor, 0.5));
        let size = size / self.pixel;
        let (top, bottom) = (corner.y.max(self.clip.0), (corner.y + size.y).min(self.clip.1));
        let is_visible =
            top < bottom && self.opacity * style.color.a > 0.05 && !text.trim().is_empty();
        if let Some(transcript) = self.transcript.as_mut().filter(|_| is_visible) {
            let area = Rect::new(corner.x, top, size.x, bottom - top);
            transcript.push(Written { text: text.into(), area, is_cut: is_cut && !style.may_cut });
        }
    }

    /// Forgets the text that a shape of this colour hides.
    pub(super) fn note_cover(&mut self, area: Rect, color: Color) {
        let (corner, size) = (self.to_pixels(area.point()), area.size() / self.pixel);
        let area = Rect::new(corner.x, corner.y, size.x, size.y);
        if let Some(transcript) = self.transcript.as_mut().filter(|_| color.a * self.opacity > 0.85)
        {
            let is_under = |line: &Written| {
                area.contains(line.area.point())
                    && area.contains(line.area.point() + line.area.size())
            };
            transcript.retain(|line| !is_under(line));
        }
    }
}

/// Says which lines are cut, lie outside a window of this size, or overlap.
pub(crate) fn faults(lines: &[Written], window: Vec2) -> Vec<String> {
    let mut faults = Vec::new();
    for (index, Written { text, area, is_cut }) in lines.iter().enumerate() {
        let is_inside = area.point().min_element() >= 0.0
            && area.right() <= window.x
            && area.bottom() <= window.y;
        faults.extend(is_cut.then(|| format!("“{text}” is cut")));
        faults.extend((!is_inside).then(|| format!("“{text}” leaves the window")));
        let overlaps = |other: &&Written| {
            area.intersect(other.area).is_some_and(|both| both.w > 0.5 && both.h > 0.5)
        };
        let overlapped = lines[..index].iter().filter(overlaps);
        faults.extend(overlapped.map(|other| format!("“{text}” overlaps “{}”", other.text)));
    }
    faults
}
