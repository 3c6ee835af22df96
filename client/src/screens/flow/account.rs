//! The player's name, and where their token may go.

use pulsegrid_shared::protocol::PlayerName;
use pulsegrid_shared::protocol::limits::NAME_CHARS;

use super::with_server;
use crate::game::Context;
use crate::online::Failure;
use crate::screens::dialog::Dialog;
use crate::screens::entry::Question;
use crate::screens::waiting::then;
use crate::screens::{Go, Screen};

pub(in crate::screens) fn rename(context: &Context) -> Box<dyn Screen> {
    let signed_in = context.connection.session().map(|session| &session.player.name);
    Question::new("Your name", "Type it, or pick letters", NAME_CHARS)
        .starting_with(signed_in.unwrap_or(&context.profile().name).to_string())
        .ask(|text, _| Ok(Go::Replace(send_name(text.parse()?))))
}

fn send_name(name: PlayerName) -> Box<dyn Screen> {
    with_server("Saving", "Name not changed", |_, context| {
        let owner = context.connection.owner().map_err(|reason| Failure::Local(reason.into()));
        async move {
            let session = owner?.rename(name).await?;
            Ok(then(|context| {
                context.profile_mut().name = session.player.name.clone();
                context.connection.enter(session, context.now);
                Go::Back
            }))
        }
    })
}

/// Asks before a token goes to an address that it has not been to.
pub(crate) fn confirm_address(context: &Context) -> Box<dyn Screen> {
    let address = context.connection.target();
    let text = format!(
        "{address} says that it is a server that you have played on at another address.\n\
         Sign in only if you trust this address: it will be sent your account's key."
    );
    Dialog::new("New address", text)
        .choice("Stay offline", |_| Go::Back)
        .choice("Sign in", |context| {
            context.connection.trust_address(context.now);
            Go::Back
        })
        .open()
}
