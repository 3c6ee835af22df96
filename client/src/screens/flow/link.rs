//! Following a link, and copying one.

use pulsegrid_shared::{RaceId, RunId, words};

use super::{account, join_room, switch_server, watch_titled, with_server};
use crate::platform::clipboard;
use crate::platform::http::Address;
use crate::screens::dialog::Dialog;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::waiting::then;
use crate::screens::{Context, EntryPoint, Go, Screen, daily, events};
use crate::services::online::{Destination, Link, PASTED_CHARS, Target};

/// The screen for something on the server that the game is on. The menu is open already.
pub(crate) fn visit(destination: Destination, context: &Context) -> Option<Box<dyn Screen>> {
    Some(match destination {
        Destination::Menu => return None,
        Destination::Room(code) => join_room(code),
        Destination::Daily => daily::open(),
        Destination::Code(code) => context.open(EntryPoint::Code(code)),
        Destination::Chart(chart) => context.open(EntryPoint::Chart(chart)),
        Destination::Run(id) => watch_run(id),
        Destination::Events => events::open(),
        Destination::Event(id) => events::open_event(id),
        Destination::Invitation(invitation) => account::accept_invitation(invitation),
    })
}

/// Moves to the link's server, and opens what it names in place of the screen that asked for it.
pub(super) fn follow(link: Link, context: &mut Context) -> Go {
    switch_server(Target::Remote(link.address), context);
    visit(link.to, context).map_or(Go::Back, Go::Replace)
}

pub(crate) fn ask_for_link() -> Box<dyn Screen> {
    let question = Question::new("Link", "Paste the link that you were sent", PASTED_CHARS);
    question.kind(Kind::Address).ask(|text, context| Ok(follow(text.parse()?, context)))
}

/// Opens whatever link or share code is on the clipboard.
pub(crate) fn open_pasted(context: &mut Context) -> Go {
    let text = clipboard::paste().unwrap_or_default();
    match (Link::find(&text), text.trim().parse()) {
        (Some(Ok(link)), _) => {
            switch_server(Target::Remote(link.address), context);
            visit(link.to, context).map_or(Go::Stay, Go::Push)
        }
        (Some(Err(cause)), _) => Go::Push(broken_link(&cause)),
        (None, Ok(code)) => Go::Push(context.open(EntryPoint::Code(code))),
        (None, Err(newer @ pulsegrid_shared::ShareCodeError::Newer)) => {
            Go::Push(Dialog::failure("Cannot play this", &newer.to_string()))
        }
        (None, Err(_)) => {
            context.notify("there is no link or share code to paste");
            Go::Stay
        }
    }
}

pub(crate) fn broken_link(cause: &str) -> Box<dyn Screen> {
    Dialog::failure("Cannot open the link", cause)
}

fn watch_run(id: RunId) -> Box<dyn Screen> {
    with_server("Fetching the replay", "No replay", move |session, _| async move {
        let replay = session.api.replay(id).await?;
        let title = session.api.run(id).await.ok().map(|run| {
            format!(
                "{} · {} · {}",
                run.player.name,
                words::subject_title(&run.subject),
                words::subject_label(&run.subject)
            )
        });
        Ok(then(|_| Go::Replace(watch_titled(replay, title))))
    })
}

pub(crate) fn copy_link(to: Destination, context: &mut Context) {
    copy(|address| Link { address: address.clone(), to }.to_string(), context);
}

/// Copies the link to a race's page. The server must be asked, since a private race's has a key.
pub(crate) fn copy_race_link(race: RaceId) -> Box<dyn Screen> {
    with_server("Fetching the link", "No link", move |session, _| async move {
        let page = session.api.race(race).await?.page;
        Ok(then(move |context| {
            copy(|address| format!("{address}/{}", page.trim_start_matches('/')), context);
            Go::Back
        }))
    })
}

/// Copies what `link` makes of the address at which others best reach the server.
fn copy(link: impl FnOnce(&Address) -> String, context: &mut Context) {
    let own = context.connection.session().ok().map(|session| session.api.address());
    let (address, said) = match (context.connection.shared_address(), own) {
        (Some(address), _) => (address, "link copied"),
        (None, Some(address)) => (address, "link copied; until you host, it opens only here"),
        (None, None) => return context.notify("there is no link while the server is out of reach"),
    };
    let link = link(address);
    tracing::debug!("the link is {link}");
    clipboard::copy(&link);
    context.notify(said);
}
