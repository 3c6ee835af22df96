//! How the player's last race ended, or why that is not known.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Access, Racer, RacerStatus};
use pulsegrid_shared::run::Standing;

use super::{Label, Table};
use crate::screens::{Context, Handlers, Screen};
use crate::services::last_race::RaceOutcome;
use crate::ui::prelude::*;

const PENDING: &str = "The connection to the room is down, so the game cannot tell who won. It keeps \
    asking, and shows the result here as soon as the server has one.";
const LOST: &str = "The room closed before the race ended. Nobody won it, and no rating has \
    changed.\n\nYour own run counts like any other.";

/// Why a stored race left `player`'s rating as it was, if it was a quick match and did.
pub(crate) fn why_not_rated(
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
pub(crate) fn result<S: Screen>(own: Standing, context: &Context) -> Node {
    let Some(race) = &context.last_race else { return col![] };
    let is_connected = context.room.as_ref().is_some_and(|room| room.link.is_connected());
    let note = |words: String, color| {
        row![text(words, SMALL, color).bold().centered()]
            .centered()
            .pad(8.0, 6.0)
            .card(PANEL.fade(0.92), PANEL)
    };
    let message = |title, color, words| {
        let content = col![lettering(title, 28.0, color), text(words, BODY, TEXT).centered()]
            .gap(16.0)
            .centered();
        panel(content)
    };
    let note = match &race.outcome {
        RaceOutcome::Final { racers, id } => {
            let reason = id.and_then(|_| why_not_rated(race.access, racers, race.player()));
            let view = context.room.as_ref().and_then(|room| room.link.view());
            match (reason, view.map(|view| (&view.winner, view.rules.first_to))) {
                (Some(reason), _) => Some(note(format!("Not rated. {reason}."), MUTED)),
                (_, Some((Some(winner), _))) => {
                    let news = text(format!("{} wins the match", Label(winner)), LARGE, GOLD);
                    Some(row![news.bold().centered()].centered().pad(8.0, 10.0).card(PANEL, GOLD))
                }
                (_, Some((_, Some(goal)))) => {
                    Some(note(format!("First to {goal}: the match goes on"), MUTED))
                }
                _ => None,
            }
        }
        RaceOutcome::UnderWay if is_connected => {
            Some(note("Not final: the race is still on".into(), GOLD))
        }
        RaceOutcome::Lost => return message("No result", ORANGE, LOST),
        _ => return message("Result pending", GOLD, PENDING),
    };
    // A small race asks for less, so that a phone held sideways shows all of it.
    let height = match &race.outcome {
        RaceOutcome::Final { racers, .. } => (56.0 * racers.len() as f32).min(300.0),
        _ => 300.0,
    };
    let table = col![].height(height).grow().drawn_by(move |_: &S, canvas, area, context| {
        let Some(race) = &context.last_race else { return };
        let RaceOutcome::Final { racers, .. } = &race.outcome else {
            return super::draw(canvas, area, Some(own), context);
        };
        let (player, room) =
            (Some(race.player()), context.room.as_ref().filter(|room| room.link.is_connected()));
        let course = race.course.as_ref();
        Table { racers, course, player, own: None, is_over: true, room, context }
            .draw(canvas, area, true);
    });
    col![note, table].gap(super::GAP)
}
