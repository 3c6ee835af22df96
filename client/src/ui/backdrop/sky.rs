//! The sky, its stars and the sun.

use std::f32::consts::TAU;

use macroquad::prelude::{Rect, Vec2, vec2};

use super::{World, scatter};
use crate::ui::Canvas;
use crate::ui::theme::{CLEAR, Tint, WHITE};

const STARS: i32 = 110;
const STRIPES: f32 = 11.0;
/// The sun is drawn in slices this tall, which leaves the sky showing through its stripes.
const SLICE: f32 = 3.0;

impl World {
    pub(super) fn draw_sky(&self, canvas: &mut Canvas) {
        let (theme, horizon) = (self.theme, self.vanishing.y);
        let (dusk, haze) =
            (theme.night.mix(theme.dusk, 0.35 + 0.65 * self.brightness), horizon - 130.0);
        if !canvas.limits.low_effects {
            canvas.shade_down(self.band(self.bounds.y.min(haze), haze), theme.night, dusk);
        }
        let above = if canvas.limits.low_effects { theme.night } else { dusk };
        let below = dusk.mix(theme.haze, 0.45 * self.brightness);
        canvas.shade_down(self.band(haze, horizon), above, below);
        let sky = self.band(self.bounds.y, horizon - 60.0);
        for star in 0..STARS {
            let [x, y, size, phase] = [0, 1, 2, 3].map(|part| scatter(star * 4 + part));
            let twinkle = 0.55 + 0.45 * ((self.cycle + phase) * TAU).sin();
            let (at, size) = (sky.point() + vec2(x, y) * sky.size(), 1.0 + size * size * 1.2);
            let light = WHITE.light(twinkle * (1.0 - y * 0.8) * (0.3 + 0.5 * self.brightness));
            canvas.rect(Rect::new(at.x, at.y, size, size), light);
        }
        self.draw_sun(canvas);
    }

    fn draw_sun(&self, canvas: &mut Canvas) {
        let (radius, brightness) =
            (self.sun_radius * (1.0 + 0.025 * canvas.breath), self.brightness);
        let (center, [crown, foot]) = (self.vanishing - vec2(0.0, radius * 0.42), self.theme.sun);
        let glow = foot.light(brightness * (0.5 + 0.3 * canvas.pulse));
        canvas.halo(center, vec2(2.6, 1.9) * radius, glow);
        let (top, height) = (center.y - radius, radius * 1.42);
        // It dims toward the colour of its foot, as a setting sun does, and not through brown.
        let strength = ((brightness - 0.38) * 3.2).clamp(0.0, 1.0);
        let crown = foot.mix(crown, strength * 1.5 - 0.4);
        let edge = |y: f32| {
            let half = (radius * radius - (y - center.y).powi(2)).max(0.0).sqrt();
            let color = crown.mix(foot, ((y - top) / height).max(0.0).powf(1.2));
            (half, self.theme.dusk.mix(color, strength))
        };
        let is_plain = canvas.limits.low_effects;
        let slice = if is_plain { 2.0 * SLICE } else { SLICE };
        for stripe in -1..STRIPES as i32 {
            let place = (stripe as f32 + self.cycle) / STRIPES;
            let gap = ((place - 0.24) * 0.7).max(0.0) / STRIPES;
            let mut y = top + height * place.max(0.0);
            let end = top + height * ((stripe as f32 + 1.0 + self.cycle) / STRIPES - gap).min(1.0);
            while y < end {
                // Slices are thinner where the outline is nearly level.
                let next = (y + slice.min(0.4 + (y - top) / 4.0)).min(end);
                let ((upper, color), (lower, lower_color)) = (edge(y), edge(next));
                let corners = [(-upper, y), (upper, y), (lower, next), (-lower, next)];
                let [a, b, c, d] = corners.map(|(across, y)| vec2(center.x + across, y));
                canvas.blend(&[(a, color), (b, color), (c, lower_color), (d, lower_color)]);
                for (from, to) in [(a, d), (b, c)].into_iter().filter(|_| !is_plain) {
                    let out: Vec2 = (from - center).normalize_or_zero() * 1.2 * canvas.pixel;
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
}
