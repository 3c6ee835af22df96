//! The databases that releases wrote, from which every later server must give the same answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{FileHash, LeaderboardId, RaceId, Timestamp};
use serde::{Deserialize, Serialize};

use super::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");
const DATABASE: &str = "pulsegrid.db";
const ANSWERS: &str = "answers.json";
const PASSWORD: &str = "café au lait";

/// What the server that wrote a database told its first player, by path.
#[derive(Serialize, Deserialize)]
struct Answers {
    at: Timestamp,
    account: Account,
    song_leaderboard: LeaderboardId,
    answers: BTreeMap<String, Value>,
}

/// Fills a server through its routes, and keeps its database and answers in `folder`.
async fn record(folder: &Path) {
    let server = TestServer::start_changed(|config| config.database_url = None).await;
    let (zoe, bob) = (server.person("Zoë").await, server.person("Bob").await);
    let bot = server.sign_up("Unit 7", League::Bots).await;
    let password = json!({"password": PASSWORD});
    assert_eq!(zoe.call("PUT", "/accounts/me/password", &password).await.status, 204);
    assert_eq!(zoe.send("PUT", &format!("/follows/{}", bob.id()), ()).await.status, 204);
    let file: Song = zoe.upload("?name=Beeps&keep=false", &wav(1.0)).await.ok();
    let daily = Pick::Daily { difficulty: Difficulty::ALL[0], lanes: Default::default() };
    let mut paths: Vec<String> = Vec::new();
    for (player, pick, skill) in [
        (&zoe, short_song(), 800),
        (&bob, short_song(), 500),
        (&bot, short_song(), 900),
        (&zoe, pick(file.id), 700),
        (&zoe, daily, 600),
        (&zoe, Pick::DailyPuzzle, 900),
    ] {
        let Verdict { run_id, leaderboard_id, .. } = server.play_pick(player, pick, skill).await;
        paths.extend([format!("/runs/{run_id}"), format!("/runs/{run_id}/replay")]);
        paths.push(format!("/leaderboards/{leaderboard_id}"));
    }
    let (course, race) = (zoe.ticket(short_song()).await.summary, RaceId([1; 16]));
    let store = server.store().await;
    store.add_race_result(race, &quick_match::won_by(&zoe, &bob, &course)).await.unwrap();
    store.close().await;

    let (id, song_leaderboard) = (zoe.id(), course.leaderboard_id);
    paths.extend(["/accounts/me", "/follows", "/daily", "/daily/calendar"].map(String::from));
    paths.extend(["", "/runs", "/races", "/ratings"].map(|part| format!("/players/{id}{part}")));
    paths.extend([format!("/races/{race}"), format!("/songs/{}/analysis", file.id)]);
    paths.push(format!("/leaderboards/{song_leaderboard}?league=bots"));
    let mut answers = BTreeMap::new();
    for path in paths {
        answers.insert(path.clone(), zoe.get(&path).await.ok());
    }
    let server_id = &zoe.get("/server").await.ok::<Value>()["id"];
    answers.insert("/server".into(), json!({"id": server_id}));

    fs::create_dir_all(folder).unwrap();
    let (at, account) = (server.now(), zoe.account.unwrap());
    let answers = Answers { at, account, song_leaderboard, answers };
    fs::write(folder.join(ANSWERS), serde_json::to_vec(&answers).unwrap()).unwrap();
    let operator = server.operator().await;
    operator.back_up(&folder.join(DATABASE)).await.unwrap();
    operator.close().await;
}

/// Whether `now` says all that `then` did. A later server may add fields.
fn says_as_much(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| says_as_much(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len()
                && now.iter().zip(then).all(|(now, then)| says_as_much(now, then))
        }
        _ => now == then,
    }
}

