//! What a run and a chart add to the database.

use sqlx::Executor;

use super::*;

const MASTER: Difficulty = Difficulty::ALL[4];

/// The bytes of every page in use, indexes and gaps included. It drops the recounts that are due,
/// whose rows last only seconds.
async fn bytes(server: &TestServer) -> i64 {
    let mut database = server.database().await;
    let sql = if database.backend_name() == "PostgreSQL" {
        database.execute("TRUNCATE recounts").await.unwrap();
        // The versions of rows that have been replaced are soon reused.
        database.execute("VACUUM").await.unwrap();
        "SELECT CAST(SUM(pg_total_relation_size(oid)) AS BIGINT) FROM pg_class
         WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
    } else {
        database.execute("DELETE FROM recounts").await.unwrap();
        "SELECT (page_count - freelist_count) * page_size
         FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    };
    sqlx::query_scalar(sql).fetch_one(&mut database).await.unwrap()
}

#[tokio::test]
async fn a_three_minute_master_run_adds_at_most_6_kb_with_its_ticket_and_its_entry_and_its_skill_little_more()
 {
    let never = std::time::Duration::from_secs(24 * 60 * 60);
    let server = TestServer::start_changed(|config| config.timers.recount_delay = never).await;
    // After the first runs, each table and index has its first pages. The rest are so many that a
    // page more or less in each hardly shows; PostgreSQL's pages are larger, and its figure is closer.
    let (first, runs) =
        if server.config().database_url.is_some() { (100, 1200) } else { (30, 200) };
    let song = Pick::song(composed(0, 180), MASTER, Seed(0));
    let mut players = Vec::new();
    for number in 0_u32..first + runs {
        players.push(server.person(&format!("Pilot {number}")).await);
    }
    let mut before = 0;
    for (seed, player) in (0..).zip(&players) {
        if seed == first {
            before = bytes(&server).await;
        }
        let ticket = player.ticket(song).await;
        server.pass(Millis::from_seconds(180));
        let run = submission(&ticket, ticket.course.autoplay(Skill::per_mille(750), Seed(seed)));
        assert!(run.play.moves.len() > 1800);
        assert!(player.submit(&run).await.ok::<Verdict>().personal_best);
    }
    let after = bytes(&server).await;
    let each = (after - before) / i64::from(runs);
    println!("a run adds {each} bytes");
    assert!(each <= 6000, "{each}");

    let all_due = "INSERT INTO recounts SELECT player_id, leaderboard_id, 0 FROM entries";
    server.database().await.execute(all_due).await.unwrap();
    server.recounted().await;
    assert_eq!(server.stranger.get("/skill/8").await.ok::<Standings>().total, first + runs);
    let each = (bytes(&server).await - after) / i64::from(first + runs);
    println!("its skill adds {each} bytes");
    assert!(each <= 1500, "{each}");
}

#[tokio::test]
async fn an_unplayed_ten_minute_reroll_adds_at_most_15_kb() {
    const REROLLS: u32 = 30;
    let server = TestServer::start().await;
    let (ann, before) = (server.person("Ann").await, bytes(&server).await);
    for seed in 1..=REROLLS {
        ann.ticket(Pick::song(composed(0, 600), MASTER, Seed(seed))).await;
    }
    let each = (bytes(&server).await - before) / i64::from(REROLLS);
    println!("a reroll adds {each} bytes");
    assert!(each <= 15_000, "{each}");
}
