//! A player's days: attempts, percentiles, streaks and days gone by.

use pulsegrid_shared::LaneCount;

use super::*;

const EASY: Difficulty = Difficulty::ALL[0];
const SONG: Pick = Pick::Daily { difficulty: EASY, lanes: LaneCount::EIGHT };

async fn daily(player: &Caller) -> Daily {
    player.get("/daily").await.ok()
}

#[tokio::test]
async fn the_daily_tells_a_player_their_attempts_and_percentile() {
    let server = TestServer::start().await;
    for (name, skill) in [("Bob", 950), ("Cat", 400), ("Dan", 300)] {
        server.play_pick(&server.person(name).await, SONG, skill).await;
    }
    let ann = server.person("Ann").await;
    ann.ticket(SONG).await;
    let verdict = server.play_pick(&ann, SONG, 800).await;
    let results = daily(&ann).await.results;
    let DailyResult { attempts, total, top_percent, entry, .. } = results[0].clone();
    assert_eq!((attempts, total, top_percent, entry), (2, 4, Some(50), verdict.entry));
    assert_eq!((results[1].attempts, &results[1].entry), (0, &None));
    let anyone = daily(&server.stranger).await;
    assert_eq!((anyone.results[0].total, anyone.results[0].attempts, anyone.streak), (4, 0, None));
}

#[tokio::test]
async fn a_streak_lasts_through_the_next_day_and_a_past_day_cannot_mend_it() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let streak = async || {
        let Streak { current, longest, played_today } = daily(&ann).await.streak.unwrap();
        (current, longest, played_today)
    };
    assert_eq!(streak().await, (0, 0, false));
    server.play_pick(&ann, SONG, 800).await;
    server.pass(DAY);
    assert_eq!(streak().await, (1, 1, false));
    server.play_pick(&ann, Pick::DailyPuzzle, 800).await;
    assert_eq!(streak().await, (2, 2, true));
    server.pass(DAY + DAY);
    let date = Date::of(server.now()).plus_days(-1);
    for difficulty in [Some(EASY), None] {
        let verdict = server
            .play_pick(&ann, Pick::PastDaily { date, difficulty, lanes: Default::default() }, 800)
            .await;
        assert_eq!((verdict.unranked, verdict.total), (Some(Unranked::PastDay), 0));
    }
    assert_eq!(streak().await, (0, 2, false));
    server.play_pick(&ann, SONG, 800).await;
    assert_eq!(streak().await, (1, 2, true));
}

#[tokio::test]
async fn the_calendar_runs_from_its_first_day_to_today_with_each_days_own_courses() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let (first, course) = (daily(&ann).await, ann.ticket(Pick::DailyPuzzle).await.course);
    let entry = server.play_pick(&ann, SONG, 800).await.entry;
    server.pass(DAY + DAY);

    let february: Calendar = ann.get("/daily/calendar").await.ok();
    assert!(february.days.iter().map(|day| day.date.to_string()).eq(["2031-02-01", "2031-02-02"]));
    let january: Calendar = ann.get("/daily/calendar?month=2031-01-15").await.ok();
    let played = &january.days[30];
    assert_eq!(
        (played.date, played.results.len(), &played.results[0].entry),
        (first.date, 2, &entry)
    );
    for month in ["2030-12-01", "2031-03-01", "9999-12-01"] {
        assert_eq!(
            ann.get(&format!("/daily/calendar?month={month}")).await.ok::<Calendar>().days,
            []
        );
    }
    let past: Daily = ann.get("/daily/2031-01-31").await.ok();
    assert_eq!((past.courses, past.remaining), (first.courses, Millis::ZERO));
    let again = ann
        .ticket(Pick::PastDaily { date: first.date, difficulty: None, lanes: Default::default() })
        .await;
    assert_eq!((again.course, again.unranked), (course, Some(Unranked::PastDay)));
    ann.get("/daily/2030-12-31").await.assert_refused(404, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_daily_puzzle_that_earns_nothing_keeps_the_streak_and_one_only_opened_does_not() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    for (boards, reason) in [(0, Unranked::NoPoints), (1, Unranked::Late)] {
        let ticket = ann.ticket(Pick::DailyPuzzle).await;
        assert!(!daily(&ann).await.streak.unwrap().played_today);
        let run =
            if boards == 0 { submission(&ticket, vec![]) } else { run_of_levels(&ticket, 900, 1) };
        server.pass(Millis::from_seconds(60));
        assert_eq!(ann.submit(&run).await.ok::<Verdict>().unranked, Some(reason));
        server.pass(DAY);
    }
    assert_eq!(daily(&ann).await.streak.unwrap().current, 2);
}
