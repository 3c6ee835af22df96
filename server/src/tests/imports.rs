//! People's charts: sent by players, and added with the operator's packs.

#[path = "../../../shared/tests/import/support.rs"]
mod support;

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::import::ChartFormat;
use pulsegrid_shared::protocol::limits::CHART_BODY_BYTES;
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::run::{Content, Course, Credit, Modifiers};
use support::{osu, osu_taps, zip};

use super::*;

/// Its notes are 20 ms before the beeps of [`wav`].
fn chart_file(name: &str, lanes: u32) -> String {
    osu("audio.wav", name, lanes, &osu_taps((1..15).map(|beep| 500 * beep - 20)))
        .replace("0,500,4", "-20,500,4")
}

/// Puts a pack with one chart in the server's library.
pub(super) async fn add_pack(server: &TestServer) {
    let (folder, chart) = (tempfile::tempdir().unwrap(), chart_file("Insane", 4));
    let pack = zip(&[("a.osu", chart.as_bytes()), ("audio.wav", &wav(0.4))]);
    std::fs::write(folder.path().join("pack.osz"), pack).unwrap();
    server.operator().await.add_songs(folder.path()).await.unwrap();
}

/// The course that a player's game makes of the chart file.
pub(super) async fn imported(player: &Caller, song: SongId) -> Course {
    let analysis: Analysis = player.get(&format!("/songs/{song}/analysis")).await.ok();
    let file = ChartFormat::Osu.read(chart_file("Insane", 4).as_bytes()).unwrap();
    Chart::imported(song, &analysis, &file.charts[0]).unwrap().into()
}

#[tokio::test]
async fn two_players_with_one_pack_meet_on_one_leaderboard_and_a_third_learns_nothing() {
    let server = TestServer::start().await;
    let (mut verdicts, mut sent) = (Vec::new(), None);
    for name in ["Ann", "Bob"] {
        let player = server.person(name).await;
        let song: Song =
            player.upload("?name=audio&title=Night%20Bus&keep=false", &wav(0.5)).await.ok();
        assert_eq!(song.title, "Night Bus");
        let course = imported(&player, song.id).await;
        let stored: CourseSummary = player.post("/courses", &course).await.ok();
        assert_eq!(stored.id, course.id());
        verdicts.push(
            server
                .play_pick(&player, Pick::course(stored.id), 600 + 300 * verdicts.len() as u16)
                .await,
        );
        sent = Some(course);
    }
    assert_eq!((verdicts[0].leaderboard_id, verdicts[1].total), (verdicts[1].leaderboard_id, 2));

    let (cat, course) = (server.person("Cat").await, sent.unwrap());
    cat.post("/courses", &course).await.assert_refused(404, ErrorCode::NotFound);
    cat.post("/tickets", &Pick::course(course.id())).await.assert_refused(404, ErrorCode::NotFound);
    cat.get(&format!("/courses/{}", course.id())).await.assert_refused(404, ErrorCode::NotFound);
    let song = course.content().song().unwrap();
    assert_eq!(cat.get(&format!("/songs/{song}/imported-charts")).await.ok::<Vec<Course>>(), []);
    let (_, page) = cat.page(&format!("/leaderboards/{}", course.id())).await;
    assert!(page.contains("Bob") && !page.contains("Insane") && !page.contains("Night Bus"));
}

#[tokio::test]
async fn only_a_persons_plain_chart_is_taken_and_its_rating_here_chooses_its_windows() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, server.library_song("Beeps", 0.5).await);
    let course = imported(&ann, song.id).await;
    let mut tight = serde_json::to_value(&course).unwrap();
    tight["content"]["rhythm"]["windows"] = 4.into();
    assert_eq!(ann.post("/courses", &tight).await.ok::<CourseSummary>().id, course.id());

    let mirrored =
        course.with_modifiers(Modifiers::new(Default::default(), true).unwrap()).unwrap();
    let changed = |field: &str, value: Value| {
        let mut json = serde_json::to_value(&course).unwrap();
        json["content"]["rhythm"][field] = value;
        serde_json::from_value::<Course>(json).unwrap()
    };
    let endless = changed("notes", json!([{"time_ms": 500, "lane": 0, "hold_ms": 60_000}]));
    for refused in [
        endless,
        mirrored,
        ann.ticket(pick(song.id)).await.course,
        ann.ticket(Pick::Ladder).await.course,
    ] {
        ann.post("/courses", &refused).await.assert_refused(400, ErrorCode::Malformed);
    }
    let huge = ann.send("POST", "/courses", vec![b' '; CHART_BODY_BYTES + 1]).await;
    huge.assert_refused(413, ErrorCode::TooLarge);
}

