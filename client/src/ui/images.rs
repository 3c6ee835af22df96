//! Pictures from files, and the one texture that holds those in view.

use std::sync::atomic::{AtomicU64, Ordering};

use macroquad::math::{Rect, UVec2, Vec2, uvec2, vec2};

use super::Canvas;
use super::mesh::Vertex;
use super::theme::WHITE;

/// An image is kept in two sizes: for a panel, and for a row of a list.
pub(crate) const IMAGE_SIZES: [UVec2; 2] = [uvec2(640, 360), uvec2(128, 72)];
/// Two large images, over two rows of small ones.
pub(super) const TEXTURE_SIZE: UVec2 = uvec2(1280, 504);
/// Added to a vertex's place in the texture, which tells it from a place in the glyph atlas.
pub(super) const TEXTURE_ORIGIN: Vec2 = vec2(8192.0, 0.0);

/// A picture, ready to draw.
pub(crate) struct Image {
    id: u64,
    /// Red, green, blue and alpha, at each of the sizes in turn.
    pixels: Vec<u8>,
}

impl Image {
    /// `None` unless `pixels` are as many as the sizes need.
    pub(crate) fn new(pixels: Vec<u8>) -> Option<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let needed: u32 = IMAGE_SIZES.map(|size| 4 * size.element_product()).iter().sum();
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        (pixels.len() == needed as usize).then_some(Self { id, pixels })
    }
}

struct Slot {
    corner: UVec2,
    size: UVec2,
    image: u64,
    last_use: u64,
}

/// The images that were drawn lately.
#[derive(Default)]
pub(super) struct ImageTexture {
    /// Empty until an image is drawn.
    pub(super) pixels: Vec<u8>,
    pub(super) has_changed: bool,
    slots: Vec<Slot>,
    uses: u64,
}

impl ImageTexture {
    /// Where the image is at that size. It takes the place that has gone unused for longest.
    fn place(&mut self, image: &Image, size: UVec2) -> Option<UVec2> {
        if self.slots.is_empty() {
            self.pixels = vec![0; 4 * TEXTURE_SIZE.element_product() as usize];
            let [large, small] = IMAGE_SIZES;
            for (y, size) in [(0, large), (large.y, small), (large.y + small.y, small)] {
                let corners = (0..TEXTURE_SIZE.x / size.x).map(|index| uvec2(index * size.x, y));
                self.slots.extend(corners.map(|corner| Slot {
                    corner,
                    size,
                    image: 0,
                    last_use: 0,
                }));
            }
        }
        let slots = self.slots.iter_mut().filter(|slot| slot.size == size);
        let slot = slots.min_by_key(|slot| (slot.image != image.id, slot.last_use))?;
        self.uses += 1;
        slot.last_use = self.uses;
        if std::mem::replace(&mut slot.image, image.id) != image.id {
            let first =
                if size == IMAGE_SIZES[0] { 0 } else { 4 * IMAGE_SIZES[0].element_product() };
            let rows = image.pixels[first as usize..].chunks(4 * size.x as usize);
            for (y, row) in (slot.corner.y..slot.corner.y + size.y).zip(rows) {
                let start = 4 * (y * TEXTURE_SIZE.x + slot.corner.x) as usize;
                self.pixels[start..][..row.len()].copy_from_slice(row);
            }
            self.has_changed = true;
        }
        Some(slot.corner)
    }
}

impl Canvas {
    /// Fills `area` with the middle of the image.
    pub(crate) fn image(&mut self, image: &Image, area: Rect) {
        let [near, far] = [area.point(), area.point() + area.size()].map(|at| self.to_pixels(at));
        let [large, small] = IMAGE_SIZES;
        let size = if far.x - near.x > 1.5 * small.x as f32 { large } else { small };
        let Some(corner) = self.images.place(image, size) else { return };
        // Half a pixel is left at each edge, where smoothing would take in the next image.
        let scale = ((size.as_vec2() - 1.0) / (far - near)).min_element();
        let middle = TEXTURE_ORIGIN + corner.as_vec2() + size.as_vec2() / 2.0;
        let (first, color) = (self.mesh.next(), self.bytes(WHITE));
        for y in [near.y, far.y].map(|y| y.max(self.clip.0).min(self.clip.1)) {
            for at in [vec2(near.x, y), vec2(far.x, y)] {
                let texel = middle + (at - near.midpoint(far)) * scale;
                self.mesh.vertices.push(Vertex { at, texel, color });
            }
        }
        self.mesh.quad(first, first + 2);
    }
}
