//! The puzzle's one attempt: spent only when asked for, and with a clock that starts once.

use pulsegrid_shared::protocol::Ticket;

use super::*;
use crate::modes::puzzle::daily;
use crate::services::online::Failure;

const ASK: &str = "POST /api/v1/tickets?";

fn behind_a_front() -> (Server, Front, Driver) {
    let server = Server::start();
    let front = Front::before(&server.address);
    let game = Driver::on(Target::Remote(front.address.clone()));
    (server, front, game)
}

fn start(game: &mut Driver) {
    game.go(Go::Push(daily::confirm()));
    game.press([Nav::Confirm]);
}

/// Ends the run, and skips to when its results take presses.
fn end_run(game: &mut Driver) {
    (0..2).for_each(|_| game.send(Event::Escape));
    game.skip(Millis(800));
}

/// Takes the day's ticket, and has the game get it as if its first reply had been lost.
fn lose_reply_for(elapsed: Millis, front: &Front, game: &Driver) {
    let ticket = task::block_on(session(game).api.ticket(Pick::DailyPuzzle)).unwrap();
    let again = serde_json::to_string(&Ticket { elapsed, ..ticket }).unwrap();
    front.fail(ASK, Fault::Json("200 OK", again));
}

#[test]
fn playing_again_or_against_the_ghost_takes_no_ticket_so_it_cannot_be_tomorrows() {
    for label in ["Play again", "Race ghost"] {
        let (_server, front, mut game) = behind_a_front();
        start(&mut game);
        game.until_playing();
        end_run(&mut game);
        front.fail(ASK, Fault::Stall);
        game.choose(Nav::Right, label);
        game.until_playing();
        assert!(game.shows("Unranked: only the first try"));
        assert_eq!(front.faults_met(), 0);
    }
}

#[test]
fn a_screen_that_still_shows_yesterdays_spent_attempt_asks_before_todays() {
    let (_server, front, mut game) = behind_a_front();
    let mut stale = task::block_on(session(&game).api.daily()).unwrap();
    stale.results.iter_mut().for_each(|result| result.attempts = 1);
    game.go(Go::Push(daily::play(&stale)));
    game.until_shown("Only your first attempt");
    assert!(!front.heard().contains(ASK));
}

#[test]
fn a_request_that_stalls_is_repeated_while_it_is_still_open() {
    let (_server, front, mut game) = behind_a_front();
    front.fail(ASK, Fault::Stall);
    start(&mut game);
    // Waiting for each to time out, the game would give up after three.
    game.until(|_| front.faults_met() == 4);
    front.mend();
    game.until_playing();
    assert!(!game.shows("Unranked"));
}

#[test]
fn trying_again_asks_the_server_although_the_game_has_gone_offline() {
    let (_server, front, mut game) = behind_a_front();
    front.fail(ASK, Fault::LoseReply);
    start(&mut game);
    game.until(|_| front.faults_met() > 0);
    game.press([Nav::Back]);
    let (server, cause) = (front.address.to_string(), String::new());
    game.context.connection.report(&Failure::Unreachable { server, cause }, game.context.now);
    assert!(game.context.connection.session().is_err());
    front.mend();
    game.press([Nav::Confirm]);
    game.until_playing();
    assert!(!game.shows("Unranked"));
}

#[test]
fn cancelling_the_request_says_that_the_clock_may_be_running() {
    let (_server, front, mut game) = behind_a_front();
    front.fail(ASK, Fault::Stall);
    start(&mut game);
    game.until(|_| front.faults_met() > 0);
    game.press([Nav::Back]);
    assert!(game.shows("If the server heard the request"));
}

#[test]
fn the_daily_screen_says_that_an_attempt_whose_reply_was_lost_can_be_taken_up() {
    let (_server, front, mut game) = behind_a_front();
    front.fail(ASK, Fault::LoseReply);
    start(&mut game);
    game.until(|_| front.faults_met() > 1);
    game.press([Nav::Back, Nav::Back]);
    open_daily(&mut game);
    game.until_shown("Its clock is running");
    assert!(!game.shows("Unranked from now on"));
}

#[test]
fn a_reply_that_was_long_on_its_way_is_asked_for_afresh() {
    let (_server, front, game) = behind_a_front();
    front.fail(ASK, Fault::DelayReply(Millis(2500)));
    let ticket = task::block_on(session(&game).ticket(Pick::DailyPuzzle)).unwrap();
    assert!(ticket.elapsed >= Millis(2000), "{:?}", ticket.elapsed);
}

#[test]
fn a_run_whose_first_reply_was_lost_starts_with_the_time_that_is_left() {
    let (_server, front, mut game) = behind_a_front();
    lose_reply_for(Millis(20_000), &front, &game);
    let ticket = task::block_on(session(&game).ticket(Pick::DailyPuzzle)).unwrap();
    let mut judge = pulsegrid_shared::run::Judge::new(&ticket.course, Default::default());
    let limit = (0..).map(Millis::from_seconds).find(|&time| {
        judge.advance(time, |_| {});
        judge.is_over()
    });
    start(&mut game);
    game.until_playing();
    let (began, left) = (game.context.now, limit.unwrap() - ticket.elapsed);
    game.frame(began + left - Millis(2000));
    assert_eq!(game.context.profile.career().modes.puzzle.runs, 0);
    game.frame(began + left + Millis(200));
    assert_eq!(game.context.profile.career().modes.puzzle.runs, 1);
}

#[test]
fn an_attempt_whose_reply_came_too_late_says_so_and_keeps_the_streak() {
    let (_server, front, mut game) = behind_a_front();
    lose_reply_for(Millis(600_000), &front, &game);
    start(&mut game);
    game.until_shown("Your attempt began 10:00 ago");
    game.until(|context| context.profile.career().online.longest_streak == 1);
}

#[test]
fn an_attempt_with_no_points_keeps_the_streak_whether_it_is_ended_or_the_game_is_closed() {
    let (_server, _front, mut game) = behind_a_front();
    start(&mut game);
    game.until_playing();
    end_run(&mut game);
    game.until_shown("kept");
    game.until(|context| context.profile.career().online.longest_streak == 1);

    let (_server, _front, mut game) = behind_a_front();
    let api = session(&game).api;
    start(&mut game);
    game.until_playing();
    game.restart();
    assert_eq!(task::block_on(api.daily()).unwrap().streak.unwrap().current, 1);
}
