//! Batches, resuming and the end of a race.

use RacerStatus::{Finished, Left, Playing};

use super::*;
use crate::protocol::limits::{BATCH_INTERVAL, BATCH_ITEMS};
use crate::race::Feed;
use crate::race::limits::{ABSENCE, FINISH_GRACE};
use crate::rhythm::FLAWLESS;
use crate::run::{Modifiers, Play};
use crate::run::{Rate, Recorder};

#[test]
fn each_batch_is_one_progress_for_each_other_member_with_their_own_ack() {
    let mut bench = Bench::racing(3);
    let run = bench.run(1000);
    bench.send(2, &run[..2]);
    bench.send(1, &run[..5]);
    bench.mail.clear();
    bench.send(1, &run[5..6]);
    assert_eq!(bench.mail.len(), 2);
    for (number, own_ack) in [(2, 2), (3, 0)] {
        let [ServerMessage::Progress { player, judgments, standing, acked }] =
            &bench.take(number)[..]
        else {
            panic!("no progress for {number}");
        };
        assert_eq!((*player, *acked, standing.combo), (id(1), own_ack, 1));
        assert_eq!((judgments, standing.score), (&run[5].judgments, run[5].score));
    }
}

#[test]
fn a_false_claim_is_corrected_and_never_passed_on() {
    let claims: [fn(&mut Batch); 2] = [|batch| batch.score += 1, |batch| batch.judgments.clear()];
    for falsify in claims {
        let mut bench = Bench::racing(2);
        let run = bench.run(1000);
        bench.send(1, &run[..5]);
        bench.mail.clear();
        let mut claim = run[5].clone();
        falsify(&mut claim);
        bench.send(1, &[claim]);
        assert!(matches!(
            bench.take(1)[..],
            [ServerMessage::Correction { number: 6, standing }] if standing.score == run[5].score
        ));
        assert!(matches!(
            &bench.take(2)[..],
            [ServerMessage::Progress { judgments, standing, .. }]
                if *judgments == run[5].judgments && standing.score == run[5].score
        ));
    }
}

#[test]
fn a_duplicate_is_ignored_and_a_bad_batch_is_refused_without_harming_the_run() {
    let mut bench = Bench::racing(2);
    let run = bench.run(1000);
    bench.send(1, &run[..10]);
    bench.mail.clear();
    bench.send(1, &run[5..10]);
    let next = &run[10];
    let (press, early) = (next.moves[0], run[5].moves[0]);
    let late = Move { at: Millis(2001), ..press };
    for (batch, code) in [
        (run[11].clone(), ErrorCode::BadMoves),
        (Batch { moves: vec![press, early], ..next.clone() }, ErrorCode::BadMoves),
        (Batch { moves: vec![early], ..next.clone() }, ErrorCode::BadMoves),
        (Batch { moves: vec![press; BATCH_ITEMS + 1], ..next.clone() }, ErrorCode::TooLarge),
        (Batch { until: Millis(2001), ..next.clone() }, ErrorCode::TooFast),
        (Batch { moves: vec![late], ..next.clone() }, ErrorCode::TooFast),
    ] {
        assert_eq!(bench.refuse(Event::Batch(id(1), batch)), code);
    }
    assert_eq!(bench.mail, []);
    // The twentieth reaches exactly two seconds ahead.
    bench.send(1, &run[10..20]);
    bench.wait(SONG);
    bench.send(1, &run[20..]);
    assert_eq!(bench.view(2).racers[0].standing.score, FLAWLESS);
}

#[test]
fn a_last_batch_may_reach_to_the_end_of_time_once_the_course_is_over() {
    let mut bench = Bench::racing(2);
    let last = Batch { number: 1, moves: vec![], until: Millis::MAX, judgments: vec![], score: 0 };
    assert_eq!(bench.refuse(Event::Batch(id(1), last.clone())), ErrorCode::TooFast);
    bench.wait(SONG);
    bench.send(1, &[last]);
    assert_eq!(bench.racers(2), [(1, Finished), (2, Playing)]);
}

#[test]
fn a_dropped_racer_keeps_their_place_all_race_and_resumes_from_their_ack() {
    let mut bench = Bench::racing(2);
    let run = bench.run(1000);
    bench.send(1, &run[..7]);
    bench.accept(Event::Disconnected(id(1)));
    bench.wait(ABSENCE + Millis(5000));
    assert_eq!(bench.members(2), [1, 2]);
    bench.mail.clear();
    bench.accept(Event::Connected(player(1)));
    assert_eq!(bench.take(1)[0], ServerMessage::Welcome { you: id(1), acked: 7 });
    bench.send(1, &run[7..]);
    assert_eq!(bench.view(2).racers[0].standing.score, FLAWLESS);
}

