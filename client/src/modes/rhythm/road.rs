//! The lanes in perspective: where they are on the page, and the road that they make.

use pulsegrid_shared::rhythm::{Hand, Lane, LaneCount};

use crate::grid::Projection;
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

pub(super) const SCENE: Scene = Scene {
    horizon: 176.0,
    sun_radius: 108.0,
    brightness: 0.66,
    speed: vec2(0.0, 2.2),
    ..Scene::TITLE
};

/// Widths are those on the judgment line.
#[derive(Clone, Copy)]
pub(super) struct Road {
    pub(super) view: Projection,
    pub(super) lanes: LaneCount,
    pub(super) lane_width: f32,
    hand_gap: f32,
}

impl Road {
    /// `breath` moves the horizon, but never the judgment line. For touch the lanes are as wide as
    /// the page allows, so that each thumb can reach its own.
    pub(super) fn on(page: &Page, lanes: LaneCount, breath: f32, is_touched: bool) -> Self {
        let (near_y, lane_width, hand_gap) = match (page.is_tall, is_touched) {
            (true, false) => (1090.0, 84.0, 24.0),
            (true, true) => (1090.0, 88.0, 12.0),
            (false, false) => (604.0, 100.0, 44.0),
            (false, true) => (574.0, 140.0, 140.0),
        };
        Self {
            view: Projection { vanishing: SCENE.vanishing(page.size, breath), near_y },
            lanes,
            lane_width,
            hand_gap,
        }
    }

    /// A lane's middle, measured from the centre line.
    pub(super) fn across(&self, lane: Lane) -> f32 {
        let side = if lane.hand(self.lanes) == Hand::Left { -1.0 } else { 1.0 };
        (lane.index() as f32 + 0.5 - self.lanes.get() as f32 / 2.0) * self.lane_width
            + side * self.hand_gap / 2.0
    }

    pub(super) fn point(&self, lane: Lane, scale: f32) -> Vec2 {
        self.view.point(self.across(lane), scale)
    }

    pub(super) fn note_radii(&self) -> Vec2 {
        vec2(self.lane_width * 0.42, (self.lane_width * 0.18).max(20.0))
    }

    /// The inner and the outer edge of a hand's lanes, from the centre line. The left side is -1.
    fn edges(&self, side: f32) -> [f32; 2] {
        let half = self.lanes.get() as f32 / 2.0;
        [half.floor() - half, side * half]
            .map(|lanes| lanes * self.lane_width + side * self.hand_gap / 2.0)
    }

    /// A strip of floor along a share of a lane's width, shaded from one scale to another.
    pub(super) fn strip(
        &self,
        canvas: &mut Canvas,
        lane: Lane,
        width: f32,
        ends: [(f32, Color); 2],
    ) {
        let [left, right] =
            [-0.5, 0.5].map(|side| self.across(lane) + side * width * self.lane_width);
        let corner =
            |across: f32, (scale, color): (f32, Color)| (self.view.point(across, scale), color);
        let [far, near] = ends;
        canvas.blend(&[
            corner(left, far),
            corner(right, far),
            corner(right, near),
            corner(left, near),
        ]);
    }

    /// A line across both hands' lanes.
    pub(super) fn draw_cross_line(&self, canvas: &mut Canvas, scale: f32, light: Color) {
        for side in [-1.0, 1.0] {
            let ends = self.edges(side).map(|across| self.view.point(across, scale));
            canvas.stroke(&ends, 1.0 + scale, light);
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let (view, [_, outer], lanes) = (self.view, self.edges(1.0), canvas.colors.lanes);
        let near = view.scale_at(canvas.bounds().bottom());
        if !canvas.limits.low_effects {
            self.draw_banks(canvas);
        }
        canvas.fill(&[view.vanishing, view.point(outer, near), view.point(-outer, near)], NIGHT);
        for (lane, color) in self.lanes.iter().zip(lanes) {
            if !canvas.limits.low_effects {
                self.strip(canvas, lane, 1.0, [(0.0, CLEAR), (1.0, color.light(0.09))]);
                self.strip(canvas, lane, 1.0, [(1.0, color.light(0.05)), (near, CLEAR)]);
            }
            if ![0, self.lanes.get() / 2].contains(&lane.index()) {
                let left = self.across(lane) - self.lane_width / 2.0;
                let ends = [view.point(left, 0.08), view.point(left, near)];
                canvas.stroke(&ends, 1.0, color.light(0.2));
            }
        }
        for (side, color) in [(-1.0, lanes[0]), (1.0, lanes[6])] {
            let [inner, outer] = self.edges(side);
            let rail = |across: f32| [0.015, near].map(|scale| view.point(across, scale));
            canvas.neon(&rail(outer), 2.4, color.fade(0.62 + 0.3 * canvas.pulse));
            canvas.stroke(&rail(inner), 1.6, color.fade(0.55));
            let line = [inner, outer].map(|across| view.point(across, 1.0));
            canvas.neon(&line, 2.0, color.mix(WHITE, 0.4).fade(0.8));
        }
    }

    /// The spectrum again, as fins that stand along each side of the road with the bass nearest.
    fn draw_banks(&self, canvas: &mut Canvas) {
        let (levels, lanes, outer) = (canvas.levels, canvas.colors.lanes, self.edges(1.0)[1]);
        for (band, level) in levels.into_iter().enumerate().filter(|&(_, level)| level > 0.05) {
            let scales =
                [0.0, 0.62].map(|along| Projection::scale_for((band as f32 + along) / 40.0, 2.5));
            for (side, color) in [(-1.0, lanes[1]), (1.0, lanes[6])] {
                let feet = scales.map(|scale| self.view.point((outer + 26.0) * side, scale));
                let tops =
                    [0, 1].map(|end| feet[end] - vec2(0.0, 130.0 * level * level * scales[end]));
                let (low, high) = (color.light(0.06), color.light(0.3));
                canvas.blend(&[(feet[0], low), (tops[0], high), (tops[1], high), (feet[1], low)]);
                canvas.stroke(&tops, 1.5, color.light(0.45));
            }
        }
    }
}
