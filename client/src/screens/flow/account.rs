//! The steps of each thing that a player can do to their account.

use pulsegrid_shared::protocol::limits::{MOST_PASSWORD_CHARS, NAME_CHARS};
use pulsegrid_shared::protocol::{ErrorCode, Password, PlayerName};
use pulsegrid_shared::{Invitation, words};

use crate::platform::{IN_BROWSER, clipboard, task};
use crate::screens::dialog::Dialog;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Go, Screen};
use crate::services::online::{
    AnonymousConnection, Destination, Failure, Link, PASTED_CHARS, Session, SignInError,
};

/// The first screen of some steps.
type Start = fn(&Context) -> Box<dyn Screen>;

pub(crate) fn rename(context: &Context) -> Box<dyn Screen> {
    let signed_in = context.connection.session().map(|session| &session.player.name);
    let question = Question::new("Your name", "How leaderboards show you", NAME_CHARS);
    question.starting_with(signed_in.unwrap_or(&context.profile.name).as_str()).ask(
        |text, context| {
            let work = context.connection.owner()?.rename(text.parse()?);
            Ok(change("Name not changed", rename, work, |session, context| {
                context.profile.name = session.player.name.clone();
                go_on_as(session, "your name is changed", context)
            }))
        },
    )
}

pub(crate) fn set_password(context: &Context) -> Box<dyn Screen> {
    if !has_password(context) {
        return ask_for_new_password(None);
    }
    secret("Password", "The one that you have now")
        .ask(|text, _| Ok(Go::Replace(ask_for_new_password(Some(text.into())))))
}

fn ask_for_new_password(current: Option<Password>) -> Box<dyn Screen> {
    secret("New password", "One that you use nowhere else").ask(move |text, _| {
        let (password, current) = (Password::from(text), current.clone());
        password.objection().map_or(Ok(()), Err)?;
        Ok(Go::Replace(secret("Once more", "The new password again").ask(move |text, context| {
            if text != password.reveal() {
                return Err("that is not the same; go back to start over".into());
            }
            let said = match current {
                Some(_) => "your password is changed, and other machines are signed out",
                None => "you can now sign in on other machines",
            };
            let work = context.connection.owner()?.set_password(password.clone(), current.clone());
            Ok(change("Password not set", set_password, work, |session, context| {
                go_on_as(session, said, context)
            }))
        })))
    })
}

pub(crate) fn sign_in(context: &Context) -> Box<dyn Screen> {
    let Some(session) = context.connection.session().ok().filter(|session| !session.has_password)
    else {
        return ask_who_signs_in(context);
    };
    let text = format!(
        "{} has no password. Once you sign in to another account, there is no way back to this one and its scores.",
        session.player.name
    );
    Dialog::new("Leave this account?", text)
        .choice("Stay", |_| Go::Back)
        .choice("Sign in", |context| Go::Replace(ask_who_signs_in(context)))
        .open()
}

fn ask_who_signs_in(context: &Context) -> Box<dyn Screen> {
    let known = match context.connection.sign_in_error() {
        Some(SignInError::SignedOut(name) | SignInError::SignedOutHere(name)) => name.as_str(),
        _ => "",
    };
    let question = Question::new("Sign in", "The account's name", NAME_CHARS).starting_with(known);
    question.ask(|text, context| {
        let (name, visit): (PlayerName, _) = (text.parse()?, visit(context)?);
        let help = format!("Of {name}, on {}", context.connection.target());
        Ok(Go::Replace(secret("Password", help).ask(move |text, _| {
            let (visit, name, password) = (visit.clone(), name.clone(), text.into());
            let work = async move { visit.sign_in(name, password).await };
            Ok(change("Not signed in", ask_who_signs_in, work, welcome))
        })))
    })
}

pub(crate) fn sign_up(context: &Context) -> Box<dyn Screen> {
    ask_for_new_name(None, context)
}

/// Makes an account with an invitation from a link, unless the player has one on that server.
pub(crate) fn accept_invitation(invitation: Invitation) -> Box<dyn Screen> {
    wait_for("Connecting", move |_, _| async move {
        then(move |context| match (context.connection.session(), visit(context)) {
            (Ok(_), _) => {
                context.notify("you have an account here, so the invitation is still unused");
                Go::Back
            }
            (_, Ok(_)) => Go::Replace(ask_for_new_name(Some(invitation), context)),
            (_, Err(cause)) => Go::Replace(Dialog::failure("No new account", &cause)),
        })
    })
}

