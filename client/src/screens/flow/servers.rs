//! Moving to another server, by its address or by an invite.

use super::link::follow;
use super::race::join_room;
use crate::platform::IN_BROWSER;
use crate::platform::http::Address;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::{Context, Go, Screen};
use crate::services::online::{PASTED_CHARS, Target, TypedRoom, typed_server};

/// Enters a room, on its own server if it came as an invite.
pub(crate) fn join(room: TypedRoom, context: &mut Context) -> Box<dyn Screen> {
    if let Some(address) = room.server {
        switch_server(Target::Remote(address), context);
    }
    join_room(room.code)
}

pub(crate) fn switch_server(target: Target, context: &mut Context) {
    if IN_BROWSER && target != *context.connection.target() {
        // It may still be this server, by another of its addresses.
        return context
            .notify("that link is for another address; if it fails here, open it in a tab");
    }
    context.room = None;
    context.connection.switch(target);
}

pub(crate) fn ask_for_server() -> Box<dyn Screen> {
    let question = Question::new("Join", "Paste a link, or give a server's address", PASTED_CHARS);
    question.kind(Kind::Address).ask(|text, context| Ok(follow(typed_server(text)?, context)))
}

pub(crate) fn ask_for_public_address(context: &Context) -> Box<dyn Screen> {
    let known = context.connection.servers.public_address.as_ref().map(Address::to_string);
    let help = "What invites name; leave it empty for none";
    let question = Question::new("Public address", help, PASTED_CHARS).kind(Kind::Address);
    question.starting_with(known.unwrap_or_default()).ask(|text, context| {
        let typed = (!text.trim().is_empty()).then(|| typed_server(text)).transpose()?;
        context.connection.servers.public_address = typed.map(|link| link.address);
        Ok(Go::Back)
    })
}
