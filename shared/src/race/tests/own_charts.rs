//! Racers on different charts of one song.

use super::*;
use crate::protocol::MatchRules;
use crate::run::Standing;

fn choose(number: u8, choice: ChartChoice) -> Event {
    Event::ChoseChart(id(number), Some(choice))
}

/// Player 2 has chosen Easy on four lanes, and the race is loading.
fn loading() -> Bench {
    let mut bench = Bench::lobby(2);
    bench.accept(choose(2, choice(0)));
    (1..=2).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    bench
}

#[test]
fn each_racer_is_judged_on_their_own_chart_and_the_better_share_wins() {
    let (mut bench, easy) = (loading(), member_chart(&course(0).summary, choice(0)));
    assert_eq!(bench.refuse(Event::Loaded(id(2))), ErrorCode::WrongPhase);
    assert_eq!(bench.refuse(choose(2, choice(1))), ErrorCode::WrongPhase);
    bench.accept(Event::Charted(id(2), easy.clone().into()));
    (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
    bench.wait(COUNTDOWN + SONG);
    bench.send(1, &bench.run(900));
    let moves = easy.course.autoplay(Skill::FLAWLESS, Seed(0));
    bench.send(2, &batches_of(&easy.course, &moves).unwrap());
    let racers = bench.room.take_finish().unwrap().racers;
    assert_eq!((racers[0].standing.score, racers[0].chart), (1_000_000, Some(easy.chart)));
    assert_eq!((racers[1].player.id, racers[1].chart), (id(1), None));
}

#[test]
fn a_chart_that_was_made_for_another_course_or_choice_is_refused() {
    let mut bench = loading();
    for (seed, difficulty) in [(7, 0), (0, 1)] {
        let stale = member_chart(&course(seed).summary, choice(difficulty));
        assert_eq!(bench.refuse(Event::Charted(id(2), stale.into())), ErrorCode::WrongPhase);
    }
}

#[test]
fn everyone_plays_one_chart_under_that_rule_and_in_a_quick_match() {
    let mut bench = Bench::lobby(2);
    let five = ChartChoice { lanes: LaneCount::ALL[1], ..choice(0) };
    assert_eq!(bench.refuse(choose(2, five)), ErrorCode::Malformed);
    bench.accept(choose(2, choice(0)));
    bench.accept(order(1, Order::Rules(MatchRules { same_chart: true, ..MatchRules::default() })));
    bench.start(1..=2);
    assert!(bench.is_racing(2) && !bench.view(2).is_mixed());

    let rivals = [1, 2].map(|number| (player(number), 1500));
    let mut matched = Bench::of(Room::matched(code(), rivals, course(0), OPENED));
    assert_eq!(matched.refuse(choose(2, choice(0))), ErrorCode::Forbidden);
}

#[test]
fn in_mid_race_a_chart_that_gives_its_points_sooner_is_no_lead() {
    let mut view = Bench::racing(2).room.view();
    view.racers[0].standing = Standing { score: 400_000, combo: 0, progress: 500 };
    view.racers[1].standing = Standing { score: 380_000, combo: 0, progress: 400 };
    let compared = |view: &RoomView| [0, 1].map(|index| view.comparable_score(&view.racers[index]));
    assert_eq!(compared(&view), [400_000, 380_000]);
    view.racers[1].chart = Some(member_chart(&view.course, choice(0)).chart);
    assert_eq!(compared(&view), [400_000, 475_000]);
    // One whose line has dropped falls behind.
    view.racers[0].standing = Standing { score: 720_000, combo: 0, progress: 900 };
    assert_eq!(compared(&view), [720_000, 522_500]);
}
