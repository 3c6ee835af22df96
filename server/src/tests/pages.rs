//! What the web pages give away. `browser` tests how they look and work.

use super::socket::{Socket, start_race};
use super::*;

#[tokio::test]
async fn no_page_shows_a_players_own_song_or_their_private_room() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let song: Song = ann.upload("?name=Lullaby", &wav(0.5)).await.ok();
    let Verdict { run_id, leaderboard_id, .. } = server.play_pick(&ann, pick(song.id), 900).await;
    let room = ann.open_room(pick(song.id)).await;
    let _member = Socket::join(&ann, &room).await;
    let code = room.code.to_string();
    for (path, status) in [
        (format!("/runs/{run_id}"), 200),
        (format!("/leaderboards/{leaderboard_id}"), 200),
        (format!("/players/{}", ann.id()), 200),
        ("/races".into(), 200),
        (format!("/live/{code}"), 404),
    ] {
        let (found, text) = server.stranger.page(&path).await;
        assert_eq!((found, text.contains("Lullaby")), (status, false), "{path}");
    }
    let invite = server.stranger.page(&format!("/join/{code}")).await.1;
    assert_eq!(invite.replace(&code, "ZZZZZ"), server.stranger.page("/join/ZZZZZ").await.1);
}

#[tokio::test]
async fn the_daily_puzzles_boards_and_tomorrow_stay_hidden_until_midnight() {
    let server = TestServer::start().await;
    let run = server.play_pick(&server.person("Ann").await, Pick::DailyPuzzle, 900).await.run_id;
    let shown = async || {
        let boards = server.stranger.page(&format!("/runs/{run}")).await.1.contains("<svg");
        (boards, server.stranger.page("/daily/2031-02-01").await.0)
    };
    assert_eq!(shown().await, (false, 404));
    server.pass(DAY);
    assert_eq!(shown().await, (true, 200));
}

#[tokio::test]
async fn a_broken_link_gets_a_page_that_says_so() {
    let server = TestServer::start().await;
    for (path, status, cause) in [
        ("/nowhere/at/all", 404, "There is no such page."),
        ("/runs/12ab", 400, "This link is not whole"),
        ("/players/0000000000000000", 404, "There is no such player."),
        ("/assets/..%2Fpackage.json", 404, "There is no such file."),
    ] {
        let (found, text) = server.stranger.page(path).await;
        assert!(found == status && text.contains(cause), "{path}: {found} {text}");
    }
}

#[tokio::test]
async fn a_puzzle_quick_matchs_run_and_leaderboard_are_titled_as_a_puzzle() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let queue =
        Queue { mode: Mode::Puzzle, difficulty: Difficulty::ALL[1], lanes: Default::default() };
    let room: RoomAddress = ann.post("/quick-match/bot", &queue).await.ok();
    let (mut first, mut second) =
        (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    start_race([&mut first, &mut second]).await;
    let Verdict { run_id, leaderboard_id, .. } =
        server.play_pick(&ann, Pick::Room { code: room.code }, 900).await;
    for path in [format!("/runs/{run_id}"), format!("/leaderboards/{leaderboard_id}")] {
        let text = server.stranger.page(&path).await.1;
        assert!(text.contains("<title>Puzzle race") && !text.contains("own song"), "{path}");
    }
}