pub(crate) fn ask_for_invitation(_: &Context) -> Box<dyn Screen> {
    let question = Question::new("Invitation", "Its code or its link", PASTED_CHARS);
    question.kind(Kind::Address).ask(|text, context| {
        let invitation = match Link::find(text).transpose()? {
            Some(Link { to: Destination::Invitation(invitation), .. }) => invitation,
            _ => text.trim().parse().or(Err("an invitation's code is 16 digits and letters"))?,
        };
        Ok(Go::Replace(ask_for_new_name(Some(invitation), context)))
    })
}

fn ask_for_new_name(invitation: Option<Invitation>, context: &Context) -> Box<dyn Screen> {
    let again: Start = if invitation.is_some() { ask_for_invitation } else { sign_up };
    let question = Question::new("New account", "How leaderboards will show you", NAME_CHARS);
    question.starting_with(context.profile.name.as_str()).ask(move |text, context| {
        let (name, visit) = (text.parse()?, visit(context)?);
        let work = async move { visit.sign_up_invited(name, invitation).await };
        Ok(change("No new account", again, work, welcome))
    })
}

pub(crate) fn sign_out(context: &Context) -> Box<dyn Screen> {
    let session = context.connection.session().ok();
    let has_password = session.map(|session| session.has_password);
    let name = session.map_or(&context.profile.name, |session| &session.player.name);
    let mut text = match has_password {
        Some(true) => format!("You can sign in as {name} again with your password."),
        Some(false) => format!(
            "{name} has no password. Once you sign out, there is no way back to this account and \
             its scores. To keep them, add a password first."
        ),
        None => "The server is out of reach, but this device can forget the account. If it has no \
                 password, there is then no way back to it and its scores."
            .into(),
    };
    if context.connection.waiting_runs() > 0 {
        text += match has_password {
            Some(true) | None => {
                " Its runs that wait to be sent go only once it is signed in here again."
            }
            Some(false) => " Its runs that wait to be sent are lost too.",
        };
    }
    text += "\n\nThe personal bests and replays on this device stay.";
    let signed_out = |(), context: &mut Context| {
        context.connection.recheck(context.now);
        context.notify("you are signed out on this device");
        Go::Back
    };
    let leave = move |context: &mut Context| match context.connection.owner() {
        Ok(owner) => change("Not signed out", sign_out, owner.sign_out(), signed_out),
        Err(_) => change("Not signed out", sign_out, context.connection.forget_token(), signed_out),
    };
    let label = if has_password == Some(false) { "Sign out for good" } else { "Sign out" };
    Dialog::new("Sign out?", text).choice("Stay", |_| Go::Back).choice(label, leave).open()
}

pub(crate) fn sign_out_everywhere(context: &Context) -> Box<dyn Screen> {
    let way_back = match has_password(context) {
        true => "They can sign in again with your password.",
        false => "The account has no password, so they cannot sign in again.",
    };
    let text =
        format!("Every other machine is signed out, and this one stays signed in. {way_back}");
    Dialog::new("Sign out everywhere?", text)
        .choice("Not now", |_| Go::Back)
        .choice("Sign them out", |context| {
            let done = |session, context: &mut Context| {
                go_on_as(session, "every other machine is signed out", context)
            };
            let work = context.connection.owner().map(|owner| owner.sign_out_everywhere());
            or_explain(work.map(|work| change("Not signed out", sign_out_everywhere, work, done)))
        })
        .open()
}

pub(crate) fn export(context: &Context) -> Box<dyn Screen> {
    let work = match context.connection.owner() {
        Ok(owner) => owner.export(),
        Err(reason) => return Dialog::failure("Not exported", reason),
    };
    waiting("Not exported", export, work, |path, _| {
        let path = if IN_BROWSER { "Your downloads".into() } else { path.display().to_string() };
        let text =
            format!("All that the server holds on you, with every run's moves, is in:\n\n{path}");
        let dialog = Dialog::new("Exported", text).choice("Done", |_| Go::Back);
        if IN_BROWSER {
            return Go::Replace(dialog.open());
        }
        let copy = move |context: &mut Context| {
            clipboard::copy(&path);
            context.notify("path copied");
            Go::Back
        };
        Go::Replace(dialog.choice("Copy the path", copy).open())
    })
}

