//! Playing by touch: each lane has a column of the screen's lower part, and each finger presses one.

use macroquad::prelude::{Rect, Vec2};
use pulsegrid_shared::rhythm::Lane;

use super::road::Road;
use crate::game::Context;
use crate::platform::input::{Controls, Event, Glyph, Touch};
use crate::ui::chrome::cut_corners;
use crate::ui::theme::Tint;
use crate::ui::{Canvas, Page};

/// The columns reach this share of the page's height above the judgment line.
const REACH: f32 = 0.16;
/// The pads that show them start this far below it, clear of the receptors and the timing bar.
const PAD_DROP: f32 = 62.0;

/// A finger keeps the lane that it came down on, so a hold survives a drift and nothing sticks.
#[derive(Default)]
pub(crate) struct Fingers(Vec<(u64, Lane)>);

impl Fingers {
    /// Gives `emit` what the event does to the lanes.
    pub(crate) fn handle(&mut self, event: &Event, context: &Context, emit: &mut Vec<Event>) {
        match *event {
            Event::Finger { id, action: action @ (Touch::Press | Touch::Release), at, when } => {
                // A press by a finger that is down already means that its release was lost.
                if let Some(index) = self.0.iter().position(|&(finger, _)| finger == id) {
                    let (_, lane) = self.0.swap_remove(index);
                    if self.0.iter().all(|&(_, other)| other != lane) {
                        emit.push(Event::Lane { lane, down: false, at: when });
                    }
                }
                if let Some(lane) = lane_at(&context.page, at).filter(|_| action == Touch::Press) {
                    self.0.push((id, lane));
                    emit.push(Event::Lane { lane, down: true, at: when });
                }
            }
            Event::FocusLost => {
                let lift = |(_, lane)| Event::Lane { lane, down: false, at: context.now };
                emit.extend(self.0.drain(..).map(lift));
            }
            _ => {}
        }
    }
}

/// The nearest lane, so there are no gaps, and the outer ones reach to the screen's edges.
fn lane_at(page: &Page, at: Vec2) -> Option<Lane> {
    let road = Road::on(page, 0.0, true);
    let distance = |lane: &Lane| (road.point(*lane, 1.0).x - at.x).abs();
    let nearest = Lane::ALL.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|_| at.y >= road.view.near_y - REACH * page.size.y)
}

/// A lane's control, or for a finger the arrow that its notes carry.
pub(crate) fn lane_name(lane: Lane, controls: &Controls) -> Glyph {
    if controls.is_touch { Glyph::Arrow(lane.index() % 4) } else { controls.lane(lane) }
}

/// Shows each lane's column, from under its receptor to the bottom of the window.
pub(super) fn draw_pads(canvas: &mut Canvas, road: Road, held: [bool; Lane::COUNT]) {
    let (top, night) = (road.view.near_y + PAD_DROP, canvas.colors.mood.night);
    let height = canvas.bounds().bottom() - top - 8.0;
    let lit = if canvas.restraint.reduced_flash { 0.3 } else { 0.6 };
    for ((lane, held), color) in Lane::ALL.into_iter().zip(held).zip(canvas.colors.lanes) {
        let width = road.lane_width - 8.0;
        let pad = Rect::new(road.point(lane, 1.0).x - width / 2.0, top, width, height);
        let (outline, glow) = (cut_corners(pad, 10.0), if held { lit } else { 0.2 });
        let shade = |y: f32| night.mix(color, glow * (1.0 - 0.8 * (y - top) / height)).fade(0.94);
        canvas.blend(&outline.map(|corner| (corner, shade(corner.y))));
        canvas.stroke(&outline, 1.6, color.fade(if held { 1.0 } else { 0.5 }));
    }
}
