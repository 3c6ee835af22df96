//! Banning and deleting a player who has years of runs.

use super::*;

/// Ann, with this many ranked runs besides one that shares its leaderboard with Bob's.
async fn veteran(runs: u32) -> (TestServer, Caller, Caller) {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    server.app.store.repeat_run(server.play(&ann, 900).await.run_id, runs).await.unwrap();
    server.play(&bob, 600).await;
    assert_eq!(server.count("entries").await, i64::from(runs) + 2);
    (server, ann, bob)
}

async fn assert_only_bob_is_left(server: &TestServer) {
    for table in ["players", "courses", "entries"] {
        assert_eq!(server.count(table).await, 1, "{table}");
    }
    let mut database = server.database().await;
    let holders = sqlx::query_scalar("SELECT run FROM copy_keys").fetch_all(&mut database);
    let holders: Vec<Vec<u8>> = holders.await.unwrap();
    for run in holders.into_iter().map(|id| pulsegrid_shared::RunId(id.try_into().unwrap())) {
        assert_eq!(server.count(&format!("runs WHERE id = '{run}'")).await, 1);
    }
}

#[tokio::test]
async fn another_players_run_is_stored_while_a_large_account_is_being_deleted() {
    let (server, ann, bob) = veteran(2000).await;
    let run = server.finished_run(&bob, 700).await;
    let meanwhile = async {
        while ann.get("/accounts/me").await.status != 401 {}
        assert!(bob.submit(&run).await.ok::<Verdict>().personal_best);
        server.count(&format!("runs WHERE player_id = '{}'", ann.id())).await
    };
    let (deleted, runs_left) = tokio::join!(delete(&ann), meanwhile);
    assert!(deleted.status == 204 && runs_left > 0, "{deleted:?} {runs_left}");
    assert_only_bob_is_left(&server).await;
}

#[tokio::test]
async fn a_deletion_that_was_cut_short_cannot_be_undone_and_is_finished_later() {
    let (server, ann, _) = veteran(60).await;
    server.app.store.begin_deleting(ann.id()).await.unwrap();
    server.app.store.set_banned(ann.id(), false).await.unwrap();
    assert_eq!(server.stranger.get(&format!("/players/{}", ann.id())).await.status, 404);
    server.tidy().await;
    assert_only_bob_is_left(&server).await;
}

#[cfg(unix)]
#[tokio::test]
async fn after_a_tidying_no_file_of_the_database_holds_a_deleted_name() {
    let server = TestServer::start_changed(|config| config.database_url = None).await;
    delete(&server.person("Zanzibar").await).await;
    server.tidy().await;
    // Another process reads them, since closing a file here would end this one's locks on it.
    let mut grep = std::process::Command::new("grep");
    let found = grep.args(["-rl", "Zanzibar"]).arg(server.folder.path()).output().unwrap();
    assert_eq!(found.status.code(), Some(1), "{found:?}");
}
