//! A frame as plain triangles, which the graphics card or [`super::Picture`] can paint.

use macroquad::math::Vec2;

/// A place in the glyph atlas that covers fully, for shapes.
pub(super) const SOLID: Vec2 = Vec2::ONE;
/// More than the busiest screen has, so that no frame needs more memory.
const RESERVED_VERTICES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// In the display's pixels.
    pub(super) at: Vec2,
    /// Where its coverage is in the glyph atlas, or its colour among the images, in pixels.
    pub(super) texel: Vec2,
    /// With premultiplied alpha.
    pub(super) color: [u8; 4],
}

impl Vertex {
    pub(super) fn is_textured(&self) -> bool {
        self.texel != SOLID
    }

    pub(super) fn is_of_image(&self) -> bool {
        self.texel.x >= super::images::TEXTURE_ORIGIN.x
    }
}

pub(super) struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
}

impl Mesh {
    pub(super) fn new() -> Self {
        Self {
            vertices: Vec::with_capacity(RESERVED_VERTICES),
            indices: Vec::with_capacity(4 * RESERVED_VERTICES),
        }
    }

    /// The index that the next vertex will have.
    pub(super) fn next(&self) -> u32 {
        self.vertices.len() as u32
    }

    /// The quad between vertices `a`, `a + 1`, `b` and `b + 1`.
    pub(super) fn quad(&mut self, a: u32, b: u32) {
        self.indices.extend_from_slice(&[a, a + 1, b, a + 1, b + 1, b]);
    }
}
