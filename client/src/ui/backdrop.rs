//! The world behind every screen: stars, a striped sun, mountains and the moving floor.

use macroquad::prelude::{Rect, Vec2, vec2};

use super::Canvas;
use super::theme::{CLEAR, CYAN, DUSK, GOLD, NIGHT, PINK, RED, Tint, VIOLET, WHITE};
use crate::grid::{Projection, Scroll};

const CROSS_LINES: u16 = 16;
/// A cell's width on the bottom edge.
const CELL: f32 = 150.0;
const STARS: u32 = 90;
const PEAK_SPACING: f32 = 44.0;
/// How quickly the view settles into a new scene, as a share each second.
const SETTLING: f32 = 7.0;

/// How a screen wants the world to look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene {
    /// The horizon's place in the screen's layout.
    pub(crate) horizon: f32,
    pub(crate) sun_radius: f32,
    /// From 0 to 1: lower leaves the eye to what is in front.
    pub(crate) brightness: f32,
    /// Cells a second, sideways and forward.
    pub(crate) speed: Vec2,
}

impl Scene {
    pub(crate) const TITLE: Self =
        Self { horizon: 400.0, sun_radius: 165.0, brightness: 1.0, speed: vec2(0.0, 1.1) };
    pub(crate) const MENU: Self =
        Self { horizon: 450.0, sun_radius: 165.0, brightness: 0.42, speed: vec2(0.12, 0.6) };
}

pub(crate) struct Backdrop {
    scene: Scene,
    scroll: Scroll,
    /// A slow cycle, from 0 to 1, that moves the sun's stripes and the stars' twinkle.
    cycle: f32,
}

impl Backdrop {
    pub(crate) fn new() -> Self {
        Self { scene: Scene::TITLE, scroll: Scroll::default(), cycle: 0.0 }
    }

    pub(crate) fn update(&mut self, wanted: Scene, seconds: f32) {
        let (scene, step) = (&mut self.scene, 1.0 - (-SETTLING * seconds).exp());
        scene.horizon += (wanted.horizon - scene.horizon) * step;
        scene.sun_radius += (wanted.sun_radius - scene.sun_radius) * step;
        scene.brightness += (wanted.brightness - scene.brightness) * step;
        scene.speed = scene.speed.lerp(wanted.speed, step);
        self.scroll.travel(scene.speed * seconds);
        self.cycle = (self.cycle + seconds / 4.0).fract();
    }

    /// `pulse` is 1 on a beat and falls to 0.
    pub(crate) fn draw(&self, canvas: &mut Canvas, pulse: f32) {
        let (bounds, Scene { horizon, brightness, .. }) = (canvas.bounds(), self.scene);
        let horizon = horizon * canvas.page.size.y / 720.0;
        canvas.rect(bounds, NIGHT);
        let vanishing = vec2(bounds.center().x, horizon);
        let band = |top: f32, bottom: f32| Rect::new(bounds.x, top, bounds.w, bottom - top);
        let (dusk, haze) = (NIGHT.mix(DUSK, 0.35 + 0.65 * brightness), horizon - 130.0);
        canvas.shade_down(band(bounds.y, haze), NIGHT, dusk);
        canvas.shade_down(band(haze, horizon), dusk, dusk.mix(PINK, 0.42 * brightness));
        self.stars(canvas, band(bounds.y, horizon - 60.0));
        self.sun(canvas, vanishing, pulse);
        self.mountains(canvas, vanishing, bounds.w);
        canvas.shade_down(band(horizon, horizon + 150.0), dusk.mix(PINK, 0.1 * brightness), NIGHT);
        self.floor(canvas, Projection { vanishing, near_y: bounds.bottom() }, pulse);
        let line = [vec2(bounds.left(), horizon), vec2(bounds.right(), horizon)];
        canvas.glow(&line, 30.0, PINK.light(brightness * (0.5 + 0.15 * pulse)));
        canvas.stroke(&line, 1.5, PINK.mix(WHITE, 0.5).light(brightness));
        // The floor darkens under the hints.
        canvas.shade_down(
            band(bounds.bottom() - 110.0, bounds.bottom() - 45.0),
            CLEAR,
            NIGHT.fade(0.8),
        );
        canvas.rect(band(bounds.bottom() - 45.0, bounds.bottom()), NIGHT.fade(0.8));
    }

    fn stars(&self, canvas: &mut Canvas, sky: Rect) {
        for star in 0..STARS {
            let [x, y, size, phase] = [0, 1, 2, 3].map(|part| scatter(star * 4 + part));
            let twinkle = 0.55 + 0.45 * ((self.cycle + phase) * std::f32::consts::TAU).sin();
            let (at, size) = (sky.point() + vec2(x, y) * sky.size(), 1.0 + size * size * 1.4);
            canvas.rect(
                Rect::new(at.x, at.y, size, size),
                WHITE.light(twinkle * (1.0 - y * 0.8) * 0.8),
            );
        }
    }

