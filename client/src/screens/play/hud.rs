//! What surrounds the field in every mode: title, score, progress, rivals and the countdown.

use std::fmt::Display;

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Standing;
use pulsegrid_shared::words::Number;

use super::Play;
use crate::platform::IN_BROWSER;
use crate::platform::input::Command;
use crate::screens::{Context, frame, standings};
use crate::ui::prelude::*;
use crate::ui::text_width;

const TITLE_X: f32 = 64.0;
/// The title stops short of the sun, and of a tall page's score.
/// Flat lanes, and those that scroll up, reach the top of the page.
const TITLE_WIDTH_BESIDE_LANES: f32 = 250.0;
const TITLE_WIDTH: f32 = 370.0;

const PAUSE_BUTTON: Rect = Rect { x: 0.0, y: 16.0, w: TITLE_X, h: 64.0 };

pub(super) fn skip_button(page: &Page) -> Rect {
    Rect::new(page.size.x / 2.0 - 125.0, page.size.y / 2.0 + 29.0, 250.0, 82.0)
}

/// The whole seconds left before the start, rounded up; 0 once it has come.
pub(super) fn count(time: Millis) -> i32 {
    (-time.0.div_euclid(1000)).max(0)
}

/// The progress along the window's top, and the score.
pub(crate) fn draw_score(canvas: &mut Canvas, standing: Standing) {
    let progress = f32::from(standing.progress) / 1000.0;
    canvas.bar(Rect { h: 4.0, ..canvas.bounds() }, 0.0, progress, CYAN);
    let at = vec2(canvas.page.size.x - 34.0, 46.0);
    canvas.lettering(Number(standing.score), at, Style::new(30.0, CYAN).right());
}

/// What is being played, with a line under it.
pub(crate) fn draw_title(
    canvas: &mut Canvas,
    title: &str,
    label: impl Display,
    color: Color,
    context: &Context,
) {
    let settings = context.settings();
    let are_lanes_beside = settings.play.perspective < 100 || settings.field.upscroll;
    let width = if are_lanes_beside && !context.page.is_tall {
        TITLE_WIDTH_BESIDE_LANES
    } else {
        TITLE_WIDTH
    };
    canvas.text(title, vec2(TITLE_X, 36.0), Style::new(LARGE, WHITE).bold().cut_at(width));
    canvas.text(label, vec2(TITLE_X, 62.0), Style::new(SMALL, color).cut_at(width));
}

pub(super) fn draw(canvas: &mut Canvas, play: &Play, rivals: Rect, context: &Context) {
    let (standing, size) = (play.run.judge().standing(), context.page.size);
    draw_score(canvas, standing);
    draw_title(canvas, &play.request.title, play.request.full_label(), MUTED, context);
    draw_prompts(canvas, play, context);
    let is_touch = context.controls.is_touch;
    if is_touch {
        canvas.plate(inset(PAUSE_BUTTON, 6.0), CYAN, false);
    }
    // Two bars pause, and a cross leaves.
    for side in [-1.0, 1.0] {
        let (top, bottom) =
            if play.may_pause() { (side * 5.0, side * 5.0) } else { (side * 8.0, side * -8.0) };
        let ends = [vec2(top, -8.0), vec2(bottom, 8.0)].map(|end| PAUSE_BUTTON.center() + end);
        canvas.stroke(&ends, 3.0, if is_touch { WHITE } else { MUTED });
    }
    let room = context.room.as_ref().filter(|_| play.racing);
    let mut warn = |warning: &dyn Display| {
        let style = Style::new(SMALL, ORANGE).bold().cut_at(TITLE_WIDTH + 90.0);
        let width = text_width(warning, style).min(TITLE_WIDTH + 90.0);
        let plate = Rect::new(TITLE_X - 8.0, 76.0, width + 16.0, 24.0);
        canvas.card(plate, NIGHT.fade(0.85), CLEAR);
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
        _ if play.request.pick.is_none() => {}
        (Err(reason), _) => warn(&format_args!("Unranked: {reason}")),
        (_, Some(aid)) => warn(&format_args!("Unranked: the run used {aid}")),
        (_, None) => {}
    }
    if let Some(color) = play.boards_note.color(context.now) {
        // Above the board, where it hides no node.
        let style = Style::new(SMALL, color).bold().centered();
        canvas.text(&play.boards_note, vec2(size.x / 2.0, 15.0), style);
    }
    if room.is_some() {
        // With no connection, the rivals' scores stand still.
        let opacity = match (is_room_gone, is_cut_off) {
            (true, _) => 0.0,
            (_, true) => 0.35,
            _ => 1.0,
        };
        canvas.faded(opacity, |canvas| standings::draw(canvas, rivals, Some(standing), context));
        draw_countdown(canvas, play.clock.time(), size / 2.0 - vec2(0.0, 30.0));
    }
}

/// The offer to skip an intro, the count-in after a pause, and a warning that there is no sound.
fn draw_prompts(canvas: &mut Canvas, play: &Play, context: &Context) {
    if play.skip_target().is_some() {
        let area = inset(skip_button(&context.page), 12.0);
        canvas.plate(area, CYAN, false);
        let (control, at) =
            (context.controls.command(Command::Skip), vec2(area.x + 14.0, area.center().y));
        let used = if context.controls.is_touch { 0.0 } else { canvas.cap(control, at) };
        let style = Style::new(BODY, TEXT).bold().centered();
        canvas.text("Skip the intro", area.center() + vec2(used * 0.6, 0.0), style);
    }
    if let Some(left) = play.count_in() {
        let (count, at) = (left.ceil(), context.page.size / 2.0 - vec2(0.0, 130.0));
        let fresh = 1.0 - (count - left);
        let style = Style::new(64.0 + 20.0 * fresh * fresh, GOLD.fade(fresh * 3.0)).centered();
        canvas.lettering(count, at, style);
    }
    if let Some(cause) = frame::silence(context) {
        let corner = canvas.bounds().point() + canvas.bounds().size() - vec2(24.0, 16.0);
        canvas.text(cause, corner, Style::new(SMALL, ORANGE).right());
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
