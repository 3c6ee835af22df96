use pulsegrid_shared::RaceId;

use super::*;

#[tokio::test]
async fn names_are_unique_ignoring_case_and_look_alikes_in_any_script() {
    let server = TestServer::start().await;
    for (name, twin) in [
        ("Ann", " aNN "),
        ("Straße", "STRASSE"),
        ("Οδός", "ΟΔΌΣ"),
        ("pace", "расе"),
        ("BILL", "BlLL"),
        ("BOB", "ВОВ"),
        ("Neo", "Ｎｅｏ"),
        ("Zoé", "Zoe\u{301}"),
        ("Max", "Ma\u{200d}x"),
        ("Jo Li", "Jo \u{200c} Li"),
        ("Oslo", "0s1o"),
    ] {
        server.person(name).await;
        let reply = server.stranger.post("/accounts", &json!({"name": twin})).await;
        reply.assert_refused(409, ErrorCode::NameTaken);
    }
    for distinct in ["Ali", "All", "Zoe", "星野", "ほしの", "نور", "Нур", "🎧"] {
        server.person(distinct).await;
    }
    let unseen = server.stranger.post("/accounts", &json!({"name": "\u{200d}\u{fe0f}"})).await;
    unseen.assert_refused(400, ErrorCode::Malformed);
}

#[tokio::test]
async fn a_rename_reaches_the_leaderboard_and_frees_the_old_name() {
    let server = TestServer::start().await;
    let (ann, _bob) = (server.person("Ann").await, server.person("Bob").await);
    let leaderboard = server.play(&ann, 900).await.leaderboard_id;
    let rename = async |name| ann.call("PATCH", "/accounts/me", &json!({"name": name})).await;
    rename("BOB").await.assert_refused(409, ErrorCode::NameTaken);
    assert_eq!(rename("ANN").await.ok::<Player>().name.as_str(), "ANN");
    let renamed: Player = rename("<b>'); --").await.ok();
    assert_eq!(ann.get("/accounts/me").await.ok::<Player>(), renamed);
    assert_eq!(ann.leaderboard(leaderboard, "").await.entries[0].name.as_str(), "<b>'); --");
    assert_ne!(server.person("Ann").await.id(), ann.id());
}

/// Every byte of SQLite's files, or every row in PostgreSQL, as text.
fn stored(server: &TestServer) -> String {
    if let Some(url) = server.config().database_url {
        return databases::CLUSTER.query(&url, "SELECT schema_to_xml('public', true, false, '')");
    }
    let files = ["pulsegrid.db", "pulsegrid.db-wal"];
    let bytes = files.map(|name| std::fs::read(server.folder.path().join(name)).unwrap());
    String::from_utf8_lossy(&bytes.concat()).into()
}

#[tokio::test]
async fn the_database_holds_no_token_and_no_password() {
    let server = TestServer::start().await;
    let ann = server.person("Annabel").await;
    ann.call("PUT", "/accounts/me/password", &json!({"password": "open sesame"})).await;
    let stored = stored(&server);
    assert!(stored.contains("Annabel") && stored.contains("$argon2id$"));
    assert!(!stored.contains(ann.token().reveal()) && !stored.contains("open sesame"));
}

#[tokio::test]
async fn an_export_has_the_players_runs_with_their_moves_and_nobody_elses() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann \"A\"").await, server.person("Bob").await);
    let export = async || ann.get("/accounts/me/export").await.ok::<Value>();
    assert_eq!(export().await["runs"], json!([]));
    let ticket = ann.ticket(Pick::DailyPuzzle).await;
    let run = run_of(&ticket, 900);
    server.play_out(&ann, &ticket, &run, server.now()).await;
    let second = server.play(&ann, 700).await;
    server.play(&bob, 800).await;
    ann.upload("?name=Mine", &wav(0.5)).await.ok::<Song>();
    bob.send("PUT", &format!("/follows/{}", ann.id()), ()).await;

    let export = export().await;
    assert_eq!(export["players"][0]["name"], "Ann \"A\"");
    assert_eq!(export["runs"][0]["play"], json!(run.play));
    assert_eq!(export["runs"][1]["score"], second.score);
    assert_eq!(export["uploads"][0]["name"], "Mine");
    assert_eq!(export["checkpoints"].as_array().unwrap().len(), checkpoints(&ticket, &run).len());
    assert!(!export.to_string().contains(&bob.id().to_string()));
}

