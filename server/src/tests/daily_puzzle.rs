//! The day's puzzle set: one try each, and a secret until then.

use futures_util::future::join_all;
use pulsegrid_shared::puzzle::{self, BoardSet};
use pulsegrid_shared::run::{Content, Course, Move};
use tempfile::TempDir;

use super::*;

async fn listed(server: &TestServer) -> CourseSummary {
    let Daily { courses, .. } = server.stranger.get("/daily").await.ok();
    courses.into_iter().find(|course| course.mode == Mode::Puzzle).unwrap()
}

async fn play(server: &TestServer, player: &Caller, skill: u16) -> Verdict {
    let ticket = player.ticket(Pick::DailyPuzzle).await;
    server.play_out(player, &ticket, &run_of(&ticket, skill), server.now()).await
}

#[tokio::test]
async fn only_a_players_first_ticket_of_the_day_ranks() {
    let server = TestServer::start().await;
    let (mut ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let first = play(&server, &ann, 700).await;
    assert_eq!(
        (first.unranked, first.leaderboard_id),
        (None, listed(&server).await.leaderboard_id)
    );
    let looked_at = bob.ticket(Pick::DailyPuzzle).await;
    let warning = bob.ticket(Pick::DailyPuzzle).await.unranked;
    assert_eq!((looked_at.unranked, warning), (None, Some(Unranked::NotFirst)));
    assert_eq!(play(&server, &bob, 900).await.unranked, Some(Unranked::NotFirst));

    let server = server.restart(&mut [&mut ann]).await;
    let better = play(&server, &ann, 1000).await;
    assert!(better.score > first.score);
    assert_eq!(better.unranked, Some(Unranked::NotFirst));
    assert_eq!(ann.leaderboard(first.leaderboard_id, "").await.entries, [first.entry.unwrap()]);

    server.pass(Millis::from_seconds(24 * 3600));
    assert_eq!(play(&server, &ann, 700).await.unranked, None);
    assert_ne!(ann.ticket(Pick::DailyPuzzle).await.course, looked_at.course);
}

#[tokio::test]
async fn of_many_tickets_asked_of_two_servers_at_once_exactly_one_is_first() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let twin = server.twin().await;
    let callers = [ann.clone(), Caller { address: twin, ..ann.clone() }];
    let asking = callers.iter().cycle().take(12).map(|caller| caller.ticket(Pick::DailyPuzzle));
    let mut reasons = Vec::new();
    for ticket in join_all(asking).await {
        let run = Submission { play: Play::default(), ..run_of(&ticket, 1000) };
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!(verdict.unranked, ticket.unranked.or(Some(Unranked::NoPoints)));
        reasons.push(ticket.unranked);
    }
    let count = |wanted| reasons.iter().filter(|&&reason| reason == wanted).count();
    assert_eq!((count(None), count(Some(Unranked::NotFirst))), (1, 11));
}

#[tokio::test]
async fn nothing_public_names_the_course_or_shares_its_seed() {
    let server = TestServer::start().await;
    let ticket = server.person("Ann").await.ticket(Pick::DailyPuzzle).await;
    let id = ticket.course.id();
    assert_eq!(ticket.summary, CourseSummary { id, ..listed(&server).await });
    let daily = server.stranger.get("/daily").await;
    assert!(!String::from_utf8_lossy(&daily.body).contains(&id.to_string()));
    let own_leaderboard = server.stranger.get(&format!("/leaderboards/{id}")).await;
    own_leaderboard.assert_refused(404, ErrorCode::NotFound);
    let song = daily.ok::<Daily>().courses.remove(0).song.unwrap().id;
    let SongId::Composed(song) = song else { panic!("the daily song is a file") };
    assert_ne!(Course::from(BoardSet::daily(song.seed)), ticket.course);
}

#[tokio::test]
async fn servers_have_different_boards_unless_they_are_local() {
    let boards = async |local| {
        let server = TestServer::start_with(TempDir::new().unwrap(), local, START).await;
        server.person("Ann").await.ticket(Pick::DailyPuzzle).await.course
    };
    assert_ne!(boards(false).await, boards(false).await);
    assert_eq!(boards(true).await, boards(true).await);
}

#[tokio::test]
async fn a_replay_is_hidden_until_its_viewer_takes_a_ticket_or_the_day_ends() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let path = format!("/runs/{}/replay", play(&server, &ann, 900).await.run_id);
    let unranked = format!("/runs/{}/replay", play(&server, &ann, 800).await.run_id);
    assert_eq!(ann.get(&path).await.status, 200);
    bob.ticket(Pick::Daily { difficulty: Difficulty::ALL[0], lanes: Default::default() }).await;
    for hidden in [&path, &unranked] {
        bob.get(hidden).await.assert_refused(403, ErrorCode::Forbidden);
    }
    bob.ticket(Pick::DailyPuzzle).await;
    assert_eq!(bob.get(&path).await.status, 200);

    server.pass(server.stranger.get("/daily").await.ok::<Daily>().remaining - Millis(1));
    server.stranger.get(&path).await.assert_refused(403, ErrorCode::Forbidden);
    server.pass(Millis(1));
    assert_eq!(server.stranger.get(&path).await.status, 200);
}

#[tokio::test]
async fn the_same_strokes_are_a_copy_only_with_much_the_same_timing() {
    let server = TestServer::start().await;
    // A flawless bot draws the same strokes whatever its seed.
    for (name, seed, delay, unranked) in
        [("Ann", 0, 0, None), ("Bob", 1, 0, None), ("Cat", 0, 1, Some(Unranked::Copied))]
    {
        let player = server.person(name).await;
        let ticket = player.ticket(Pick::DailyPuzzle).await;
        let mut moves = ticket.course.autoplay(Skill::FLAWLESS, Seed(seed));
        moves.iter_mut().step_by(20).for_each(|next| next.at += Millis(delay));
        let run = submission(&ticket, moves);
        let verdict = server.play_out(&player, &ticket, &run, server.now()).await;
        assert_eq!(verdict.unranked, unranked, "{name}");
    }
}

