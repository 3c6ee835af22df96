//! The screens, driven by events with no window, against the embedded server.

use std::time::Duration;

use pulsegrid_shared::protocol::{League, ladder_leaderboard};

use super::*;
use crate::platform::input::Nav;
use crate::platform::task;

struct Game {
    stack: Stack,
    context: Context,
    _folder: tempfile::TempDir,
}

impl Game {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let target = Target::Embedded;
        let profile = Profile::load(&storage).unwrap();
        let mut context = Context::new(Audio::unplugged(), target, storage, profile);
        let mut game =
            Self { stack: Stack::new(Opening::Menu, &mut context), context, _folder: folder };
        game.until(|game| game.context.connection.session().is_ok());
        game
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.stack.handle(&event, &mut self.context);
        }
    }

    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            self.context.update(Moment::now());
            self.stack.update(&mut self.context);
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("the game never got there");
    }

    fn is_playing(&self) -> bool {
        self.stack.top().unwrap().is_playing()
    }
}

#[test]
fn a_name_is_changed_with_a_pad_alone_and_kept() {
    use Nav::{Confirm, Down, Erase, Right, Switch, Up};
    let mut game = Game::start();
    game.send(
        [Up, Right, Confirm, Confirm, Confirm].into_iter().chain([Erase; 24]).map(Event::Nav),
    );
    // From Done, right goes round to A; then B, and the L under it.
    game.send([Right, Confirm, Right, Confirm, Down, Confirm, Switch].map(Event::Nav));
    game.until(|game| game.context.profile().name.as_str() == "ABL");
    game.until(|game| !game.context.is_saving());
    assert_eq!(Profile::load(&game.context.storage).unwrap().name.as_str(), "ABL");
    let session = game.context.connection.session().unwrap();
    assert_eq!(task::block_on(session.api.me()).unwrap().name.as_str(), "ABL");
}

#[test]
fn going_back_from_the_main_menu_selects_quit_and_does_not_quit() {
    let mut game = Game::start();
    game.send([Event::Escape, Event::Escape]);
    assert!(game.stack.top().is_some());
    game.send([Event::Nav(Nav::Confirm)]);
    assert!(game.stack.top().is_none());
}

#[test]
fn closing_the_window_on_the_ladder_ranks_the_levels_that_were_done() {
    let mut game = Game::start();
    game.send([Nav::Down, Nav::Confirm, Nav::Confirm].map(Event::Nav));
    game.until(Game::is_playing);
    let started = Moment::now();
    game.until(|game| game.context.now > started + Millis(1500));
    // Level 1 is a chain, so with the grip held each step has one way on, and some direction finds it.
    game.send([Event::Grip(true)]);
    for side in (0..4).cycle().take(16) {
        game.send([true, false].map(|down| Event::Direction { side, down }));
    }
    game.until(|game| game.context.profile().puzzle_level.number() == 2);
    game.send([Event::Escape, Event::FocusLost]);
    assert!(game.is_playing());

    game.stack.close(&mut game.context);
    while game.context.connection.is_sending() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let api = &game.context.connection.session().unwrap().api;
    let board = task::block_on(api.leaderboard(ladder_leaderboard(), League::People)).unwrap();
    assert!(board.own.as_ref().is_some_and(|own| own.score > 5000), "{:?}", board.entries);
}
