//! Draws smooth and glowing shapes into one reused mesh.
//!
//! Glow and soft edges are vertex colours that fade out, so there are no textures or extra passes,
//! and everything is sharp at any size.

use std::f32::consts::TAU;

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::{
    Color, Material, MaterialParams, Mesh, PipelineParams, Rect, ShaderSource, Vec2, Vertex,
    clear_background, draw_mesh, gl_use_material, load_material, vec2,
};

use super::Viewport;
use super::text::Fonts;
use super::theme::{self, CLEAR, Tint, WHITE};

/// Below the 5,000 that macroquad takes in one call, by more than the largest shape.
const FLUSH_INDICES: usize = 3000;
const HALO_SIDES: u16 = 20;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
uniform mat4 Model;
uniform mat4 Projection;
varying mediump vec2 uv;
varying lowp vec4 color;
void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv = texcoord;
    color = color0 / 255.0;
}";

/// The only texture is the font's, which gives coverage alone.
const FRAGMENT_SHADER: &str = "#version 100
varying mediump vec2 uv;
varying lowp vec4 color;
uniform sampler2D Texture;
void main() {
    gl_FragColor = color * texture2D(Texture, uv).a;
}";

pub(crate) struct Canvas {
    mesh: Mesh,
    material: Material,
    pub(super) fonts: Fonts,
    pub(super) view: Viewport,
    /// One pixel of the display, in the screen's coordinates.
    pixel: f32,
    /// Everything drawn is faded by this much.
    pub(crate) opacity: f32,
}

