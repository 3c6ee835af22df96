//! The lanes: where they are on the page, and the road that they make.
//!
//! A place along the road is a `scale`: 1 on the judgment line and 0 at the far end. In full
//! perspective that is also how large things are there. On a flat road all are the same size.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::rhythm::{Hand, Lane};

use crate::grid::Projection;
use crate::ruleset::FieldContext;
use crate::services::settings::NoteStyle;
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

pub(super) const SCENE: Scene = Scene {
    horizon: 176.0,
    sun_radius: 108.0,
    brightness: 0.66,
    speed: vec2(0.0, 2.2),
    ..Scene::TITLE
};

/// An arrow or a circle is no larger than this, however wide its lane is.
const LARGEST_RADIUS: f32 = 58.0;
/// Where the title and the score end, on a tall page.
const HEADING_BOTTOM: f32 = 70.0;
/// The lane cover fades out over this much of the road.
const COVER_EDGE: f32 = 0.06;

/// Widths are those on the judgment line.
#[derive(Clone, Copy)]
pub(super) struct Road {
    view: Projection,
    /// How much the lanes narrow towards their far end: from 0, not at all, to 1, to a point.
    pub(super) taper: f32,
    /// How much of it, from its far end, would run under the title and the score.
    under_heading: f32,
    /// The scale at which it leaves the window, past the judgment line.
    end: f32,
    pub(super) lanes: LaneCount,
    pub(super) lane_width: f32,
    hand_gap: f32,
    pub(super) style: NoteStyle,
    pub(super) colors: [Color; Lane::COUNT],
}

impl Road {
    /// `breath` moves the horizon, but never the judgment line. For touch the lanes are as wide as
    /// the page allows, so that each thumb can reach its own.
    pub(super) fn new(
        context: &FieldContext,
        lanes: LaneCount,
        breath: f32,
        is_touched: bool,
    ) -> Self {
        let (page, look, count) = (context.page, &context.settings.field, lanes.get() as f32);
        let taper = (f32::from(context.settings.play.perspective) / 100.0).min(1.0);
        let mix = |flat: f32, tapered: f32| flat + (tapered - flat) * taper;
        // Only eight lanes have a gap between the hands.
        let gap = |gap: f32| if lanes == LaneCount::EIGHT { gap } else { 0.0 };
        let (width, hand_gap) = match (page.is_tall, is_touched) {
            (true, false) => ((672.0 / count).min(140.0), gap(24.0)),
            (true, true) => (704.0 / count, gap(12.0)),
            (false, false) => {
                (mix(116.0 - 5.0 * count, 180.0 - 10.0 * count), gap(mix(12.0, 44.0)))
            }
            (false, true) => (1120.0 / count, gap(140.0)),
        };
        let widest = (page.size.x - hand_gap) / count;
        let lane_width = (width * f32::from(look.lane_width) / 100.0).min(widest);

        let (window, horizon) = (page.bounds(), SCENE.vanishing(page.size, breath));
        let (near_y, far_y, end_y) = match look.upscroll {
            false => (
                Self::line_of_downscroll(page, is_touched),
                mix(window.top(), horizon.y),
                window.bottom(),
            ),
            // The line stays clear of the title and the score.
            true => (
                if page.is_tall { 260.0 } else { 150.0 },
                mix(window.bottom(), page.size.y),
                window.top(),
            ),
        };
        let view = Projection { vanishing: vec2(horizon.x, far_y), near_y };
        let (end, colors) = (view.scale_at(end_y), lane_colors(lanes, context.colors().lanes));
        let is_under = page.is_tall && !look.upscroll;
        let under_heading = if is_under { view.scale_at(HEADING_BOTTOM) } else { 0.0 };
        Self {
            view,
            taper,
            under_heading,
            end,
            lanes,
            lane_width,
            hand_gap,
            style: look.notes,
            colors,
        }
    }

    /// Where on the page the judgment line is, for notes that come down.
    pub(super) fn line_of_downscroll(page: &Page, is_touched: bool) -> f32 {
        match (page.is_tall, is_touched) {
            (true, _) => 1090.0,
            (false, false) => 604.0,
            (false, true) => 574.0,
        }
    }

    /// The way that notes go on the page.
    pub(super) fn onward(&self) -> Vec2 {
        Vec2::Y * (self.view.near_y - self.view.vanishing.y).signum()
    }

    /// How large things are at this scale.
    pub(super) fn size(&self, scale: f32) -> f32 {
        1.0 - self.taper * (1.0 - scale)
    }

    /// The place that is `across` from the centre line, as measured on the judgment line.
    pub(super) fn at(&self, across: f32, scale: f32) -> Vec2 {
        self.view.point(0.0, scale) + Vec2::X * across * self.size(scale)
    }

