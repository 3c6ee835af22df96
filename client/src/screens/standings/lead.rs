//! A bar that shows the player's lead over their nearest rival.

use pulsegrid_shared::protocol::{RacerStatus, RoomView};
use pulsegrid_shared::words::{ChartName, Number};

use super::Label;
use crate::services::room::Room;
use crate::ui::prelude::*;

pub(super) const HEIGHT: f32 = 46.0;
/// A lead of this many points takes the marker half of the way to its end; none takes it past.
const HALF_WAY: f32 = 15_000.0;

pub(super) fn draw(canvas: &mut Canvas, area: Rect, room: &Room, view: &RoomView) {
    let Some(own) = room.link.own_racer() else { return };
    let rivals = view.racers.iter().filter(|racer| Some(racer.player.id) != room.link.id());
    let nearest = rivals
        .filter(|rival| rival.status != RacerStatus::Left)
        .map(|rival| (room.activity.lead(view, own, rival), rival))
        .min_by_key(|&(lead, _)| lead);
    canvas.fill(&cut_corners(area, 7.0), PANEL.fade(0.9));
    let (left, right, y) = (area.x + 12.0, area.right() - 12.0, area.y + 15.0);
    let note = Style::new(if area.w > 400.0 { BODY } else { SMALL }, MUTED);
    let share = match nearest {
        Some((lead, rival)) => {
            let (word, sign, color) = match lead {
                1.. => ("Ahead of", "+", CYAN),
                0 => ("Level with", "", WHITE),
                _ => ("Behind", "−", PINK),
            };
            let gap = format_args!("{sign}{}", Number(lead.unsigned_abs() as u32));
            let used = canvas.text(gap, vec2(right, y), Style::new(BODY, color).bold().right());
            let style = note.cut_at(right - left - used - 10.0);
            let chart = ChartName(&view.course, rival.chart.map(|own| own.choice));
            let name = Label(&rival.player);
            // In a narrow bar the rival's row names their chart.
            match view.is_mixed() && area.w > 400.0 {
                true => canvas.text(format_args!("{word} {name} on {chart}"), vec2(left, y), style),
                false => canvas.text(format_args!("{word} {name}"), vec2(left, y), style),
            };
            0.5 + 0.5 * lead as f32 / (lead.abs() as f32 + HALF_WAY)
        }
        None => {
            canvas.text("Finish to win", vec2(left, y), note);
            1.0
        }
    };
    let track = Rect::new(left, area.bottom() - 13.0, right - left, 6.0);
    let marker = track.x + track.w * share;
    canvas.shade_across(Rect { w: marker - track.x, ..track }, CYAN.fade(0.35), CYAN);
    canvas.shade_across(Rect { x: marker, w: right - marker, ..track }, PINK, PINK.fade(0.35));
    canvas.rect(Rect::new(track.center().x - 0.5, track.y - 3.0, 1.0, 12.0), MUTED);
    canvas.neon(&[vec2(marker, track.y - 2.0), vec2(marker, track.bottom() + 2.0)], 3.0, WHITE);
}
