//! What surrounds the field in every mode: title, score, progress, rivals and the countdown.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;

use super::Play;
use crate::game::Context;
use crate::screens::standings;
use crate::ui::theme::{BODY, CYAN, GOLD, LARGE, MUTED, ORANGE, SCREEN, SMALL, Tint, WHITE};
use crate::ui::{Canvas, Style, format};

const EDGE: f32 = 34.0;
const TITLE_WIDTH: f32 = 470.0;

/// The whole seconds left before the start, rounded up; 0 once it has come.
pub(super) fn count(time: Millis) -> i32 {
    (-time.0.div_euclid(1000)).max(0)
}

pub(super) fn draw(canvas: &mut Canvas, play: &Play, context: &Context) {
    let (standing, bounds) = (play.run.judge().standing(), canvas.bounds());
    let done = f32::from(standing.progress) / 1000.0;
    canvas.bar(Rect { h: 4.0, ..bounds }, 0.0, done, CYAN);
    let score = format::number(standing.score);
    canvas.lettering(&score, vec2(SCREEN.x - EDGE, 46.0), Style::new(30.0, CYAN).right());
    canvas.text(
        &play.offer.title,
        vec2(EDGE, 36.0),
        Style::new(LARGE, WHITE).bold().within(TITLE_WIDTH),
    );
    canvas.text(&play.offer.label, vec2(EDGE, 64.0), Style::new(SMALL, MUTED));

    let room = context.room.as_ref().filter(|_| play.racing);
    let warning = match (&play.ranking, play.run.play().aid_used()) {
        _ if context.now < play.leaving_until => Some("Press again to leave the race".into()),
        _ if room.is_some_and(|room| !room.link.is_connected()) => {
            Some("Reconnecting. Play on: your score is safe".into())
        }
        (Err(reason), _) => Some(format!("Unranked: {reason}")),
        (_, aid) => aid.map(|aid| format!("Unranked: the run used {aid}")),
    };
    if let Some(warning) = warning {
        canvas.text(
            &warning,
            vec2(EDGE, 88.0),
            Style::new(SMALL, ORANGE).bold().within(TITLE_WIDTH),
        );
    }
    let Some(room) = room else { return };
    standings::draw(
        canvas,
        Rect::new(EDGE - 10.0, 182.0, 290.0, 260.0),
        room,
        Some(standing),
        context.now,
    );
    let (time, at) = (play.clock.time(), vec2(SCREEN.x / 2.0, 330.0));
    let left = 1.0 - time.0.rem_euclid(1000) as f32 / 1000.0;
    match count(time) {
        0 if time < Millis(1000) => {
            canvas.lettering("Go!", at, Style::new(64.0, GOLD.fade(left * 2.0 - 1.0)).centered());
        }
        0 => {}
        count @ 1..=3 => {
            let style = Style::new(64.0 + 20.0 * left * left, GOLD.fade(left * 3.0)).centered();
            canvas.lettering(&count.to_string(), at, style);
        }
        _ => _ = canvas.text("Get ready", at, Style::new(BODY, GOLD).bold().centered()),
    }
}
