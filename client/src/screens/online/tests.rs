//! The Online screens, worked as a player works them, against real servers.

use std::net::Ipv4Addr;

use pulsegrid_shared::protocol::ErrorCode;

use super::{Sheet, account, describe, hosting, servers, sheet};
use crate::app::Driver;
use crate::platform::input::{Event, Nav};
use crate::platform::{clipboard, task};
use crate::screens::{Context, Go};
use crate::services::online::tests::front::{Fault, Front};
use crate::services::online::tests::machine::{Server, play, short_song};
use crate::services::online::{Session, SignInError, Target};

const PASSWORD: &str = "nine neon lanes";

fn on(server: &Server) -> Driver {
    Driver::on(Target::Remote(server.address.clone()))
}

fn session(game: &Driver) -> Session {
    game.context.connection.session().unwrap().clone()
}

/// Opens a sheet, and goes down to the choice with this label.
#[track_caller]
fn choose(game: &mut Driver, describe: impl Fn(&Context) -> Sheet + 'static, label: &str) {
    game.go(Go::Push(sheet::open(describe)));
    game.choose(Nav::Down, label);
}

/// Gives each answer in turn, and waits for the server's.
fn answer(game: &mut Driver, answers: &[&str]) {
    answers.iter().for_each(|text| game.enter(text));
    game.next_screen();
}

/// A player called Ada with a password, signed in on two machines.
fn ada_at_home_and_away(server: &Server) -> (Driver, Driver) {
    let (mut home, mut away) = (on(server), on(server));
    choose(&mut home, account::describe, "Rename");
    answer(&mut home, &["Ada"]);
    choose(&mut home, account::describe, "Add a password");
    // One that is too short and one that does not match are each asked for again.
    home.enter("nine");
    home.enter(" neon lanes");
    home.enter("nine neon");
    answer(&mut home, &[" lanes"]);
    assert!(session(&home).has_password);

    choose(&mut away, account::describe, "Sign in");
    away.press([Nav::Right, Nav::Confirm]);
    answer(&mut away, &["ada", "not the password"]);
    assert_ne!(session(&away).player, session(&home).player);
    away.press([Nav::Confirm]);
    answer(&mut away, &["ada", PASSWORD]);
    assert_eq!(session(&away).player, session(&home).player);
    (home, away)
}

fn until_signed_out(game: &mut Driver) {
    game.context.connection.refresh();
    game.until(|context| {
        matches!(context.connection.sign_in_error(), Some(SignInError::SignedOut(_)))
    });
    assert_eq!(account::describe(&game.context).status.0, "Signed out from elsewhere");
}

#[test]
fn signing_out_everywhere_leaves_this_machine_in_and_lets_the_other_sign_in_again() {
    let server = Server::start();
    let (mut home, mut away) = ada_at_home_and_away(&server);
    choose(&mut home, account::describe, "Sign out everywhere");
    home.press([Nav::Right, Nav::Confirm]);
    home.next_screen();
    until_signed_out(&mut away);
    home.context.connection.recheck(home.context.now);
    home.until(|context| context.connection.session().is_ok());

    choose(&mut away, account::describe, "Sign in");
    answer(&mut away, &["", PASSWORD]);
    away.until(|context| context.connection.session().is_ok_and(|session| session.machines == 2));
}

#[test]
fn signing_out_ends_this_machines_token_alone_and_leaves_no_copy_of_it() {
    let server = Server::start();
    // The second machine has had an account of its own before Ada's.
    let (other, mut game) = ada_at_home_and_away(&server);
    let before = session(&game);
    choose(&mut game, account::describe, "Sign out");
    assert!(!game.shows("no password"));
    game.press([Nav::Right, Nav::Confirm]);
    game.until(|it| matches!(it.connection.sign_in_error(), Some(SignInError::SignedOutHere(_))));
    assert_eq!(task::block_on(before.api.me()).unwrap_err().code(), Some(ErrorCode::Unauthorized));
    assert!(task::block_on(session(&other).api.me()).is_ok());
    let file = game.context.storage.read(&format!("accounts/{}.json", before.server)).unwrap();
    assert!(!String::from_utf8(file.unwrap()).unwrap().contains(r#""token":""#));

    choose(&mut game, account::describe, "Sign in");
    answer(&mut game, &["", PASSWORD]);
    assert_eq!(session(&game).player, before.player);
}

#[test]
fn signing_out_forgets_the_token_even_if_the_server_cannot_be_told() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    front.fail("DELETE", Fault::Answer("502 Bad Gateway".into()));
    choose(&mut game, account::describe, "Sign out");
    game.press([Nav::Right, Nav::Confirm]);
    game.until(|it| matches!(it.connection.sign_in_error(), Some(SignInError::SignedOutHere(_))));
    assert_eq!(front.faults_met(), 1);
}

#[test]
fn a_game_that_is_offline_can_sign_out_and_stays_so_when_the_server_is_back() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    front.fail("GET", Fault::Answer("502 Bad Gateway".into()));
    game.context.connection.refresh();
    game.until(|it| matches!(it.connection.sign_in_error(), Some(SignInError::Offline(_))));
    choose(&mut game, account::describe, "Sign out");
    game.press([Nav::Right, Nav::Confirm]);
    game.next_screen();
    front.mend();
    game.until(|it| matches!(it.connection.sign_in_error(), Some(SignInError::SignedOutHere(_))));
}

