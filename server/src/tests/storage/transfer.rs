//! Backing up, and moving to PostgreSQL.

use futures_util::future::join_all;
use pulsegrid_shared::RaceId;
use pulsegrid_shared::race::{Finish, Sightings};

use super::*;
use crate::store::Outage;

/// A server on SQLite with something in every table, a player, and paths that show it all.
async fn community() -> (TestServer, Caller, Vec<String>) {
    let server = TestServer::start_changed(|config| config.database_url = None).await;
    let (ann, bob) = (server.person("Ann 曲").await, server.person("Bob").await);
    server.library_song("Listed", 0.3).await;
    imports::add_pack(&server).await;
    let song: Song = ann.upload("?name=it's%20mine", &wav(0.5)).await.ok();
    ann.call("PUT", "/accounts/me/password", &json!({"password": "open sesame"})).await;
    ann.send("PUT", &format!("/follows/{}", bob.id()), ()).await;
    let mut paths: Vec<String> =
        ["/library", "/daily", "/follows", "/accounts/me/export"].map(String::from).into();
    for (player, pick, skill) in [
        (&ann, short_song(), 600),
        (&bob, short_song(), 900),
        (&ann, pick(song.id), 700),
        (&ann, Pick::DailyPuzzle, 800),
    ] {
        let verdict = server.play_pick(player, pick, skill).await;
        paths.push(format!("/runs/{}/replay", verdict.run_id));
        paths.push(format!("/leaderboards/{}", verdict.leaderboard_id));
    }
    server.app.store.set_organiser(ann.id(), true).await.unwrap();
    let mut cup = events::cup(&server);
    let pick = pick(composed(2, 45));
    cup.courses = vec![NewEventCourse::Picked { pick, any_difficulty: true, any_lanes: false }];
    let event = ann.make_event(&cup).await;
    server.play_pick(&ann, events::attempt(event, 0, 2), 900).await;
    server.recounted().await;
    server.operator().await.invite(1, 3000).await.unwrap();
    paths.extend([format!("/events/{event}/standings"), format!("/players/{}/skill", ann.id())]);
    let (store, race) = (server.store().await, RaceId([1; 16]));
    let finish = quick_match::won_by(&ann, &bob, &ann.ticket(short_song()).await.summary);
    store.add_race_starts(&[(race, START)]).await.unwrap();
    store.add_race_result(race, &finish).await.unwrap();
    let bot = server.sign_up("Unit 7", League::Bots).await;
    let with_bot = Finish { is_rated: false, ..quick_match::won_by(&ann, &bot, &finish.course) };
    store.add_race_result(RaceId([2; 16]), &with_bot).await.unwrap();
    let seen = Sightings { player: ann.id(), starts_at: START, first: 0, successes: Vec::new() };
    store.add_sightings(&[(race, seen)]).await.unwrap();
    store.add_outage(Outage { began_at: START, ended_at: START }).await.unwrap();
    // Only a file that the first release analysed leaves such a row.
    let former = sqlx::query("INSERT INTO former_songs VALUES ($1, $2)");
    let former = former.bind("0".repeat(64)).bind(song.id.to_string());
    former.execute(&mut server.database().await).await.unwrap();
    // More than one statement copies.
    let player = |score: u32| {
        let (id, name) = (u64::from(score).to_be_bytes(), format!("Pilot {score}"));
        let id = pulsegrid_shared::PlayerId(id);
        (Player { id, name: name.parse().unwrap(), league: League::People }, score)
    };
    let crowd: Vec<_> = (0..1100).map(player).collect();
    store.fill(ladder_leaderboard(), &crowd, 0).await.unwrap();
    paths.extend([
        format!("/leaderboards/{}", ladder_leaderboard()),
        format!("/races/{race}"),
        format!("/players/{}", ann.id()),
        format!("/songs/{}/analysis", song.id),
    ]);
    // Looking at a secret replay is itself noted.
    served(&ann, &paths).await;
    (server, ann, paths)
}

async fn served(player: &Caller, paths: &[String]) -> Vec<Value> {
    let mut all = vec![player.get("/server").await.ok::<Value>()["id"].clone()];
    all.extend(join_all(paths.iter().map(|path| player.get(path))).await.iter().map(Reply::ok));
    all
}

/// A server on the copy serves what `source` does, and goes on from there.
async fn assert_takes_over(source: &TestServer, url: String, ann: &Caller, paths: &[String]) {
    let copy = TestServer::start_restored(|config| config.database_url = Some(url)).await;
    copy.pass_until(source.now());
    let moved = Caller { address: copy.stranger.address, ..ann.clone() };
    assert_eq!(served(&moved, paths).await, served(ann, paths).await);
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table'
        AND name NOT IN ('nodes', 'rooms', 'searches', 'wrong_codes', 'recounts')";
    let tables: Vec<String> =
        sqlx::query_scalar(tables).fetch_all(&mut source.database().await).await.unwrap();
    for table in tables {
        let rows = source.count(&table).await;
        // The copy was down until it was started.
        let added = i64::from(table == "outages");
        assert!(rows > 0 && (rows..=rows + added).contains(&copy.count(&table).await), "{table}");
    }
    let signing_in = json!({"name": "Ann 曲", "password": "open sesame"});
    assert_eq!(copy.stranger.post("/sessions", &signing_in).await.status, 200);
    let verdict = copy.play(&moved, 1000).await;
    assert_eq!((verdict.entry.unwrap().rank, verdict.total), (1, 2));
    assert_eq!(moved.ticket(Pick::DailyPuzzle).await.unranked, Some(Unranked::NotFirst));
}

#[tokio::test]
async fn a_backup_of_a_running_server_takes_over_from_it_and_overwrites_nothing() {
    let (server, ann, paths) = community().await;
    let (operator, folder) = (server.operator().await, tempfile::tempdir().unwrap());
    let file = folder.path().join("ann's backup.db");
    operator.back_up(&file).await.unwrap();
    for (path, cause) in [(&file, "exists already"), (&folder.path().join("no/such"), "No such")] {
        let said = operator.back_up(path).await.unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_takes_over(&server, format!("sqlite:{}", file.display()), &ann, &paths).await;
}

#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_copy_in_postgresql_is_whole_or_absent_and_takes_over() {
    use databases::CLUSTER;
    let (server, ann, paths) = community().await;
    let (operator, url) = (server.operator().await, CLUSTER.new_database());
    crate::store::Store::open(Some(&url), server.folder.path()).await.unwrap().close().await;
    CLUSTER.query(&url, "ALTER TABLE ratings ADD CONSTRAINT late_failure CHECK (wins < 0)");
    let said = operator.copy_to_postgres(&url).await.unwrap_err().to_string();
    assert!(said.contains("late_failure"), "{said}");
    CLUSTER.query(&url, "ALTER TABLE ratings DROP CONSTRAINT late_failure");

    assert!(operator.copy_to_postgres(&url).await.unwrap() > 2200);
    let said = operator.copy_to_postgres(&url).await.unwrap_err().to_string();
    assert!(said.contains("not empty") && !said.contains("throwaway"), "{said}");
    assert_takes_over(&server, url, &ann, &paths).await;
}
