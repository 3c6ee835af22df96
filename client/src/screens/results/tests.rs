use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};

use super::fixtures::{finish, ladder, late_verdict, song};
use super::*;
use crate::app::{Driver, offline};
use crate::modes::puzzle::requests;
use crate::platform::input::Nav;
use crate::screens::play::Ghost;
use crate::services::profile::fixtures;

fn late_by(error: i32) -> (PlayRequest, Replay) {
    let (request, mut replay) = song(1000);
    replay.play.moves.iter_mut().for_each(|next| next.at += Millis(error));
    (request, replay)
}

#[test]
fn the_offset_is_corrected_once_and_only_for_a_clear_error() {
    for (error, corrections) in [(3, 0), (27, 1)] {
        let mut game = Driver::offline();
        let mut expected = game.context.settings().clone();
        (0..corrections).for_each(|_| expected.timing.correct(Millis(error)));
        let (request, replay) = late_by(error);
        let results = finish(request, replay, &mut game.context);
        game.go(Go::Push(Box::new(results)));
        game.press([Nav::Erase; 3]);
        assert_eq!(game.context.settings().timing, expected.timing);
    }
}

#[test]
fn a_run_is_compared_with_the_best_before_it_and_with_its_ghost() {
    let (mut context, _folder) = offline();
    let (mut request, first) = late_by(60);
    request.ghost =
        Some(Arc::new(Ghost::new(&first, "Rival".into(), context.mode(first.course.mode()))));
    let first = finish(request.clone(), first, &mut context).card;
    assert_eq!((first.best, context.profile.career().ghosts_beaten), (None, 0));
    let second = finish(request, late_by(0).1, &mut context).card;
    assert_eq!(second.best, Some(first.run.as_best()));
    assert_eq!(second.experience, [first.experience[1], context.profile.experience()]);
    assert_eq!(context.profile.career().ghosts_beaten, 1);
}

#[test]
fn puzzle_practice_sets_no_best_on_the_ladder() {
    let (mut context, _folder) = offline();
    let replay = fixtures::replay(&BoardSet::ladder(pulsegrid_shared::Seed(1)).into(), 1000);
    let practice = requests::practice(Level::FIRST, Timing::Timed, None);
    finish(practice, replay.clone(), &mut context);
    assert_eq!(context.profile.best(requests::ladder().leaderboard), None);
    let score = finish(requests::ladder(), replay, &mut context).card.run.score;
    assert_eq!(context.profile.best(requests::ladder().leaderboard).unwrap().score, score);
}

#[test]
fn the_last_presses_of_a_run_do_not_close_its_results() {
    let (mut game, (request, replay)) = (Driver::offline(), late_by(0));
    let results = Results { shown_at: None, ..finish(request, replay, &mut game.context) };
    game.go(Go::Push(Box::new(results)));
    game.press([Nav::Confirm, Nav::Back]);
    game.skip(Millis(1000));
    assert!(game.shows("Play again"));
    game.press([Nav::Confirm]);
    assert!(!game.shows("Play again"));
}

#[test]
fn boards_that_came_late_are_explained_with_the_score_that_counts() {
    let (mut context, _folder) = offline();
    let verdict = late_verdict(&ladder(&mut context), &context);
    let score = pulsegrid_shared::words::number(verdict.score);
    let text = Status::of(&Ok(verdict), false).text;
    assert!(text.starts_with(&format!("2 boards came too late, so it counts as {score}")));
}