#[test]
fn a_token_that_a_sign_out_kept_for_a_waiting_run_ends_once_that_is_sent() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let earlier = session(&game);
    let (ranked, run) = play(&earlier, short_song());
    front.fail("POST /api/v1/runs", Fault::Answer("502 Bad Gateway".into()));
    drop(game.context.connection.submit(ranked, run));
    game.until(|it| it.connection.waiting_runs() == 1);
    let anonymous = game.context.connection.anonymous().unwrap().clone();
    task::block_on(anonymous.sign_up("Bob".parse().unwrap())).unwrap();
    task::block_on(game.context.connection.forget_token()).unwrap();
    assert!(task::block_on(earlier.api.me()).is_ok());

    front.mend();
    game.context.connection.refresh();
    game.until(|it| it.connection.waiting_runs() == 0);
    assert_eq!(task::block_on(earlier.api.me()).unwrap_err().code(), Some(ErrorCode::Unauthorized));
    let file = game.context.storage.read(&format!("accounts/{}.json", earlier.server)).unwrap();
    assert!(!String::from_utf8(file.unwrap()).unwrap().contains(r#""token":""#));
}

#[test]
fn signing_out_of_an_account_with_no_password_is_warned_against() {
    let mut game = Driver::on(Target::Embedded);
    choose(&mut game, account::describe, "Sign out");
    assert!(game.shows("has no password"));
    game.press([Nav::Confirm]);
    assert!(task::block_on(session(&game).api.me()).is_ok(), "the first button stays");
}

#[test]
fn a_new_password_needs_the_old_one_and_signs_other_machines_out() {
    let server = Server::start();
    let (mut home, mut away) = ada_at_home_and_away(&server);
    choose(&mut home, account::describe, "Change password");
    answer(&mut home, &["a wrong guess", "ten neon lanes", "ten neon lanes"]);
    assert!(task::block_on(session(&away).api.me()).is_ok());
    home.press([Nav::Confirm]);
    answer(&mut home, &[PASSWORD, "ten neon lanes", "ten neon lanes"]);
    until_signed_out(&mut away);
    assert!(task::block_on(session(&home).api.me()).is_ok());
}

#[test]
fn an_export_is_a_file_with_the_players_runs_whose_path_can_be_copied() {
    let mut game = Driver::on(Target::Embedded);
    let (_, run) = play(&session(&game), short_song());
    let verdict = task::block_on(session(&game).api.submit(&run)).unwrap();
    choose(&mut game, account::describe, "Export my data");
    game.next_screen();
    game.press([Nav::Right, Nav::Confirm]);
    let exported = std::fs::read_to_string(clipboard::paste().unwrap()).unwrap();
    serde_json::from_str::<serde_json::Value>(&exported).unwrap();
    assert!(exported.contains(&verdict.run_id.to_string()));
}

#[test]
fn deleting_takes_a_confirmation_and_makes_no_new_account_unasked() {
    let server = Server::start();
    let (mut game, _) = ada_at_home_and_away(&server);
    let before = session(&game);
    choose(&mut game, account::describe, "Delete account");
    game.press([Nav::Confirm]);
    assert!(task::block_on(before.api.me()).is_ok(), "the first button keeps it");

    game.press([Nav::Confirm, Nav::Right, Nav::Confirm]);
    answer(&mut game, &[PASSWORD]);
    game.until(|context| matches!(context.connection.sign_in_error(), Some(SignInError::Deleted)));
    let refusal = task::block_on(before.api.me()).unwrap_err();
    assert_eq!(refusal.code(), Some(ErrorCode::Unauthorized));
    choose(&mut game, account::describe, "New account");
    answer(&mut game, &[""]);
    assert_eq!(session(&game).player.name.as_str(), "Ada");
    assert_ne!(session(&game).player.id, before.player.id);
}

#[test]
fn a_friend_joins_by_the_copied_address_and_enters_a_room_by_a_pasted_invite() {
    let (mut host, mut friend) = (Driver::on(Target::Embedded), Driver::on(Target::Embedded));
    let (own_server, hosts_server) = (session(&friend).server, session(&host).server);
    host.context.connection.hosting.listen = (Ipv4Addr::LOCALHOST, 0).into();
    choose(&mut host, hosting::describe, "Start hosting");
    host.until(|context| context.connection.hosting.is_open());
    choose(&mut host, hosting::describe, "Copy the address");
    let is_on =
        |id| move |it: &mut Context| it.connection.session().is_ok_and(|it| it.server == id);

    choose(&mut friend, describe, "Join a friend");
    friend.send(Event::Paste);
    friend.enter("");
    friend.until(is_on(hosts_server));
    let target = friend.context.connection.target().clone();
    choose(&mut friend, move |context| servers::describe_one(&target, context), "Forget it");
    friend.until(is_on(own_server));
    assert!(friend.context.connection.servers.remembered().is_empty());

    let room = task::block_on(session(&host).api.create_room(short_song(), false)).unwrap();
    clipboard::copy(&format!("race me!\n<{}>", host.context.connection.invite(room.code).unwrap()));
    choose(&mut friend, servers::describe, "Join another");
    friend.send(Event::Paste);
    friend.enter("");
    friend.until(|context| context.room.as_ref().is_some_and(|it| it.link.code() == room.code));
}

#[test]
fn pressing_enter_on_the_question_about_a_new_address_sends_no_token() {
    let server = Server::start();
    let (mut game, moved) = (on(&server), Front::before(&server.address));
    let player = session(&game).player;
    choose(&mut game, describe, "Join a friend");
    game.enter(&moved.address.to_string());
    game.next_screen();
    game.press([Nav::Confirm]);
    choose(&mut game, account::describe, "Decide");
    assert!(!moved.heard().to_lowercase().contains("authorization"));
    game.press([Nav::Left, Nav::Confirm]);
    game.until(|context| context.connection.session().is_ok_and(|it| it.player == player));
}
