//! The world behind every screen: stars, a striped sun, a skyline, the music and the moving floor.

mod ground;
mod sky;
mod skyline;

use macroquad::prelude::{Rect, Vec2, vec2};

use super::theme::SCREEN;
use super::theme_colors::ThemeColors;
use super::{Canvas, Spectrum};
use crate::grid::Scroll;

/// How quickly the view settles into a new scene, as a share each second.
const SETTLING: f32 = 7.0;
/// How quickly the camera follows the beat, likewise.
const BREATHING: f32 = 22.0;
/// How far the horizon rises on a full breath.
const BREATH_RISE: f32 = 5.0;

/// How a screen wants the world to look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene {
    /// The horizon's place on the wide page. On the tall one it is the same share of the way down.
    pub(crate) horizon: f32,
    pub(crate) sun_radius: f32,
    /// From 0 to 1: lower leaves the eye to what is in front.
    pub(crate) brightness: f32,
    /// Cells a second, sideways and forward.
    pub(crate) speed: Vec2,
    /// Whether the screen hides most of it, so that low effects leave it out.
    pub(crate) is_covered: bool,
}

impl Scene {
    pub(crate) const TITLE: Self = Self {
        horizon: 400.0,
        sun_radius: 165.0,
        brightness: 1.0,
        speed: vec2(0.0, 1.1),
        is_covered: false,
    };
    pub(crate) const MENU: Self = Self {
        horizon: 450.0,
        sun_radius: 165.0,
        brightness: 0.42,
        speed: vec2(0.12, 0.6),
        ..Self::TITLE
    };

    /// Where the floor's lines meet while the camera takes a breath of this depth.
    pub(crate) fn vanishing(&self, page: Vec2, breath: f32) -> Vec2 {
        vec2(page.x / 2.0, self.horizon * page.y / SCREEN.y - BREATH_RISE * breath)
    }
}

/// The world behind every screen.
pub(crate) struct Backdrop {
    scene: Scene,
    scroll: Scroll,
    /// A slow cycle, from 0 to 1, that moves the sun's stripes and the stars' twinkle.
    cycle: f32,
}

/// What each layer of one frame's backdrop is drawn from.
struct World {
    theme: &'static ThemeColors,
    bounds: Rect,
    vanishing: Vec2,
    sun_radius: f32,
    brightness: f32,
    cycle: f32,
}

impl World {
    /// The window's whole width, between two heights.
    fn band(&self, top: f32, bottom: f32) -> Rect {
        Rect::new(self.bounds.x, top, self.bounds.w, bottom - top)
    }
}

impl Backdrop {
    pub(crate) fn new() -> Self {
        Self { scene: Scene::TITLE, scroll: Scroll::default(), cycle: 0.0 }
    }

    /// Moves on by `seconds`, and sets the canvas's breath from its pulse.
    pub(crate) fn update(&mut self, wanted: Scene, seconds: f32, canvas: &mut Canvas) {
        self.scene.is_covered = wanted.is_covered;
        if canvas.limits.reduced_motion {
            (self.scene, canvas.breath) = (wanted, 0.0);
            return;
        }
        let (scene, step) = (&mut self.scene, 1.0 - (-SETTLING * seconds).exp());
        scene.horizon += (wanted.horizon - scene.horizon) * step;
        scene.sun_radius += (wanted.sun_radius - scene.sun_radius) * step;
        scene.brightness += (wanted.brightness - scene.brightness) * step;
        scene.speed = scene.speed.lerp(wanted.speed, step);
        canvas.breath += (canvas.pulse - canvas.breath) * (1.0 - (-BREATHING * seconds).exp());
        self.scroll.travel(scene.speed * seconds * (1.0 + 0.6 * canvas.breath));
        self.cycle = (self.cycle + seconds / 4.0).fract();
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, spectrum: &Spectrum) {
        if self.scene.is_covered && canvas.limits.low_effects {
            return;
        }
        let world = World {
            theme: canvas.colors.theme,
            bounds: canvas.bounds(),
            vanishing: self.scene.vanishing(canvas.page.size, canvas.breath),
            sun_radius: self.scene.sun_radius * if canvas.page.is_tall { 1.15 } else { 1.0 },
            brightness: self.scene.brightness,
            cycle: self.cycle,
        };
        world.draw_sky(canvas);
        world.draw_skyline(canvas);
        world.draw_ground(canvas, self.scroll);
        world.draw_horizon(canvas, spectrum);
    }
}

/// A fixed number from 0 to 1 for each `index`, unrelated to its neighbours'.
fn scatter(index: i32) -> f32 {
    let mixed = index.cast_unsigned().wrapping_add(7).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    f32::from((mixed >> 16) as u16 ^ mixed as u16) / 65_535.0
}
