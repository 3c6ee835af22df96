use super::*;

fn names(leaderboard: &Leaderboard) -> Vec<(u32, &str)> {
    leaderboard.entries.iter().map(|entry| (entry.rank, entry.name.as_str())).collect()
}

#[tokio::test]
async fn each_players_best_run_counts() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    server.play(&ann, 500).await;
    let (best, worse) = (server.play(&ann, 1000).await, server.play(&ann, 700).await);
    assert!(best.personal_best && !worse.personal_best);
    assert_eq!(worse.entry, best.entry);
    assert_eq!(ann.leaderboard(best.leaderboard_id, "").await.entries, [best.entry.unwrap()]);
}

#[tokio::test]
async fn the_earlier_of_equal_scores_ranks_higher_even_if_the_clock_steps_back() {
    let server = TestServer::start().await;
    let mut bots = Vec::new();
    for (name, skill, rank) in [("D", 400, 1), ("C", 800, 1), ("B", 800, 2), ("A", 1000, 1)] {
        server.pass(Millis::from_seconds(-60));
        bots.push(server.sign_up(name, League::Bots).await);
        assert_eq!(server.play(bots.last().unwrap(), skill).await.entry.unwrap().rank, rank);
    }
    let repeat = server.play(&bots[1], 800).await;
    assert_eq!((repeat.personal_best, repeat.entry.unwrap().rank), (false, 2));
    for bot in &bots {
        let page = bot.leaderboard(repeat.leaderboard_id, "?league=bots").await;
        assert_eq!(names(&page), [(1, "A"), (2, "C"), (3, "B"), (4, "D")]);
        assert_eq!(page.own.as_ref(), page.entries.iter().find(|e| e.player_id == bot.id()));
    }
}

#[tokio::test]
async fn leagues_rank_apart_and_own_entry_is_found_beyond_the_page() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let id = ann.ticket(short_song()).await.summary.leaderboard_id;
    assert_eq!(ann.leaderboard(id, "").await, Leaderboard::default());
    server.play(&server.sign_up("Bot", League::Bots).await, 1000).await;
    server.play(&ann, 900).await;
    server.play(&bob, 400).await;

    let page = bob.leaderboard(id, "?limit=1").await;
    assert_eq!((names(&page), page.total), (vec![(1, "Ann")], 2));
    assert_eq!(page.own.unwrap().rank, 2);
    let bots = bob.leaderboard(id, "?league=bots").await;
    assert_eq!((names(&bots), &bots.own), (vec![(1, "Bot")], &None));
    assert_eq!(server.stranger.leaderboard(id, "").await.own, None);
}
