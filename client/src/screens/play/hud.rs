//! What surrounds the field in every mode: title, score, progress, rivals and the countdown.

use std::fmt::Display;

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;

use super::Play;
use crate::game::Context;
use crate::platform::IN_BROWSER;
use crate::screens::standings;
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::format::Number;
use crate::ui::theme::{BODY, CYAN, GOLD, LARGE, MUTED, NIGHT, ORANGE, SMALL, Tint, WHITE};
use crate::ui::{Canvas, List, Style};

const TITLE_X: f32 = 64.0;
/// The title stops short of the sun, and of a tall page's score.
const TITLE_WIDTH: f32 = 370.0;

const PAUSE_BUTTON: Rect = Rect { x: 0.0, y: 16.0, w: TITLE_X, h: 64.0 };

/// The button takes the whole corner of the screen, which may be well beyond the page.
pub(super) fn is_pause_button(at: Vec2) -> bool {
    at.x < PAUSE_BUTTON.right() + 30.0 && at.y < PAUSE_BUTTON.bottom() + 20.0
}

/// The whole seconds left before the start, rounded up; 0 once it has come.
pub(super) fn count(time: Millis) -> i32 {
    (-time.0.div_euclid(1000)).max(0)
}

pub(super) fn draw(canvas: &mut Canvas, play: &Play, size: Vec2, context: &Context) {
    let (standing, bounds) = (play.run.judge().standing(), canvas.bounds());
    canvas.bar(Rect { h: 4.0, ..bounds }, 0.0, f32::from(standing.progress) / 1000.0, CYAN);
    let score = Style::new(30.0, CYAN).right();
    canvas.lettering(Number(standing.score), vec2(size.x - 34.0, 46.0), score);
    let is_touch = context.controls.is_touch;
    if is_touch {
        List::plate(canvas, inset(PAUSE_BUTTON, 6.0), CYAN, false);
    }
    // Two bars pause, and a cross leaves.
    for side in [-1.0, 1.0] {
        let (top, bottom) =
            if play.may_pause() { (side * 5.0, side * 5.0) } else { (side * 8.0, side * -8.0) };
        let ends = [vec2(top, -8.0), vec2(bottom, 8.0)].map(|end| PAUSE_BUTTON.center() + end);
        canvas.stroke(&ends, 3.0, if is_touch { WHITE } else { MUTED });
    }
    let title = Style::new(LARGE, WHITE).bold().within(TITLE_WIDTH);
    canvas.text(&play.offer.title, vec2(TITLE_X, 36.0), title);
    canvas.text(
        play.offer.full_label(),
        vec2(TITLE_X, 62.0),
        Style::new(SMALL, MUTED).within(TITLE_WIDTH),
    );

    let room = context.room.as_ref().filter(|_| play.racing);
    let mut warn = |warning: &dyn Display| {
        let style = Style::new(SMALL, ORANGE).bold().within(TITLE_WIDTH + 90.0);
        let width = canvas.text_width(warning, style).min(TITLE_WIDTH + 90.0);
        let plate = Rect::new(TITLE_X - 8.0, 76.0, width + 16.0, 24.0);
        canvas.fill(&cut_corners(plate, 5.0), NIGHT.fade(0.85));
        canvas.text(warning, vec2(TITLE_X, plate.center().y), style);
    };
    let (is_leaving, would_forfeit) =
        (play.leaving.is_asked(context.now), play.would_forfeit(context));
    let is_room_gone = room.is_some_and(|room| room.link.ended().is_some());
    let is_cut_off = room.is_some_and(|room| !room.link.is_connected());
    match (&play.ranking, play.run.play().aid_used()) {
        _ if is_leaving && would_forfeit => warn(&"Press again to forfeit the match"),
        _ if is_leaving && play.racing => warn(&"Press again to give up the race"),
        _ if is_leaving => warn(&"Press again to end the run"),
        _ if is_room_gone => warn(&"The room is gone. Play on: your run still counts."),
        _ if is_cut_off => warn(&"Reconnecting. Play on."),
        _ if would_forfeit && play.clock.time() < Millis::ZERO => {
            warn(&if IN_BROWSER { "Leaving or reloading forfeits" } else { "Leaving forfeits" })
        }
        _ if play.offer.pick.is_none() => {}
        (Err(reason), _) => warn(&format_args!("Unranked: {reason}")),
        (_, Some(aid)) => warn(&format_args!("Unranked: the run used {aid}")),
        (_, None) => {}
    }
    if let Some(color) = play.boards_note.color(context.now) {
        // Above the board, where it hides no node.
        let style = Style::new(SMALL, color).bold().centered();
        canvas.text(&play.boards_note, vec2(size.x / 2.0, 15.0), style);
    }
    if let Some(room) = room {
        // With no line, the rivals' scores stand still.
        let opacity = match (is_room_gone, is_cut_off) {
            (true, _) => 0.0,
            (_, true) => 0.35,
            _ => 1.0,
        };
        let area = play.field.rivals_area(context);
        canvas.faded(opacity, |canvas| {
            standings::draw(canvas, area, room, Some(standing), context.now)
        });
        draw_countdown(canvas, play.clock.time(), size / 2.0 - vec2(0.0, 30.0));
    }
}

fn draw_countdown(canvas: &mut Canvas, time: Millis, at: Vec2) {
    let left = 1.0 - time.0.rem_euclid(1000) as f32 / 1000.0;
    match count(time) {
        0 if time < Millis(400) => {
            let style = Style::new(64.0, GOLD.fade((left - 0.6) * 3.0)).centered();
            canvas.lettering("Go!", at, style);
        }
        0 => {}
        count @ 1..=3 => {
            let style = Style::new(64.0 + 20.0 * left * left, GOLD.fade(left * 3.0)).centered();
            canvas.lettering(count, at, style);
        }
        _ => _ = canvas.text("Get ready", at, Style::new(BODY, GOLD).bold().centered()),
    }
}
