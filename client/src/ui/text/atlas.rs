//! One picture of fixed size that holds every glyph in use, each at the size that it is shown.

use std::collections::HashMap;
use std::ops::Range;

use ab_glyph_rasterizer::Rasterizer;
use macroquad::math::{Rect, Vec2, vec2};

use super::fonts::{Fonts, Glyph};

/// In pixels. Every GL device takes a texture of this size, and it holds a 4K screen of Chinese.
pub(in crate::ui) const SIDE: usize = 2048;
/// The table of glyphs is made once, with room for this many.
const MOST_GLYPHS: usize = 7000;
/// In pixels: a title on an 8K display. A taller glyph is left out.
const LARGEST_GLYPH: f32 = 512.0;
/// The solid square in the corner, which plain shapes take their coverage from.
const SOLID: usize = 2;
/// Small glyphs are kept at this many places within a pixel, which keeps their spacing even.
pub(super) const PHASES: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) glyph: Glyph,
    /// Quarters of a pixel to the em.
    pub(super) quarters: u16,
    pub(super) phase: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) area: Rect,
    /// From the pen to the glyph's top left corner.
    pub(super) offset: Vec2,
}

/// The one texture that holds every glyph in use.
pub(in crate::ui) struct Atlas {
    pub(in crate::ui) coverage: Vec<u8>,
    /// The rows that have changed since the graphics card was last told.
    pub(in crate::ui) changed: Range<usize>,
    slots: HashMap<Key, Slot>,
    /// Glyphs go left to right along a shelf, and a new shelf starts under the tallest of them.
    next: (usize, usize),
    shelf_bottom: usize,
    is_full: bool,
    rasterizer: Rasterizer,
}

impl Atlas {
    pub(in crate::ui) fn new() -> Self {
        let mut coverage = vec![0; SIDE * SIDE];
        (0..SOLID).for_each(|row| coverage[row * SIDE..][..SOLID].fill(u8::MAX));
        Self {
            coverage,
            changed: 0..SOLID,
            slots: HashMap::with_capacity(MOST_GLYPHS),
            next: (SOLID, 0),
            shelf_bottom: SOLID,
            is_full: false,
            rasterizer: Rasterizer::new(LARGEST_GLYPH as usize, LARGEST_GLYPH as usize),
        }
    }

    /// Starts afresh, between frames, before the next one can run out of room.
    pub(in crate::ui) fn make_room(&mut self) {
        if self.is_full
            || self.shelf_bottom > SIDE * 7 / 8
            || self.slots.len() > MOST_GLYPHS * 7 / 8
        {
            self.slots.clear();
            (self.next, self.shelf_bottom, self.is_full) = ((SOLID, 0), SOLID, false);
        }
    }

    pub(super) fn slot(&mut self, key: Key, fonts: &mut Fonts) -> Option<Slot> {
        if let Some(&slot) = self.slots.get(&key) {
            return Some(slot);
        }
        let (shape, size) = (fonts.shape(key.glyph)?, f32::from(key.quarters) / 4.0);
        let shift = vec2(f32::from(key.phase) / f32::from(PHASES), 0.0);
        let offset = (shape.bounds.point() * size + shift).floor();
        let extent =
            ((shape.bounds.point() + shape.bounds.size()) * size + shift).floor() + 1.0 - offset;
        if extent.y > LARGEST_GLYPH || extent.x > SIDE as f32 {
            return None;
        }
        let (width, height) = (extent.x as usize, extent.y as usize);
        let (left, top) = self.reserve(width, height)?;
        self.rasterizer.reset(width, height);
        shape.paint(&mut self.rasterizer, size, shift - offset, |x, y, coverage| {
            // Pale text on a dark ground looks thin unless its edges are given more weight.
            let weighted = coverage.min(1.0).powf(0.8);
            self.coverage[(top + y as usize) * SIDE + left + x as usize] =
                (weighted * 255.0).round() as u8;
        });
        let slot = Slot { area: Rect::new(left as f32, top as f32, extent.x, extent.y), offset };
        self.slots.insert(key, slot);
        Some(slot)
    }

    fn reserve(&mut self, width: usize, height: usize) -> Option<(usize, usize)> {
        let (left, top) =
            if self.next.0 + width > SIDE { (0, self.shelf_bottom) } else { self.next };
        if top + height > SIDE || self.slots.len() == MOST_GLYPHS {
            self.is_full = true;
            return None;
        }
        (self.next, self.shelf_bottom) = ((left + width, top), self.shelf_bottom.max(top + height));
        self.changed = match self.changed.is_empty() {
            true => top..top + height,
            false => self.changed.start.min(top)..self.changed.end.max(top + height),
        };
        Some((left, top))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_atlas_starts_afresh_and_never_grows() {
        let (mut atlas, mut fonts) = (Atlas::new(), Fonts::new());
        let glyph = fonts.plain('W', true).0.unwrap();
        let (key, room) = (|quarters| Key { glyph, quarters, phase: 0 }, atlas.slots.capacity());
        let refused = (1200..1600).find(|&size| atlas.slot(key(size), &mut fonts).is_none());
        atlas.make_room();
        assert!(atlas.slot(key(refused.unwrap()), &mut fonts).is_some());
        assert_eq!((atlas.slots.capacity(), atlas.coverage[0]), (room, u8::MAX));
    }
}
