//! A server that goes down, or whose clock is stepped, while runs are played.

use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::race::batches_of;

use super::socket::{Socket, start_race};
use super::*;

const MINUTE: Millis = Millis::from_seconds(60);
const HOUR: Millis = Millis::from_seconds(3600);

/// Ann's daily puzzle, played and reported on time up to its last board, which is also given.
async fn before_the_last_board() -> (TestServer, Caller, Ticket, Submission, Checkpoint) {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let ticket = ann.ticket(Pick::DailyPuzzle).await;
    let run = run_of(&ticket, 900);
    let mut due = checkpoints(&ticket, &run);
    let last = due.pop().unwrap();
    for checkpoint in due {
        server.pass_until(START + checkpoint.at);
        ann.checkpoint(&ticket, checkpoint).await;
    }
    (server, ann, ticket, run, last)
}

#[tokio::test]
async fn a_board_finished_while_the_server_is_down_counts_whenever_the_run_is_sent() {
    for is_sent_again in [true, false] {
        let (server, mut ann, ticket, run, last) = before_the_last_board().await;
        server.pass_until(START + last.at + Millis(-1000));
        let server = server.restart_after(Millis::from_seconds(20), &mut [&mut ann]).await;
        if is_sent_again {
            ann.checkpoint(&ticket, last).await;
        }
        server.pass(HOUR);
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!((verdict.unranked, verdict.score), (None, run.claimed_score));
    }
}

#[tokio::test]
async fn an_outage_after_a_board_was_due_does_not_excuse_it() {
    let (server, mut ann, ticket, run, last) = before_the_last_board().await;
    server.pass_until(START + last.at + MINUTE);
    let _server = server.restart_after(HOUR, &mut [&mut ann]).await;
    ann.checkpoint(&ticket, last).await;
    let verdict: Verdict = ann.submit(&run).await.ok();
    assert_eq!((verdict.unranked, verdict.late_boards), (None, 1));
}

#[tokio::test]
async fn a_ticket_does_not_run_out_while_the_server_is_down() {
    let server = TestServer::start().await;
    let mut ann = server.person("Ann").await;
    let tickets = [ann.ticket(short_song()).await, ann.ticket(short_song()).await];
    server.pass(HOUR);
    let server = server.restart_after(Millis(10 * DAY.0), &mut [&mut ann]).await;
    server.app.tidy().await.unwrap();
    server.pass(TICKET_LIFE - HOUR);
    assert_eq!(ann.submit(&run_of(&tickets[0], 900)).await.ok::<Verdict>().unranked, None);
    server.pass(Millis(1));
    ann.submit(&run_of(&tickets[1], 800)).await.assert_refused(410, ErrorCode::TicketExpired);
}

#[tokio::test]
async fn a_step_of_the_clock_changes_no_verdict() {
    for step in [Millis(-5000), Millis::ZERO - DAY, MINUTE, DAY + DAY] {
        let server = TestServer::start().await;
        let ann = server.person("Ann").await;
        let (song, boards) = (ann.ticket(short_song()).await, ann.ticket(Pick::Ladder).await);
        server.app.clock.step(step);
        let run = run_of_levels(&boards, 900, 5);
        let mut due = checkpoints(&boards, &run).into_iter().peekable();
        let song_time = run_of(&song, 900).play.verify(&song.course).unwrap().time_needed;
        while let Some(checkpoint) = due.next_if(|due| due.at < song_time) {
            server.pass_until(START + checkpoint.at);
            ann.checkpoint(&boards, checkpoint).await;
        }
        server.pass_until(START + song_time);
        assert_eq!(
            ann.submit(&run_of(&song, 900)).await.ok::<Verdict>().unranked,
            None,
            "{step:?}"
        );
        for checkpoint in due {
            server.pass_until(START + checkpoint.at);
            ann.checkpoint(&boards, checkpoint).await;
        }
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!((verdict.unranked, verdict.late_boards), (None, 0), "{step:?}");
        // The time of day did move.
        assert_eq!(verdict.entry.unwrap().set_at, server.now() + step);
    }
}

#[tokio::test]
async fn a_race_keeps_its_own_time_through_steps_of_the_clock() {
    let server = TestServer::start().await;
    server.app.clock.step(DAY);
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(Pick::PuzzleRace).await;
    let (mut first, mut second) =
        (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    let zero = server.now() + Millis(4000);
    let phases = start_race([&mut first, &mut second]).await;
    assert_eq!(phases[0], Phase::Racing { starts_at: zero + DAY });
    let ticket = ann.ticket(Pick::Room { code: room.code }).await;
    let run = run_of(&ticket, 1000);

    server.app.clock.step(HOUR);
    first.send(ClientMessage::Ping { sent: 1 }).await;
    assert_eq!(first.next().await, Some(ServerMessage::Pong { sent: 1, now: server.now() + DAY }));
    let mut batches = &batches_of(&ticket.course, &run.play.moves).unwrap()[..];
    for checkpoint in checkpoints(&ticket, &run) {
        server.pass_until(zero + checkpoint.at);
        let due = batches.partition_point(|batch| batch.until <= checkpoint.at + Millis(100));
        first.send_batches(batches.split_off(..due).unwrap()).await;
        let heard = first.catch_up().await;
        assert!(!heard.iter().any(|said| matches!(said, ServerMessage::Error(_))), "{heard:?}");
        ann.checkpoint(&ticket, checkpoint).await;
    }
    second.view(|view| view.racers[0].status == RacerStatus::Finished).await;
    let verdict: Verdict = ann.submit(&run).await.ok();
    assert_eq!((verdict.unranked, verdict.score), (None, run.claimed_score));
}

#[tokio::test]
async fn a_step_that_two_nodes_notice_is_counted_once_and_a_later_node_starts_from_it() {
    let server = TestServer::start().await;
    let store = server.store().await;
    for _ in 0..2 {
        store.note_clock_step(0, -5000).await.unwrap();
    }
    store.note_clock_step(-5000, 60_000).await.unwrap();
    assert_eq!(store.clock().await.unwrap().0.lead(), 55_000);
}

#[tokio::test]
async fn after_an_outage_a_run_that_seems_too_soon_waits_instead_of_ranking_or_being_lost() {
    let server = TestServer::start().await;
    let mut ann = server.person("Ann").await;
    let run = run_of(&ann.ticket(pick(composed(1, 60))).await, 900);
    let server = server.restart_after(Millis(7000), &mut [&mut ann]).await;
    ann.submit(&run).await.assert_refused(503, ErrorCode::Busy);
    server.pass(MINUTE);
    assert_eq!(ann.submit(&run).await.ok::<Verdict>().unranked, None);
}

#[tokio::test]
async fn a_games_own_server_reports_that_it_is_up_once_a_puzzle_has_begun() {
    let server = TestServer::start_changed(|config| config.local_daily = true).await;
    server.pass(HOUR);
    server.person("Ann").await.ticket(Pick::DailyPuzzle).await;
    until(async || server.app.store.clock().await.unwrap().1 == Some(START + HOUR)).await;
}
