//! An event from before it opens until its standings are final.

use super::*;

#[tokio::test]
async fn a_server_with_no_configuration_has_a_weekly_and_a_season_and_new_ones_when_those_end() {
    let server = TestServer::start().await;
    let names = |events: Vec<EventSummary>| {
        events.into_iter().map(|event| (event.name, event.phase)).collect::<Vec<_>>()
    };
    let (open, upcoming) = (EventPhase::Open, EventPhase::Upcoming);
    let listed = server.stranger.events().await;
    let weekly = server.stranger.event(listed[0].id).await;
    // That week ends in February, and counts in its season.
    assert_eq!(
        names(listed),
        [
            ("Week of 27 January 2031".into(), open),
            ("January 2031 season".into(), open),
            ("February 2031 season".into(), upcoming)
        ]
    );
    let shape =
        |one: &EventCourse| (one.mode, one.leaderboards.len(), one.lanes.len(), one.attempts);
    let song = (Mode::Rhythm, 5, 3, Some(5));
    assert_eq!(
        weekly.courses.iter().map(shape).collect::<Vec<_>>(),
        [song, song, song, (Mode::Puzzle, 1, 1, Some(1))]
    );

    server.pass_until(weekly.summary.ends_at + HOUR + HOUR);
    let listed = server.stranger.events().await;
    assert_ne!(server.stranger.event(listed[0].id).await.courses[0].song, weekly.courses[0].song);
    assert_eq!(
        names(listed),
        [
            ("Week of 3 February 2031".into(), open),
            ("February 2031 season".into(), open),
            ("Week of 27 January 2031".into(), EventPhase::Over),
            ("January 2031 season".into(), EventPhase::Over)
        ]
    );
}

#[tokio::test]
async fn nothing_tells_of_an_events_courses_before_it_opens() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.person("Bob").await);
    let song = server.library_song("Hush", 0.5).await;
    let courses = vec![any_way(pick(song.id)), NewEventCourse::Fresh { mode: Mode::Puzzle }];
    let starts_at = Some(server.now() + HOUR);
    let id = ann.make_event(&NewEvent { starts_at, courses, ..cup(&server) }).await;
    let shown = async || {
        let mut all = String::new();
        for path in ["/events", &format!("/events/{id}")] {
            all += &server.stranger.page(path).await.1;
        }
        for path in
            ["/events".into(), format!("/events/{id}"), format!("/events/{id}/standings.csv")]
        {
            all += std::str::from_utf8(&bob.get(&path).await.body).unwrap();
        }
        all
    };
    assert!(!shown().await.contains("Hush"));
    for pick in [attempt(id, 0, 2), practice(id, 0), attempt(id, 1, 0)] {
        bob.post("/tickets", &pick).await.assert_refused(409, ErrorCode::WrongPhase);
    }
    for part in ["song", "analysis"] {
        let reply = bob.get(&format!("/events/{id}/courses/0/{part}")).await;
        reply.assert_refused(409, ErrorCode::WrongPhase);
    }

    server.pass(HOUR);
    assert!(shown().await.contains("Hush"));
    assert_eq!(bob.get(&format!("/events/{id}/courses/0/song")).await.body, wav(0.5));
    assert_eq!(bob.ticket(attempt(id, 0, 2)).await.summary.song.unwrap().title, "Hush");
}

#[tokio::test]
async fn the_leaderboards_of_an_event_do_not_follow_from_its_id() {
    let mut weeklies = Vec::new();
    for _ in 0..2 {
        let server = TestServer::start().await;
        weeklies.push(server.stranger.event(server.stranger.events().await[0].id).await);
    }
    let [one, other] = [0, 1].map(|index| weeklies[index].courses[0].leaderboards[0].id);
    assert_eq!(weeklies[0].summary.id, weeklies[1].summary.id);
    assert_ne!(one, other);
}

