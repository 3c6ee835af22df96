//! The bots that a room runs.

use super::*;
use crate::protocol::BotStrength;
use crate::protocol::limits::HOST_ABSENCE;
use crate::puzzle::BoardSet;
use crate::run::{Play, Tally};

fn add_bot(strength: usize) -> Event {
    order(1, Order::AddBot { strength: BotStrength::ALL[strength] })
}

fn with_bots(strengths: &[usize]) -> Bench {
    let mut bench = Bench::lobby(1);
    strengths.iter().for_each(|&strength| bench.accept(add_bot(strength)));
    bench
}

#[test]
fn a_bot_races_in_real_time_and_is_ready_again() {
    let mut bench = with_bots(&[6]);
    bench.start([1]);
    bench.mail.clear();
    bench.wait(Millis(5000));
    let [ServerMessage::Progress { judgments, standing, .. }] = &bench.take(1)[..] else {
        panic!("not one message of progress")
    };
    assert!(!judgments.is_empty() && (400..=550).contains(&standing.progress));
    bench.wait(SONG);
    bench.send(1, &bench.run(300));
    let view = bench.view(1);
    assert_eq!(
        (view.racers[0].player.name.as_str(), view.racers[0].status),
        ("Turbo", RacerStatus::Finished)
    );
    assert_eq!(
        (view.wins(view.racers[0].player.id), view.members[1].state),
        (1, MemberState::Ready)
    );
    assert!(bench.mail.iter().all(|delivery| delivery.to == Recipient::Member(id(1))));
}

#[test]
fn nobody_waits_for_a_bot_in_either_mode_and_it_keeps_the_score_it_would_have_made() {
    let boards = Course::from(BoardSet::graded_race(0, Seed(0)));
    let summary = CourseSummary::of(boards.id(), &boards);
    for selection in [course(0), Selection { summary, course: boards, ..course(0) }] {
        let mut bench = with_bots(&[6]);
        bench.accept(Event::Picked(id(1), selection.into()));
        bench.start([1]);
        bench.wait(Millis(1000));
        let mut patient = Bench { room: bench.room.clone(), now: bench.now, mail: Vec::new() };
        while patient.room.view().racers.iter().all(|racer| racer.status == RacerStatus::Playing) {
            patient.wait(Millis(250));
        }
        bench.accept(Event::GaveUp(id(1)));
        assert_eq!(bench.view(1).phase, Phase::Lobby);
        assert_eq!(bench.view(1).racers[0], patient.room.view().racers[0]);
        assert!(bench.view(1).racers[0].standing.score > 0);
    }
}

#[test]
fn bots_do_not_race_by_themselves() {
    let mut bench = with_bots(&[0, 1]);
    bench.accept(Event::Spectate(id(1), true));
    assert_eq!(bench.refuse(order(1, Order::Start)), ErrorCode::WrongPhase);
    bench.accept(Event::Ready(id(1), true));
    bench.accept(Event::Loaded(id(1)));
    bench.accept(Event::GaveUp(id(1)));
    assert_eq!((bench.view(1).phase, bench.room.take_finish()), (Phase::Lobby, None));
}

#[test]
fn bots_wait_for_a_host_who_is_away_and_go_with_the_last_person() {
    let mut bench = with_bots(&[2, 2]);
    bench.accept(Event::Disconnected(id(1)));
    bench.wait(HOST_ABSENCE - Millis(1));
    assert_eq!(bench.room.view().host, Some(id(1)));
    bench.accept(Event::Connected(player(1)));
    let names = bench.view(1).members.iter().map(|member| member.player.name.as_str());
    assert!(names.eq(["Neon", "Neon 2", "P1"]));
    bench.accept(Event::Left(id(1)));
    assert!(bench.room.is_closed());
}

#[test]
fn bots_fill_seats_like_anyone_and_the_host_removes_them() {
    let mut bench = with_bots(&[0; 7]);
    assert_eq!(bench.refuse(add_bot(0)), ErrorCode::RoomFull);
    let player = bench.view(1).members[3].player.id;
    bench.accept(order(1, Order::Kick { player }));
    bench.accept(add_bot(0));
    assert!(bench.view(1).member(player).is_none() && bench.view(1).members.len() == 8);
}

#[test]
fn each_strength_plays_within_two_points_of_its_stated_accuracy() {
    let note = |index: i32| Note {
        time: Millis(400 * index),
        lane: Lane::ALL[(3 * index % 8) as usize],
        hold: Millis::ZERO,
    };
    let song = SongId::File(SoundHash([1; 32]));
    for difficulty in Difficulty::ALL {
        let notes = (1..=5000).map(note).collect();
        let chart = Chart::generated(song, LaneCount::EIGHT, difficulty, Seed(0), notes);
        let course = Course::from(chart.unwrap());
        for strength in BotStrength::ALL {
            let play =
                Play { moves: course.autoplay(strength.skill(), Seed(1)), ..Play::default() };
            let Tally::Rhythm(tally) = play.verify(&course).unwrap().tally else { panic!() };
            let stated = 100 * u16::from(strength.accuracy(difficulty));
            let made = tally.accuracy;
            assert!(made.abs_diff(stated) <= 200, "{strength:?} on {difficulty:?} made {made}");
        }
    }
}
