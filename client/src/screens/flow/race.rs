//! Opening a room, joining one, and changing its course.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Pick, RoomCode};

use super::{Purpose, with_server};
use crate::game::Room;
use crate::screens::dialog::Dialog;
use crate::screens::entry::{Kind, Question};
use crate::screens::waiting::then;
use crate::screens::{Go, Screen, lobby, songs};
use crate::song::Song;

pub(in crate::screens) fn race() -> Box<dyn Screen> {
    let text = "Two to eight players start together on one course, and see each other's every hit.\n\n\
                Open a room to get a code for your friends, or to race bots.";
    Dialog::new("Race", text.into())
        .choice("Open a room", |_| Go::Push(songs::open(Purpose::Race)))
        .choice("Join with a code", |_| Go::Push(ask_for_code()))
        .open()
}

fn ask_for_code() -> Box<dyn Screen> {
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

/// Makes `pick` the course of the player's room, opening one if they are in none.
pub(super) fn propose(pick: Pick, song: Option<Arc<Song>>) -> Box<dyn Screen> {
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
