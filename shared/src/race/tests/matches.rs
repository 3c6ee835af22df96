//! The tally, first to N, the pick's round and the queue.

use super::*;
use crate::protocol::limits::QUEUED_COURSES;
use crate::protocol::{MatchRules, Turn};
use crate::race::limits::ABSENCE;

fn first_to(wins: u8) -> MatchRules {
    MatchRules { first_to: Some(wins), ..MatchRules::default() }
}

fn in_turn() -> MatchRules {
    MatchRules { pick_passes: true, ..MatchRules::default() }
}

fn queue(number: u8, seed: u32) -> Event {
    Event::Queued(id(number), course(seed).into())
}

impl Bench {
    fn ruled(members: u8, rules: MatchRules) -> Self {
        let mut bench = Self::lobby(members);
        bench.accept(order(1, Order::Rules(rules)));
        bench
    }

    /// A whole race of these players, each with their skill.
    fn race(&mut self, racers: &[(u8, u16)]) {
        self.start(racers.iter().map(|&(number, _)| number));
        self.wait(SONG);
        racers.iter().for_each(|&(number, skill)| self.send(number, &self.run(skill)));
    }

    /// Each player's wins, and the match's winner.
    fn score(&self) -> (Vec<(u8, u32)>, Option<u8>) {
        let view = self.room.view();
        let lines = view.tally.iter().map(|line| (line.player.0[0], line.wins));
        (lines.collect(), view.winner.map(|winner| winner.id.0[0]))
    }

    fn picker(&self) -> Option<(u8, bool)> {
        self.room.view().turn.map(|Turn { player, has_picked }| (player.0[0], has_picked))
    }

    fn plays(&self, seed: u32) -> bool {
        self.room.view().course == course(seed).summary
    }
}

#[test]
fn the_first_to_two_wins_the_match_and_the_next_race_begins_another() {
    let mut bench = Bench::ruled(2, first_to(2));
    bench.race(&[(1, 900), (2, 500)]);
    bench.race(&[(1, 500), (2, 900)]);
    assert_eq!(bench.score(), (vec![(1, 1), (2, 1)], None));
    bench.race(&[(1, 500), (2, 900)]);
    assert_eq!(bench.score(), (vec![(2, 2), (1, 1)], Some(2)));
    bench.race(&[(1, 900), (2, 500)]);
    assert_eq!(bench.score(), (vec![(1, 1)], None));
}

#[test]
fn a_tie_is_a_win_for_each_and_a_tied_match_goes_on() {
    let mut bench = Bench::ruled(3, first_to(2));
    (0..2).for_each(|_| bench.race(&[(1, 1000), (2, 1000), (3, 500)]));
    assert_eq!(bench.score(), (vec![(1, 2), (2, 2)], None));
    bench.race(&[(1, 500), (2, 900), (3, 500)]);
    assert_eq!(bench.score(), (vec![(2, 3), (1, 2)], Some(2)));
}

#[test]
fn a_race_that_everyone_gives_up_is_nobodys_win() {
    let mut bench = Bench::racing(2);
    (1..=2).for_each(|number| bench.accept(Event::GaveUp(id(number))));
    assert_eq!((bench.view(1).phase, bench.score()), (Phase::Lobby, (vec![], None)));
}

#[test]
fn wins_outlast_a_change_of_course_and_of_host_and_wait_for_one_who_comes_back() {
    let mut bench = Bench::ruled(3, first_to(2));
    bench.race(&[(1, 900), (2, 500), (3, 500)]);
    bench.accept(Event::Left(id(1)));
    bench.accept(Event::Picked(id(2), course(4).into()));
    assert_eq!(bench.score(), (vec![], None));
    bench.accept(Event::Connected(player(1)));
    bench.race(&[(1, 900), (2, 500), (3, 500)]);
    assert_eq!(bench.score(), (vec![(1, 2)], Some(1)));
}

#[test]
fn a_new_goal_starts_a_new_tally_unless_it_makes_the_match_longer() {
    let mut bench = Bench::lobby(2);
    bench.race(&[(1, 900), (2, 500)]);
    assert_eq!(bench.score(), (vec![(1, 1)], None));
    bench.accept(order(1, Order::Rules(first_to(2))));
    assert_eq!(bench.score(), (vec![], None));
    (0..2).for_each(|_| bench.race(&[(1, 900), (2, 500)]));
    bench.accept(order(1, Order::Rules(first_to(3))));
    assert_eq!(bench.score(), (vec![(1, 2)], None));
    bench.accept(order(1, Order::ResetTally));
    assert_eq!(bench.score(), (vec![], None));
    for wins in [0, 1, 10] {
        assert_eq!(bench.refuse(order(1, Order::Rules(first_to(wins)))), ErrorCode::Malformed);
    }
    assert_eq!(Bench::racing(2).refuse(order(1, Order::Rules(first_to(2)))), ErrorCode::WrongPhase);
}

