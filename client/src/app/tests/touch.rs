//! The game by finger alone, on a phone held either way.

use macroquad::math::{Vec2, vec2};
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
use pulsegrid_shared::{Millis, Seed};

use crate::app::{Driver, Opening};
use crate::modes::puzzle;
use crate::platform::Moment;
use crate::platform::input::{Event, Touch};
use crate::services::online::Target;
use crate::ui::Page;

const UPRIGHT: Vec2 = vec2(390.0, 844.0);
const SIDEWAYS: Vec2 = vec2(844.0, 390.0);

fn phone(window: Vec2, opening: Opening) -> Driver {
    let mut game = Driver::opening(Target::Embedded, opening);
    (game.context.page, game.context.controls.is_touch) = (Page::of(window), true);
    game.until(|context| context.connection.session().is_ok());
    game
}

/// One finger, along these points.
fn trace(game: &mut Driver, path: &[Vec2]) {
    let moves = path[1..].iter().map(|&at| (Touch::Move, at));
    let lift = (Touch::Release, path[path.len() - 1]);
    for (action, at) in [(Touch::Press, path[0])].into_iter().chain(moves).chain([lift]) {
        game.send(Event::Pointer(action, at));
        game.send(Event::Finger { id: 0, action, at, when: Moment::now() });
    }
}

/// Like [`Driver::find`], and checks that no key is named.
#[track_caller]
fn find(game: &mut Driver, label: &str) -> Vec2 {
    let at = game.find(label);
    let lines = game.lines();
    let key =
        lines.iter().find(|(line, _)| ["Enter", "Esc", "Tab", "Backspace"].contains(&&**line));
    assert_eq!(key, None, "a key is named beside {label}");
    at
}

#[track_caller]
fn tap(game: &mut Driver, labels: &[&str]) {
    for label in labels {
        let at = find(game, label);
        trace(game, &[at, at + 5.0]);
    }
}

fn leave(game: &mut Driver) {
    let arrow = game.place_of("leave");
    trace(game, &[arrow]);
}

/// Drags up from `from`, and holds still so that nothing coasts.
fn scroll(game: &mut Driver, from: Vec2, by: f32) {
    game.send(Event::Pointer(Touch::Press, from));
    game.send(Event::Pointer(Touch::Move, from - vec2(0.0, by)));
    for _ in 0..2 {
        game.frame(game.context.now + Millis(100));
    }
    game.send(Event::Pointer(Touch::Release, from - vec2(0.0, by)));
}

#[test]
fn a_song_is_scrolled_to_played_paused_and_left() {
    for window in [UPRIGHT, SIDEWAYS] {
        let mut game = phone(window, Opening::Menu);
        tap(&mut game, &["Rhythm"]);
        let row = find(&mut game, "Velvet Daydream");
        scroll(&mut game, row, 200.0);
        assert!(!game.shows("1 of 12"), "the selection stays in view");
        let details = game.place_of("details");
        trace(&mut game, &[details]);
        tap(&mut game, &["Practice"]);
        let row = find(&mut game, "Speed");
        assert!(!game.shows("Perspective"));
        scroll(&mut game, row, 900.0);
        game.until_shown("Perspective");
        leave(&mut game);
        tap(&mut game, &["Play"]);
        game.until_playing();
        // Beyond the page, as on a phone that is longer than it.
        let corner = game.context.page.bounds().point();
        trace(&mut game, &[corner + 4.0]);
        tap(&mut game, &["Give up"]);
        (0..2).for_each(|_| leave(&mut game));
        find(&mut game, "Daily");
    }
}

#[test]
fn a_slider_follows_a_finger_across_and_ignores_one_that_scrolls_over_it() {
    let mut game = phone(UPRIGHT, Opening::Menu);
    tap(&mut game, &["Settings"]);
    let (before, y) =
        (game.context.settings().timing.audio.get(), find(&mut game, "Audio offset").y);
    trace(&mut game, &[vec2(600.0, y), vec2(605.0, y + 40.0)]);
    assert_eq!(game.context.settings().timing.audio.get(), before);
    trace(&mut game, &[vec2(520.0, y), vec2(600.0, y + 10.0)]);
    assert!(game.context.settings().timing.audio.get() > before);
}

#[test]
fn a_room_is_joined_by_its_code_and_the_daily_is_reached() {
    let mut game = phone(UPRIGHT, Opening::Menu);
    let api = &game.context.connection.session().unwrap().api;
    let opening = api.create_room(crate::services::online::tests::machine::short_song(), false);
    let code = crate::platform::task::block_on(opening).unwrap().code.to_string();
    tap(&mut game, &["Race", "Join a room"]);
    tap(&mut game, &code.split_terminator("").skip(1).collect::<Vec<_>>());
    tap(&mut game, &["Done", "I am ready", "Wait, I am not ready", "Leave", "Back", "Daily"]);
    tap(&mut game, &["leaderboard", "Back", "Your first attempt counts", "Start"]);
    game.until_playing();
}

#[test]
fn a_board_is_undone_and_solved_by_a_finger_that_misses_every_node() {
    let (level, seed) = (Level::try_from(6).unwrap(), Seed(1));
    let board = BoardSet::practice(level, seed, Timing::Timed).boards()[0].clone();
    let mut game = phone(UPRIGHT, Opening::with(move |_| puzzle::practise(level, seed)));
    game.until_playing();
    game.skip(Millis(1500));
    // 16 px off on a phone, which is more than a mouse may be.
    let near = |&node: &_| puzzle::place_on(&Page::of(UPRIGHT), &board, node) + vec2(21.0, 21.0);
    let strokes: Vec<Vec<_>> =
        board.solution().iter().map(|stroke| stroke.iter().map(near).collect()).collect();
    trace(&mut game, &strokes[0][..2]);
    tap(&mut game, &["Undo"]);
    strokes.iter().for_each(|stroke| trace(&mut game, stroke));
    game.until(|context| context.profile.modes.puzzle_level > level);
}