impl Canvas {
    pub(crate) fn new() -> anyhow::Result<Self> {
        let over = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, over));
        let pipeline_params = PipelineParams { color_blend, ..PipelineParams::default() };
        let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        Ok(Self {
            mesh: Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
            material: load_material(
                shader,
                MaterialParams { pipeline_params, ..Default::default() },
            )?,
            fonts: Fonts::load()?,
            view: Viewport::fit(theme::SCREEN, theme::SCREEN),
            pixel: 1.0,
            opacity: 1.0,
        })
    }

    pub(crate) fn begin(&mut self, view: Viewport) {
        clear_background(theme::NIGHT);
        gl_use_material(&self.material);
        self.view = view;
        self.pixel = 1.0 / (view.scale * macroquad::miniquad::window::dpi_scale());
        self.opacity = 1.0;
    }

    /// Hands over what has been drawn. A frame must end with this.
    pub(crate) fn flush(&mut self) {
        if !self.mesh.indices.is_empty() {
            draw_mesh(&self.mesh);
        }
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }

    /// The whole window, in the screen's coordinates.
    pub(crate) fn bounds(&self) -> Rect {
        self.view.bounds()
    }

    /// A convex shape whose colour blends between its corners. Its edges are hard.
    pub(crate) fn blend(&mut self, corners: &[(Vec2, Color)]) {
        self.fan(corners.iter().copied());
    }

    pub(crate) fn fill(&mut self, corners: &[Vec2], color: Color) {
        self.fan(corners.iter().map(|&corner| (corner, color)));
    }

    pub(crate) fn rect(&mut self, area: Rect, color: Color) {
        self.fill(&corners(area), color);
    }

    pub(crate) fn shade_down(&mut self, area: Rect, top: Color, bottom: Color) {
        self.fan(corners(area).into_iter().zip([top, top, bottom, bottom]));
    }

    pub(crate) fn shade_across(&mut self, area: Rect, left: Color, right: Color) {
        self.fan(corners(area).into_iter().zip([left, right, right, left]));
    }

    /// A smooth line through `path`, which is a loop if it ends where it starts.
    pub(crate) fn stroke(&mut self, path: &[Vec2], width: f32, color: Color) {
        // A line thinner than a pixel is drawn fainter instead.
        let color = color.fade(width / self.pixel);
        let inner = (width - self.pixel).max(0.0) / 2.0;
        let outer = inner + self.pixel;
        let profile = [(-outer, CLEAR), (-inner, color), (inner, color), (outer, CLEAR)];
        self.ribbon(path, &profile, inner);
    }

    /// Light that falls away to each side of `path`.
    pub(crate) fn glow(&mut self, path: &[Vec2], reach: f32, light: Color) {
        let (knee, dim) = (reach * 0.38, light.fade(0.3));
        let profile = [(-reach, CLEAR), (-knee, dim), (0.0, light), (knee, dim), (reach, CLEAR)];
        self.ribbon(path, &profile, 0.0);
    }

    /// A lit tube: a pale core in a glow of its colour.
    pub(crate) fn neon(&mut self, path: &[Vec2], width: f32, color: Color) {
        self.glow(path, width * 2.0 + 5.0, color.light(0.55));
        self.stroke(path, width, color.mix(WHITE.fade(color.a), 0.3));
    }

    /// An oval of light that is brightest in the middle.
    pub(crate) fn halo(&mut self, center: Vec2, radii: Vec2, light: Color) {
        let first = self.start_shape();
        self.vertex(center, light);
        for side in 0..HALO_SIDES {
            let spoke = Vec2::from_angle(TAU * f32::from(side) / f32::from(HALO_SIDES)) * radii;
            self.vertex(center + spoke * 0.45, light.fade(0.3));
            self.vertex(center + spoke, CLEAR);
            let (this, next) = (first + 1 + 2 * side, first + 1 + 2 * ((side + 1) % HALO_SIDES));
            self.mesh.indices.extend([first, this, next]);
            self.quad_indices(this, next);
        }
    }

    fn fan(&mut self, corners: impl Iterator<Item = (Vec2, Color)>) {
        let first = self.start_shape();
        for (index, (corner, color)) in (first..).zip(corners) {
            self.vertex(corner, color);
            if index >= first + 2 {
                self.mesh.indices.extend([first, index - 1, index]);
            }
        }
    }

    /// Sweeps `profile`, which is offsets across the path and their colours, along it. An open path
    /// stays solid for `cap` past each end, and then fades out.
    fn ribbon(&mut self, path: &[Vec2], profile: &[(f32, Color)], cap: f32) {
        let [start, .., end] = *path else { return };
        let (closed, last) = (start == end && path.len() > 2, path.len() - 1);
        let heading = |from: usize| (path[from + 1] - path[from]).normalize_or_zero();
        let reach = profile[0].0.abs();
        let first = self.start_shape();
        let mut section = |at: Vec2, across: Vec2, opacity: f32| {
            let this = self.mesh.vertices.len() as u16;
            for &(offset, color) in profile {
                self.vertex(at + across * offset, color.fade(opacity));
            }
            if this > first {
                let width = profile.len() as u16;
                (this..this + width - 1).for_each(|index| self.quad_indices(index - width, index));
            }
        };
        for (index, &point) in path.iter().enumerate() {
            if !closed && index == 0 {
                let along = heading(0);
                section(point - along * reach, along.perp(), 0.0);
                section(point - along * cap, along.perp(), 1.0);
            } else if !closed && index == last {
                let along = heading(last - 1);
                section(point + along * cap, along.perp(), 1.0);
                section(point + along * reach, along.perp(), 0.0);
            } else {
                let (before, after) = (heading((index + last - 1) % last), heading(index % last));
                let turn = before.dot(after);
                if turn > -0.2 {
                    section(point, (before + after).perp() / (1.0 + turn), 1.0);
                } else {
                    // A mitre this sharp would be a spike, so the corner is rounded.
                    for along in [before, (before + after).normalize_or_zero(), after] {
                        section(point, along.perp(), 1.0);
                    }
                }
            }
        }
    }

    fn start_shape(&mut self) -> u16 {
        if self.mesh.indices.len() > FLUSH_INDICES {
            self.flush();
        }
        self.mesh.vertices.len() as u16
    }

    fn vertex(&mut self, at: Vec2, color: Color) {
        let at = self.view.to_window(at);
        self.mesh.vertices.push(Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, color.fade(self.opacity)));
    }

    /// The quad between vertices `a`, `a + 1`, `b` and `b + 1`.
    fn quad_indices(&mut self, a: u16, b: u16) {
        self.mesh.indices.extend([a, a + 1, b, a + 1, b + 1, b]);
    }
}

fn corners(area: Rect) -> [Vec2; 4] {
    let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
    [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)]
}
