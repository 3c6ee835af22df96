//! What is cleared away, what is not, and an export of much of it.

use std::collections::BTreeSet;

use super::*;

#[tokio::test]
async fn old_tickets_go_with_their_checkpoints_and_unplayed_courses_and_no_player_can_tell() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let climbed = server.play_pick(&ann, Pick::Ladder, 600).await;
    server.play_pick(&ann, Pick::DailyPuzzle, 900).await;
    ann.ticket(Pick::Daily { difficulty: Difficulty::ALL[0], lanes: Default::default() }).await;
    let (given_up, shared) = (ann.ticket(Pick::Ladder).await, ann.ticket(Pick::Ladder).await);
    let run = run_of(&given_up, 600);
    ann.checkpoint(&given_up, checkpoints(&given_up, &run)[0]).await;
    ann.ticket(Pick::course(shared.course.id())).await;
    let song = ann.ticket(short_song()).await;
    let counts = async || (server.count("tickets").await, server.count("courses").await);
    let (tickets, courses) = counts().await;

    server.pass_days(7);
    server.tidy().await;
    assert_eq!(counts().await, (tickets, courses));
    ann.submit(&run).await.assert_refused(410, ErrorCode::TicketExpired);

    server.pass_days(2);
    let live = server.finished_run(&ann, 800).await;
    let paths = [
        format!("/runs/{}/replay", climbed.run_id),
        format!("/leaderboards/{}", climbed.leaderboard_id),
        format!("/players/{}", ann.id()),
        "/daily/calendar".into(),
    ];
    let seen = async || {
        let replies = futures_util::future::join_all(paths.iter().map(|path| ann.get(path))).await;
        replies.iter().map(Reply::ok).collect::<Vec<Value>>()
    };
    let before = seen().await;
    server.tidy().await;
    assert_eq!(seen().await, before);
    assert_eq!(counts().await, (tickets + 1 - 4, courses - 2));
    assert_eq!(server.count("checkpoints").await, 0);
    assert_eq!(ann.submit(&live).await.ok::<Verdict>().unranked, None);
    ann.ticket(Pick::course(song.course.id())).await;
    let unplayed = ann.get(&format!("/leaderboards/{}", shared.course.id())).await;
    unplayed.assert_refused(404, ErrorCode::NotFound);

    assert_eq!(delete(&ann).await.status, 204);
    assert_eq!(counts().await, (0, server.count("dailies").await));
}

#[tokio::test]
async fn rerolls_that_nobody_played_are_cleared_and_can_be_picked_again() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let reroll = |seed| Pick::song(composed(1, 8), Difficulty::ALL[3], Seed(seed));
    let played = server.play_pick(&ann, reroll(0), 900).await;
    let counts = async || (server.count("courses").await, server.count("leaderboards").await);
    let before = counts().await;
    for seed in 1..=120 {
        ann.ticket(reroll(seed)).await;
    }
    server.pass_days(9);
    server.tidy().await;
    assert_eq!(counts().await, before);
    assert_eq!(ann.get(&format!("/runs/{}/replay", played.run_id)).await.status, 200);
    assert_eq!(server.play_pick(&ann, reroll(1), 900).await.unranked, None);
}

#[tokio::test]
async fn an_export_and_pruning_each_reach_every_one_of_many_rows_once() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    ann.ticket(short_song()).await;
    // With the one above, the last page of an export is full.
    sqlx::query(
        "WITH RECURSIVE counted (n) AS (SELECT 1 UNION SELECT n + 1 FROM counted WHERE n < 1999)
         INSERT INTO tickets (id, player_id, course_id, leaderboard_id, issued_at, expires_at)
         SELECT id || n, player_id, course_id, leaderboard_id, issued_at, expires_at + n / 7
         FROM tickets CROSS JOIN counted",
    )
    .execute(&mut server.database().await)
    .await
    .unwrap();
    let export: Value = ann.get("/accounts/me/export").await.ok();
    let tickets = export["tickets"].as_array().unwrap();
    let ids: BTreeSet<_> = tickets.iter().map(|ticket| ticket["id"].as_str()).collect();
    assert_eq!((tickets.len(), ids.len()), (2000, 2000));
    assert_eq!(export["tokens"], json!([{"created_at": START}]));
    server.pass_days(9);
    server.tidy().await;
    assert_eq!(server.count("tickets").await, 0);
}
