//! Generated charts on four and six lanes.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::run::Mode;
use serde_json::json;

use super::*;

const HARD: Difficulty = Difficulty::ALL[2];

#[tokio::test]
async fn each_lane_count_has_its_own_daily_leaderboards_beside_the_one_puzzle() {
    let server = TestServer::start().await;
    let (ann, eight) =
        (server.person("Ann").await, server.stranger.get("/daily").await.ok::<Daily>());
    let verdict =
        server.play_pick(&ann, Pick::daily(Mode::Rhythm, HARD, LaneCount::FOUR), 900).await;
    let four: Daily = ann.get("/daily?lanes=4").await.ok();
    assert_eq!((four.courses.len(), &four.courses[5]), (6, &eight.courses[5]));
    assert_eq!(
        (four.results[2].lanes, four.results[2].leaderboard_id),
        (LaneCount::FOUR, verdict.leaderboard_id)
    );
    assert!(four.results[2].entry.is_some() && four.streak.unwrap().played_today);
    assert!(eight.courses.iter().all(|course| course.leaderboard_id != verdict.leaderboard_id));
    assert!(server.stranger.page("/daily?lanes=4").await.1.contains("Hard · 4 lanes"));
    ann.get("/daily?lanes=7").await.assert_refused(400, ErrorCode::Malformed);
}

#[tokio::test]
async fn a_day_that_was_stored_with_eight_lanes_gains_the_others_and_keeps_its_own() {
    let server = TestServer::start().await;
    let before: Daily = server.stranger.get("/daily").await.ok();
    sqlx::query("DELETE FROM dailies WHERE position > 5")
        .execute(&mut server.database().await)
        .await
        .unwrap();
    let server = server.restart(&mut []).await;
    let six: Daily = server.stranger.get("/daily?lanes=6").await.ok();
    assert_eq!(
        (six.courses[0].variant.lanes, &six.courses[0].song),
        (LaneCount::SIX, &before.courses[0].song)
    );
    assert_eq!(server.stranger.get("/daily").await.ok::<Daily>().courses, before.courses);
}

#[tokio::test]
async fn a_quick_match_pairs_only_players_of_the_same_lanes() {
    let server = TestServer::start().await;
    let search = async |name: &str, lanes: u8| {
        let queue = json!({ "mode": "rhythm", "difficulty": 2, "lanes": lanes });
        let player = server.person(name).await;
        (player.call("PUT", "/quick-match", &queue).await, player)
    };
    assert_eq!(search("Ann", 4).await.0.ok::<Search>().room, None);
    assert_eq!(search("Bob", 6).await.0.ok::<Search>().room, None);
    search("Dee", 5).await.0.assert_refused(400, ErrorCode::Malformed);
    let (found, cat) = search("Cat", 4).await;
    let mut socket = socket::Socket::join(&cat, &found.ok::<Search>().room.unwrap()).await;
    assert_eq!(socket.view(|_| true).await.course.variant.lanes, LaneCount::FOUR);
}
