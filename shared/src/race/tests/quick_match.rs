//! Rooms for two who were matched, and which of their races are rated.

use super::*;
use crate::race::Recipe;
use crate::race::limits::{ARRIVAL, FINISH_GRACE, LOADING};

impl Bench {
    /// Player 1 has arrived, and `rival` has not.
    fn matched(rival: Player) -> Self {
        let (mode, lanes) = (course(0).summary.mode, LaneCount::EIGHT);
        let recipe = Some(Recipe { mode, difficulty: None, lanes, song_seconds: 0 });
        let selection = Selection { recipe, ..course(0) };
        let rivals = [(player(1), 1500), (rival, 1600)];
        let mut bench = Self::of(Room::matched(code(), rivals, selection, OPENED));
        bench.accept(Event::Connected(player(1)));
        bench
    }

    /// As the countdown begins.
    fn counting_down(rival: Player) -> Self {
        let mut bench = Self::matched(rival.clone());
        bench.accept(Event::Connected(rival));
        (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
        bench
    }

    /// Whether the race that has just ended is rated, and each racer's number and place.
    fn outcome(&mut self) -> Option<(bool, Vec<(u8, u8)>)> {
        let finish = self.room.take_finish()?;
        Some((finish.is_rated, finish.racers.iter().map(|r| (r.player.id.0[0], r.place)).collect()))
    }
}

#[test]
fn a_match_loads_when_both_arrive_and_lets_nobody_else_in_or_give_orders() {
    let mut bench = Bench::matched(player(2));
    assert_eq!(bench.refuse(Event::Connected(player(3))), ErrorCode::Forbidden);
    assert_eq!(bench.refuse(Event::Picked(id(1), course(1).into())), ErrorCode::Forbidden);
    let kick = Event::Order(id(1), Order::Kick { player: id(2) });
    assert_eq!(bench.refuse(kick), ErrorCode::Forbidden);
    assert!(bench.room.awaits(id(2)) && !bench.room.awaits(id(1)));
    bench.accept(Event::Connected(player(2)));
    assert_eq!(bench.view(1).phase, Phase::Loading);
}

#[test]
fn a_race_that_never_began_has_no_result() {
    let mut never_came = Bench::matched(player(2));
    never_came.wait(ARRIVAL);
    assert_eq!(never_came.members(1), [1]);

    let mut never_loaded = Bench::matched(player(2));
    never_loaded.accept(Event::Connected(player(2)));
    never_loaded.accept(Event::Loaded(id(1)));
    never_loaded.wait(LOADING);

    let mut left_early = Bench::counting_down(player(2));
    left_early.wait(COUNTDOWN - Millis(1));
    left_early.accept(Event::Left(id(2)));
    for mut bench in [never_came, never_loaded, left_early] {
        assert_eq!((bench.view(1).phase, bench.racers(1)), (Phase::Lobby, vec![]));
        assert_eq!(bench.outcome(), None);
    }
}

#[test]
fn leaving_loses_even_to_a_rival_who_leaves_later() {
    let mut bench = Bench::counting_down(player(2));
    bench.wait(COUNTDOWN);
    bench.send(1, &bench.run(1000)[..15]);
    bench.accept(Event::Left(id(1)));
    bench.wait(Millis(500));
    bench.accept(Event::Left(id(2)));
    assert_eq!(bench.outcome(), Some((true, vec![(2, 1), (1, 2)])));
    assert_eq!(bench.outcome(), None);
}

#[test]
fn equal_scores_share_a_place_and_a_race_with_a_bot_is_unrated() {
    for (rival, is_rated) in [(player(2), true), (bot(2), false)] {
        let mut bench = Bench::counting_down(rival);
        bench.wait(COUNTDOWN + SONG);
        (1..=2).for_each(|number| bench.send(number, &bench.run(800)));
        assert_eq!(bench.outcome(), Some((is_rated, vec![(1, 1), (2, 1)])));
    }
}

#[test]
fn a_race_in_which_both_fall_silent_is_unrated() {
    let mut bench = Bench::counting_down(player(2));
    bench.wait(COUNTDOWN + SONG + FINISH_GRACE);
    assert!(!bench.outcome().unwrap().0);
}

#[test]
fn a_rematch_waits_for_a_new_course() {
    let mut bench = Bench::counting_down(player(2));
    bench.wait(COUNTDOWN);
    (1..=2).for_each(|number| bench.accept(Event::GaveUp(id(number))));
    (1..=2).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    assert!(bench.room.needs_course() && bench.view(1).phase == Phase::Lobby);
    bench.accept(Event::NextCourse(course(9).summary.into(), course(9).course));
    assert_eq!((bench.view(1).phase, &bench.view(1).course), (Phase::Loading, &course(9).summary));
}
