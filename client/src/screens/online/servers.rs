//! The servers that the player knows, and what can be done with each.

use pulsegrid_shared::words;

use super::sheet::{self, Sheet};
use super::{hosting, link_facts, server_name, status};
use crate::screens::{Context, Go, Handlers, flow};
use crate::services::online::Target;
use crate::ui::prelude::*;

pub(super) fn describe(context: &Context) -> Sheet {
    let connection = &context.connection;
    let mut known = vec![Target::Embedded];
    known.extend(connection.servers.remembered().iter().cloned().map(Target::Remote));
    if !known.contains(connection.target()) {
        known.insert(1, connection.target().clone());
    }
    let row = |target: Target| {
        let (detail, color) = match &target {
            target if target == connection.target() => ("In use", GREEN),
            target if *target == connection.servers.home => ("Home", CYAN),
            _ => ("", CYAN),
        };
        let name = server_name(&target);
        let open = move |_: &mut Context| {
            let target = target.clone();
            sheet::open(move |context| describe_one(&target, context))
        };
        item(name, detail, color).does(open)
    };
    let join =
        item("Join another", "An invite or an address", GOLD).does(|_| flow::ask_for_server());
    Sheet {
        heading: "Servers",
        title: server_name(connection.target()),
        status: status(connection),
        facts: link_facts(connection),
        text: problem(context).unwrap_or_else(|| {
            "Each server has its own accounts and leaderboards. Switching loses nothing: your \
             account is there when you return, and waiting runs still go to their own server."
                .into()
        }),
        choices: [join].into_iter().chain(known.into_iter().map(row)).collect(),
    }
}

pub(super) fn describe_one(target: &Target, context: &Context) -> Sheet {
    let connection = &context.connection;
    let (is_current, is_home) = (target == connection.target(), *target == connection.servers.home);
    let mut choices = Vec::new();
    if !is_current {
        let target = target.clone();
        choices.push(item("Switch to it", "", CYAN).does(move |context| {
            flow::switch_server(target.clone(), context);
            Go::Back
        }));
    }
    let home = if is_home { Target::Embedded } else { target.clone() };
    if !(is_home && *target == Target::Embedded) {
        choices.push(item("Open the game here", if is_home { "Yes" } else { "No" }, CYAN).does(
            move |context| {
                context.connection.servers.home = home.clone();
            },
        ));
    }
    match target.clone() {
        Target::Embedded => choices
            .push(item("Host for friends", "", CYAN).does(|_| sheet::open(hosting::describe))),
        Target::Remote(address) => {
            choices.push(hosting::copy_address(address.clone()));
            let forget = move |context: &mut Context| {
                if *context.connection.target() == Target::Remote(address.clone()) {
                    flow::switch_server(Target::Embedded, context);
                }
                context.connection.servers.forget(&address);
                Go::Back
            };
            choices.push(item("Forget it", "Your account is kept", ORANGE).does(forget));
        }
    }
    let mut facts = vec![("The game opens here", if is_home { "Yes" } else { "No" }.into())];
    facts.extend(link_facts(connection).into_iter().filter(|_| is_current));
    let text = match target {
        Target::Embedded => "The game's own server, whose scores stay on this computer.".into(),
        Target::Remote(address) => format!("Its web pages are at {address}"),
    };
    Sheet {
        heading: "Server",
        title: server_name(target),
        status: if is_current { status(connection) } else { ("Not in use".into(), MUTED) },
        facts,
        text: problem(context).filter(|_| is_current).unwrap_or(text),
        choices,
    }
}

fn problem(context: &Context) -> Option<String> {
    let connection = &context.connection;
    connection.session().err().filter(|_| !connection.is_starting()).map(words::sentence)
}