#[test]
fn a_latecomer_watches_true_standings_and_races_in_the_rematch() {
    let mut bench = Bench::racing(2);
    let (weak, strong) = (bench.run(300), bench.run(1000));
    bench.wait(SONG);
    bench.send(1, &weak[..50]);
    bench.send(2, &strong[..50]);
    bench.accept(Event::Connected(player(3)));
    let scores: Vec<_> = bench.view(3).racers.iter().map(|racer| racer.standing.score).collect();
    assert_eq!(scores, [strong[49].score, weak[49].score]);
    assert_eq!(bench.refuse(Event::Batch(id(3), weak[0].clone())), ErrorCode::WrongPhase);
    assert_eq!(bench.refuse(Event::Ready(id(3), true)), ErrorCode::WrongPhase);

    bench.send(1, &weak[50..]);
    bench.send(2, &strong[50..]);
    assert_eq!(bench.view(3).phase, Phase::Lobby);
    assert_eq!(bench.racers(3), [(2, Finished), (1, Finished)]);

    (1..=3).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    bench.mail.clear();
    bench.accept(Event::Connected(player(1)));
    assert_eq!(bench.take(1)[0], ServerMessage::Welcome { you: id(1), acked: 0 });
    (1..=3).for_each(|number| bench.accept(Event::Loaded(id(number))));
    assert_eq!(bench.racers(3), [(1, Playing), (2, Playing), (3, Playing)]);
    assert!(bench.view(3).racers.iter().all(|racer| racer.standing.score == 0));
}

#[test]
fn one_who_leaves_stays_in_the_results_and_cannot_race_on() {
    let mut bench = Bench::racing(2);
    let run = bench.run(1000);
    bench.wait(SONG);
    bench.send(1, &run[..30]);
    bench.accept(Event::Left(id(1)));
    bench.accept(Event::Connected(player(1)));
    bench.send(1, &run[30..]);
    bench.send(2, &run);
    assert_eq!(bench.view(2).phase, Phase::Lobby);
    assert_eq!(bench.racers(2), [(2, Finished), (1, Left)]);
    assert_eq!(bench.view(2).racers[1].standing.score, run[29].score);
}

#[test]
fn a_silent_racer_is_waited_for_until_the_grace_ends_and_then_ignored() {
    let mut bench = Bench::racing(2);
    let run = bench.run(1000);
    bench.wait(bench.room.selection().course.longest_run() + FINISH_GRACE - Millis(1));
    bench.send(1, &run);
    assert!(bench.is_racing(1));
    bench.wait(Millis(1));
    assert_eq!(bench.view(1).phase, Phase::Lobby);
    assert_eq!(bench.racers(1), [(1, Finished), (2, Left)]);
    bench.mail.clear();
    bench.send(2, &run);
    assert_eq!(bench.mail, []);
}

#[test]
fn one_who_gives_up_stays_in_the_room_and_places_behind_a_lower_score() {
    let mut bench = Bench::racing(2);
    bench.wait(SONG);
    bench.send(1, &bench.run(1000)[..95]);
    bench.accept(Event::GaveUp(id(1)));
    bench.send(2, &bench.run(100));
    let [winner, quitter] = &bench.view(1).racers[..] else { panic!("not two racers") };
    assert_eq!((winner.player.id, winner.place, quitter.place), (id(2), 1, 2));
    assert!(quitter.standing.score > winner.standing.score);
    assert_eq!(bench.members(1), [1, 2]);
    assert!(!bench.room.take_finish().unwrap().is_rated);
}

#[test]
fn those_who_finish_wait_thirty_seconds_for_a_racer_who_has_vanished() {
    let mut bench = Bench::racing(2);
    bench.accept(Event::Disconnected(id(2)));
    bench.now = bench.now + Millis(9000);
    bench.send(1, &bench.run(1000));
    bench.wait(FINISH_GRACE - Millis(1));
    assert!(bench.is_racing(1));
    bench.wait(Millis(1));
    assert_eq!(bench.racers(1), [(1, Finished), (2, Left)]);
}

#[test]
fn a_racer_cut_off_for_ten_minutes_resumes_in_a_few_batches_with_the_whole_score() {
    let selection = course_of(1200, 0);
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Picked(id(1), selection.clone().into()));
    (1..=2).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
    bench.accept(Event::Disconnected(id(1)));
    let (mut run, mut feed) = (Recorder::new(selection.course, Rate::NORMAL), Feed::default());
    for batch in bench.run(1000) {
        batch.moves.iter().for_each(|next| run.act(next.at, next.action, |_| {}));
        run.advance(batch.until, |_| {});
        feed.record(&run, &batch.judgments);
        feed.cut();
    }
    bench.wait(Millis::from_seconds(610));
    bench.accept(Event::Connected(player(1)));
    let backlog: Vec<_> = feed.resume(0).cloned().collect();
    bench.send(1, &backlog);
    assert_eq!((backlog.len(), bench.view(2).racers[0].standing.score), (12, FLAWLESS));
    assert!(!bench.take(1).iter().any(|said| matches!(said, ServerMessage::Correction { .. })));
}

