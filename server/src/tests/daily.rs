use tempfile::TempDir;

use super::socket::Socket;
use pulsegrid_shared::LaneCount;

use super::*;

const HOUR: i32 = 60 * 60;
const PICK: Pick = Pick::Daily { difficulty: Difficulty::ALL[1], lanes: LaneCount::EIGHT };

async fn daily(server: &TestServer) -> Daily {
    server.stranger.get("/daily").await.ok()
}

#[tokio::test]
async fn two_players_get_the_same_course_and_another_the_next_utc_day() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (today, first) = (daily(&server).await, ann.ticket(PICK).await);
    assert_eq!((&*today.date.to_string(), &*today.ends_at), ("2031-01-31", "2031-02-01T00:00:00Z"));
    assert_eq!((today.remaining, today.local), (Millis::from_seconds(12 * HOUR), false));
    assert_eq!(first.summary, today.courses[1]);

    server.pass(today.remaining - Millis(1));
    assert_eq!(bob.ticket(PICK).await.course, first.course);
    server.pass(Millis(1));
    assert_ne!(bob.ticket(PICK).await.summary.song, first.summary.song);
    assert_eq!(daily(&server).await.date.to_string(), "2031-02-01");
}

#[tokio::test]
async fn every_course_has_an_empty_leaderboard_as_soon_as_it_is_listed() {
    let server = TestServer::start().await;
    let courses = daily(&server).await.courses;
    let charts = Difficulty::ALL.map(|difficulty| (Mode::Rhythm, Some(difficulty), true));
    let kinds = courses.iter().map(|c| (c.mode, c.difficulty, c.song.is_some()));
    assert!(kinds.eq(charts.into_iter().chain([(Mode::Puzzle, None, false)])));
    for course in courses {
        assert_eq!(server.stranger.leaderboard(course.leaderboard_id, "").await.total, 0);
    }
}

#[tokio::test]
async fn fresh_servers_differ_unless_local_and_a_restart_changes_nothing() {
    let (one, other) = (TestServer::start().await, TestServer::start().await);
    let first = daily(&one).await;
    assert_ne!(first.courses[0].song, daily(&other).await.courses[0].song);
    assert_eq!(daily(&one.restart(&mut []).await).await, first);

    let local =
        async || daily(&TestServer::start_with(TempDir::new().unwrap(), true, START).await).await;
    let shared = local().await;
    assert!(shared.local);
    assert_eq!(local().await, shared);
}

#[tokio::test]
async fn a_run_that_crosses_midnight_counts_for_its_tickets_day() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    server.pass(Millis::from_seconds(12 * HOUR - 60));
    let (yesterday, ticket) = (daily(&server).await, ann.ticket(PICK).await);
    server.pass(Millis::from_seconds(10 * 60));
    ann.submit(&run_of(&ticket, 900)).await.ok::<Verdict>();
    for (day, total) in [(yesterday, 1), (daily(&server).await, 0)] {
        assert_eq!(ann.leaderboard(day.courses[1].leaderboard_id, "").await.total, total);
    }
}

#[tokio::test]
async fn todays_chart_counts_for_the_daily_however_it_is_picked_and_only_today() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let listed = daily(&server).await.courses.remove(1);
    assert_ne!(listed.leaderboard_id, listed.id.into());
    let (song, difficulty) = (listed.song.unwrap().id, Difficulty::ALL[1]);
    let by_song = |seed| Pick::song(song, difficulty, Seed(seed));
    let room = ann.open_room(PICK).await;
    let _member = Socket::join(&ann, &room).await;
    let picks = [by_song(0), Pick::course(listed.id), Pick::Room { code: room.code }];
    let leaderboards = async || {
        let charts: Vec<CourseSummary> = ann.get(&format!("/songs/{song}/charts")).await.ok();
        let mut leaderboards = vec![charts[1].leaderboard_id];
        for pick in picks {
            leaderboards.push(ann.ticket(pick).await.summary.leaderboard_id);
        }
        leaderboards
    };
    assert_eq!(leaderboards().await, [listed.leaderboard_id; 4]);
    let reroll = ann.ticket(by_song(1)).await.summary;
    assert_eq!(reroll.leaderboard_id, reroll.id.into());
    server.play_pick(&ann, picks[1], 800).await;
    assert_eq!(ann.get("/daily").await.ok::<Daily>().streak.unwrap().current, 1);

    server.pass(Millis::from_seconds(12 * HOUR));
    assert_eq!(leaderboards().await, [listed.id.into(); 4]);
}
