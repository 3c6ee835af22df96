//! Opening a room, joining one, and changing its course.

use pulsegrid_shared::protocol::{BotStrength, Phase, Pick, Queue, RoomCode};

use super::{PlayRequest, with_server};
use crate::screens::races::spectate;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::waiting::then;
use crate::screens::{Go, Screen, lobby};
use crate::services::online::{PASTED_CHARS, RoomLink};
use crate::services::room::Room;

pub(crate) fn ask_for_room() -> Box<dyn Screen> {
    Question::new("Join a room", "Type its five characters, or paste the invite", PASTED_CHARS)
        .kind(Kind::Code(std::str::from_utf8(RoomCode::ALPHABET).unwrap_or_default()))
        .ask(|text, context| Ok(Go::Push(super::join(text.parse()?, context))))
}

pub(crate) fn join_room(code: RoomCode) -> Box<dyn Screen> {
    with_server("Finding the room", "Cannot join", move |session, _| async move {
        let address = session.api.find_room(code).await?;
        Ok(then(|context| {
            context.room = Some(Room::enter(session, address, None));
            Go::FromMenu(lobby::open())
        }))
    })
}

pub(crate) fn watch_room(code: RoomCode) -> Box<dyn Screen> {
    with_server("Finding the room", "Cannot watch", move |session, _| async move {
        let address = session.api.find_room(code).await?;
        Ok(then(|context| {
            context.room = Some(Room::of(RoomLink::watch(session, address)));
            Go::Replace(spectate::open())
        }))
    })
}

/// A quick match's race, against a bot that suits this rating.
pub(crate) fn race_a_bot(queue: Queue, rating: i32) -> Box<dyn Screen> {
    with_server("Waking a bot", "Cannot race a bot", move |session, _| async move {
        let address = session.api.room_for_a_bot(queue).await?;
        Ok(then(move |context| {
            let room = context.room.insert(Room::enter(session, address, None));
            room.rival = Some(BotStrength::for_rating(rating));
            room.set_ready(true);
            Go::FromMenu(lobby::open())
        }))
    })
}

/// Makes `pick` the course of the player's room, opening one if they are in none. It joins the
/// queue if they asked for that, or if their turn has passed while they chose.
/// `request` is the one that plays it alone, if it has a song.
pub(crate) fn propose(pick: Pick, request: Option<&PlayRequest>) -> Box<dyn Screen> {
    let song = request.and_then(|request| request.song.clone());
    let chart = request.and_then(PlayRequest::chart_to_send).cloned();
    with_server("Setting up the room", "Cannot race on this", move |session, context| {
        let current = context.room.as_ref().map(|room| room.link.code());
        let is_queued = context.room.as_ref().is_some_and(|room| {
            let is_racing = room.link.view().is_some_and(|view| view.phase != Phase::Lobby);
            room.is_queueing || is_racing || !room.has_pick()
        });
        async move {
            let pick = match chart {
                Some(chart) => session.api.send_course(&chart).await?,
                None => pick,
            };
            let opened = match current {
                Some(code) if is_queued => {
                    session.api.queue_course(code, pick).await.map(|()| None)?
                }
                Some(code) => session.api.set_course(code, pick).await.map(|()| None)?,
                None => Some(session.api.create_room(pick, false).await?),
            };
            Ok(then(|context| {
                if let Some(address) = opened {
                    context.room = Some(Room::enter(session, address, song));
                }
                Go::FromMenu(lobby::open())
            }))
        }
    })
}
