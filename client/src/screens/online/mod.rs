//! The Online menu: the account, servers, and hosting.

mod account;
mod fixtures;
mod hosting;
mod servers;
mod sheet;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

pub(super) use fixtures::FIXTURES;
use pulsegrid_shared::words;
use sheet::Sheet;

use super::{Screen, flow};
use crate::platform::IN_BROWSER;
use crate::screens::{Context, Handlers};
use crate::services::online::{Connection, SignInError, Target};
use crate::ui::prelude::*;

pub(super) fn open() -> Box<dyn Screen> {
    sheet::open(describe)
}

fn describe(context: &Context) -> Sheet {
    let connection = &context.connection;
    let name =
        connection.session().map_or(String::new(), |session| session.player.name.to_string());
    let mut facts = Vec::new();
    facts.extend(connection.session().ok().map(|_| ("Playing as", name.clone())));
    facts.extend(link_facts(connection));
    let text = match (connection.session(), connection.target()) {
        _ if connection.is_starting() => String::new(),
        (Err(reason), _) => {
            format!("{}\n\nFor now, new runs are unranked.", words::sentence(reason))
        }
        (Ok(_), Target::Embedded) => "The game runs its own server, which keeps your scores on \
            this computer. To compete with other people, host it for them or join theirs."
            .into(),
        (Ok(_), Target::Remote(_)) if IN_BROWSER => "This browser keeps your account and progress \
            with the site's data. With a password, the account outlasts clearing that."
            .into(),
        (Ok(_), Target::Remote(_)) => "Leaderboards, the daily and races are this server's. \
            Your personal bests and progress count on every server."
            .into(),
    };
    let hosted = if connection.hosting.is_open() { "Open" } else { "Closed" };
    let known = connection.servers.remembered().len() + 1;
    let mut sheet = Sheet {
        heading: "Online",
        title: server_name(connection.target()),
        status: status(connection),
        facts,
        text,
        choices: vec![
            item("Account", name, CYAN).does(|_| sheet::open(account::describe)),
            item("Servers", format!("{known} known"), CYAN)
                .does(|_| sheet::open(servers::describe)),
            item("Join a friend", "An invite or an address", CYAN).does(|_| flow::ask_for_server()),
            item("Host for friends", hosted, CYAN).does(|_| sheet::open(hosting::describe)),
        ],
    };
    // A page has the server that it came from, and none of its own.
    if IN_BROWSER {
        sheet.choices.truncate(1);
    }
    sheet
}

fn server_name(target: &Target) -> String {
    match target {
        Target::Embedded if IN_BROWSER => "No server".into(),
        Target::Embedded => "This computer".into(),
        Target::Remote(address) => address.brief(),
    }
}

fn status(connection: &Connection) -> (String, Color) {
    let Some(error) = connection.sign_in_error() else { return ("Signed in".into(), GREEN) };
    let color = match error {
        SignInError::Connecting => GOLD,
        SignInError::Banned(_) => RED,
        _ => ORANGE,
    };
    (error.label().into(), color)
}

/// How the game reaches its server, and what waits to go there.
fn link_facts(connection: &Connection) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if let Target::Remote(address) = connection.target() {
        let security = if address.is_secure() { "Encrypted" } else { "Not encrypted" };
        facts.push(("Connection", security.into()));
        facts.extend(connection.round_trip().map(|time| ("Round trip", format!("{} ms", time.0))));
    }
    let waiting = match connection.waiting_runs() {
        0 => "None".into(),
        count => count.to_string(),
    };
    facts.push(("Runs waiting to be sent", waiting));
    facts
}
