//! Who may make an event, of what, and who then sees it.

use super::*;

#[tokio::test]
async fn only_players_whom_the_operator_allows_make_events_and_within_the_limits() {
    let server = TestServer::start().await;
    let (ann, operator, cup) = (server.person("Ann").await, server.operator().await, cup(&server));
    ann.post("/events", &cup).await.assert_refused(403, ErrorCode::Forbidden);
    operator.set_organiser("ann", true).await.unwrap();
    assert!(ann.get("/events").await.ok::<EventList>().may_organise);

    let boards = Pick::course(ann.ticket(Pick::Ladder).await.summary.id);
    let (far, like) = (Timestamp(i64::MAX), || cup.clone());
    for (event, cause) in [
        (NewEvent { name: " \u{200b} ".into(), ..like() }, "name"),
        (NewEvent { name: "x".repeat(61), ..like() }, "name"),
        (NewEvent { courses: Vec::new(), ..like() }, "1 to 16 courses"),
        (NewEvent { courses: vec![any_way(short_song()); 17], ..like() }, "1 to 16 courses"),
        (NewEvent { attempts: Some(0), ..like() }, "attempt"),
        (NewEvent { ends_at: server.now(), ..like() }, "must end"),
        (NewEvent { ends_at: Timestamp(i64::MIN), ..like() }, "must end"),
        (NewEvent { ends_at: far, ..like() }, "must end"),
        (NewEvent { starts_at: Some(far), ends_at: far, ..like() }, "starts within"),
        (NewEvent { courses: vec![as_it_is(Pick::Ladder)], ..like() }, "takes a song"),
        (NewEvent { courses: vec![as_it_is(boards)], ..like() }, "must be fresh"),
    ] {
        let said = ann.post("/events", &event).await.assert_refused(400, ErrorCode::Malformed);
        assert!(said.contains(cause), "{said}");
    }
    let small = NewEvent { courses: vec![as_it_is(short_song())], ..like() };
    for _ in 0..20 {
        ann.make_event(&small).await;
    }
    ann.post("/events", &small).await.assert_refused(413, ErrorCode::TooLarge);
    operator.set_organiser("ann", false).await.unwrap();
    ann.post("/events", &small).await.assert_refused(403, ErrorCode::Forbidden);
}

#[tokio::test]
async fn a_private_event_of_a_persons_chart_is_only_for_those_with_its_link() {
    let server = TestServer::start().await;
    let (ann, bob, cat) =
        (server.organiser("Ann").await, server.person("Bob").await, server.person("Cat").await);
    let song: Song = ann.upload("?name=Demo%20tape", &wav(0.5)).await.ok();
    let chart: CourseSummary =
        ann.post("/courses", &imports::imported(&ann, song.id).await).await.ok();
    let ends_at = Timestamp(server.now().0 + 60 * i64::from(DAY.0));
    let event =
        NewEvent { courses: vec![as_it_is(Pick::course(chart.id))], ends_at, ..cup(&server) };
    let said = ann.post("/events", &event).await.assert_refused(400, ErrorCode::Malformed);
    assert!(said.contains("must be private"), "{said}");
    let id = ann.make_event(&NewEvent { is_private: true, ..event }).await;

    // Longer than unused audio and unplayed charts are otherwise kept.
    let audio = format!("/events/{id}/courses/0/song");
    assert_eq!(bob.get(&audio).await.status, 200);
    server.pass_until(ends_at + Millis(-DAY.0));
    server.app.tidy().await.unwrap();
    assert_eq!(bob.get(&audio).await.body, wav(0.5));
    let verdict = server.play_pick(&bob, attempt(id, 0, 0), 900).await;
    assert_eq!(bob.event(id).await.own.unwrap().points, verdict.score);
    server.pass(DAY + DAY);

    let lists = async |player: &Caller| player.events().await.iter().any(|event| event.id == id);
    assert_eq!([lists(&ann).await, lists(&bob).await, lists(&cat).await], [true, true, false]);
    assert_eq!((bob.awards(&bob).await.len(), cat.awards(&bob).await.len()), (1, 0));
    let (run, leaderboard) = (verdict.run_id, verdict.leaderboard_id);
    let leads_to_it = async |viewer: &Caller| {
        let runs = viewer.get(&format!("/players/{}/runs", bob.id())).await.body;
        std::str::from_utf8(&runs).unwrap().contains(&run.to_string())
    };
    assert_eq!([leads_to_it(&bob).await, leads_to_it(&cat).await], [true, false]);
    let mut seen = String::new();
    for path in [
        format!("/players/{}", bob.id()),
        format!("/runs/{run}"),
        format!("/leaderboards/{leaderboard}"),
        "/events".into(),
    ] {
        let (status, page) = server.stranger.page(&path).await;
        assert_eq!(status, 200, "{path}");
        seen += &page;
        seen += std::str::from_utf8(&cat.get(&path).await.body).unwrap();
    }
    seen +=
        std::str::from_utf8(&cat.get(&format!("/leaderboards/{leaderboard}/subject")).await.body)
            .unwrap();
    for secret in [&id.to_string(), "Friday cup", "Demo tape"] {
        assert!(!seen.contains(secret), "{secret}");
    }
    let replay = format!("/runs/{run}/replay");
    assert_eq!((bob.get(&replay).await.status, cat.get(&replay).await.status), (200, 403));
}

