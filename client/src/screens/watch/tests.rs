use macroquad::math::vec2;
use pulsegrid_shared::puzzle::Level;

use super::*;
use crate::profile::samples;
use crate::screens::testing::offline;

/// Gives how much of the replay goes by in `real` time after `events`.
fn passes(watch: &mut Watch, events: &[Nav], real: i32, context: &mut Context) -> i32 {
    let before = watch.playback.time;
    events.iter().for_each(|&nav| _ = watch.handle(&Event::Nav(nav), context));
    context.now = context.now + Millis(real);
    watch.update(context);
    (watch.playback.time - before).0
}

#[test]
fn time_follows_speed_seek_and_pause() {
    use Nav::*;
    let ((mut context, _folder), mut watch) = (offline(), fixtures::song());
    watch.shown(&mut context);
    let steps: [(&[Nav], i32); 7] = [
        (&[], 1000),
        (&[Up; 9], 2000),
        (&[Down; 9], 500),
        (&[Right, Right], 10_500),
        (&[Confirm], 0),
        (&[Left], -5000),
        (&[Confirm], 500),
    ];
    for (events, expected) in steps {
        assert_eq!(passes(&mut watch, events, 1000, &mut context), expected, "{events:?}");
    }
}

#[test]
fn dragging_the_timeline_seeks_and_then_plays_on() {
    let ((mut context, _folder), mut watch) = (offline(), fixtures::song());
    watch.shown(&mut context);
    let line = Transport::on(&context.page).timeline;
    watch.handle(&Event::Pointer(Touch::Press, line.point() + 1.0), &mut context);
    watch.handle(&Event::Pointer(Touch::Move, vec2(line.center().x, 0.0)), &mut context);
    assert_eq!(passes(&mut watch, &[], 1000, &mut context), 0);
    assert_eq!(watch.playback.time, watch.playback.time_at(0.5));
    watch.handle(&Event::Pointer(Touch::Release, line.center()), &mut context);
    assert_eq!(passes(&mut watch, &[], 1000, &mut context), 1000);
}

#[test]
fn watching_a_puzzle_to_its_end_unlocks_no_level_and_counts_once() {
    let (mut context, _folder) = offline();
    let replay = samples::replay(&samples::boards(), 1000);
    let score = replay.verify().unwrap().score;
    let mut watch = Watch::new(replay, None, String::new());
    watch.shown(&mut context);
    for events in [&[][..], &[Nav::Confirm]] {
        passes(&mut watch, events, 600_000, &mut context);
        assert_eq!((watch.playback.judge.standing().score, watch.clock.is_some()), (score, false));
    }
    let profile = context.profile();
    assert_eq!((profile.puzzle_level, profile.career().replays_watched), (Level::FIRST, 1));
}
