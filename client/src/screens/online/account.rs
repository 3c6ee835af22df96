//! The player's account on the server that the game is on.

use pulsegrid_shared::words;

use super::sheet::Sheet;
use super::{server_name, status};
use crate::screens::flow::account as flow;
use crate::screens::{Context, Handlers};
use crate::services::online::{Session, SignInError};
use crate::ui::prelude::*;

pub(super) fn describe(context: &Context) -> Sheet {
    let connection = &context.connection;
    let mut sheet = Sheet {
        heading: "Account",
        title: context.profile.name.to_string(),
        status: status(connection),
        facts: vec![("Server", server_name(connection.target()))],
        text: String::new(),
        choices: Vec::new(),
    };
    match (connection.session(), connection.sign_in_error()) {
        (Ok(session), _) => signed_in(&mut sheet, session),
        (_, Some(error)) => blocked(&mut sheet, error),
        (Err(_), None) => {}
    }
    if connection.waiting_runs() > 0 {
        sheet.facts.push(("Runs waiting to be sent", connection.waiting_runs().to_string()));
    }
    sheet
}

fn signed_in(sheet: &mut Sheet, session: &Session) {
    sheet.title = session.player.name.to_string();
    sheet.facts.push(("Password", if session.has_password { "Set" } else { "None" }.into()));
    sheet.facts.push(("Machines signed in", session.machines.to_string()));
    sheet.text = match session.has_password {
        true => "To play on another machine, join this server there and choose Sign in.",
        false => {
            "Only this computer can sign in to this account. Add a password to play on \
            another machine, and to keep your scores if this one is lost."
        }
    }
    .into();
    let password = match session.has_password {
        true => item("Change password", "", CYAN).does(|context| flow::set_password(context)),
        false => item("Add a password", "For other machines", GOLD)
            .does(|context| flow::set_password(context)),
    };
    sheet.choices = vec![
        item("Rename", "How leaderboards show you", CYAN).does(|context| flow::rename(context)),
        password,
        item("Sign in", "To another account", CYAN).does(|context| flow::sign_in(context)),
        item("Sign out", "Of this device", CYAN).does(|context| flow::sign_out(context)),
        item("Sign out everywhere", "Except here", CYAN)
            .does(|context| flow::sign_out_everywhere(context)),
        item("Export my data", "To a file", CYAN).does(|context| flow::export(context)),
        item("Delete account", "With all its scores", RED).does(|context| flow::delete(context)),
    ];
}

fn blocked(sheet: &mut Sheet, error: &SignInError) {
    let sign_in = |detail| item("Sign in", detail, CYAN).does(|context| flow::sign_in(context));
    let start_afresh =
        || item("New account", "With no scores", CYAN).does(|context| flow::sign_up(context));
    let retry =
        || item("Try again now", "", CYAN).does(|context| context.connection.recheck(context.now));
    (sheet.text, sheet.choices) = match error {
        SignInError::Connecting => (String::new(), vec![retry()]),
        SignInError::Offline(cause) => (
            format!(
                "{}\n\nYou can play unranked. Ranked runs that you finished are sent when the server is back.",
                words::sentence(cause)
            ),
            vec![
                retry(),
                item("Sign out", "Of this device", CYAN).does(|context| flow::sign_out(context)),
            ],
        ),
        SignInError::NewAddress { name, .. } => {
            sheet.title = name.to_string();
            (
                "This address says that it is a server that you know. Nothing of your account has been sent to it.".into(),
                vec![item("Decide", "Whether to trust it", CYAN).does(|context| flow::confirm_address(context))],
            )
        }
        SignInError::SignedOut(name) => {
            sheet.title = name.to_string();
            (
                "The server no longer takes this computer's key: the account was signed out everywhere, given a new password, or deleted.\n\nWaiting runs are sent once you sign in.".into(),
                vec![sign_in("With your password"), start_afresh()],
            )
        }
        SignInError::SignedOutHere(name) => {
            sheet.title = name.to_string();
            (
                "This device no longer has a key to the account. You can play unranked, and waiting runs are sent once you sign in.".into(),
                vec![sign_in("With your password"), start_afresh()],
            )
        }
        SignInError::Deleted => {
            sheet.title = "Account deleted".into();
            (
                "The server holds nothing of it any more. Your personal bests and replays are still on this computer.".into(),
                vec![start_afresh(), sign_in("To another account")],
            )
        }
        SignInError::NotInvited => (
            "This server takes only invited players. Its operator can give you an invitation. Until then you can play unranked.".into(),
            vec![
                item("Use an invitation", "A code or a link", CYAN).does(|context| flow::ask_for_invitation(context)),
                sign_in("To an account that you have"),
            ],
        ),
        SignInError::Banned(words) => (
            format!(
                "{}\n\nOnly this server's operator can undo that. You can still play unranked, or on another server.",
                words::sentence(words)
            ),
            vec![retry(), sign_in("To another account")],
        ),
    };
}
