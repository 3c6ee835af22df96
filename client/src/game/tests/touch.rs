//! The game by finger alone, on a phone held either way.

use macroquad::math::{Vec2, vec2};
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
use pulsegrid_shared::rhythm::Lane;
use pulsegrid_shared::{Millis, Seed};

use crate::game::{Driver, Opening};
use crate::online::Target;
use crate::platform::Moment;
use crate::platform::input::{Event, Touch};
use crate::puzzle;
use crate::rhythm::Fingers;
use crate::ui::Page;

fn phone(page: Page, opening: Opening) -> Driver {
    let mut game = Driver::opening(Target::Embedded, opening);
    (game.context.page, game.context.controls.is_touch) = (page, true);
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

/// Where a line with just this text is drawn last, once there is one.
#[track_caller]
fn find(game: &mut Driver, label: &str) -> Vec2 {
    game.until_shown(label);
    let lines = game.lines();
    let key =
        lines.iter().find(|(line, _)| ["Enter", "Esc", "Tab", "Backspace"].contains(&&**line));
    assert_eq!(key, None, "a key is named beside {label}");
    lines.iter().rfind(|(line, _)| line == label).unwrap_or_else(|| panic!("{lines:?}")).1
}

#[track_caller]
fn tap(game: &mut Driver, labels: &[&str]) {
    for label in labels {
        let at = find(game, label);
        trace(game, &[at, at + 5.0]);
    }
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
    for page in [Page::TALL, Page::WIDE] {
        let mut game = phone(page, Opening::Menu);
        tap(&mut game, &["Rhythm"]);
        let row = find(&mut game, "Velvet Daydream");
        scroll(&mut game, row, 3.0 * 64.0);
        game.until_shown("4 of 12");
        tap(&mut game, &["Lunar Armada", "Practice"]);
        let row = find(&mut game, "Speed");
        assert!(!game.shows("Perspective"));
        scroll(&mut game, row, 900.0);
        game.until_shown("Perspective");
        tap(&mut game, &["Back", "Play"]);
        game.until_playing();
        // Beyond the page, as on a phone that is longer than it.
        trace(&mut game, &[vec2(-20.0, -20.0)]);
        tap(&mut game, &["Give up", "Back", "Back"]);
        find(&mut game, "Daily");
    }
}

#[test]
fn a_slider_follows_a_finger_across_and_ignores_one_that_scrolls_over_it() {
    let mut game = phone(Page::TALL, Opening::Menu);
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
    let mut game = phone(Page::TALL, Opening::Menu);
    let api = &game.context.connection.session().unwrap().api;
    let opening = api.create_room(crate::online::tests::machine::short_song(), false);
    let code = crate::platform::task::block_on(opening).unwrap().code.to_string();
    tap(&mut game, &["Race", "Join with a code"]);
    tap(&mut game, &code.split_terminator("").skip(1).collect::<Vec<_>>());
    tap(&mut game, &["Done", "I am ready", "Wait, I am not ready", "Leave", "Back", "Daily"]);
    tap(&mut game, &["Song ranks", "Back", "Your first attempt counts", "Start"]);
    game.until_playing();
}

#[test]
fn a_board_is_undone_and_solved_by_a_finger_that_misses_every_node() {
    let (level, seed) = (Level::try_from(6).unwrap(), Seed(1));
    let board = BoardSet::practice(level, seed, Timing::Timed).boards()[0].clone();
    let mut game = phone(Page::TALL, Opening::Practice { level, seed });
    game.until_playing();
    let started = Moment::now();
    game.until(|context| context.now > started + Millis(1500));
    // 16 px off on a phone, which is more than a mouse may be.
    let near = |&node: &_| puzzle::place_on(&Page::TALL, &board, node) + vec2(21.0, 21.0);
    let strokes: Vec<Vec<_>> =
        board.solution().iter().map(|stroke| stroke.iter().map(near).collect()).collect();
    trace(&mut game, &strokes[0][..2]);
    tap(&mut game, &["Undo"]);
    strokes.iter().for_each(|stroke| trace(&mut game, stroke));
    game.until(|context| context.profile().puzzle_level > level);
}

#[test]
fn each_finger_presses_the_lane_under_it_at_its_own_time_until_it_lifts() {
    use Touch::{Move, Press, Release};
    let mut game = Driver::opening(Target::Embedded, Opening::Menu);
    game.context.page = Page::TALL;
    let (mut fingers, mut lanes) = (Fingers::default(), Vec::new());
    let touches = [
        (1, Press, -5.0, 1400.0),
        (2, Press, 400.0, 900.0),
        (3, Press, 400.0, 300.0),
        // A slide keeps its lane, and a lane is held until its last finger lifts.
        (1, Move, 700.0, 200.0),
        (4, Press, 410.0, 1100.0),
        (2, Release, 400.0, 900.0),
        (1, Release, 700.0, 200.0),
        (3, Release, 400.0, 1100.0),
    ];
    for (when, (id, action, x, y)) in (0..).map(Moment).zip(touches) {
        fingers.handle(
            &Event::Finger { id, action, at: vec2(x, y), when },
            &game.context,
            &mut lanes,
        );
    }
    fingers.handle(&Event::FocusLost, &game.context, &mut lanes);
    let expected =
        [(0, true, 0), (4, true, 1), (4, true, 4), (0, false, 6), (4, false, game.context.now.0)];
    let event = |(lane, down, at): (usize, _, _)| Event::Lane {
        lane: Lane::ALL[lane],
        down,
        at: Moment(at),
    };
    assert_eq!(lanes, expected.map(event));
}
