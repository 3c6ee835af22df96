//! Opening a room, joining one, and changing its course.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Pick, Queue, RoomCode};

use super::with_server;
use crate::screens::races::spectate;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::waiting::then;
use crate::screens::{Go, Screen, lobby};
use crate::services::online::{PASTED_CHARS, RoomLink};
use crate::services::room::Room;
use crate::services::song::Song;

pub(crate) fn ask_for_invite() -> Box<dyn Screen> {
    Question::new("Invite", "Paste the link that the host copied", PASTED_CHARS)
        .kind(Kind::Address)
        .ask(|text, context| Ok(super::link::follow(text.parse()?, context)))
}

pub(crate) fn ask_for_code() -> Box<dyn Screen> {
    Question::new("Room code", "Ask the host for its five characters", RoomCode::LENGTH)
        .kind(Kind::Code(std::str::from_utf8(RoomCode::ALPHABET).unwrap_or_default()))
        .ask(|text, _| Ok(Go::Push(join_room(text.parse()?))))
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
            room.bots.add_rival(rating);
            room.set_ready(true);
            Go::FromMenu(lobby::open())
        }))
    })
}

/// Makes `pick` the course of the player's room, opening one if they are in none.
pub(crate) fn propose(pick: Pick, song: Option<Arc<Song>>) -> Box<dyn Screen> {
    with_server("Setting up the room", "Cannot race on this", move |session, context| {
        let current = context.room.as_ref().map(|room| room.link.code());
        async move {
            let opened = match current {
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