#[test]
fn the_pick_goes_round_the_people_and_takes_in_a_late_joiner() {
    let mut bench = Bench::ruled(2, in_turn());
    assert_eq!(bench.picker(), Some((1, true)));
    bench.race(&[(1, 900), (2, 500)]);
    assert_eq!(bench.picker(), Some((2, false)));
    assert_eq!(bench.refuse(Event::Picked(id(1), course(5).into())), ErrorCode::Forbidden);
    bench.accept(Event::Picked(id(2), course(5).into()));
    assert!(bench.plays(5) && bench.picker() == Some((2, true)));
    bench.accept(Event::Connected(bot(3)));
    bench.accept(Event::Connected(player(4)));
    for next in [4, 1] {
        bench.race(&[(1, 900), (2, 500), (3, 500), (4, 500)]);
        assert_eq!(bench.picker(), Some((next, false)));
    }
}

#[test]
fn the_pick_moves_on_once_from_one_who_leaves_and_passes_over_one_who_sits_out() {
    let mut bench = Bench::ruled(5, in_turn());
    bench.start(1..=5);
    bench.accept(Event::Left(id(1)));
    (2..=5).for_each(|number| bench.accept(Event::GaveUp(id(number))));
    assert_eq!(bench.picker(), Some((2, false)));
    bench.accept(Event::Spectate(id(3), true));
    bench.accept(Event::Disconnected(id(2)));
    bench.wait(ABSENCE);
    assert_eq!(bench.picker(), Some((4, false)));
    bench.accept(order(3, Order::PassPick));
    assert_eq!(bench.picker(), Some((5, false)));
}

#[test]
fn queued_courses_are_played_in_turn_and_the_last_result_stays_in_view() {
    let mut bench = Bench::ruled(3, in_turn());
    for (number, seed) in [(1, 11), (3, 31), (3, 32), (2, 21)] {
        bench.accept(queue(number, seed));
    }
    let order = [21, 31, 11, 32];
    let listed = bench.room.view().queue.into_iter().map(|queued| queued.course);
    assert!(listed.eq(order.map(|seed| course(seed).summary)));
    for (last, seed) in [(0, 21), (21, 31), (31, 11)] {
        bench.race(&[(1, 900), (2, 500), (3, 500)]);
        let view = bench.room.view();
        assert!(bench.plays(seed) && view.racers.len() == 3);
        assert_eq!(view.raced, Some(course(last).summary));
    }
    bench.race(&[(1, 900), (2, 500), (3, 500)]);
    assert!(bench.plays(11) && bench.picker() == Some((2, false)));
    bench.accept(queue(2, 22));
    assert!(bench.plays(22) && bench.room.view().queue.len() == 1);
}

#[test]
fn a_queue_is_limited_and_its_courses_are_their_pickers_and_the_hosts_to_remove() {
    let mut bench = Bench::lobby(3);
    assert_eq!(bench.refuse(queue(2, 1)), ErrorCode::Forbidden);
    bench.accept(order(1, Order::Rules(in_turn())));
    assert_eq!(bench.refuse(queue(9, 1)), ErrorCode::Forbidden);
    (0..QUEUED_COURSES).for_each(|_| bench.accept(queue(2, 1)));
    assert_eq!(bench.refuse(queue(2, 1)), ErrorCode::TooLarge);
    assert_eq!(bench.refuse(Event::Unqueued(id(3), 1)), ErrorCode::Forbidden);
    (1..=2).for_each(|number| bench.accept(Event::Unqueued(id(number), number.into())));
    assert_eq!(bench.view(3).queue.len(), QUEUED_COURSES - 2);
    bench.accept(Event::Left(id(2)));
    assert_eq!(bench.view(3).queue, []);
}

#[test]
fn a_host_alone_plays_through_their_queue_and_a_queued_file_keeps_the_room_private() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Queued(id(1), Selection { is_personal: true, ..course(5) }.into()));
    assert_eq!(bench.refuse(order(1, Order::List { listed: true })), ErrorCode::Forbidden);
    bench.race(&[(1, 900), (2, 500)]);
    assert!(bench.plays(5));
}
