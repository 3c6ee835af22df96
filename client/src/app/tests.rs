//! The screens, driven by events with no window, against the embedded server.

mod links;
mod newer;
mod screens;
mod songs;
mod touch;
mod verdicts;

use pulsegrid_shared::protocol::{League, ladder_leaderboard};

use super::*;
use crate::platform::input::Nav;
use crate::platform::task;
#[cfg(unix)]
use crate::services::online::tests::machine::Server;

fn signed_in() -> Driver {
    let mut game = Driver::on(Target::Embedded);
    game.until(|context| context.connection.session().is_ok());
    game
}

#[test]
fn a_name_is_changed_with_a_pad_alone_and_kept() {
    use Nav::{Confirm, Down, Erase, Right, Switch, Up};
    let mut game = signed_in();
    game.press([Up, Right, Confirm, Confirm, Confirm].into_iter().chain([Erase; 24]));
    // From Done, right goes round to A; then B, and the L under it.
    game.press([Right, Confirm, Right, Confirm, Down, Confirm, Switch]);
    game.until(|context| context.profile.name.as_str() == "ABL");
    game.until(|context| !context.is_saving());
    assert_eq!(Profile::load(&game.context.storage).unwrap().name.as_str(), "ABL");
    let session = game.context.connection.session().unwrap();
    assert_eq!(task::block_on(session.api.me()).unwrap().name.as_str(), "ABL");
}

#[test]
fn a_first_start_with_a_pad_alone_gets_through_the_welcome_and_a_song_and_quits() {
    use Nav::{Back, Confirm, Right, Up};
    let mut game = signed_in();
    game.go(Go::Push(settings::welcome(Box::new(|_| Some(settings::first_steps())))));
    // Start, Later and Not now; then Rhythm, and its first song.
    game.press([Confirm, Right, Confirm, Right, Confirm, Confirm]);
    game.until(|context| context.library.last_selected.is_some());
    game.press([Confirm]);
    game.next_screen();
    game.press([Confirm]);
    game.until_playing();
    game.send(Event::Pause);
    game.press([Up, Confirm]);
    game.until(|_| true);
    assert!(!game.stack.is_playing());
    game.press([Back, Back, Back, Back, Confirm]);
    assert!(game.stack.top().is_none());
}

#[test]
fn going_back_from_the_main_menu_selects_quit_and_does_not_quit() {
    let mut game = signed_in();
    game.send(Event::Escape);
    game.send(Event::Escape);
    assert!(game.stack.top().is_some());
    game.press([Nav::Confirm]);
    assert!(game.stack.top().is_none());
}

#[test]
fn closing_the_window_on_the_ladder_ranks_the_levels_that_were_done() {
    let mut game = signed_in();
    game.press([Nav::Down, Nav::Confirm, Nav::Confirm]);
    game.until_playing();
    game.draw_first_level();
    game.send(Event::Escape);
    game.send(Event::FocusLost);
    assert!(game.stack.is_playing());

    game.stack.close(&mut game.context);
    game.until(|context| !context.connection.is_sending());
    let api = &game.context.connection.session().unwrap().api;
    let board = task::block_on(api.leaderboard(ladder_leaderboard(), League::People)).unwrap();
    assert!(board.own.as_ref().is_some_and(|own| own.score > 5000), "{:?}", board.entries);
}

#[cfg(unix)]
#[test]
fn no_other_user_can_read_what_the_game_keeps_even_if_it_came_from_a_backup() {
    use std::os::unix::fs::PermissionsExt;

    let server = Server::start();
    let mut game = Driver::on(Target::Remote(server.address.clone()));
    let storage = game.context.storage.clone();
    let open_to_others = || {
        let entries = std::fs::read_dir(storage.path("")).unwrap().map(Result::unwrap);
        let open =
            entries.filter(|it| it.metadata().is_ok_and(|it| it.permissions().mode() & 0o077 != 0));
        open.map(|entry| entry.file_name()).collect::<Vec<_>>()
    };
    assert!(storage.path("accounts").is_dir());
    assert_eq!(open_to_others(), [""; 0]);
    // The game's own server does not start while the game is on another.
    std::fs::create_dir(storage.path("embedded-server")).unwrap();
    storage.write("settings.toml", b"version = 1").unwrap();
    for name in ["accounts", "profile.json", "embedded-server", "settings.toml"] {
        std::fs::set_permissions(storage.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    game.restart();
    assert_eq!(open_to_others(), [""; 0]);
}