pub(crate) fn delete(context: &Context) -> Box<dyn Screen> {
    let name =
        context.connection.session().map_or("your account", |session| session.player.name.as_str());
    let text = format!(
        "This removes {name} from {}, with every score, replay and rating there. It cannot be undone.\n\n\
         The personal bests and replays on this device stay.",
        context.connection.target()
    );
    let send = |password, context: &Context| {
        let work = context.connection.owner()?.delete(password);
        Ok(change("Not deleted", delete, work, |(), context| {
            context.connection.recheck(context.now);
            Go::Back
        }))
    };
    Dialog::new("Delete the account?", text)
        .choice("Keep it", |_| Go::Back)
        .choice("Delete for good", move |context| match has_password(context) {
            true => Go::Replace(
                secret("Password", "To delete the account")
                    .ask(move |text, context| send(Some(text.into()), context)),
            ),
            false => or_explain::<String>(send(None, context)),
        })
        .open()
}

/// Asks before a token goes to an address that it has not been to.
pub(crate) fn confirm_address(context: &Context) -> Box<dyn Screen> {
    let Some(&SignInError::NewAddress { server, ref name, ref known_at }) =
        context.connection.sign_in_error()
    else {
        return Dialog::failure("New address", "there is nothing to decide any more");
    };
    let text = format!(
        "{}\nsays that it is the server where you play as {name}:\n{known_at}\n\n\
         Anybody can say so. Trust it only if you know that the server has moved, since it will be \
         sent your account's key.",
        context.connection.target()
    );
    Dialog::new("New address", text)
        .choice("Stay offline", |_| Go::Back)
        .choice("New account", |context| Go::Replace(sign_up(context)))
        .choice("Trust it", move |context| {
            context.connection.trust_address(server, context.now);
            Go::Back
        })
        .open()
}

fn secret(title: &'static str, help: impl Into<String>) -> Question {
    Question::new(title, help, MOST_PASSWORD_CHARS).kind(Kind::Secret)
}

fn has_password(context: &Context) -> bool {
    context.connection.session().is_ok_and(|session| session.has_password)
}

fn visit(context: &Context) -> Result<AnonymousConnection, String> {
    context.connection.anonymous().cloned().ok_or("the server is out of reach".into())
}

fn or_explain<Cause: AsRef<str>>(go: Result<Go, Cause>) -> Go {
    go.unwrap_or_else(|cause| Go::Replace(Dialog::failure("Not signed in", cause.as_ref())))
}

fn welcome(session: Session, context: &mut Context) -> Go {
    let said = format!("you are signed in as {}", session.player.name);
    go_on_as(session, &said, context)
}

fn go_on_as(session: Session, said: &str, context: &mut Context) -> Go {
    context.connection.enter(session, context.now);
    context.notify(said);
    Go::Back
}

fn change<T: Send + 'static>(
    failed: &'static str,
    again: Start,
    work: impl Future<Output = Result<T, Failure>> + Send + 'static,
    done: impl FnOnce(T, &mut Context) -> Go + Send + 'static,
) -> Go {
    Go::Replace(waiting(failed, again, work, done))
}

/// The work goes on even if the player goes back, or a token that it brings would be lost.
fn waiting<T: Send + 'static>(
    failed: &'static str,
    again: Start,
    work: impl Future<Output = Result<T, Failure>> + Send + 'static,
    done: impl FnOnce(T, &mut Context) -> Go + Send + 'static,
) -> Box<dyn Screen> {
    wait_for("Asking the server", move |_, _| async move {
        let result = task::to_completion(work).await;
        then(move |context| match result {
            Ok(value) => done(value, context),
            Err(failure) => {
                context.connection.report(&failure, context.now);
                let is_uninvited = failure.code() == Some(ErrorCode::NotInvited);
                let again = if is_uninvited { ask_for_invitation } else { again };
                let dialog = Dialog::new(failed, words::sentence(&failure.to_string()))
                    .choice("Try again", move |context| Go::Replace(again(context)));
                Go::Replace(dialog.choice("Back", |_| Go::Back).open())
            }
        })
    })
}
