//! Playing what a leaderboard or a replay names.

use super::*;

async fn subject(viewer: &Caller, verdict: &Verdict) -> Subject {
    viewer.get(&format!("/leaderboards/{}/subject", verdict.leaderboard_id)).await.ok()
}

#[tokio::test]
async fn a_leaderboards_pick_leads_back_to_it() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let rerolled = Pick::song(composed(1, 8), Difficulty::ALL[2], Seed(9));
    for pick in [
        rerolled,
        Pick::Daily { difficulty: Difficulty::ALL[1], lanes: Default::default() },
        Pick::DailyPuzzle,
        Pick::Ladder,
    ] {
        let first = server.play_pick(&ann, pick, 900).await;
        let pick = subject(&server.stranger, &first).await.pick.unwrap();
        let second = server.play_pick(&bob, pick, 800).await;
        assert_eq!((second.leaderboard_id, second.total), (first.leaderboard_id, 2), "{pick:?}");
    }
}

#[tokio::test]
async fn the_daily_puzzles_id_is_like_any_wrong_guess_until_its_day_ends_and_then_unranked() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let ticket = ann.ticket(Pick::DailyPuzzle).await;
    let pick = Pick::course(ticket.course.id());
    let guess = Pick::course(pulsegrid_shared::CourseId([7; 16]));
    let (hidden, unknown) = (bob.post("/tickets", &pick).await, bob.post("/tickets", &guess).await);
    assert_eq!((hidden.status, hidden.body), (404, unknown.body));
    server.pass(DAY);
    assert_eq!(bob.ticket(pick).await.course, ticket.course);
    assert_eq!(server.play_pick(&bob, pick, 900).await.unranked, Some(Unranked::KnownBoards));
    bob.post("/rooms", &pick).await.assert_refused(400, ErrorCode::Malformed);
}

#[tokio::test]
async fn only_those_who_sent_a_file_learn_its_title_from_its_leaderboard() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let song: Song = ann.upload("?name=Lullaby", &wav(0.5)).await.ok();
    let verdict = server.play_pick(&ann, pick(song.id), 900).await;
    let own = subject(&ann, &verdict).await;
    assert_eq!(ann.ticket(own.pick.unwrap()).await.summary.song, Some(song.clone()));
    for viewer in [&bob, &server.stranger] {
        assert_eq!(
            subject(viewer, &verdict).await,
            Subject { song: None, pick: None, ..own.clone() }
        );
    }
    let charts: Vec<CourseSummary> = ann.get(&format!("/songs/{}/charts", song.id)).await.ok();
    assert_eq!(charts[3].leaderboard_id, verdict.leaderboard_id);
}