/// A server on a copy of a release's database.
async fn on_sqlite(folder: &Path) -> TestServer {
    TestServer::start_restored(|config| {
        config.database_url = None;
        fs::copy(folder.join(DATABASE), config.data_dir.join(DATABASE)).unwrap();
    })
    .await
}

async fn check(folder: &Path, server: TestServer) {
    println!("opening {}", folder.display());
    let Answers { at, account, song_leaderboard, answers } =
        serde_json::from_slice(&fs::read(folder.join(ANSWERS)).unwrap()).unwrap();
    server.pass_until(at);
    let zoe = Caller { account: Some(account), ..server.stranger.clone() };
    for (path, then) in &answers {
        let now = zoe.get(path).await.ok();
        assert!(says_as_much(&now, then), "{path} gave {then}, and now gives {now}");
    }

    let export: Value = zoe.get("/accounts/me/export").await.ok();
    for run in export["runs"].as_array().unwrap() {
        let then = &answers[&format!("/runs/{}/replay", run["id"].as_str().unwrap())];
        let replay = Replay::from_bytes(then.to_string().as_bytes()).unwrap();
        assert_eq!(
            json!([replay.play, replay.verify().unwrap().score]),
            json!([run["play"], run["score"]])
        );
        // A game that never heard its verdict sends the run again.
        let again = json!({
            "ticket": run["ticket_id"], "course_id": run["course_id"], "claimed_score": 0, "play": run["play"],
        });
        assert_eq!(zoe.post("/runs", &again).await.ok::<Value>()["run_id"], run["id"]);
    }
    let (dan, daily) = (
        server.person("Dan").await,
        Pick::Daily { difficulty: Difficulty::ALL[0], lanes: Default::default() },
    );
    let ticket = dan.ticket(daily).await;
    server.pass(ticket.course.longest_run());
    let old = export["runs"]
        .as_array()
        .unwrap()
        .iter()
        .find(|run| run["course_id"] == json!(ticket.summary.id));
    let moves = serde_json::from_value::<Play>(old.unwrap()["play"].clone()).unwrap().moves;
    let verdict: Verdict = dan.submit(&copies::nudged(&ticket, &moves)).await.ok();
    assert_eq!(verdict.unranked, Some(Unranked::Copied));

    let again: Account = sessions::sign_in(&server, "zoë", PASSWORD).await.ok();
    assert_eq!(again.player.id, zoe.id());
    // A new run takes its place among the old ones.
    let course = song_leaderboard.to_string().parse().unwrap();
    server.play_pick(&server.person("Cy").await, Pick::course(course), 1000).await;
    let entries = zoe.leaderboard(song_leaderboard, "").await.entries;
    let names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["Cy", "Zoë", "Bob"]);
}

/// `fixtures/record` sets the variable by which today's database becomes this version's fixture.
#[tokio::test]
async fn every_releases_database_gives_the_answers_that_it_gave_then() {
    if std::env::var_os("RECORD_FIXTURES").is_some() {
        record(&Path::new(FIXTURES).join(env!("CARGO_PKG_VERSION")).join("server")).await;
    }
    for folder in releases() {
        check(&folder, on_sqlite(&folder).await).await;
    }
}

