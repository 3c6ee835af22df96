use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};

use super::fixtures::{finish, ladder, late_verdict, song};
use super::*;
use crate::ghost::Ghost;
use crate::profile::samples;
use crate::screens::testing::offline;

fn late_by(error: i32) -> (Offer, Replay) {
    let (offer, mut replay) = song(1000);
    replay.play.moves.iter_mut().for_each(|next| next.at += Millis(error));
    (offer, replay)
}

#[test]
fn the_offset_is_corrected_once_and_only_for_a_clear_error() {
    for (error, corrections) in [(3, 0), (27, 1)] {
        let (mut context, _folder) = offline();
        let mut expected = context.settings().clone();
        (0..corrections).for_each(|_| expected.timing.correct(Millis(error)));
        let (offer, replay) = late_by(error);
        let mut results = finish(offer, replay, &mut context);
        (0..3).for_each(|_| _ = results.handle(&Event::Nav(Nav::Erase), &mut context));
        assert_eq!(context.settings().timing, expected.timing);
    }
}

#[test]
fn a_run_is_compared_with_the_best_before_it_and_with_its_ghost() {
    let (mut context, _folder) = offline();
    let (mut offer, first) = late_by(60);
    offer.ghost = Some(Arc::new(Ghost::new(&first, "Rival".into())));
    let first = finish(offer.clone(), first, &mut context).card;
    assert_eq!((first.best, context.profile().career().ghosts_beaten), (None, 0));
    let second = finish(offer, late_by(0).1, &mut context).card;
    assert_eq!(second.best, Some(first.run.as_best()));
    assert_eq!(second.experience, [first.experience[1], context.profile().experience()]);
    assert_eq!(context.profile().career().ghosts_beaten, 1);
}

#[test]
fn puzzle_practice_sets_no_best_on_the_ladder() {
    let (mut context, _folder) = offline();
    let replay = samples::replay(&BoardSet::ladder(pulsegrid_shared::Seed(1)).into(), 1000);
    let practice = Offer::practice(Level::FIRST, Timing::Timed, None);
    finish(practice, replay.clone(), &mut context);
    assert_eq!(context.profile().best(Offer::ladder().leaderboard), None);
    let score = finish(Offer::ladder(), replay, &mut context).card.run.score;
    assert_eq!(context.profile().best(Offer::ladder().leaderboard).unwrap().score, score);
}

#[test]
fn the_last_presses_of_a_run_do_not_close_its_results() {
    let (mut context, _folder) = offline();
    let (offer, replay) = late_by(0);
    let mut results = Results { shown_at: None, ..finish(offer, replay, &mut context) };
    results.arrange(&Page::WIDE);
    results.shown(&mut context);
    assert!(matches!(results.handle(&Event::Nav(Nav::Confirm), &mut context), Go::Stay));
    assert!(matches!(results.back(&mut context), Go::Stay));
    context.now = context.now + Millis(1000);
    results.shown(&mut context);
    assert!(matches!(results.handle(&Event::Nav(Nav::Confirm), &mut context), Go::Back));
}

#[test]
fn boards_that_came_late_are_explained_with_the_score_that_counts() {
    let (mut context, _folder) = offline();
    let verdict = late_verdict(&ladder(&mut context), &context);
    let score = crate::ui::format::number(verdict.score);
    let text = Status::of(&Ok(verdict), false).text;
    assert!(text.starts_with(&format!("2 boards came too late, so it counts as {score}")));
}