/// A flawless run that looks at each board for so long an edge, and then makes a move at each step.
fn paced(ticket: &Ticket, look_ms_per_edge: i32, step_ms: i32) -> Submission {
    let Content::Puzzle(set) = ticket.course.content() else { panic!("not a puzzle") };
    let (usual, mut moves, mut now) = (run_of(ticket, 1000), Vec::new(), Millis::ZERO);
    let mut rest = usual.play.moves.iter().copied().peekable();
    for (board, end) in set.boards().iter().zip(checkpoints(ticket, &usual)) {
        now += Millis(look_ms_per_edge * board.edges().len() as i32);
        while let Some(next) = rest.next_if(|next| next.at <= end.at) {
            now += Millis(step_ms);
            moves.push(Move { at: now, ..next });
        }
        now += puzzle::PAUSE;
    }
    submission(ticket, moves)
}

#[tokio::test]
async fn boards_drawn_faster_than_a_hand_can_rank_for_a_bot_and_not_for_a_person() {
    let server = TestServer::start().await;
    let inhuman = Some(Unranked::Inhuman);
    for (name, league, look, step, unranked) in [
        ("At once", League::People, 25, 0, inhuman),
        ("After a look", League::People, 500, 1, inhuman),
        ("Evenly", League::People, 0, 45, inhuman),
        ("Very quick", League::People, 20, 90, None),
        ("Bot", League::Bots, 25, 0, None),
    ] {
        let player = server.sign_up(name, league).await;
        let ticket = player.ticket(Pick::DailyPuzzle).await;
        let run = paced(&ticket, look, step);
        let verdict = server.play_out(&player, &ticket, &run, server.now()).await;
        assert_eq!(verdict.unranked, unranked, "{name}");
    }
}

#[tokio::test]
async fn a_run_that_earns_nothing_takes_no_place() {
    let server = TestServer::start().await;
    let repeat = |count| Move { at: Millis(40 * count), action: puzzle::Action::Undo.into() };
    let ann = server.person("Ann").await;
    for pick in [Pick::DailyPuzzle, Pick::Ladder] {
        let mut run = run_of(&ann.ticket(pick).await, 1000);
        run.play.moves = (0..20).map(repeat).collect();
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!((verdict.unranked, verdict.total), (Some(Unranked::NoPoints), 0));
    }
}

async fn keyed(player: &Caller, key: &str) -> Ticket {
    player.post(&format!("/tickets?key={key}"), &Pick::DailyPuzzle).await.ok()
}

#[tokio::test]
async fn a_lost_ticket_reply_costs_only_the_seconds_until_it_is_asked_for_again() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let lost = keyed(&ann, "k").await;
    server.pass(Millis(3000));
    let heard = keyed(&ann, "k").await;
    assert_eq!((lost.elapsed, &heard), (Millis::ZERO, &Ticket { elapsed: Millis(3000), ..lost }));
    assert_ne!(keyed(&bob, "k").await.id, heard.id);
    let verdict = server.play_out(&ann, &heard, &run_of(&heard, 900), server.now()).await;
    assert_eq!(verdict.unranked, None);
    assert_eq!(ann.get("/daily").await.ok::<Daily>().results[5].attempts, 1);
    assert_eq!(keyed(&ann, "k").await.unranked, Some(Unranked::NotFirst));
}

#[tokio::test]
async fn asking_again_after_studying_the_boards_does_not_restart_their_clock() {
    let server = TestServer::start().await;
    let mut ann = server.person("Ann").await;
    keyed(&ann, "k").await;
    server.pass(Millis::from_seconds(600));
    let server = server.restart_after(Millis::from_seconds(20), &mut [&mut ann]).await;
    let again = keyed(&ann, "k").await;
    assert_eq!(again.elapsed, Millis::from_seconds(620));
    let verdict = server.play_out(&ann, &again, &run_of(&again, 1000), server.now()).await;
    assert_eq!(verdict.unranked, Some(Unranked::Late));
}

#[tokio::test]
async fn a_ticket_that_the_server_went_down_on_starts_again_unless_it_was_evidently_received() {
    let server = TestServer::start().await;
    let replay =
        format!("/runs/{}/replay", play(&server, &server.person("Dan").await, 900).await.run_id);
    let (mut ann, mut bob) = (server.person("Ann").await, server.person("Bob").await);
    let mut cat = server.person("Cat").await;
    let [_, begun, _] = [keyed(&ann, "k").await, keyed(&bob, "k").await, keyed(&cat, "k").await];
    bob.checkpoint(&begun, checkpoints(&begun, &run_of(&begun, 900))[0]).await;
    assert_eq!(cat.get(&replay).await.status, 200);

    let hour = Millis::from_seconds(3600);
    let server = server.restart_after(hour, &mut [&mut ann, &mut bob, &mut cat]).await;
    assert_eq!(keyed(&bob, "k").await.unranked, Some(Unranked::NotFirst));
    assert_eq!(keyed(&cat, "k").await.elapsed, hour);
    assert_eq!(keyed(&ann, "k").await.elapsed, Millis::ZERO);
    server.pass(Millis(1000));
    let heard = keyed(&ann, "k").await;
    assert_eq!((heard.elapsed, heard.unranked), (Millis(1000), None));
}
