use super::*;

#[tokio::test]
async fn names_are_unique_ignoring_case_in_any_script() {
    let server = TestServer::start().await;
    for (name, twin) in [("Ann", " aNN "), ("Straße", "STRASSE"), ("Οδός", "ΟΔΌΣ")] {
        server.person(name).await;
        let reply = server.stranger.post("/accounts", &json!({"name": twin})).await;
        reply.assert_refused(409, ErrorCode::NameTaken);
    }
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

#[tokio::test]
async fn the_database_holds_no_token() {
    let server = TestServer::start().await;
    let ann = server.person("Annabel").await;
    let files = ["pulsegrid.db", "pulsegrid.db-wal"];
    let stored = files.map(|name| std::fs::read(server.folder.path().join(name)).unwrap()).concat();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("Annabel") && !stored.contains(ann.token().reveal()));
}
