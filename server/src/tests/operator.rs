//! What an operator does beside a running server.

use pulsegrid_shared::run::Replay;

use super::sessions::sign_in;
use super::*;

#[tokio::test]
async fn only_a_persons_ranked_run_that_is_too_even_is_flagged() {
    let server = TestServer::start().await;
    let (song, operator) = (pick(composed(1, 30)), server.operator().await);
    let (ann, bot) = (server.person("Ann").await, server.sign_up("Bot", League::Bots).await);
    // Skill 900 scatters by 9 ms, as a very good player does, and 980 by 2 ms.
    server.play_pick(&ann, song, 900).await;
    server.play_pick(&ann, Pick::DailyPuzzle, 900).await;
    server.play_pick(&bot, song, 1000).await;
    let even = server.play_pick(&ann, song, 980).await;
    assert!(even.personal_best);

    let ticket = ann.ticket(Pick::Ladder).await;
    let mut run = run_of_levels(&ticket, 1000, 8);
    (1..).zip(&mut run.play.moves).for_each(|(beat, next)| next.at = Millis(2000 * beat));
    let metronome = server.play_out(&ann, &ticket, &run, server.now()).await;

    let flagged =
        async || operator.flagged_runs(10).await.unwrap().into_iter().map(|run| run.run_id);
    assert_eq!(flagged().await.collect::<Vec<_>>(), [metronome.run_id, even.run_id]);
    operator.remove_score(even.run_id).await.unwrap();
    assert!(flagged().await.eq([metronome.run_id]));
}

#[tokio::test]
async fn a_removed_score_gives_way_to_the_next_best_whose_replay_anyone_can_verify() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let (honest, removed) = (server.play(&ann, 700).await, server.play(&ann, 1000).await);
    server.operator().await.remove_score(removed.run_id).await.unwrap();
    let entries = server.stranger.leaderboard(honest.leaderboard_id, "").await.entries;
    assert_eq!(entries, [honest.entry.unwrap()]);
    let replay = server.stranger.get(&format!("/runs/{}/replay", entries[0].run_id)).await;
    assert_eq!(Replay::from_bytes(&replay.body).unwrap().verify().unwrap().score, entries[0].score);
    let summary: RunSummary = ann.get(&format!("/runs/{}", removed.run_id)).await.ok();
    assert_eq!((summary.unranked, summary.rank), (Some(Unranked::Removed), None));
}

#[tokio::test]
async fn a_ban_hides_a_player_and_stops_their_play_but_not_their_export() {
    let server = TestServer::start().await;
    let (ann, operator) = (server.person("Ann").await, server.operator().await);
    let verdict = server.play(&ann, 900).await;
    let page = server.stranger.leaderboard(verdict.leaderboard_id, "").await;
    operator.set_banned("ann", true).await.unwrap();
    ann.post("/tickets", &short_song()).await.assert_refused(403, ErrorCode::Banned);
    ann.get("/accounts/me/export").await.ok::<Value>();
    assert_eq!(server.stranger.leaderboard(verdict.leaderboard_id, "").await.total, 0);
    let (player, run) = (format!("/players/{}", ann.id()), format!("/runs/{}", verdict.run_id));
    for path in [format!("{player}/runs"), format!("{run}/replay"), player, run] {
        server.stranger.get(&path).await.assert_refused(404, ErrorCode::NotFound);
    }
    operator.set_banned(&ann.id().to_string(), false).await.unwrap();
    assert_eq!(server.stranger.leaderboard(verdict.leaderboard_id, "").await, page);
}

#[tokio::test]
async fn a_reset_password_is_the_only_way_back_in() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let (_, password) = server.operator().await.reset_password("Ann").await.unwrap();
    ann.get("/accounts/me").await.assert_refused(401, ErrorCode::Unauthorized);
    assert_eq!(
        sign_in(&server, "Ann", password.reveal()).await.ok::<Account>().player.id,
        ann.id()
    );
}

#[tokio::test]
async fn anyone_may_play_a_library_song_until_it_is_removed() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, server.library_song("曲 one", 0.5).await);
    assert_eq!((&*song.title, song.in_library), ("曲 one", true));
    assert_eq!(
        server.stranger.get("/library").await.ok::<Vec<Song>>(),
        std::slice::from_ref(&song)
    );
    assert_eq!(ann.get(&format!("/songs/{}/audio", song.id)).await.body, wav(0.5));
    assert!(server.play_pick(&ann, pick(song.id), 900).await.personal_best);
    let room: RoomAddress = ann.post("/rooms?listed=true", &pick(song.id)).await.ok();
    assert!(socket::Socket::watch(&server.stranger, &room).await.is_ok());

    let SongId::File(hash) = song.id else { panic!("it is a file") };
    server.operator().await.remove_song(hash).await.unwrap();
    ann.post("/tickets", &pick(song.id)).await.assert_refused(404, ErrorCode::NotFound);
    assert!(!server.kept_files().contains(&hash.to_string()));
}