    /// A lane's middle, measured from the centre line.
    pub(super) fn across(&self, lane: Lane) -> f32 {
        let side = if lane.hand(self.lanes) == Hand::Left { -1.0 } else { 1.0 };
        (lane.index() as f32 + 0.5 - self.lanes.get() as f32 / 2.0) * self.lane_width
            + side * self.hand_gap / 2.0
    }

    pub(super) fn point(&self, lane: Lane, scale: f32) -> Vec2 {
        self.at(self.across(lane), scale)
    }

    /// Half a note's width and height on the judgment line. In perspective it lies on the floor.
    pub(super) fn note_radii(&self) -> Vec2 {
        let (width, is_eight) = (self.lane_width, self.lanes == LaneCount::EIGHT);
        let (upright, lying) = match self.style {
            NoteStyle::Bars => return vec2(width * 0.47, 13.0),
            NoteStyle::Arrows if is_eight => {
                (vec2(width * 0.42, width * 0.32), vec2(width * 0.42, (width * 0.18).max(20.0)))
            }
            NoteStyle::Arrows | NoteStyle::Circles => {
                let radius = (width * 0.44).min(LARGEST_RADIUS);
                (Vec2::splat(radius), vec2(radius, radius * 0.62))
            }
        };
        upright.lerp(lying, self.taper)
    }

    /// The inner and the outer edge of a hand's lanes, from the centre line. The left side is -1.
    pub(super) fn edges(&self, side: f32) -> [f32; 2] {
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
        let sides = [-0.5, 0.5].map(|side| self.across(lane) + side * width * self.lane_width);
        self.band(canvas, sides, ends);
    }

    fn band(&self, canvas: &mut Canvas, [left, right]: [f32; 2], [far, near]: [(f32, Color); 2]) {
        let corner = |across: f32, (scale, color): (f32, Color)| (self.at(across, scale), color);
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
            let ends = self.edges(side).map(|across| self.at(across, scale));
            canvas.stroke(&ends, 1.0 + self.size(scale), light);
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let ([_, outer], near, is_parted) = (self.edges(1.0), self.end, self.hand_gap > 0.0);
        if !canvas.limits.low_effects && self.taper == 1.0 && self.onward().y > 0.0 {
            self.draw_banks(canvas);
        }
        self.band(canvas, [-outer, outer], [(0.0, NIGHT), (near, NIGHT)]);
        for (lane, color) in self.lanes.iter().zip(self.colors) {
            if !canvas.limits.low_effects {
                self.strip(canvas, lane, 1.0, [(0.0, CLEAR), (1.0, color.light(0.09))]);
                self.strip(canvas, lane, 1.0, [(1.0, color.light(0.05)), (near, CLEAR)]);
            }
            if lane.index() > 0 && !(is_parted && lane.index() == self.lanes.get() / 2) {
                let left = self.across(lane) - self.lane_width / 2.0;
                let ends = [self.at(left, 0.08 * self.taper), self.at(left, near)];
                canvas.stroke(&ends, 1.0, color.light(0.2));
            }
        }
        let right = self.colors[if is_parted { 6 } else { 0 }];
        for (side, color) in [(-1.0, self.colors[0]), (1.0, right)] {
            let [inner, outer] = self.edges(side);
            let rail = |across: f32| [0.015 * self.taper, near].map(|scale| self.at(across, scale));
            canvas.neon(&rail(outer), 2.4, color.fade(0.62 + 0.3 * canvas.pulse));
            if is_parted {
                canvas.stroke(&rail(inner), 1.6, color.fade(0.55));
            }
            let line = [inner, outer].map(|across| self.at(across, 1.0));
            canvas.neon(&line, 2.0, color.mix(WHITE, 0.4).fade(0.8));
        }
    }

    /// Hides this share of the road, from its far end.
    pub(super) fn draw_cover(&self, canvas: &mut Canvas, share: f32) {
        let (outer, night) = (self.edges(1.0)[1] - 2.0, canvas.colors.theme.night);
        let share = share.max(self.under_heading);
        if share > 0.0 {
            self.band(
                canvas,
                [-outer, outer],
                [(-COVER_EDGE * (1.0 - self.taper), night), (share, night)],
            );
            self.band(canvas, [-outer, outer], [(share, night), (share + COVER_EDGE, CLEAR)]);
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

/// Fewer than eight lanes take two of the eight's colours in turn from each side, and a middle lane a third.
pub(super) fn lane_colors(lanes: LaneCount, eight: [Color; Lane::COUNT]) -> [Color; Lane::COUNT] {
    let last = lanes.get() - 1;
    std::array::from_fn(|lane| match lane.min(last.saturating_sub(lane)) {
        _ if lanes == LaneCount::EIGHT => eight[lane],
        from_side if 2 * from_side == last => eight[4],
        from_side => eight[5 * (from_side % 2)],
    })
}