#[tokio::test]
async fn a_chart_of_a_composed_song_needs_no_audio_and_its_link_lasts_three_months_unplayed() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let generated = ann.ticket(short_song()).await.course;
    let Content::Rhythm(chart) = generated.content() else { unreachable!() };
    let [played, unplayed] = ["<b>Mine</b>", "Other"].map(|name| {
        let credit = Credit::new(name, "Ann").unwrap();
        Course::from(
            Chart::by_person(chart.song(), chart.lanes(), credit, chart.notes().into()).unwrap(),
        )
    });
    let fetch = async |course: &Course| bob.get(&format!("/courses/{}", course.id())).await;
    for course in [&played, &unplayed] {
        ann.post("/courses", course).await.ok::<CourseSummary>();
        assert_eq!(fetch(course).await.ok::<Course>(), *course);
    }
    fetch(&generated).await.assert_refused(404, ErrorCode::NotFound);
    let verdict = server.play_pick(&bob, Pick::course(played.id()), 800).await;
    assert_eq!((verdict.leaderboard_id, verdict.unranked), (played.id().into(), None));
    let (_, page) = bob.page(&format!("/leaderboards/{}", played.id())).await;
    assert!(page.contains(&format!("?chart={}", played.id())) && !page.contains("<b>Mine"));

    for (days, status) in [(45, 200), (45, 200), (10, 404)] {
        server.pass_days(days);
        server.tidy().await;
        assert_eq!([fetch(&played).await.status, fetch(&unplayed).await.status], [200, status]);
    }
}

#[tokio::test]
async fn the_operators_packs_are_listed_with_the_charts_that_a_players_game_makes_of_them() {
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let (insane, wide) = (chart_file("Insane", 4), chart_file("Wide", 10));
    let pack = [("a.osu", insane.as_bytes()), ("b.osu", wide.as_bytes()), ("audio.wav", &wav(0.5))];
    std::fs::write(folder.path().join("pack.osz"), zip(&pack)).unwrap();
    std::fs::create_dir(folder.path().join("loose")).unwrap();
    for (name, bytes) in
        [("a.osu", insane.as_bytes()), ("AUDIO.wav", &wav(0.6)), ("clap.wav", &wav(0.7))]
    {
        std::fs::write(folder.path().join("loose").join(name), bytes).unwrap();
    }
    let added = server.operator().await.add_songs(folder.path()).await.unwrap();
    assert!(added.problems.is_empty() && added.skipped.concat().contains("Wide: it has 10 lanes"));

    let (ann, songs) =
        (server.person("Ann").await, server.stranger.get("/library").await.ok::<Vec<Song>>());
    assert_eq!(songs.len(), 2);
    // A chart that nobody has played outlasts the clearing of unused courses.
    (0..8).for_each(|_| server.pass(Millis::from_seconds(20 * 24 * 3600)));
    server.store().await.prune(server.app.clock.moment()).await.unwrap();
    for song in songs {
        assert_eq!((&*song.title, song.artist.as_deref()), ("Night Bus", Some("Zoë")));
        let listed: Vec<Course> =
            ann.get(&format!("/songs/{}/imported-charts", song.id)).await.ok();
        assert_eq!(listed, [imported(&ann, song.id).await]);
        assert!(listed[0].content().span().unwrap().0.0.abs_diff(500) <= 3);
        assert!(server.play_pick(&ann, Pick::course(listed[0].id()), 900).await.personal_best);
    }
}
