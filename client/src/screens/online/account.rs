//! The player's account on the server that the game is on.

use super::sheet::{Choice, Sheet};
use super::{server_name, status};
use crate::game::Context;
use crate::online::{Obstacle, Session};
use crate::screens::flow::account as flow;
use crate::ui::format;
use crate::ui::theme::{GOLD, RED};

pub(super) fn describe(context: &Context) -> Sheet {
    let connection = &context.connection;
    let mut sheet = Sheet {
        heading: "Account",
        title: context.profile().name.to_string(),
        status: status(connection),
        facts: vec![("Server", server_name(connection.target()))],
        text: String::new(),
        choices: Vec::new(),
    };
    match (connection.session(), connection.obstacle()) {
        (Ok(session), _) => signed_in(&mut sheet, session),
        (_, Some(obstacle)) => blocked(&mut sheet, obstacle),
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
        true => Choice::opens("Change password", "", flow::set_password),
        false => {
            Choice::opens("Add a password", "For other machines", flow::set_password).colored(GOLD)
        }
    };
    sheet.choices = vec![
        Choice::opens("Rename", "How leaderboards show you", flow::rename),
        password,
        Choice::opens("Sign in", "To another account", flow::sign_in),
        Choice::opens("Sign out", "Of this device", flow::sign_out),
        Choice::opens("Sign out everywhere", "Except here", flow::sign_out_everywhere),
        Choice::opens("Export my data", "To a file", flow::export),
        Choice::opens("Delete account", "With all its scores", flow::delete).colored(RED),
    ];
}

fn blocked(sheet: &mut Sheet, obstacle: &Obstacle) {
    let sign_in = |detail| Choice::opens("Sign in", detail, flow::sign_in);
    let start_afresh = || Choice::opens("New account", "With no scores", flow::sign_up);
    let retry =
        || Choice::does("Try again now", "", |context| context.connection.recheck(context.now));
    (sheet.text, sheet.choices) = match obstacle {
        Obstacle::Connecting => (String::new(), vec![retry()]),
        Obstacle::Offline(cause) => (
            format!(
                "{}\n\nYou can play unranked. Ranked runs that you finished are sent when the server is back.",
                format::sentence(cause)
            ),
            vec![retry(), Choice::opens("Sign out", "Of this device", flow::sign_out)],
        ),
        Obstacle::NewAddress { name, .. } => {
            sheet.title = name.to_string();
            (
                "This address says that it is a server that you know. Nothing of your account has been sent to it.".into(),
                vec![Choice::opens("Decide", "Whether to trust it", flow::confirm_address)],
            )
        }
        Obstacle::SignedOut(name) => {
            sheet.title = name.to_string();
            (
                "The server no longer takes this computer's key: the account was signed out everywhere, given a new password, or deleted.\n\nWaiting runs are sent once you sign in.".into(),
                vec![sign_in("With your password"), start_afresh()],
            )
        }
        Obstacle::SignedOutHere(name) => {
            sheet.title = name.to_string();
            (
                "This device no longer has a key to the account. You can play unranked, and waiting runs are sent once you sign in.".into(),
                vec![sign_in("With your password"), start_afresh()],
            )
        }
        Obstacle::Deleted => {
            sheet.title = "Account deleted".into();
            (
                "The server holds nothing of it any more. Your personal bests and replays are still on this computer.".into(),
                vec![start_afresh(), sign_in("To another account")],
            )
        }
        Obstacle::Banned(words) => (
            format!(
                "{}\n\nOnly this server's operator can undo that. You can still play unranked, or on another server.",
                format::sentence(words)
            ),
            vec![retry(), sign_in("To another account")],
        ),
    };
}
