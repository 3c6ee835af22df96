//! A picture for each song: a small sunset whose colours and skyline follow from the song alone.

use std::f32::consts::PI;
use std::hash::{DefaultHasher, Hash, Hasher};

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Canvas;
use super::theme::{BLUE, CYAN, GOLD, GREEN, NIGHT, ORANGE, PINK, Tint, VIOLET, WHITE};

/// The colours of the sky, the top of the sun, and the floor's lines.
const SCHEMES: [[Color; 3]; 8] = [
    [PINK, GOLD, CYAN],
    [VIOLET, CYAN, PINK],
    [BLUE, WHITE, CYAN],
    [ORANGE, GOLD, PINK],
    [CYAN, GREEN, BLUE],
    [VIOLET, ORANGE, GOLD],
    [GREEN, GOLD, GREEN],
    [BLUE, PINK, VIOLET],
];
/// The horizon's place, from the top.
const HORIZON: f32 = 0.68;
const SUN_SLICES: usize = 12;
/// A peak is about this wide, and the floor's lines this far apart, as shares of the height.
const PEAK_WIDTH: f32 = 0.2;
const LINE_SPACING: f32 = 0.42;
/// A smaller picture has no room for stars or a fine grid.
const DETAILED_HEIGHT: f32 = 80.0;

/// The picture for one title.
#[derive(Clone, Copy)]
pub(crate) struct Cover(u64);

impl Cover {
    /// A title is known from the first moment, and stays when the file is moved.
    pub(crate) fn of(title: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        title.hash(&mut hasher);
        Self(hasher.finish())
    }

    pub(crate) fn color(self) -> Color {
        self.scheme()[0]
    }

    fn scheme(self) -> [Color; 3] {
        SCHEMES[self.0 as usize % SCHEMES.len()]
    }

    /// The song's own number between 0 and 1, a different one for each `index`.
    fn chance(self, index: usize) -> f32 {
        let mut hasher = DefaultHasher::new();
        (self.0, index).hash(&mut hasher);
        f32::from(hasher.finish() as u16) / f32::from(u16::MAX)
    }

    /// `travel` moves the floor, in cells, and `pulse` swells the sun's glow.
    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect, travel: f32, pulse: f32) {
        let [sky, sun, lines] = self.scheme().map(|color| canvas.colors.ink(color));
        let above = Rect { h: area.h * HORIZON, ..area };
        let floor = Rect { y: above.bottom(), h: area.h - above.h, ..area };
        canvas.shade_down(above, NIGHT.mix(sky, 0.08), NIGHT.mix(sky, 0.62));
        if area.h > DETAILED_HEIGHT {
            for star in (100..160).step_by(2) {
                let at =
                    vec2(self.chance(star), self.chance(star + 1) * 0.6) * (above.size() - 2.0);
                canvas.rect(Rect::new(above.x + at.x, above.y + at.y, 1.4, 1.4), WHITE.fade(0.55));
            }
        }
        let radius = above.h * (0.4 + 0.1 * self.chance(0));
        let center = vec2(area.x + area.w * (0.36 + 0.28 * self.chance(1)), floor.y - radius * 0.8);
        let glow = vec2((radius * 3.0).min(area.w * 0.35), center.y - area.y);
        canvas.halo(center, glow, sun.light(0.4 + 0.3 * pulse));
        draw_sun(canvas, center, radius, floor.y, [sun, sky.mix(sun, 0.15)]);
        self.draw_peaks(canvas, above, center.x, [sky, lines]);
        canvas.shade_down(floor, NIGHT.mix(sky, 0.25), NIGHT);
        draw_floor(canvas, floor, center.x, travel, lines);
    }

    /// They rise away from the sun, so that it is never hidden.
    fn draw_peaks(self, canvas: &mut Canvas, sky: Rect, valley: f32, [color, edge]: [Color; 2]) {
        let count = (sky.w / sky.h / PEAK_WIDTH) as usize;
        let peak = |index: usize| {
            let x = sky.x + sky.w * index as f32 / count as f32;
            let rise = ((x - valley).abs() / sky.h).min(1.0);
            vec2(x, sky.bottom() - sky.h * rise * (0.1 + 0.42 * self.chance(2 + index)))
        };
        for (from, to) in (0..count).map(|index| (peak(index), peak(index + 1))) {
            let lit = NIGHT.mix(color, if to.y > from.y { 0.1 } else { 0.26 });
            let foot = |top: Vec2| (vec2(top.x, sky.bottom()), NIGHT);
            canvas.blend(&[(from, lit), (to, lit), foot(to), foot(from)]);
            canvas.stroke(&[from, to], 1.0, edge.fade(0.6));
        }
    }
}

/// A disc in slices, with gaps that widen towards the horizon.
fn draw_sun(canvas: &mut Canvas, center: Vec2, radius: f32, horizon: f32, [top, foot]: [Color; 2]) {
    let lowest = ((center.y - horizon) / radius).acos().min(PI);
    let rim = |slice: f32, side: f32| {
        let share = slice / SUN_SLICES as f32;
        let (across, up) = (lowest * share).sin_cos();
        (center + vec2(across * side, -up) * radius, top.mix(foot, share * share))
    };
    for slice in (0..SUN_SLICES).map(|slice| slice as f32) {
        let end = slice + 1.0 - (0.075 * (slice - 4.0)).max(0.0);
        canvas.blend(&[rim(slice, -1.0), rim(slice, 1.0), rim(end, 1.0), rim(end, -1.0)]);
        // A filled shape has hard edges.
        for side in [-1.0, 1.0] {
            let ((from, color), (to, _)) = (rim(slice, side), rim(end, side));
            canvas.stroke(&[from, to], 1.0, color);
        }
    }
}

fn draw_floor(canvas: &mut Canvas, floor: Rect, middle: f32, travel: f32, color: Color) {
    let height = floor.h / (1.0 - HORIZON);
    let rows = if height > DETAILED_HEIGHT { 5 } else { 2 };
    for row in 0..rows {
        let near = (row as f32 + travel.fract()) / rows as f32;
        let y = floor.y + floor.h * near * near;
        let color = color.fade(0.2 + 0.5 * near);
        canvas.stroke(&[vec2(floor.x, y), vec2(floor.right(), y)], 1.0, color);
    }
    let spacing = height * LINE_SPACING;
    let reach = (floor.w / spacing * 2.0) as i32;
    for across in (-reach..=reach).map(|line| line as f32 * spacing) {
        let (far, near) = (middle + across * 0.3, middle + across);
        if (floor.x..floor.right()).contains(&far) {
            // A line that would leave by the side ends there.
            let end = near.clamp(floor.x, floor.right());
            let share = if end == near { 1.0 } else { (end - far) / (near - far) };
            let path = [vec2(far, floor.y), vec2(end, floor.y + floor.h * share)];
            canvas.stroke(&path, 1.0, color.fade(0.5));
        }
    }
    canvas.stroke(&[floor.point(), vec2(floor.right(), floor.y)], 1.2, color);
}
