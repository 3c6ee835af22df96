//! The rhythm rules, one by one.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::FLAWLESS;
use pulsegrid_shared::run::{Course, Judge, Move, MoveError, Play, Rate, Recorder};

use super::support::{course, down, four_lanes, judge, play, up};

#[test]
fn every_window_includes_its_edge_and_not_a_millisecond_more() {
    let windows = [[45, 90, 135], [40, 80, 125], [35, 70, 115], [30, 60, 105], [25, 50, 95]];
    for (difficulty, edges) in windows.into_iter().enumerate() {
        let course = course(difficulty, &[(1000, 0, 0)]);
        for (grade, edge) in edges.into_iter().enumerate() {
            for (error, expected) in [(edge - 1, grade), (edge, grade), (edge + 1, grade + 1)] {
                for at in [1000 - error, 1000 + error] {
                    let (_, tally) = judge(&course, &play(&[down(at, 0)]));
                    let counts = [tally.perfect, tally.great, tally.good, tally.miss];
                    assert_eq!(
                        counts.iter().position(|&n| n == 1),
                        Some(expected),
                        "{difficulty} {at}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_press_halfway_between_two_notes_takes_the_earlier() {
    let course = course(4, &[(1000, 0, 0), (1190, 0, 0)]);
    let (_, tally) = judge(&course, &play(&[down(1095, 0), up(1120, 0), down(1190, 0)]));
    assert_eq!((tally.good, tally.perfect, tally.miss), (1, 1, 0));
}

#[test]
fn one_skipped_note_of_a_fast_jack_costs_that_note_alone() {
    let jack = course(4, &[(1000, 0, 0), (1060, 0, 0), (1120, 0, 0), (1180, 0, 0)]);
    let (_, tally) = judge(&jack, &play(&[down(995, 0), down(1115, 0), down(1175, 0)]));
    assert_eq!((tally.perfect, tally.miss, tally.stray, tally.max_combo), (3, 1, 0, 2));
}

#[test]
fn a_hold_is_kept_by_pressing_the_note_that_follows_it_at_once() {
    let course = course(4, &[(1000, 0, 500), (1501, 0, 0)]);
    let (_, tally) = judge(&course, &play(&[down(1000, 0), up(1450, 0), down(1490, 0)]));
    assert_eq!((tally.perfect, tally.holds_kept, tally.is_full_combo()), (2, 1, true));
}

#[test]
fn a_move_in_a_lane_that_the_chart_lacks_is_refused() {
    let course = Course::from(four_lanes(&[(1000, 3, 0)]));
    for stray in [down(500, 4), up(500, 4)] {
        let refusal = MoveError::UnknownLane { at: Millis(500), lane: 4 };
        assert_eq!(play(&[stray]).verify(&course), Err(refusal));
    }
    let mut run = Recorder::new(course, Rate::NORMAL);
    [down(500, 4), down(1000, 3)].iter().for_each(|next| run.act(next.at, next.action, |_| {}));
    assert_eq!(run.finish(|_| {}).0.verify().unwrap().score, FLAWLESS);
}

#[test]
fn a_press_with_no_note_costs_points_and_the_combo() {
    let course = course(2, &[(1000, 0, 0), (2000, 1, 0)]);
    let (score, tally) = judge(&course, &play(&[down(1000, 0), down(1500, 5), down(2000, 1)]));
    assert_eq!((tally.stray, tally.max_combo, tally.is_full_combo()), (1, 1, false));
    assert_eq!(score, 900_000 * 1500 / 2000 + 100_000 * 2 / 3);
}

#[test]
fn presses_before_the_first_points_and_after_the_last_note_are_free() {
    let course = course(2, &[(1000, 0, 0)]);
    assert_eq!(judge(&course, &play(&[down(10, 3), down(1000, 0), down(1001, 4)])).0, FLAWLESS);
}

#[test]
fn a_closer_perfect_earns_slightly_more() {
    let course = course(0, &[(1000, 0, 0)]);
    let scores = [0, 1, 20, 45].map(|late| judge(&course, &play(&[down(1000 + late, 0)])).0);
    assert_eq!(scores, [FLAWLESS, 999_100, 991_900, 982_000]);
}

#[test]
fn a_hold_forgives_a_slightly_early_release_and_any_late_one() {
    let course = course(4, &[(1000, 0, 1000)]);
    for (release, kept) in [(1857, false), (1858, true), (2000, true), (9000, true)] {
        let (score, tally) = judge(&course, &play(&[down(1000, 0), up(release, 0)]));
        assert_eq!((tally.holds_kept == 1, tally.holds_dropped == 0), (kept, kept), "{release}");
        assert_eq!(score == FLAWLESS, kept);
    }
}

#[test]
fn a_missed_hold_loses_its_tail_too() {
    let (score, tally) = judge(&course(4, &[(1000, 0, 1000)]), &play(&[down(1400, 0)]));
    assert_eq!((score, tally.miss, tally.holds_dropped, tally.holds_kept), (0, 1, 1, 0));
}

#[test]
fn windows_stay_constant_in_real_time_at_another_rate() {
    let course = course(4, &[(1000, 0, 0)]);
    for (percent, edge) in [(50, 12), (200, 50)] {
        let rate = Rate::try_from(percent).unwrap();
        let perfect =
            |late: i32| judge(&course, &Play { rate, ..play(&[down(1000 + late, 0)]) }).1.perfect;
        assert_eq!((perfect(edge), perfect(edge + 1)), (1, 0), "{percent}%");
    }
}

#[test]
fn moves_out_of_order_or_beyond_counting_are_refused() {
    let course = course(2, &[(1000, 0, 0)]);
    let backwards = play(&[down(500, 0), up(499, 0)]).verify(&course);
    assert_eq!(backwards, Err(MoveError::Backwards { at: Millis(499), reached: Millis(500) }));
    assert_eq!(play(&vec![up(0, 0); 250_001]).verify(&course), Err(MoveError::TooMany));
}

#[test]
fn the_most_extreme_times_are_judged_like_any_other() {
    let moves = [down(i32::MIN, 0), down(i32::MAX, 0)];
    assert_eq!(judge(&course(2, &[(1000, 0, 0)]), &play(&moves)).0, 0);
}

#[test]
fn a_press_that_arrives_after_its_time_was_judged_is_recorded_as_it_counted() {
    let mut run = Recorder::new(course(2, &[(1000, 0, 0)]), Rate::NORMAL);
    run.advance(Millis(1060), |_| {});
    run.act(Millis(1000), down(0, 0).action, |_| {});
    let (replay, outcome) = run.finish(|_| {});
    assert_eq!(replay.play.moves, [down(1060, 0)]);
    assert_eq!(replay.verify(), Ok(outcome));
}

#[test]
fn a_run_is_over_by_its_courses_longest_time() {
    let course = course(0, &[(1000, 0, 0)]);
    let mut judge = Judge::new(&course, Rate::NORMAL);
    judge.advance(course.longest_run() - Millis(1), |_| {});
    assert!(!judge.is_over());
    judge.advance(course.longest_run(), |_| {});
    assert!(judge.is_over() && judge.standing().progress == 1000);
}

#[test]
fn a_copy_shares_its_fingerprint_even_when_shifted_or_padded() {
    let course = course(0, &(1..=20).map(|note| (note * 1000, 0, 0)).collect::<Vec<_>>());
    let taps = |shift: i32, slip: i32| -> Vec<_> {
        (1..=20).map(|note| down(note * 1000 + shift + note / 20 * slip, 0)).collect()
    };
    let fingerprint = |moves: &[Move]| play(moves).examine(&course).unwrap().fingerprint;
    let original = fingerprint(&taps(0, 0));
    assert!(original.is_some());
    assert_eq!(fingerprint(&taps(3, 0)), original);
    assert_eq!(
        fingerprint(&[vec![down(5, 3)], taps(0, 0), vec![up(99_999, 0)]].concat()),
        original
    );
    assert_ne!(fingerprint(&taps(0, 1)), original);
    assert_eq!(fingerprint(&taps(0, 0)[..7]), None);
}

#[test]
fn a_few_large_chords_are_too_little_to_call_a_run_a_copy() {
    let examine = |chords: i32| {
        let notes = (1..=chords).flat_map(|chord| (0..4).map(move |lane| (chord * 500, lane, 0)));
        let notes: Vec<_> = notes.collect();
        let error = |time: i32| time / 500 * 7 % 40;
        let moves: Vec<_> = notes.iter().map(|&(at, lane, _)| down(at + error(at), lane)).collect();
        play(&moves).examine(&four_lanes(&notes).into()).unwrap()
    };
    assert_eq!([3, 4].map(|chords| examine(chords).fingerprint.is_some()), [false, true]);
    let matches_itself = |chords| {
        let successes = examine(chords).successes;
        pulsegrid_shared::copying::matches(&successes, &successes).is_some()
    };
    assert_eq!([6, 30].map(matches_itself), [false, true]);
}
