//! Joining, hosting, the ready check and loading.

use super::*;
use crate::race::limits::{ABSENCE, LOADING};

fn pick(number: u8) -> Event {
    let (summary, course) = course(7);
    Event::Picked(id(number), summary.into(), course)
}

#[test]
fn loading_begins_when_two_or_more_are_all_ready_and_connected() {
    let mut bench = Bench::lobby(1);
    bench.accept(Event::Ready(id(1), true));
    assert_eq!(bench.view(1).phase, Phase::Lobby);
    bench.accept(Event::Connected(player(2)));
    bench.accept(Event::Connected(player(3)));
    bench.accept(Event::Ready(id(2), true));
    bench.accept(Event::Disconnected(id(2)));
    bench.accept(Event::Ready(id(3), true));
    assert_eq!(bench.view(1).phase, Phase::Lobby);
    bench.accept(Event::Connected(player(2)));
    assert_eq!(bench.view(1).phase, Phase::Loading);
    assert!(bench.view(1).members.iter().all(|member| !member.ready));
}

#[test]
fn the_race_starts_four_seconds_after_the_last_has_loaded() {
    let mut bench = Bench::loading(2);
    bench.accept(Event::Loaded(id(1)));
    bench.wait(Millis(700));
    assert_eq!(bench.view(1).phase, Phase::Loading);
    bench.accept(Event::Loaded(id(2)));
    assert_eq!(bench.view(1).phase, Phase::Racing { starts_at: bench.now + Millis(4000) });
    assert_eq!(bench.view(1), bench.view(2));
}

#[test]
fn a_room_holds_eight_and_keeps_one_place_for_its_creator() {
    let mut bench = Bench::lobby(0);
    (2..=8).for_each(|number| bench.accept(Event::Connected(player(number))));
    assert_eq!(bench.refuse(Event::Connected(player(9))), ErrorCode::RoomFull);
    bench.accept(Event::Connected(player(1)));
    assert_eq!(bench.refuse(Event::Connected(player(9))), ErrorCode::RoomFull);
    bench.accept(Event::Connected(player(5)));
    assert_eq!(bench.members(1), [2, 3, 4, 5, 6, 7, 8, 1]);
    assert_eq!(bench.view(1).host, id(1));
}

#[test]
fn only_the_host_picks_only_in_the_lobby_and_it_clears_ready() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Ready(id(2), true));
    assert_eq!(bench.refuse(pick(2)), ErrorCode::Forbidden);
    bench.accept(pick(1));
    assert_eq!(bench.view(2).course, course(7).0);
    assert!(!bench.view(2).members[1].ready);
    assert_eq!(Bench::loading(2).refuse(pick(1)), ErrorCode::WrongPhase);
    assert_eq!(Bench::racing(2).refuse(pick(1)), ErrorCode::WrongPhase);
}

#[test]
fn a_dropped_member_keeps_their_place_for_thirty_seconds() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Disconnected(id(1)));
    bench.wait(ABSENCE - Millis(1));
    assert_eq!((bench.members(2), bench.view(2).host), (vec![1, 2], id(1)));
    assert!(!bench.view(2).members[0].connected);
    bench.wait(Millis(1));
    assert_eq!((bench.members(2), bench.view(2).host), (vec![2], id(2)));
}

#[test]
fn a_host_who_leaves_or_never_comes_hands_over_to_a_connected_member() {
    let mut bench = Bench::lobby(3);
    bench.accept(Event::Disconnected(id(2)));
    bench.accept(Event::Left(id(1)));
    assert_eq!(bench.view(3).host, id(3));

    let mut bench = Bench::lobby(0);
    bench.accept(Event::Connected(player(2)));
    assert_eq!(bench.view(2).host, id(1));
    bench.wait(ABSENCE);
    assert_eq!(bench.view(2).host, id(2));
}

#[test]
fn an_empty_room_closes_for_good() {
    let (mut left, mut never_joined) = (Bench::lobby(1), Bench::lobby(0));
    assert!(!left.room.is_closed() && !never_joined.room.is_closed());
    left.accept(Event::Left(id(1)));
    never_joined.wait(ABSENCE);
    for mut bench in [left, never_joined] {
        assert!(bench.room.is_closed());
        assert_eq!(bench.refuse(Event::Connected(player(1))), ErrorCode::NotFound);
    }
}

#[test]
fn the_race_goes_on_without_one_who_never_loads() {
    let mut bench = Bench::loading(3);
    bench.accept(Event::Loaded(id(1)));
    bench.accept(Event::Loaded(id(3)));
    bench.wait(LOADING - Millis(1));
    assert_eq!(bench.view(1).phase, Phase::Loading);
    bench.wait(Millis(1));
    bench.accept(Event::Loaded(id(2)));
    assert_eq!(bench.racers(2), [(1, RacerStatus::Playing), (3, RacerStatus::Playing)]);
    assert_eq!((bench.errors(1), bench.errors(2)), (vec![], vec![ErrorCode::TimedOut]));
}

#[test]
fn the_race_is_off_when_fewer_than_two_load() {
    let (mut stuck, mut abandoned) = (Bench::loading(2), Bench::loading(2));
    stuck.accept(Event::Loaded(id(1)));
    stuck.wait(LOADING);
    abandoned.accept(Event::Left(id(2)));
    for mut bench in [stuck, abandoned] {
        assert_eq!(bench.view(1).phase, Phase::Lobby);
        assert!(bench.racers(1).is_empty() && !bench.view(1).members[0].ready);
        assert_eq!(bench.errors(1), [ErrorCode::TimedOut]);
    }
}

#[test]
fn loading_does_not_wait_for_one_who_joined_after_the_ready_check() {
    let mut bench = Bench::loading(2);
    bench.accept(Event::Connected(player(3)));
    bench.accept(Event::Loaded(id(1)));
    bench.accept(Event::Loaded(id(2)));
    assert!(bench.is_racing(3));
    assert_eq!(bench.racers(3).len(), 2);
}