#[tokio::test]
async fn the_first_releases_scores_on_a_file_follow_its_song_to_a_retagged_copy() {
    let folder = Path::new(FIXTURES).join("0.1.0/server");
    let Answers { at, account, answers, .. } =
        serde_json::from_slice(&fs::read(folder.join(ANSWERS)).unwrap()).unwrap();
    let server = on_sqlite(&folder).await;
    server.pass_until(at);
    let (file, zoe) = (wav(1.0), Caller { account: Some(account), ..server.stranger.clone() });
    let former = SongId::from(FileHash::of_bytes(&file));
    let is_of_file =
        |answer: &&Value| answer["course"]["content"]["rhythm"]["song"] == json!(former);
    let replay = answers.values().find(is_of_file).unwrap().to_string();
    let course = Replay::from_bytes(replay.as_bytes()).unwrap().course.id();

    // Her game sends the file again, since its analysis is old.
    assert!(zoe.get(&format!("/songs/{former}")).await.ok::<Song>().outdated);
    let song: Song = zoe.upload("?name=Beeps&keep=false", &file).await.ok();
    assert_ne!(song.id, former);
    assert_eq!(zoe.get(&format!("/songs/{former}")).await.ok::<Song>(), song);

    let cy = server.person("Cy").await;
    cy.post("/tickets", &Pick::course(course)).await.assert_refused(404, ErrorCode::NotFound);
    assert_eq!(cy.upload("?keep=false", &songs::tagged(&file)).await.ok::<Song>().id, song.id);
    server.play_pick(&cy, Pick::course(course), 1000).await;
    let entries = cy.leaderboard(course.into(), "").await.entries;
    let names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
    assert_eq!(names, ["Cy", "Zoë"]);
    let replay = format!("/runs/{}/replay", entries[1].run_id);
    assert_eq!(cy.get(&replay).await.ok::<Value>(), answers[&replay]);

    assert_eq!(zoe.post("/accounts/me/delete", &json!({"password": PASSWORD})).await.status, 204);
    server.app.tidy().await.unwrap();
    server.play_pick(&cy, Pick::course(course), 900).await;
}

/// The folders that hold a release's database.
fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path().join("server"));
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_released_database_gives_the_same_answers_once_it_is_copied_to_postgresql() {
    for folder in releases() {
        let (data, url) = (tempfile::tempdir().unwrap(), databases::CLUSTER.new_database());
        fs::copy(folder.join(DATABASE), data.path().join(DATABASE)).unwrap();
        let config = crate::Config::new(([127, 0, 0, 1], 0).into(), data.path().into());
        crate::Operator::open(&config).await.unwrap().copy_to_postgres(&url).await.unwrap();
        check(&folder, TestServer::start_restored(|config| config.database_url = Some(url)).await)
            .await;
    }
}

#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_released_database_that_was_in_postgresql_already_is_upgraded_there() {
    for folder in releases() {
        let (data, url) = (tempfile::tempdir().unwrap(), databases::CLUSTER.new_database());
        let file = data.path().join(DATABASE);
        fs::copy(folder.join(DATABASE), &file).unwrap();
        crate::store::copy_as_it_is(&format!("sqlite:{}", file.display()), &url).await.unwrap();
        check(&folder, TestServer::start_restored(|config| config.database_url = Some(url)).await)
            .await;
    }
}

#[tokio::test]
async fn the_first_releases_database_is_not_upgraded_under_a_node_that_is_still_running_on_it() {
    use sqlx::{Connection, Executor};
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join(DATABASE);
    fs::copy(Path::new(FIXTURES).join("0.1.0/server").join(DATABASE), &file).unwrap();
    sqlx::any::install_default_drivers();
    let mut old =
        sqlx::AnyConnection::connect(&format!("sqlite:{}", file.display())).await.unwrap();
    let lease = "INSERT INTO nodes SELECT 'old', '', NULL, 0, millis + 600000 FROM database_time";
    old.execute(lease).await.unwrap();
    let said = crate::store::Store::open(None, data.path()).await.err().unwrap().to_string();
    assert!(said.contains("stop every node"), "{said}");
    old.execute("SELECT play FROM runs; DELETE FROM nodes").await.unwrap();
    crate::store::Store::open(None, data.path()).await.unwrap();
}

#[test]
fn an_answer_may_gain_a_field_but_not_lose_or_change_one() {
    let then = json!({"entries": [{"rank": 1}]});
    assert!(says_as_much(&json!({"entries": [{"rank": 1, "new": 2}]}), &then));
    for now in [json!({}), json!({"entries": []}), json!({"entries": [{"rank": 2}]})] {
        assert!(!says_as_much(&now, &then), "{now}");
    }
}