#[tokio::test]
async fn attempts_are_shared_by_difficulties_and_lanes_and_practice_and_retries_cost_none() {
    let server = TestServer::start().await;
    let ann = server.organiser("Ann").await;
    let id = ann.make_event(&NewEvent { attempts: Some(3), ..cup(&server) }).await;
    let on_four = json!({"kind": "event", "event": id, "position": 0, "difficulty": 0, "lanes": 4});
    let first: Ticket = ann.post("/tickets?key=k", &on_four).await.ok();
    assert_eq!(first.course.content().lanes(), Some(LaneCount::FOUR));
    assert_eq!(ann.post("/tickets?key=k", &on_four).await.ok::<Ticket>().id, first.id);
    let practised = server.play_pick(&ann, practice(id, 0), 900).await;
    assert_eq!(practised.unranked, Some(Unranked::Practice));
    assert_eq!(ann.event(id).await.courses[0].attempts_left(), Some(2));

    let picks = [0, 1, 2, 3, 4].map(|difficulty| attempt(id, 0, difficulty));
    let replies =
        futures_util::future::join_all(picks.iter().map(|it| ann.post("/tickets", it))).await;
    let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
    statuses.sort();
    assert_eq!(statuses, [200, 200, 403, 403, 403]);
    // The first ticket is still good, and so is a repeat of its request.
    assert_eq!(ann.post("/tickets?key=k", &on_four).await.ok::<Ticket>().id, first.id);
    assert_eq!(ann.submit(&run_of(&first, 900)).await.ok::<Verdict>().unranked, None);
    assert_eq!(server.stranger.standings(id, "").await.total, 1);
}

#[tokio::test]
async fn boards_have_one_attempt_and_stay_secret_from_those_who_have_not_taken_it() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.person("Bob").await);
    let courses = vec![NewEventCourse::Fresh { mode: Mode::Puzzle }];
    let id = ann.make_event(&NewEvent { courses, attempts: Some(9), ..cup(&server) }).await;
    ann.post("/tickets", &practice(id, 0)).await.assert_refused(403, ErrorCode::Forbidden);
    let verdict = server.play_pick(&ann, attempt(id, 0, 0), 900).await;
    ann.post("/tickets", &attempt(id, 0, 0)).await.assert_refused(403, ErrorCode::Forbidden);
    let course = ann.ticket(practice(id, 0)).await.summary.id;

    // Levels 4, 8, 12, 18 and 26 are each worth at most 4 × (2,000 + 500 × level).
    let points = u64::from(verdict.score) * 1_000_000 / 176_000;
    assert_eq!(u64::from(ann.event(id).await.own.unwrap().points), points);
    let replay = format!("/runs/{}/replay", verdict.run_id);
    bob.get(&replay).await.assert_refused(403, ErrorCode::Forbidden);
    bob.post("/tickets", &Pick::course(course)).await.assert_refused(404, ErrorCode::NotFound);
    server.pass(DAY);
    assert_eq!(bob.get(&replay).await.status, 200);
    assert_eq!(bob.ticket(practice(id, 0)).await.summary.id, course);
}

#[tokio::test]
async fn a_run_that_began_in_time_has_an_hour_to_arrive_and_then_the_winner_is_kept() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.person("Bob").await);
    let event = cup(&server);
    let id = ann.make_event(&event).await;
    server.pass_until(event.ends_at + Millis(-1));
    let (prompt, tardy) =
        (ann.ticket(attempt(id, 0, 0)).await, bob.ticket(attempt(id, 0, 4)).await);
    server.pass(Millis(1));
    bob.post("/tickets", &attempt(id, 0, 4)).await.assert_refused(409, ErrorCode::WrongPhase);

    server.pass(HOUR);
    assert_eq!(ann.submit(&run_of(&prompt, 800)).await.ok::<Verdict>().unranked, None);
    assert_eq!(ann.event(id).await.summary.phase, EventPhase::Closing);
    assert_eq!(ann.awards(&ann).await, [""; 0]);
    server.pass(Millis(1));
    let verdict: Verdict = bob.submit(&run_of(&tardy, 900)).await.ok();
    assert_eq!(verdict.unranked, Some(Unranked::EventOver));

    server.pass(HOUR);
    assert_eq!(server.stranger.awards(&ann).await, ["Friday cup: Winner"]);
    assert_eq!(ann.event(id).await.summary.phase, EventPhase::Over);
    assert_eq!(places(&ann.standings(id, "").await), [(1, "Ann")]);
    assert!(server.stranger.page(&format!("/players/{}", ann.id())).await.1.contains("Friday cup"));
}

#[tokio::test]
async fn time_when_the_server_was_down_does_not_count_towards_that_hour() {
    let server = TestServer::start().await;
    let mut ann = server.organiser("Ann").await;
    let event = cup(&server);
    let id = ann.make_event(&event).await;
    server.pass_until(event.ends_at + Millis(-1000));
    let ticket = ann.ticket(attempt(id, 0, 0)).await;
    let server = server.restart_after(Millis::from_seconds(5 * 60 * 60), &mut [&mut ann]).await;
    assert_eq!(ann.event(id).await.summary.phase, EventPhase::Closing);
    assert_eq!(ann.submit(&run_of(&ticket, 800)).await.ok::<Verdict>().unranked, None);
    server.pass(HOUR + HOUR);
    assert_eq!(ann.awards(&ann).await, ["Friday cup: Winner"]);
}
