//! How the player's last race ended, or why that is not known.

use std::fmt::Display;

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Access, Racer, RacerStatus};
use pulsegrid_shared::run::Standing;

use super::Table;
use crate::game::{Context, RaceOutcome};
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::theme::{BODY, GOLD, MUTED, ORANGE, PADDING, PANEL, SMALL, TEXT, Tint};
use crate::ui::{Canvas, Style};

const CAPTION_HEIGHT: f32 = 36.0;

const PENDING: &str = "The line to the room is down, so the game cannot tell who won. It keeps \
    asking, and shows the result here as soon as the server has one.";
const LOST: &str = "The room closed before the race ended. Nobody won it, and no rating has \
    changed.\n\nYour own run counts like any other.";

/// Why a stored race left `player`'s rating as it was, if it was a quick match and did.
pub(in crate::screens) fn why_not_rated(
    access: Access,
    racers: &[Racer],
    player: PlayerId,
) -> Option<&'static str> {
    let own = racers.iter().find(|racer| racer.player.id == player)?;
    let rival = racers.iter().find(|racer| racer.player.id != player);
    let has_rival_left = rival.is_some_and(|rival| rival.status == RacerStatus::Left);
    match own.rating {
        None if access != Access::QuickMatch => None,
        None if rival.is_some_and(|rival| rival.rating.is_some()) && has_rival_left => {
            Some("A forfeit by a rival you had raced today")
        }
        None if own.status == RacerStatus::Left && has_rival_left => {
            Some("Neither of you finished")
        }
        None => Some("You had raced this rival 3 times today"),
        Some(_) => None,
    }
}

/// `own` is the player's last standing as judged here.
pub(in crate::screens) fn draw_result(
    canvas: &mut Canvas,
    area: Rect,
    own: Standing,
    context: &Context,
) {
    let Some(race) = &context.last_race else { return };
    let room = context.room.as_ref().filter(|room| room.link.is_connected());
    match (&race.outcome, room) {
        (RaceOutcome::Final { racers, id }, _) => {
            let note = id.and_then(|_| why_not_rated(race.access, racers, race.player()));
            let rows = note.map_or(area, |note| {
                draw_caption(canvas, area, format_args!("Not rated. {note}."), MUTED)
            });
            let (player, now) = (Some(race.player()), context.now);
            Table { racers, player, own: None, is_over: true, room, now }.draw(canvas, rows, true);
        }
        (RaceOutcome::UnderWay, Some(room)) => {
            let rows = draw_caption(canvas, area, "Not final: the race is still on", GOLD);
            super::draw(canvas, rows, room, Some(own), context.now);
        }
        (RaceOutcome::Lost, _) => draw_message(canvas, area, ("No result", ORANGE), LOST),
        _ => draw_message(canvas, area, ("Result pending", GOLD), PENDING),
    }
}

/// Gives the area that is left under it.
fn draw_caption(canvas: &mut Canvas, area: Rect, text: impl Display, color: Color) -> Rect {
    let plate = Rect { h: CAPTION_HEIGHT - super::GAP, ..area };
    canvas.fill(&cut_corners(plate, 7.0), PANEL.fade(0.92));
    canvas.text(
        text,
        plate.center(),
        Style::new(SMALL, color).bold().centered().within(area.w - 16.0),
    );
    Rect { y: area.y + CAPTION_HEIGHT, h: area.h - CAPTION_HEIGHT, ..area }
}

fn draw_message(canvas: &mut Canvas, area: Rect, (title, color): (&str, Color), text: &str) {
    canvas.panel(area);
    let (inner, middle) = (inset(area, 2.0 * PADDING), area.center());
    canvas.lettering(title, vec2(middle.x, middle.y - 80.0), Style::new(28.0, color).centered());
    let below = Rect { y: middle.y - 36.0, h: area.bottom() - middle.y, ..inner };
    canvas.paragraph(text, below, Style::new(BODY, TEXT).centered());
}
