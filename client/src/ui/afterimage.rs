//! A part of one frame, kept so that later frames can fade it out.

use std::ops::Range;

use super::Canvas;
use super::mesh::{Mesh, Vertex};

/// A place in a frame's order of drawing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    vertex: usize,
    index: usize,
}

/// A copy of some triangles of an earlier frame.
pub(crate) struct Afterimage(Mesh);

impl Canvas {
    pub(crate) fn mark(&self) -> Mark {
        Mark { vertex: self.mesh.vertices.len(), index: self.mesh.indices.len() }
    }
}

impl Afterimage {
    pub(crate) fn new() -> Self {
        Self(Mesh::new())
    }

    /// Keeps what was drawn between two marks of the frame that `canvas` holds.
    pub(crate) fn keep(&mut self, canvas: &Canvas, Range { start, end }: Range<Mark>) {
        self.0.vertices.clear();
        self.0.vertices.extend(&canvas.mesh.vertices[start.vertex..end.vertex]);
        self.0.indices.clear();
        let indices = &canvas.mesh.indices[start.index..end.index];
        self.0.indices.extend(indices.iter().map(|index| index - start.vertex as u32));
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (first, shift, opacity) =
            (canvas.mesh.next(), canvas.shift / canvas.pixel, canvas.opacity);
        canvas.mesh.indices.extend(self.0.indices.iter().map(|index| first + index));
        canvas.mesh.vertices.extend(self.0.vertices.iter().map(|vertex| Vertex {
            at: vertex.at + shift.round(),
            color: vertex.color.map(|byte| (f32::from(byte) * opacity) as u8),
            ..*vertex
        }));
    }
}
