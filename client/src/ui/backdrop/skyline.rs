//! What stands on the horizon: mountains, the spectrum's columns, and a city.

use macroquad::prelude::{Rect, Vec2, vec2};

use super::{World, scatter};
use crate::ui::Canvas;
use crate::ui::theme::{CLEAR, Tint};
use crate::ui::theme_colors::Skyline;

const PEAK_SPACING: f32 = 58.0;
const TOWER_SPACING: f32 = 25.0;
const STOREY: f32 = 6.0;

impl World {
    pub(super) fn draw_skyline(&self, canvas: &mut Canvas) {
        let skyline = self.theme.skyline;
        if skyline != Skyline::City {
            self.draw_range(canvas, 0, 0.95);
        }
        self.draw_spectrum(canvas);
        match skyline {
            Skyline::Mountains => self.draw_range(canvas, 1, 0.42),
            Skyline::City => {
                self.draw_towers(canvas, 0, 0.8);
                self.draw_towers(canvas, 1, 0.5);
            }
            Skyline::Both => self.draw_towers(canvas, 1, 0.5),
        }
    }

    /// From 0 to 1: everything sinks toward the middle, to leave the sun clear.
    fn rise(&self, across: f32, clearing: f32) -> f32 {
        ((across.abs() - self.sun_radius * clearing) / (self.bounds.w * 0.22)).clamp(0.0, 1.0)
    }

    /// `tallest` is in radii of the sun.
    fn draw_range(&self, canvas: &mut Canvas, layer: i32, tallest: f32) {
        let (theme, peaks) = (self.theme, (self.bounds.w / 2.0 / PEAK_SPACING) as i32 + 2);
        let peak = |index: i32| {
            let (chance, across) =
                (scatter(index * 2 + layer), (index as f32 + layer as f32 * 0.5) * PEAK_SPACING);
            let jag = if index % 2 == 0 { 0.6 + 0.4 * chance } else { 0.3 + 0.3 * chance };
            self.vanishing + vec2(across, -self.sun_radius * tallest * self.rise(across, 0.9) * jag)
        };
        let rim = if layer == 0 { theme.trim } else { theme.haze };
        let foot =
            theme.night.mix(theme.haze, if layer == 0 { 0.26 } else { 0.06 } * self.brightness);
        for index in -peaks..peaks {
            let (left, right) = (peak(index), peak(index + 1));
            let ground = |peak: Vec2| (vec2(peak.x, self.vanishing.y), foot);
            let faces_sun = (left.y < right.y) == (index < 0);
            let face = theme.night.mix(rim, if faces_sun { 0.24 } else { 0.05 } * self.brightness);
            canvas.blend(&[(left, face), (right, face), ground(right), ground(left)]);
            canvas.stroke(&[left, right], 1.3, rim.light(0.7 * self.brightness));
        }
    }

    /// Columns of light to each side of the sun, with the bass outermost.
    fn draw_spectrum(&self, canvas: &mut Canvas) {
        let (levels, inner) = (canvas.levels, self.sun_radius * 1.02);
        let step = (self.bounds.w / 2.0 - inner) / levels.len() as f32;
        let low = self.theme.haze.light(0.8 * self.brightness);
        let high = self.theme.accent.light(0.75 * self.brightness);
        for (column, level) in levels.into_iter().rev().enumerate() {
            let across = inner + step * (column as f32 + 0.5);
            let height = self.sun_radius * level * level * (0.55 + 0.5 * self.rise(across, 1.0));
            for side in [-1.0, 1.0].into_iter().filter(|_| height > 2.0) {
                let x = self.vanishing.x + side * across - step * 0.32;
                let column = Rect::new(x, self.vanishing.y - height, step * 0.64, height);
                canvas.shade_down(column, low.mix(high, level).fade(0.4), low);
                canvas.rect(Rect { y: column.y - 4.0, h: 2.0, ..column }, high);
                if !canvas.limits.low_effects {
                    let reflection = Rect { y: self.vanishing.y, h: height * 0.6, ..column };
                    canvas.shade_down(reflection, low.fade(0.3), CLEAR);
                }
            }
        }
    }

    fn draw_towers(&self, canvas: &mut Canvas, layer: i32, tallest: f32) {
        let (theme, towers) = (self.theme, (self.bounds.w / 2.0 / TOWER_SPACING) as i32 + 1);
        let wall = theme.night.mix(theme.dusk, if layer == 0 { 0.8 } else { 0.15 });
        let foot = wall.mix(theme.haze, 0.13 * self.brightness);
        for index in -towers..=towers {
            let [width, height, kind] =
                [0, 1, 2].map(|part| scatter((index * 2 + layer) * 3 + part));
            let across = (index as f32 + layer as f32 * 0.5) * TOWER_SPACING;
            let height = self.sun_radius
                * tallest
                * (0.25 + 0.75 * height * height)
                * (0.16 + 0.84 * self.rise(across, 0.5).sqrt());
            let width = TOWER_SPACING * (0.62 + 0.5 * width);
            let left = self.vanishing.x + across - width / 2.0;
            let tower = Rect::new(left, self.vanishing.y - height, width, height);
            canvas.shade_down(tower, wall, foot);
            let neon = if kind < 0.5 { theme.accent } else { theme.haze };
            canvas.rect(Rect { h: 1.0, ..tower }, neon.light(0.55 * self.brightness));
            if kind > 0.75 {
                let (left, rise) = (tower.x + width * 0.25, height * 0.14);
                canvas.rect(Rect::new(left, tower.y - rise, width * 0.5, rise), wall);
                let mast =
                    Rect::new(tower.center().x - 0.6, tower.y - height * 0.4, 1.2, height * 0.3);
                canvas.rect(mast, wall);
            }
            if layer == 0 || canvas.limits.low_effects {
                continue;
            }
            for window in 0..3 * (height / STOREY - 1.0) as i32 {
                let glow = scatter(index * 97 + window) * 2.4 - 1.4;
                if glow > 0.0 {
                    let at = tower.point()
                        + vec2(
                            width * (0.16 + 0.26 * (window % 3) as f32),
                            STOREY * (0.8 + (window / 3) as f32),
                        );
                    let light = neon.light((0.25 + 0.6 * glow) * self.brightness);
                    canvas.rect(Rect::new(at.x, at.y, width * 0.16, 2.0), light);
                }
            }
        }
    }
}
