//! Hands a canvas's frame to the graphics card.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::{
    FilterMode, Image, Material, MaterialParams, Mesh, PipelineParams, ShaderSource, Texture2D,
    UVec2, Vec2, Vec4, Vertex, clear_background, draw_mesh, gl_use_material, load_material,
};

use super::Canvas;
use super::images::{TEXTURE_ORIGIN, TEXTURE_SIZE};
use super::text::ATLAS_SIDE;

/// Whole triangles, and fewer than the 5,000 indices that macroquad takes in one call.
const BATCH_INDICES: usize = 4998;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
uniform mat4 Model;
uniform mat4 Projection;
varying vec2 uv;
varying lowp vec4 color;
void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv = texcoord;
    color = color0 / 255.0;
}";

/// The glyph atlas has its coverage in all four channels, and images are opaque.
const FRAGMENT_SHADER: &str = "#version 100
varying highp vec2 uv;
varying lowp vec4 color;
uniform sampler2D Texture;
void main() {
    gl_FragColor = color * texture2D(Texture, uv);
}";

const PLAIN_FRAGMENT_SHADER: &str = "#version 100
varying lowp vec4 color;
void main() {
    gl_FragColor = color;
}";

/// Paints a canvas in the window.
pub(crate) struct Gpu {
    /// Without the atlas, and with it.
    materials: [Material; 2],
    atlas: Texture2D,
    /// Made when an image is first drawn.
    images: Option<Texture2D>,
    batch: Mesh,
    /// Rows of the atlas on their way to the card.
    rows: Image,
}

impl Gpu {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let over = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, over));
        let pipeline_params = PipelineParams { color_blend, ..PipelineParams::default() };
        let load = |fragment| {
            let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment };
            load_material(shader, MaterialParams { pipeline_params, ..Default::default() })
        };
        let materials = [load(PLAIN_FRAGMENT_SHADER)?, load(FRAGMENT_SHADER)?];
        let side = ATLAS_SIDE as u16;
        let atlas = Texture2D::from_rgba8(side, side, &vec![0; 4 * ATLAS_SIDE * ATLAS_SIDE]);
        // Glyphs land on whole pixels at their own size.
        atlas.set_filter(FilterMode::Nearest);
        let batch =
            Mesh { vertices: Vec::new(), indices: Vec::new(), texture: Some(atlas.clone()) };
        Ok(Self { materials, atlas, images: None, batch, rows: Image::empty() })
    }

    pub(crate) fn show(&mut self, canvas: &mut Canvas) {
        let changed = std::mem::take(&mut canvas.atlas.changed);
        if !changed.is_empty() {
            let coverage =
                &canvas.atlas.coverage[changed.start * ATLAS_SIDE..changed.end * ATLAS_SIDE];
            self.rows.bytes.clear();
            self.rows.bytes.extend(coverage.iter().flat_map(|&coverage| [coverage; 4]));
            let (top, height) = (changed.start as i32, changed.len() as i32);
            self.atlas.update_part(&self.rows, 0, top, ATLAS_SIDE as i32, height);
        }
        if std::mem::take(&mut canvas.images.has_changed) {
            let (UVec2 { x, y }, pixels) = (TEXTURE_SIZE, &canvas.images.pixels);
            let new = || Texture2D::from_rgba8(x as u16, y as u16, pixels);
            self.images.get_or_insert_with(new).update_from_bytes(x, y, pixels);
        }
        clear_background(canvas.colors.theme.night);
        // Most of the screen is filled before the first glyph, and a software renderer fills it
        // faster with no texture to read.
        let (vertices, indices) = (&canvas.mesh.vertices, &canvas.mesh.indices);
        let first_glyph = indices.iter().position(|&index| vertices[index as usize].is_textured());
        let (plain, rest) = indices.split_at(first_glyph.unwrap_or(indices.len()));
        gl_use_material(&self.materials[0]);
        self.draw(canvas, plain, false);
        gl_use_material(&self.materials[1]);
        let is_image = |triangle: &[u32; 3]| vertices[triangle[0] as usize].is_of_image();
        for run in rest.as_chunks().0.chunk_by(|one, next| is_image(one) == is_image(next)) {
            self.draw(canvas, run.as_flattened(), is_image(&run[0]));
        }
    }

    fn draw(&mut self, canvas: &Canvas, indices: &[u32], is_image: bool) {
        let (texture, origin, size) = match self.images.as_ref().filter(|_| is_image) {
            Some(images) => (images, TEXTURE_ORIGIN, TEXTURE_SIZE.as_vec2()),
            None => (&self.atlas, Vec2::ZERO, Vec2::splat(ATLAS_SIDE as f32)),
        };
        self.batch.texture = Some(texture.clone());
        for indices in indices.chunks(BATCH_INDICES) {
            let (first, last) = indices
                .iter()
                .fold((u32::MAX, 0), |(first, last), &index| (first.min(index), last.max(index)));
            self.batch.indices.clear();
            self.batch.indices.extend(indices.iter().map(|index| (index - first) as u16));
            self.batch.vertices.clear();
            self.batch.vertices.extend(
                canvas.mesh.vertices[first as usize..=last as usize].iter().map(|vertex| Vertex {
                    position: (vertex.at / canvas.density).extend(0.0),
                    uv: (vertex.texel - origin) / size,
                    color: vertex.color,
                    normal: Vec4::ZERO,
                }),
            );
            draw_mesh(&self.batch);
        }
    }
}