#[test]
fn two_thirds_of_a_persons_successes_have_been_handed_on_at_any_time_in_few_stretches() {
    let mut bench = Bench::lobby(2);
    bench.accept(Event::Picked(id(1), course_of(1000, 0).into()));
    (1..=2).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
    bench.wait(COUNTDOWN);
    let (mut made, mut handed_on, mut stretches) = (0, 0, 0);
    for batch in bench.run(1000) {
        bench.now = OPENED + COUNTDOWN + batch.until;
        made += batch.judgments.iter().filter(|judgment| judgment.is_success()).count();
        bench.send(1, &[batch]);
        if let Some(stretch) = bench.room.take_sightings() {
            assert_eq!((stretch.player, stretch.first as usize), (id(1), handed_on));
            assert!(stretch.successes.iter().all(|one| one.seen_at - one.at <= Millis(100)));
            (handed_on, stretches) = (handed_on + stretch.successes.len(), stretches + 1);
        }
        assert!(made < 8 || 3 * handed_on >= 2 * made, "{handed_on} of {made}");
    }
    assert!(made == 1000 && stretches <= 15, "{stretches}");
}

#[test]
fn a_person_who_draws_faster_than_a_hand_can_does_not_win_by_it() {
    let mut bench = Bench::lobby(1);
    bench.accept(Event::Connected(bot(2)));
    let boards = Course::from(crate::puzzle::BoardSet::race(Seed(1)));
    bench.accept(Event::Picked(id(1), Selection { course: boards.clone(), ..course(0) }.into()));
    (1..=2).for_each(|number| bench.accept(Event::Ready(id(number), true)));
    (1..=2).for_each(|number| bench.accept(Event::Loaded(id(number))));
    bench.wait(COUNTDOWN);
    // Each board is drawn all at once, at the moment when a bot would have finished it.
    let mut play = Play { moves: boards.autoplay(Skill::FLAWLESS, Seed(0)), ..Play::default() };
    let ends = play.verify(&boards).unwrap().checkpoints;
    for next in &mut play.moves {
        next.at = ends.iter().find(|end| end.at >= next.at).unwrap().at;
    }
    for batch in batches_of(&boards, &play.moves).unwrap() {
        bench.now = OPENED + COUNTDOWN + batch.until;
        (1..=2).for_each(|number| bench.send(number, std::slice::from_ref(&batch)));
    }
    assert_eq!(bench.racers(1), [(2, RacerStatus::Finished), (1, RacerStatus::Left)]);
}

#[test]
fn a_race_at_another_rate_keeps_that_pace() {
    for (percent, seconds) in [(200, 5), (70, 14)] {
        let modifiers = Modifiers::new(percent.try_into().unwrap(), true).unwrap();
        let modified = course(0).course.with_modifiers(modifiers).unwrap();
        let mut bench = Bench::lobby(3);
        bench.accept(Event::Picked(
            id(1),
            Selection { course: modified.clone(), ..course(0) }.into(),
        ));
        (1..=3).for_each(|number| bench.accept(Event::Ready(id(number), true)));
        (1..=3).for_each(|number| bench.accept(Event::Loaded(id(number))));
        bench.wait(COUNTDOWN);
        let (run, zero) = (bench.run(1000), bench.now);
        // Batches may be two seconds of real time ahead of the clock, at any rate.
        bench.send(2, &run[..20]);
        assert_eq!(bench.refuse(Event::Batch(id(2), run[20].clone())), ErrorCode::TooFast);
        for batch in &run {
            bench.wait(BATCH_INTERVAL);
            bench.send(1, std::slice::from_ref(batch));
        }
        assert_eq!(bench.now.since(zero).0 / 1000, seconds);
        assert_eq!(bench.view(1).racers[0].standing.score, FLAWLESS);
        assert_eq!((bench.racers(1)[0], bench.errors(1)), ((1, Finished), vec![]));
        bench.now = zero + modifiers.rate().to_real_time(modified.longest_run()) + FINISH_GRACE;
        bench.wait(Millis(-1));
        assert_ne!(bench.room.phase(), Phase::Lobby);
        bench.wait(Millis(1));
        assert_eq!(bench.room.phase(), Phase::Lobby);
    }
}
