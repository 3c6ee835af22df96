//! Standings: their ranks, divisions, pages and spreadsheet.

use super::*;

#[tokio::test]
async fn equal_points_share_a_rank_on_every_page_and_share_an_award() {
    let server = TestServer::start().await;
    let id = server.organiser("Host").await.make_event(&cup(&server)).await;
    let mut players = Vec::new();
    for (name, moves) in [("A", 2), ("B", 6), ("C", 2), ("D", 6), ("E", 2), ("F", 0)] {
        players.push(server.person(name).await);
        server.play_opening(&players[players.len() - 1], attempt(id, 0, 1), moves).await;
    }
    let expected = [(1, "B"), (1, "D"), (3, "A"), (3, "C"), (3, "E"), (6, "F")];
    let mut query = String::from("?limit=1");
    for place in expected {
        let page = players[4].standings(id, &query).await;
        assert_eq!((places(&page), page.own.as_ref().unwrap().rank), (vec![place], 3));
        query = page.next.map_or(String::new(), |cursor| format!("?limit=1&after={cursor}"));
    }
    assert_eq!(places(&server.stranger.standings(id, &query).await), expected);
    assert_eq!(places(&players[4].standings(id, "?view=around&limit=3").await), expected[3..]);

    // Lifting a ban that never was must change nothing.
    server.operator().await.set_banned("B", false).await.unwrap();
    assert_eq!(places(&server.stranger.standings(id, "").await), expected);

    server.recounted().await;
    server.pass(DAY + DAY);
    assert_eq!(server.stranger.event(id).await.summary.lead_words(), "won in a tie by");
    let mut awards = Vec::new();
    for player in &players {
        awards.push(player.awards(player).await.concat().replace("Friday cup: ", ""));
    }
    assert_eq!(awards, ["Third", "Winner", "Third", "Winner", "Third", ""]);
}

#[tokio::test]
async fn a_player_is_in_the_division_of_the_hardest_run_that_counts_for_them() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("Ann").await, server.person("Bob").await);
    let id = ann.make_event(&cup(&server)).await;
    let easy = server.play_pick(&ann, attempt(id, 0, 0), 900).await;
    server.play_opening(&ann, attempt(id, 0, 4), 2).await;
    server.play_pick(&bob, attempt(id, 0, 0), 500).await;
    let own = ann.event(id).await.own.unwrap();
    assert_eq!((own.points, own.division), (easy.score * 6 / 10, Some(Difficulty::ALL[0])));
    assert_eq!(places(&ann.standings(id, "?division=0").await), [(1, "Ann"), (2, "Bob")]);

    let master = server.play_pick(&ann, attempt(id, 0, 4), 950).await;
    assert_eq!(places(&ann.standings(id, "?division=0").await), [(1, "Bob")]);
    assert_eq!(ann.standings(id, "?division=4").await.entries[0].parts, [Some(master.score)]);
    server.pass(DAY + DAY);
    assert_eq!(bob.awards(&bob).await, ["Friday cup: Second", "Friday cup: Winner on Easy"]);

    server.operator().await.remove_score(master.run_id).await.unwrap();
    // Another process made the change, so the server has to notice it by itself.
    until(async || server.stranger.standings(id, "?division=4").await.total == 0).await;
    assert_eq!(places(&ann.standings(id, "?division=0").await), [(1, "Ann"), (2, "Bob")]);
}

#[tokio::test]
async fn names_stay_text_in_the_spreadsheet_and_on_the_pages() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.organiser("=SUM(1,2)").await, server.person("\"曲\" <b>").await);
    let courses =
        vec![any_way(short_song()), as_it_is(pick(server.library_song("@song", 0.5).await.id))];
    let id =
        ann.make_event(&NewEvent { name: "<i>Cup\r\nX: 1".into(), courses, ..cup(&server) }).await;
    let first = server.play_pick(&ann, attempt(id, 0, 4), 900).await.score;
    let second = server.play_opening(&bob, attempt(id, 1, 0), 2).await.score;

    let title = ann.event(id).await.parts.remove(0);
    let file = server.stranger.get(&format!("/events/{id}/standings.csv")).await.body;
    assert_eq!(
        std::str::from_utf8(&file).unwrap(),
        format!(
            "\u{feff}rank,name,points,division,{title},'@song\n\
             1,\"'=SUM(1,2)\",{first},Master,{first},\n\
             2,\"\"\"曲\"\" <b>\",{second},,,{second}\n"
        )
    );
    let (_, page) = server.stranger.page(&format!("/events/{id}")).await;
    assert!(page.contains(r#"property="og:title" content="&lt;i&gt;Cup X: 1 · Event""#), "{page}");
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>") && !page.contains("<i>"));
}
