//! The screens, driven by events with no window, against the embedded server.

mod links;
mod newer;
mod touch;

use std::time::Duration;

use pulsegrid_shared::protocol::{League, ladder_leaderboard};

use super::*;
use crate::platform::input::Nav;
use crate::platform::task;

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
    game.until(|context| context.profile().name.as_str() == "ABL");
    game.until(|context| !context.is_saving());
    assert_eq!(Profile::load(&game.context.storage).unwrap().name.as_str(), "ABL");
    let session = game.context.connection.session().unwrap();
    assert_eq!(task::block_on(session.api.me()).unwrap().name.as_str(), "ABL");
}

#[test]
fn a_first_start_with_a_pad_alone_gets_through_the_welcome_and_a_song_and_quits() {
    use Nav::{Back, Confirm, Right, Up};
    let mut game = signed_in();
    game.go(Go::Push(screens::welcome()));
    // Later and Not now; then Rhythm, and its first song.
    game.press([Right, Confirm, Right, Confirm, Confirm]);
    game.until(|context| context.library.last_selected.is_some());
    game.press([Confirm]);
    game.next_screen();
    game.press([Confirm]);
    game.until_playing();
    game.send(Event::Pause);
    game.press([Up, Confirm]);
    game.until(|_| true);
    assert!(!game.stack.top().unwrap().is_playing());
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
    let started = Moment::now();
    game.until(|context| context.now > started + Millis(1500));
    // Level 1 is a chain, so with the grip held each step has one way on, and some direction finds it.
    game.send(Event::Grip(true));
    for side in (0..4).cycle().take(16) {
        for down in [true, false] {
            game.send(Event::Direction { side, down });
        }
    }
    game.until(|context| context.profile().puzzle_level.number() == 2);
    game.send(Event::Escape);
    game.send(Event::FocusLost);
    assert!(game.stack.top().unwrap().is_playing());

    game.stack.close(&mut game.context);
    while game.context.connection.is_sending() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let api = &game.context.connection.session().unwrap().api;
    let board = task::block_on(api.leaderboard(ladder_leaderboard(), League::People)).unwrap();
    assert!(board.own.as_ref().is_some_and(|own| own.score > 5000), "{:?}", board.entries);
}