#[tokio::test]
async fn deleting_an_account_leaves_no_trace_and_spares_what_others_share() {
    let server = TestServer::start().await;
    let (ann, mut bob) = (server.person("Annabel").await, server.person("Bob").await);
    let (own, shared) = (wav(0.5), wav(0.6));
    let own: Song = ann.upload("?name=Lullaby", &own).await.ok();
    let song: Song = ann.upload("", &shared).await.ok();
    bob.upload("", &shared).await.ok::<Song>();
    let best = server.play(&ann, 1000).await;
    server.play(&bob, 600).await;
    server.play_pick(&ann, Pick::DailyPuzzle, 900).await;
    server.play_pick(&ann, pick(own.id), 900).await;
    for (one, other) in [(&ann, &bob), (&bob, &ann)] {
        assert_eq!(one.send("PUT", &format!("/follows/{}", other.id()), ()).await.status, 204);
    }
    let race = quick_match::won_by(&ann, &bob, &ann.ticket(short_song()).await.summary);
    let store = server.store().await;
    store.add_race_result(RaceId([1; 16]), &race).await.unwrap();
    store.close().await;
    let export: Value = ann.get("/accounts/me/export").await.ok();
    assert!(export["ratings"][0]["rating"].as_f64() > Some(1500.0));
    assert_eq!(export["race_places"][0]["place"], 1);
    ann.call("PUT", "/accounts/me/password", &json!({"password": "open sesame"})).await;
    for wrong in [json!({}), json!({"password": "open barley"})] {
        ann.post("/accounts/me/delete", &wrong).await.assert_refused(403, ErrorCode::WrongPassword);
    }
    assert_eq!(
        ann.post("/accounts/me/delete", &json!({"password": "open sesame"})).await.status,
        204
    );

    ann.get("/accounts/me").await.assert_refused(401, ErrorCode::Unauthorized);
    // Stopping empties the write-ahead log.
    let server = server.restart(&mut [&mut bob]).await;
    let stored = stored(&server);
    for trace in ["Annabel", "Lullaby", "$argon2", &ann.id().to_string(), &best.run_id.to_string()]
    {
        assert!(!stored.contains(trace), "{trace}");
    }
    assert_eq!(server.kept_files(), [song.file.unwrap().to_string()]);
    assert_eq!(bob.get(&format!("/songs/{}/audio", song.id)).await.body, shared);
    let page = bob.leaderboard(best.leaderboard_id, "").await;
    assert_eq!((page.total, page.own.unwrap().rank), (1, 1));
    server.person("Annabel").await;
}

#[tokio::test]
async fn a_history_pages_back_through_every_run_and_ranks_only_the_best() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let mut played = Vec::new();
    for (skill, rank) in [(500, None), (950, Some(1)), (700, None)] {
        played.insert(0, (server.play(&ann, skill).await.run_id, rank));
    }
    let found: Player = server.stranger.get("/players?name=aNN").await.ok();
    let path = format!("/players/{}", found.id);
    assert_eq!(server.stranger.get(&path).await.ok::<Profile>().runs, 3);
    let first: History = server.stranger.get(&format!("{path}/runs?limit=2")).await.ok();
    let rest: History = ann.get(&format!("{path}/runs?after={}", first.next.unwrap())).await.ok();
    assert!(first.runs.iter().chain(&rest.runs).map(|run| (run.id, run.rank)).eq(played));
    assert_eq!(rest.next, None);
}