#[tokio::test]
async fn an_event_that_is_called_off_no_longer_keeps_its_file() {
    let server = TestServer::start().await;
    let ann = server.organiser("Ann").await;
    let Song { id: song, file: Some(hash), .. } = ann.upload("?name=Demo", &wav(0.5)).await.ok()
    else {
        panic!("an upload is a file")
    };
    let (courses, days) = (vec![any_way(pick(song))], |days| days * i64::from(DAY.0));
    let (start, ends_at) = (server.now().0, Timestamp(server.now().0 + days(90)));
    let id = ann.make_event(&NewEvent { courses, ends_at, is_private: true, ..cup(&server) }).await;
    server.pass_until(Timestamp(start + days(60)));
    let is_kept = async || {
        server.app.tidy().await.unwrap();
        server.app.store.object_of(hash).await.unwrap().is_some()
    };
    assert!(is_kept().await);
    assert_eq!(ann.send("DELETE", &format!("/events/{id}"), ()).await.status, 204);
    assert!(!is_kept().await);
}

#[tokio::test]
async fn calling_an_event_off_takes_its_standings_and_leaves_its_runs() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.organiser("Bob").await);
    let [called_off, ended] =
        [ann.make_event(&cup(&server)).await, ann.make_event(&cup(&server)).await];
    let run = server.play_pick(&bob, attempt(called_off, 0, 1), 900).await.run_id;
    server.play_pick(&bob, attempt(ended, 0, 1), 800).await;
    let remove =
        async |player: &Caller, id| player.send("DELETE", &format!("/events/{id}"), ()).await;
    remove(&bob, called_off).await.assert_refused(403, ErrorCode::Forbidden);
    assert_eq!(remove(&ann, called_off).await.status, 204);
    for path in ["", "/standings", "/standings?division=1", "/standings.csv"] {
        bob.get(&format!("/events/{called_off}{path}"))
            .await
            .assert_refused(404, ErrorCode::NotFound);
    }
    assert_eq!(server.stranger.page(&format!("/runs/{run}")).await.0, 200);

    server.pass(DAY + DAY);
    remove(&ann, ended).await.assert_refused(409, ErrorCode::WrongPhase);
    // An event outlasts its organiser's account, but not the operator's wish.
    assert_eq!(ann.post("/accounts/me/delete", &json!({})).await.status, 204);
    assert_eq!(bob.event(ended).await.summary.organiser, None);
    assert_eq!(bob.awards(&bob).await, ["Friday cup: Winner"]);
    assert_eq!(server.operator().await.remove_event(ended).await.unwrap(), "Friday cup");
    assert_eq!(bob.awards(&bob).await, [""; 0]);
}

#[tokio::test]
async fn a_public_event_can_have_a_persons_chart_of_a_composed_song() {
    use pulsegrid_shared::rhythm::Chart;
    use pulsegrid_shared::run::{Content, Course, Credit};

    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.person("Bob").await);
    let generated = ann.ticket(short_song()).await.course;
    let Content::Rhythm(chart) = generated.content() else { unreachable!() };
    let credit = Credit::new("Mine", "Ann").unwrap();
    let own = Chart::by_person(chart.song(), chart.lanes(), credit, chart.notes().into());
    let sent: CourseSummary = ann.post("/courses", &Course::from(own.unwrap())).await.ok();
    let event = NewEvent { courses: vec![as_it_is(Pick::course(sent.id))], ..cup(&server) };
    let id = ann.make_event(&event).await;
    let verdict = server.play_pick(&bob, attempt(id, 0, 0), 900).await;
    assert!(verdict.score > 0 && bob.event(id).await.own.unwrap().points == verdict.score);
}