    /// The disc is drawn in thin slices, which leaves the sky showing through its stripes.
    fn sun(&self, canvas: &mut Canvas, vanishing: Vec2, pulse: f32) {
        const STRIPES: f32 = 11.0;
        const SLICE: f32 = 2.0;
        let (radius, brightness) = (self.scene.sun_radius, self.scene.brightness);
        let center = vanishing - vec2(0.0, radius * 0.42);
        let glow = PINK.light(brightness * (0.5 + 0.12 * pulse));
        canvas.halo(center, Vec2::splat(radius * (1.9 + 0.06 * pulse)), glow);
        let (top, height) = (center.y - radius, radius * 1.42);
        let edge = |y: f32| {
            let half = (radius * radius - (y - center.y).powi(2)).max(0.0).sqrt();
            let color = GOLD.mix(PINK, ((y - top) / height).powf(1.3));
            // It dims through red, as a setting sun does, and not through brown.
            (
                half,
                DUSK.mix(RED.mix(PINK, 0.4).mix(color, brightness), brightness * brightness.sqrt()),
            )
        };
        for stripe in -1..STRIPES as i32 {
            let place = (stripe as f32 + self.cycle) / STRIPES;
            let gap = ((place - 0.28) * 0.75).max(0.0) / STRIPES;
            let mut y = top + height * place.max(0.0);
            let end = top + height * (place + 1.0 / STRIPES - gap).min(1.0);
            while y < end {
                let next = (y + SLICE).min(end);
                let ((upper, color), (lower, _)) = (edge(y), edge(next));
                let corners = [(-upper, y), (upper, y), (lower, next), (-lower, next)];
                let corners = corners.map(|(across, y)| vec2(center.x + across, y));
                canvas.fill(&corners, color);
                for (from, to) in [(corners[0], corners[3]), (corners[1], corners[2])] {
                    let out = (from - center).normalize_or_zero() * 1.3;
                    canvas.blend(&[
                        (from, color),
                        (to, color),
                        (to + out, CLEAR),
                        (from + out, CLEAR),
                    ]);
                }
                y = next;
            }
        }
    }

    /// Two ranges, which sink toward the middle to leave the sun clear.
    fn mountains(&self, canvas: &mut Canvas, vanishing: Vec2, width: f32) {
        let (peaks, brightness) = ((width / 2.0 / PEAK_SPACING) as i32 + 2, self.scene.brightness);
        for (range, tallest, rim) in [(0, 0.85, VIOLET), (1, 0.5, CYAN)] {
            let peak = |index: i32| {
                let chance = scatter((index * 2 + range).cast_unsigned());
                let across = (index as f32 + range as f32 * 0.5) * PEAK_SPACING;
                let rise = ((across.abs() - self.scene.sun_radius * 0.8) / 380.0).clamp(0.0, 1.0);
                let jag = if index % 2 == 0 { 0.55 + 0.45 * chance } else { 0.25 + 0.4 * chance };
                vanishing + vec2(across, -self.scene.sun_radius * tallest * rise * jag)
            };
            let (lit, foot) = (NIGHT.mix(rim, 0.16 * brightness), NIGHT.mix(DUSK, 0.5));
            for index in -peaks..peaks {
                let (left, right) = (peak(index), peak(index + 1));
                let ground = |peak: Vec2| (vec2(peak.x, vanishing.y), foot);
                let face = if left.y < right.y { NIGHT } else { lit };
                canvas.blend(&[(left, face), (right, face), ground(right), ground(left)]);
                canvas.stroke(&[left, right], 1.3, rim.light(0.6 * brightness));
            }
        }
    }

    fn floor(&self, canvas: &mut Canvas, view: Projection, pulse: f32) {
        let (bounds, offset) = (canvas.bounds(), self.scroll.offset());
        let strength = self.scene.brightness * (0.72 + 0.28 * pulse);
        let color = PINK.mix(VIOLET, 0.4);
        for line in 0..CROSS_LINES {
            let scale = Projection::cross_line(f32::from(line) + offset.y, CROSS_LINES);
            let y = view.point(0.0, scale).y;
            let path = [vec2(bounds.left(), y), vec2(bounds.right(), y)];
            canvas.glow(&path, 9.0 * scale, color.light(strength * 0.4));
            canvas.stroke(
                &path,
                1.0 + 1.2 * scale,
                color.light(strength * (0.25 + scale * 2.0).min(1.0)),
            );
        }
        // Lines far to the side crowd toward the horizon, so they fade before they can shimmer.
        let reach = (bounds.w / CELL * 3.5) as i32;
        for line in -reach..=reach {
            let across = (line as f32 + offset.x) * CELL;
            let fading = 1.0 - (across / (reach as f32 * CELL)).abs();
            let leaves = (bounds.w / 2.0 / across.abs()).min(1.0);
            let (far, near) = (view.point(across, 0.02), view.point(across, leaves));
            let side = (near - far).normalize_or_zero().perp();
            for (width, light) in
                [(1.7, color.light(strength * fading)), (7.0, color.light(strength * 0.22))]
            {
                let (far_light, spread) = (light.fade(0.15), side * width * leaves.sqrt());
                for spread in [spread, -spread] {
                    let far_edge = far + spread * 0.6 / width.sqrt();
                    canvas.blend(&[
                        (far, far_light),
                        (near, light),
                        (near + spread, CLEAR),
                        (far_edge, CLEAR),
                    ]);
                }
            }
        }
    }
}

/// A fixed number from 0 to 1 for each `index`, unrelated to its neighbours'.
fn scatter(index: u32) -> f32 {
    let mixed = index.wrapping_add(7).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    f32::from((mixed >> 16) as u16 ^ mixed as u16) / 65_535.0
}
