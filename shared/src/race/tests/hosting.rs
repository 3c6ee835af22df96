//! The host's orders, and who may see a room.

use super::*;
use crate::protocol::limits::HOST_ABSENCE;
use crate::protocol::{BotStrength, MatchRules};
use crate::race::limits::ABSENCE;

#[test]
fn only_the_host_gives_orders() {
    let (player, to) = (id(3), id(2));
    for wanted in [
        Order::Start,
        Order::List { listed: true },
        Order::HandOver { to },
        Order::Kick { player },
        Order::AddBot { strength: BotStrength::ALL[0] },
        Order::Rules(MatchRules { first_to: Some(2), ..MatchRules::default() }),
    ] {
        let mut bench = Bench::lobby(3);
        (2..=3).for_each(|number| bench.accept(Event::Ready(id(number), true)));
        let before = bench.room.view();
        for number in [2, 9] {
            assert_eq!(bench.refuse(order(number, wanted)), ErrorCode::Forbidden);
        }
        assert_eq!(bench.room.view(), before);
        bench.accept(order(1, wanted));
        assert_ne!(bench.room.view(), before);
    }
}

#[test]
fn the_host_starts_with_those_who_are_ready_if_there_are_two() {
    let mut bench = Bench::lobby(4);
    bench.accept(Event::Ready(id(1), true));
    assert_eq!(bench.refuse(order(1, Order::Start)), ErrorCode::WrongPhase);
    bench.accept(Event::Ready(id(4), true));
    bench.accept(order(1, Order::Start));
    (1..=4).for_each(|number| bench.accept(Event::Loaded(id(number))));
    assert_eq!(bench.racers(2), [(1, RacerStatus::Playing), (4, RacerStatus::Playing)]);
}

#[test]
fn the_kicked_are_told_and_stay_out() {
    let mut bench = Bench::lobby(3);
    bench.accept(order(1, Order::Kick { player: id(2) }));
    assert_eq!((bench.errors(2), bench.members(3)), (vec![ErrorCode::Kicked], vec![1, 3]));
    bench.accept(Event::Left(id(1)));
    assert_eq!(bench.refuse(Event::Connected(player(2))), ErrorCode::Kicked);
}

#[test]
fn a_host_cannot_kick_a_rival_out_of_a_race_or_name_a_stranger() {
    let mut bench = Bench::racing(2);
    assert_eq!(bench.refuse(order(1, Order::Kick { player: id(2) })), ErrorCode::WrongPhase);
    for player in [id(1), id(9)] {
        assert_eq!(bench.refuse(order(1, Order::Kick { player })), ErrorCode::NotFound);
        assert_eq!(bench.refuse(order(1, Order::HandOver { to: player })), ErrorCode::NotFound);
    }
}

#[test]
fn a_bot_neither_inherits_a_room_nor_is_handed_one() {
    let mut bench = Bench::lobby(1);
    bench.accept(Event::Connected(bot(2)));
    assert_eq!(bench.refuse(order(1, Order::HandOver { to: id(2) })), ErrorCode::Forbidden);
    bench.accept(Event::Left(id(1)));
    assert_eq!(bench.view(2).host, None);
    bench.accept(Event::Connected(player(3)));
    assert_eq!(bench.view(3).host, Some(id(3)));
}

#[test]
fn a_room_waits_fifteen_minutes_for_its_host_and_a_guest_stands_in_meanwhile() {
    let mut bench = Bench::lobby(1);
    bench.accept(Event::Disconnected(id(1)));
    bench.wait(ABSENCE);
    assert!(bench.room.is_unattended());
    let mut forgotten = Bench { room: bench.room.clone(), now: bench.now, mail: Vec::new() };
    forgotten.wait(HOST_ABSENCE - ABSENCE);
    assert!(forgotten.room.is_closed());

    bench.wait(HOST_ABSENCE - ABSENCE - COUNTDOWN - Millis(1));
    (2..=8).for_each(|number| bench.accept(Event::Connected(player(number))));
    assert_eq!(bench.refuse(Event::Connected(player(9))), ErrorCode::RoomFull);
    let until = Some(OPENED + HOST_ABSENCE);
    assert_eq!((bench.view(2).host, bench.view(2).host_away_until), (Some(id(2)), until));
    bench.start(2..=8);
    assert!(bench.is_racing(2));
    bench.accept(Event::Connected(player(1)));
    assert_eq!((bench.view(2).host, bench.view(2).host_away_until), (Some(id(1)), None));
}

#[test]
fn a_players_own_file_makes_a_room_private_before_any_watcher_hears_of_it() {
    let mut bench = Bench::lobby(2);
    assert_eq!(bench.room.listing(), None);
    bench.accept(order(1, Order::List { listed: true }));
    bench.accept(Event::Watched(3));
    assert!(bench.room.listing().unwrap().has_space());
    bench.mail.clear();
    bench.accept(Event::Picked(id(1), Selection { is_personal: true, ..course(5) }.into()));
    assert_eq!((bench.view(2).access, bench.room.listing()), (Access::Private, None));
    assert!(bench.mail.iter().all(|delivery| delivery.to != Recipient::Watchers));
    assert_eq!(bench.refuse(order(1, Order::List { listed: true })), ErrorCode::Forbidden);
}

#[test]
fn listing_a_private_room_shows_neither_its_race_nor_its_last_one() {
    let mut bench = Bench::racing(2);
    let list = || order(1, Order::List { listed: true });
    assert_eq!(bench.refuse(list()), ErrorCode::WrongPhase);
    bench.wait(SONG);
    let run = bench.run(800);
    (1..=2).for_each(|number| bench.send(number, &run));
    assert_eq!((bench.view(1).phase, bench.view(1).racers.len()), (Phase::Lobby, 2));
    bench.accept(list());
    let view = bench.room.view();
    assert_eq!((view.access, view.racers, view.result), (Access::Open, Vec::new(), None));
}
