//! Draws smooth and glowing shapes into one reused mesh.
//!
//! Glow and soft edges are vertex colours that fade out, so there are no textures or extra passes,
//! and everything is sharp at any size.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::images::ImageTexture;
use super::mesh::{Mesh, SOLID, Vertex};
use super::spectrum::Levels;
use super::text::Atlas;
use super::theme::{CLEAR, Tint, WHITE};
use super::{Colors, Page, Viewport};
use crate::platform::Moment;
use crate::platform::input::Controls;

const HALO_SIDES: u32 = 20;
static SPOKES: LazyLock<[Vec2; HALO_SIDES as usize]> = LazyLock::new(|| {
    std::array::from_fn(|side| Vec2::from_angle(TAU * side as f32 / HALO_SIDES as f32))
});
const UNCLIPPED: (f32, f32) = (f32::MIN, f32::MAX);

/// How much may glow, flash and move.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EffectLimits {
    pub(crate) low_effects: bool,
    pub(crate) reduced_flash: bool,
    pub(crate) reduced_motion: bool,
}

/// One frame's triangles, and what is needed to add to them.
pub(crate) struct Canvas {
    pub(super) mesh: Mesh,
    pub(super) atlas: Atlas,
    pub(super) images: ImageTexture,
    /// The line of lettering that is being drawn.
    pub(super) letters: String,
    pub(super) view: Viewport,
    /// The display's pixels for each of the window's units.
    pub(super) density: f32,
    /// One pixel of the display, in the page's coordinates.
    pub(super) pixel: f32,
    /// The top and bottom of what may be drawn on, in pixels.
    pub(super) clip: (f32, f32),
    pub(crate) page: Page,
    /// The moment that the frame shows.
    pub(crate) now: Moment,
    pub(crate) colors: Colors,
    pub(crate) controls: Controls,
    pub(crate) limits: EffectLimits,
    /// 1 on a beat of the music, falling to 0, for light that follows it. Reduced flash keeps it at 0.
    pub(crate) pulse: f32,
    /// How far the camera has swayed with the beat, from 0 to 1.
    pub(crate) breath: f32,
    /// The music's spectrum.
    pub(crate) levels: Levels,
    /// Everything drawn is faded by this much.
    pub(crate) opacity: f32,
    /// Everything drawn is moved by this much.
    pub(crate) shift: Vec2,
    /// What has been written, for a test that has asked for it.
    #[cfg(test)]
    pub(crate) transcript: Option<Vec<super::transcript::Written>>,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        Self {
            mesh: Mesh::new(),
            atlas: Atlas::new(),
            images: ImageTexture::default(),
            letters: String::with_capacity(256),
            view: Viewport::fit(Page::WIDE.size, Page::WIDE.size),
            density: 1.0,
            pixel: 1.0,
            clip: UNCLIPPED,
            page: Page::WIDE,
            now: Moment::default(),
            colors: Colors::default(),
            controls: Controls::default(),
            limits: EffectLimits::default(),
            pulse: 0.0,
            breath: 0.0,
            levels: Levels::default(),
            opacity: 1.0,
            shift: Vec2::ZERO,
            #[cfg(test)]
            transcript: None,
        }
    }

    /// Starts a frame for a window of this size, with `density` pixels to each of its units.
    pub(crate) fn begin(&mut self, window: Vec2, density: f32) {
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
        self.prepare_text();
        self.page = Page::of(window);
        (self.view, self.density) = (Viewport::fit(self.page.size, window), density);
        self.pixel = 1.0 / (self.view.scale * density);
        (self.opacity, self.shift) = (1.0, Vec2::ZERO);
    }

    /// Draws in units of `scale` pixels, counted from the window's corner.
    pub(super) fn scaled(&mut self, scale: f32, draw: impl FnOnce(&mut Self)) {
        let (before, window) = ((self.view, self.pixel), self.view.window());
        (self.view, self.pixel) =
            (Viewport::fit(window / scale, window), 1.0 / (scale * self.density));
        draw(self);
        (self.view, self.pixel) = before;
    }

    /// Draws a whole page, scaled to the width of `area` and from its corner.
    pub(crate) fn inset_page(&mut self, page: Page, area: Rect, draw: impl FnOnce(&mut Self)) {
        let (before, corner) =
            ((self.page, self.shift), self.view.to_window(area.point() + self.shift));
        let scale = self.view.scale * area.w / page.size.x;
        self.between(area.top(), area.bottom(), |canvas| {
            (canvas.page, canvas.shift) = (page, corner / scale);
            canvas.scaled(scale, draw);
        });
        (self.page, self.shift) = before;
    }

    /// Draws with everything faded by `opacity`.
    pub(crate) fn faded(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        let before = self.opacity;
        self.opacity *= opacity.clamp(0.0, 1.0);
        if self.opacity > 0.0 {
            draw(self);
        }
        self.opacity = before;
    }

    /// Draws with everything kept between two heights. Text is cut there, and shapes are flattened.
    pub(crate) fn between(&mut self, top: f32, bottom: f32, draw: impl FnOnce(&mut Self)) {
        let [top, bottom] = [top, bottom.max(top)].map(|y| self.to_pixels(vec2(0.0, y)).y.round());
        let before = self.clip;
        self.clip = (top.clamp(before.0, before.1), bottom.clamp(before.0, before.1));
        draw(self);
        self.clip = before;
    }

    /// The whole window, in the page's coordinates.
    pub(crate) fn bounds(&self) -> Rect {
        self.view.bounds()
    }

    /// A convex shape whose colour blends between its corners. Its edges are hard.
    pub(crate) fn blend(&mut self, corners: &[(Vec2, Color)]) {
        let colors = self.colors;
        self.fan(corners.iter().map(|&(corner, color)| (corner, colors.ink(color))));
    }

    pub(crate) fn fill(&mut self, corners: &[Vec2], color: Color) {
        let color = self.colors.ink(color);
        self.fan(corners.iter().map(|&corner| (corner, color)));
    }

    pub(crate) fn rect(&mut self, area: Rect, color: Color) {
        self.fill(&corners(area), color);
    }

    pub(crate) fn shade_down(&mut self, area: Rect, top: Color, bottom: Color) {
        let (top, bottom) = (self.colors.ink(top), self.colors.ink(bottom));
        self.fan(corners(area).into_iter().zip([top, top, bottom, bottom]));
    }

    pub(crate) fn shade_across(&mut self, area: Rect, left: Color, right: Color) {
        let (left, right) = (self.colors.ink(left), self.colors.ink(right));
        self.fan(corners(area).into_iter().zip([left, right, right, left]));
    }

    /// A smooth line through `path`, which is a loop if it ends where it starts.
    pub(crate) fn stroke(&mut self, path: &[Vec2], width: f32, color: Color) {
        // A line thinner than a pixel is drawn fainter instead.
        let color = self.colors.ink(color).fade(width / self.pixel);
        let inner = (width - self.pixel).max(0.0) / 2.0;
        let outer = inner + self.pixel;
        let profile = [(-outer, CLEAR), (-inner, color), (inner, color), (outer, CLEAR)];
        self.ribbon(path, &profile, inner);
    }

    /// Light that falls away to each side of `path`.
    pub(crate) fn glow(&mut self, path: &[Vec2], reach: f32, light: Color) {
        if self.limits.low_effects {
            return;
        }
        let light = self.colors.ink(light);
        let (knee, dim) = (reach * 0.38, light.fade(0.3));
        let profile = [(-reach, CLEAR), (-knee, dim), (0.0, light), (knee, dim), (reach, CLEAR)];
        self.ribbon(path, &profile, 0.0);
    }

    /// A lit tube: a pale core in a glow of its colour.
    pub(crate) fn neon(&mut self, path: &[Vec2], width: f32, color: Color) {
        let color = self.colors.ink(color);
        self.glow(path, width * 2.0 + 5.0, color.light(0.55));
        self.stroke(path, width, color.mix(WHITE.fade(color.a), 0.3));
    }

    /// An oval of light that is brightest in the middle.
    pub(crate) fn halo(&mut self, center: Vec2, radii: Vec2, light: Color) {
        if self.limits.low_effects {
            return;
        }
        let (first, light) = (self.mesh.next(), self.colors.ink(light));
        self.vertex(center, light);
        for (side, spoke) in (0..).zip(*SPOKES) {
            let spoke = spoke * radii;
            self.vertex(center + spoke * 0.45, light.fade(0.3));
            self.vertex(center + spoke, CLEAR);
            let (this, next) = (first + 1 + 2 * side, first + 1 + 2 * ((side + 1) % HALO_SIDES));
            self.mesh.indices.extend_from_slice(&[first, this, next]);
            self.mesh.quad(this, next);
        }
    }

    fn fan(&mut self, corners: impl Iterator<Item = (Vec2, Color)>) {
        let first = self.mesh.next();
        for (index, (corner, color)) in (first..).zip(corners) {
            self.vertex(corner, color);
            if index >= first + 2 {
                self.mesh.indices.extend_from_slice(&[first, index - 1, index]);
            }
        }
    }

    /// Sweeps `profile`, which is offsets across the path and their colours, along it. An open path
    /// stays solid for `cap` past each end, and then fades out.
    fn ribbon(&mut self, path: &[Vec2], profile: &[(f32, Color)], cap: f32) {
        let [start, .., end] = *path else { return };
        let (closed, last) = (start == end && path.len() > 2, path.len() - 1);
        let heading = |from: usize| (path[from + 1] - path[from]).normalize_or_zero();
        // Soft ends triple the triangles of a straight line.
        let (reach, has_soft_ends) = (profile[0].0.abs(), !self.limits.low_effects);
        let first = self.mesh.next();
        let mut section = |at: Vec2, across: Vec2, opacity: f32| {
            let this = self.mesh.next();
            for &(offset, color) in profile {
                self.vertex(at + across * offset, color.fade(opacity));
            }
            if this > first {
                let width = profile.len() as u32;
                (this..this + width - 1).for_each(|index| self.mesh.quad(index - width, index));
            }
        };
        for (index, &point) in path.iter().enumerate() {
            if !closed && index == 0 {
                let along = heading(0);
                if has_soft_ends {
                    section(point - along * reach, along.perp(), 0.0);
                }
                section(point - along * cap, along.perp(), 1.0);
            } else if !closed && index == last {
                let along = heading(last - 1);
                section(point + along * cap, along.perp(), 1.0);
                if has_soft_ends {
                    section(point + along * reach, along.perp(), 0.0);
                }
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

    pub(super) fn to_pixels(&self, at: Vec2) -> Vec2 {
        self.view.to_window(at + self.shift) * self.density
    }

    pub(super) fn bytes(&self, color: Color) -> [u8; 4] {
        let scale = self.opacity * 255.0;
        let byte = |share: f32| (share * scale + 0.5) as u8;
        [byte(color.r), byte(color.g), byte(color.b), byte(color.a)]
    }

    fn vertex(&mut self, at: Vec2, color: Color) {
        let at = self.to_pixels(at);
        let at = vec2(at.x, at.y.max(self.clip.0).min(self.clip.1));
        self.mesh.vertices.push(Vertex { at, texel: SOLID, color: self.bytes(color) });
    }
}

fn corners(area: Rect) -> [Vec2; 4] {
    let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
    [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)]
}
