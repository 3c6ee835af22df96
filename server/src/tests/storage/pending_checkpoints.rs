//! Checkpoints that arrive while the database cannot take them.

use super::*;

/// While it is away, no token can be checked.
async fn set_away(server: &TestServer, is_away: bool) {
    let sql = match is_away {
        true => "ALTER TABLE players RENAME TO away",
        false => "ALTER TABLE away RENAME TO players",
    };
    sqlx::query(sql).execute(&mut server.database().await).await.unwrap();
}

#[tokio::test]
async fn a_checkpoint_that_could_not_be_stored_counts_from_its_first_arrival() {
    let server = TestServer::start().await;
    for (name, is_sent_again) in [("Ann", true), ("Bob", false)] {
        let player = server.person(name).await;
        let ticket = player.ticket(Pick::Ladder).await;
        let run = run_of_levels(&ticket, 900, 1);
        let checkpoint = checkpoints(&ticket, &run)[0];
        server.pass(checkpoint.at);
        set_away(&server, true).await;
        assert!(player.checkpoint(&ticket, checkpoint).await.status >= 500);
        server.pass(Millis::from_seconds(120));
        set_away(&server, false).await;
        if is_sent_again {
            assert_eq!(player.checkpoint(&ticket, checkpoint).await.status, 204);
            assert_eq!(server.app.tickets.pending.first(ticket.id, checkpoint), None);
        }
        assert_eq!(player.submit(&run).await.ok::<Verdict>().unranked, None, "{name}");
    }
}

#[tokio::test]
async fn a_checkpoint_that_was_refused_for_good_counts_for_nothing() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let ticket = ann.ticket(Pick::Ladder).await;
    let run = run_of_levels(&ticket, 900, 1);
    let checkpoint = checkpoints(&ticket, &run)[0];
    server.pass(checkpoint.at);
    assert_eq!(server.stranger.checkpoint(&ticket, checkpoint).await.status, 401);
    assert_eq!(ann.submit(&run).await.ok::<Verdict>().unranked, Some(Unranked::Late));
}
