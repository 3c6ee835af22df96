//! The glowing floor, and the horizon that the music's wave runs along.

use std::f32::consts::PI;

use macroquad::prelude::vec2;

use super::World;
use crate::grid::{Floor, Projection, Scroll};
use crate::ui::theme::{CLEAR, Tint, WHITE};
use crate::ui::{Canvas, Spectrum};

/// A cell's width on the bottom edge.
const CELL: f32 = 150.0;
const WAVE_HEIGHT: f32 = 20.0;

impl World {
    pub(super) fn draw_ground(&self, canvas: &mut Canvas, scroll: Scroll) {
        let (theme, horizon, bottom) = (self.theme, self.vanishing.y, self.bounds.bottom());
        let is_plain = canvas.limits.low_effects;
        if !is_plain {
            let mist = theme.dusk.mix(theme.haze, 0.14).light(0.3 + 0.7 * self.brightness);
            canvas.shade_down(self.band(horizon, horizon + 170.0), mist, CLEAR);
            let color = theme.sun[1].light(0.4 * self.brightness);
            canvas.halo(self.vanishing + vec2(0.0, 30.0), vec2(1.5, 0.7) * self.sun_radius, color);
        }
        let floor = Floor {
            view: Projection { vanishing: self.vanishing, near_y: bottom },
            scroll,
            half_width: self.bounds.w / 2.0,
            cell: CELL * (1.0 + 0.02 * canvas.breath),
            rows: 16,
            columns: (self.bounds.w / CELL * if is_plain { 1.5 } else { 3.0 }) as u16,
        };
        let light = theme.grid.light(self.brightness * (0.66 + 0.34 * canvas.pulse));
        for (ends, scale) in floor.cross_lines() {
            let (width, faded) = (1.0 + 1.2 * scale, light.fade(0.2 + scale * 2.0));
            if is_plain {
                canvas.rect(self.band(ends[0].y, ends[0].y + width.max(canvas.pixel)), faded);
            } else {
                canvas.glow(&ends, 10.0 * scale, light.fade(0.4));
                canvas.stroke(&ends, width, faded);
            }
        }
        for ([far, near], strength) in floor.lane_lines() {
            let side = (near - far).normalize_or_zero().perp() * floor.view.scale_at(near.y).sqrt();
            let layers = [(1.8, strength), (8.0, 0.24 * strength)];
            for (width, strength) in layers.into_iter().take(if is_plain { 1 } else { 2 }) {
                let (light, spread) = (light.fade(strength), side * width);
                for spread in [spread, -spread] {
                    let far_edge = far + spread * 0.7 / width.sqrt();
                    canvas.blend(&[
                        (far, light.fade(0.06)),
                        (near, light),
                        (near + spread, CLEAR),
                        (far_edge, CLEAR),
                    ]);
                }
            }
        }
        // The floor darkens under the hints.
        let shade = theme.night.fade(0.8);
        if !is_plain {
            canvas.shade_down(self.band(bottom - 120.0, bottom - 50.0), CLEAR, shade);
        }
        canvas.rect(self.band(bottom - 50.0, bottom), shade);
    }

    pub(super) fn draw_horizon(&self, canvas: &mut Canvas, spectrum: &Spectrum) {
        let (haze, y) = (self.theme.haze, self.vanishing.y);
        let line = [vec2(self.bounds.left(), y), vec2(self.bounds.right(), y)];
        canvas.glow(&line, 26.0, haze.light(self.brightness * (0.4 + 0.3 * canvas.pulse)));
        canvas.stroke(&line, 1.2, haze.light(self.brightness));
        let (last, mut index) = ((spectrum.wave.len() - 1) as f32, -1.0);
        let wave = spectrum.wave.map(|height| {
            index += 1.0;
            // It lies still at the edges, and in the middle, where notes come from.
            let freedom = (index / last * 2.0 * PI).sin().abs().sqrt();
            line[0].lerp(line[1], index / last) - vec2(0.0, height * freedom * WAVE_HEIGHT)
        });
        canvas.stroke(&wave, 1.6, haze.mix(WHITE, 0.65).light(self.brightness));
    }
}
