use pulsegrid_shared::puzzle::Level;

use super::*;
use crate::app::Driver;
use crate::services::profile::fixtures::{boards, replay};

fn watching(watch: Watch) -> Driver {
    let mut game = Driver::offline();
    game.go(Go::Push(Box::new(watch)));
    game
}

/// Gives how much of the replay goes by in `real` time after `presses`.
fn passes(game: &mut Driver, presses: &[Nav], real: i32) -> i32 {
    let before = game.screen::<Watch>().playback.time;
    game.press(presses.iter().copied());
    game.skip(Millis(real));
    (game.screen::<Watch>().playback.time - before).0
}

#[test]
fn time_follows_speed_seek_and_pause() {
    use Nav::*;
    let mut game = watching(fixtures::song());
    let steps: [(&[Nav], i32); 7] = [
        (&[], 1000),
        (&[Up; 9], 2000),
        (&[Down; 9], 500),
        (&[Right, Right], 10_500),
        (&[Confirm], 0),
        (&[Left], -5000),
        (&[Confirm], 500),
    ];
    for (presses, expected) in steps {
        assert_eq!(passes(&mut game, presses, 1000), expected, "{presses:?}");
    }
}

#[test]
fn dragging_the_timeline_seeks_and_then_plays_on() {
    let mut game = watching(fixtures::song());
    let middle = game.place_of("timeline");
    game.send(Event::Pointer(Touch::Press, middle.with_x(middle.x - 200.0)));
    game.send(Event::Pointer(Touch::Move, middle.with_y(0.0)));
    assert_eq!(passes(&mut game, &[], 1000), 0);
    assert!((game.screen::<Watch>().playback.share() - 0.5).abs() < 0.001);
    game.send(Event::Pointer(Touch::Release, middle));
    assert_eq!(passes(&mut game, &[], 1000), 1000);
}

#[test]
fn watching_a_puzzle_to_its_end_unlocks_no_level_and_counts_once() {
    let replay = replay(&boards(), 1000);
    let score = replay.verify().unwrap().score;
    let mut game = watching(Watch::new(replay, None, String::new()));
    for presses in [&[][..], &[Nav::Confirm]] {
        passes(&mut game, presses, 600_000);
        let watch: &Watch = game.screen();
        assert_eq!((watch.playback.judge.standing().score, watch.clock.is_some()), (score, false));
    }
    let profile = &game.context.profile;
    assert_eq!((profile.modes.puzzle_level, profile.career().replays_watched), (Level::FIRST, 1));
}
