//! Playing by touch: each lane has a column of the screen's lower part, and each finger presses one.

use arrayvec::ArrayVec;
use pulsegrid_shared::rhythm::Lane;

use super::road::Road;
use crate::ui::prelude::*;

/// The columns reach this share of the page's height above the judgment line.
const REACH: f32 = 0.16;
/// The pads that show them start this far below it, clear of the receptors and the timing bar.
const PAD_DROP: f32 = 62.0;

/// A finger keeps the lane that it came down on, so a hold survives a drift and nothing sticks.
#[derive(Default)]
pub(super) struct Fingers(ArrayVec<(u64, Lane), 16>);

impl Fingers {
    /// Gives the finger's lane, if no other finger holds that.
    pub(super) fn lift(&mut self, id: u64) -> Option<Lane> {
        let (_, lane) = self.0.swap_remove(self.0.iter().position(|&(finger, _)| finger == id)?);
        self.0.iter().all(|&(_, other)| other != lane).then_some(lane)
    }

    pub(super) fn lift_all(&mut self) -> impl Iterator<Item = Lane> {
        self.0.drain(..).map(|(_, lane)| lane)
    }

    /// Gives the lane that it presses, if it is in one's column.
    pub(super) fn press(&mut self, id: u64, at: Vec2, road: Road, page: &Page) -> Option<Lane> {
        lane_at(road, page, at).filter(|&lane| self.0.try_push((id, lane)).is_ok())
    }
}

/// The nearest lane, so there are no gaps, and the outer ones reach to the screen's edges.
fn lane_at(road: Road, page: &Page, at: Vec2) -> Option<Lane> {
    let distance = |lane: &Lane| (road.point(*lane, 1.0).x - at.x).abs();
    let nearest = road.lanes.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|_| at.y >= Road::line_of_downscroll(page, true) - REACH * page.size.y)
}

/// Shows each lane's column, from under its receptor to the bottom of the window.
pub(super) fn draw_pads(canvas: &mut Canvas, road: Road, held: [bool; Lane::COUNT]) {
    let (top, night) =
        (Road::line_of_downscroll(&canvas.page, true) + PAD_DROP, canvas.colors.theme.night);
    let height = canvas.page.bounds().bottom() - top - 8.0;
    let lit = if canvas.limits.reduced_flash { 0.3 } else { 0.6 };
    for ((lane, held), color) in road.lanes.iter().zip(held).zip(road.colors) {
        let width = road.lane_width - 8.0;
        let pad = Rect::new(road.point(lane, 1.0).x - width / 2.0, top, width, height);
        let (outline, glow) = (cut_corners(pad, 10.0), if held { lit } else { 0.2 });
        let shade = |y: f32| night.mix(color, glow * (1.0 - 0.8 * (y - top) / height)).fade(0.94);
        canvas.blend(&outline.map(|corner| (corner, shade(corner.y))));
        canvas.stroke(&outline, 1.6, color.fade(if held { 1.0 } else { 0.5 }));
    }
}
