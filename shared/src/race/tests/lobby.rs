//! Joining, hosting, the ready check and loading.

use MemberState::{Idle, Loaded, Loading, Ready, Spectating};

use super::*;
use crate::protocol::Emote;
use crate::protocol::limits::HOST_ABSENCE;
use crate::race::limits::{ABSENCE, LAST_CALL, LOADING};

fn pick(number: u8) -> Event {
    Event::Picked(id(number), course(7).into())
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
    assert_eq!(bench.states(1), [Loading; 3]);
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
    assert_eq!(bench.view(1).host, Some(id(1)));
}

#[test]
fn only_the_host_picks_only_in_the_lobby_and_it_clears_ready() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Ready(id(2), true));
    assert_eq!(bench.refuse(pick(2)), ErrorCode::Forbidden);
    bench.accept(pick(1));
    assert_eq!(bench.view(2).course, course(7).summary);
    assert_eq!(bench.states(2), [Idle; 2]);
    assert_eq!(Bench::loading(2).refuse(pick(1)), ErrorCode::WrongPhase);
    assert_eq!(Bench::racing(2).refuse(pick(1)), ErrorCode::WrongPhase);
}

#[test]
fn a_dropped_member_keeps_their_place_for_thirty_seconds() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Disconnected(id(1)));
    bench.wait(ABSENCE - Millis(1));
    assert_eq!((bench.members(2), bench.view(2).host), (vec![1, 2], Some(id(1))));
    assert!(!bench.view(2).members[0].connected);
    bench.wait(Millis(1));
    assert_eq!((bench.members(2), bench.view(2).host), (vec![2], Some(id(2))));
}

#[test]
fn a_host_who_leaves_or_never_comes_hands_over_to_a_connected_member() {
    let mut bench = Bench::lobby(3);
    bench.accept(Event::Disconnected(id(2)));
    bench.accept(Event::Left(id(1)));
    assert_eq!(bench.view(3).host, Some(id(3)));

    let mut bench = Bench::lobby(0);
    bench.accept(Event::Connected(player(2)));
    assert_eq!(bench.view(2).host, Some(id(1)));
    bench.wait(ABSENCE);
    assert_eq!(bench.view(2).host, Some(id(2)));
}

#[test]
fn an_empty_room_closes_for_good() {
    let (mut left, mut never_joined) = (Bench::lobby(1), Bench::lobby(0));
    assert!(!left.room.is_closed() && !never_joined.room.is_closed());
    left.accept(Event::Left(id(1)));
    never_joined.wait(HOST_ABSENCE);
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
        assert!(bench.racers(1).is_empty() && bench.states(1)[0] == Idle);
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

#[test]
fn one_who_sits_out_holds_up_nothing_and_stays_out_of_the_rematch() {
    let mut bench = Bench::lobby(3);
    bench.accept(Event::Spectate(id(1), true));
    (2..=3).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
    assert_eq!(bench.states(1), [Spectating, Loaded, Loading]);
    bench.accept(Event::Loaded(id(3)));
    bench.wait(COUNTDOWN);
    (2..=3).for_each(|number| bench.accept(Event::GaveUp(id(number))));
    assert_eq!((bench.racers(1).len(), bench.states(1)), (2, vec![Spectating, Idle, Idle]));
}

#[test]
fn most_of_a_lobby_waits_a_minute_for_the_rest_and_bots_hurry_nobody() {
    let mut bench = Bench::lobby(3);
    for number in 4..=6 {
        bench.accept(Event::Connected(bot(number)));
        bench.accept(Event::Ready(id(number), true));
    }
    bench.accept(Event::Ready(id(2), true));
    assert_eq!(bench.view(1).last_call, None);
    bench.accept(Event::Ready(id(3), true));
    assert_eq!(bench.view(1).last_call, Some(bench.now + LAST_CALL));
    bench.wait(LAST_CALL - Millis(1));
    assert_eq!(bench.states(1)[..2], [Idle, Ready]);
    bench.wait(Millis(1));
    assert_eq!(bench.states(1)[..2], [Idle, Loading]);
}

#[test]
fn a_download_is_shown_once_a_tick_however_often_it_is_reported() {
    let mut bench = Bench::lobby(2);
    bench.mail.clear();
    (0..=200).for_each(|percent| bench.accept(Event::Download(id(2), Some(percent))));
    bench.wait(Millis(250));
    assert_eq!((bench.mail.len(), bench.view(1).members[1].download), (2, Some(100)));
}

#[test]
fn everyone_hears_an_emote_and_nobody_hears_a_flood() {
    let mut bench = Bench::lobby(2);
    bench.mail.clear();
    for (pause, emote) in [(0, Emote::Hello), (999, Emote::Oops), (1, Emote::Bye)] {
        bench.wait(Millis(pause));
        bench.accept(Event::Emote(id(2), emote));
    }
    let heard =
        [Emote::Hello, Emote::Bye].map(|emote| ServerMessage::Emote { player: id(2), emote });
    assert_eq!((bench.take(1), bench.take(2)), (heard.to_vec(), heard.to_vec()));
}
