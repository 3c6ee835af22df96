//! Requests that meet in the database, from two nodes. SQLite's one writer would hide most of
//! what can go wrong here.

use std::cell::Cell;

use futures_util::future::join_all;
use pulsegrid_shared::{PlayerId, RaceId};

use super::*;

/// Each player, as they call one node and as they call the other.
async fn crowd(server: &TestServer, size: usize, league: League) -> Vec<[Caller; 2]> {
    let (address, mut players) = (server.twin().await, Vec::new());
    for index in 0..size {
        let player = server.sign_up(&format!("Pilot {index}"), league).await;
        let mut both = [player.clone(), Caller { address, ..player }];
        both.rotate_left(index % 2);
        players.push(both);
    }
    players
}

async fn submit_all(runs: &[(&Caller, Submission)]) -> Vec<Verdict> {
    let replies = join_all(runs.iter().map(|(player, run)| player.submit(run))).await;
    replies.iter().map(Reply::ok).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn runs_sent_twice_and_at_once_count_once_and_each_players_best_ranks() {
    let server = TestServer::start().await;
    let (players, mut runs) = (crowd(&server, 8, League::Bots).await, Vec::new());
    for (index, both) in (0..).zip(&players) {
        for (seconds, skill) in [(8, 500), (9, 400), (8, 900), (9, 800), (8, 700)] {
            let ticket = both[0].ticket(pick(composed(1, seconds))).await;
            runs.extend(both.iter().map(|player| (player, run_of(&ticket, skill + 10 * index))));
        }
    }
    server.pass(SONG_TIME);
    let verdicts = submit_all(&runs).await;
    assert!(verdicts.chunks(2).all(|twice| twice[0].run_id == twice[1].run_id));
    for id in [verdicts[0].leaderboard_id, verdicts[2].leaderboard_id] {
        let page = server.stranger.leaderboard(id, "?league=bots").await;
        assert_eq!((page.total, page.entries.len()), (8, 8));
        for ([player, _], own) in players.iter().zip(verdicts.chunks(10)) {
            let best = own.iter().filter(|run| run.leaderboard_id == id).map(|run| run.score).max();
            let entry = player.leaderboard(id, "?league=bots&limit=0").await.own.unwrap();
            assert_eq!((Some(entry.score), &entry), (best, &page.entries[entry.rank as usize - 1]));
        }
    }
    assert_eq!(server.count("players WHERE runs = 5").await, 8);
    assert_eq!(server.count("runs WHERE number <= 5").await, 40);
    assert_eq!(server.count("entry_counts WHERE entries <= 0").await, 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn of_the_same_moves_sent_at_once_one_ranks_even_across_a_courses_two_leaderboards() {
    let server = TestServer::start().await;
    let (players, mut runs) = (crowd(&server, 8, League::People).await, Vec::new());
    let daily = Pick::Daily { difficulty: Difficulty::ALL[1], lanes: Default::default() };
    let course = players[0][0].ticket(daily).await.course;
    for skill in [600, 700, 800] {
        let picks = [daily, Pick::course(course.id())];
        for ([player, _], pick) in players.iter().zip(picks.into_iter().cycle()) {
            runs.push((player, run_of(&player.ticket(pick).await, skill)));
        }
    }
    server.pass(course.longest_run());
    for same in runs.chunks(8) {
        let mut unranked: Vec<_> = submit_all(same).await.iter().map(|run| run.unranked).collect();
        unranked.retain(|reason| *reason != Some(Unranked::Copied));
        assert_eq!(unranked, [None]);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn one_of_many_first_tickets_counts_and_one_of_many_claims_gets_a_name() {
    let server = TestServer::start().await;
    let players = crowd(&server, 6, League::People).await;
    let tickets = players[0].iter().cycle().take(12).map(|player| player.ticket(Pick::DailyPuzzle));
    assert_eq!(join_all(tickets).await.iter().filter(|one| one.unranked.is_none()).count(), 1);

    let names = ["Nova", "NOVA", "nova"].map(|name| json!({"name": name}));
    let renames = (players.iter().zip(&names))
        .map(|([player, _], name)| player.call("PATCH", "/accounts/me", name));
    let sign_ups =
        players.iter().zip(&names).map(|([_, player], name)| player.post("/accounts", name));
    let (renamed, signed_up) = tokio::join!(join_all(renames), join_all(sign_ups));
    let mut statuses: Vec<_> = renamed.iter().chain(&signed_up).map(|reply| reply.status).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 409, 409, 409, 409, 409]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn races_that_end_together_are_each_rated_once_from_the_last_ones_result() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let course = ann.ticket(short_song()).await.summary;
    let stores = [server.store().await, server.store().await];
    let races =
        [quick_match::won_by(&ann, &bob, &course), quick_match::won_by(&bob, &ann, &course)];
    // Each is a forfeit, which is rated however often it happens.
    let races = races.map(|mut finish| {
        finish.racers[1].status = RacerStatus::Left;
        finish
    });
    let results = (0..12).flat_map(|race| {
        let finish = &races[usize::from(race % 2)];
        stores.iter().map(move |store| store.add_race_result(RaceId([race; 16]), finish))
    });
    join_all(results).await.into_iter().for_each(Result::unwrap);
    for player in [&ann, &bob] {
        let rating = stores[0].rating(player.id(), Mode::Rhythm, START).await.unwrap();
        assert_eq!(rating.races - rating.wins, 6);
        let (mut befores, mut afters) = (vec![rating.rating], vec![1500]);
        for race in stores[0].races_of(player.id(), true, 20).await.unwrap() {
            let own = race.places.iter().find(|place| place.player.id == player.id());
            let Some(RatingChange { before, after }) = own.unwrap().rating else { continue };
            befores.push(before);
            afters.push(after);
        }
        assert_eq!(befores.len() as u32, 1 + rating.races);
        befores.sort_unstable();
        afters.sort_unstable();
        assert_eq!(befores, afters);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn players_who_share_everything_leave_nothing_when_they_all_go_at_once() {
    let server = TestServer::start().await;
    let (players, store) = (crowd(&server, 6, League::Bots).await, server.store().await);
    for (index, [player, _]) in (0..).zip(&players) {
        assert_eq!(player.upload("", &wav(0.5)).await.status, 200);
        server.play(player, 700).await;
        let course = player.ticket(short_song()).await.summary;
        for (other_index, [other, _]) in (0..).zip(&players).filter(|&(other, _)| other != index) {
            store.follow(player.id(), other.id()).await.unwrap();
            let finish = quick_match::won_by(player, other, &course);
            store.add_race_result(RaceId([6 * index + other_index; 16]), &finish).await.unwrap();
        }
    }
    let replies = join_all(players.iter().map(|[player, _]| delete(player))).await;
    assert!(replies.iter().all(|reply| reply.status == 204), "{replies:?}");
    for table in ["players", "follows", "race_results", "files", "audio", "entry_counts"] {
        assert_eq!(server.count(table).await, 0, "{table}");
    }
    assert!(server.kept_files().is_empty());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_page_agrees_with_its_own_total_and_rank_while_scores_pour_in_above() {
    let server = TestServer::start().await;
    let (ann, store, id) = (server.person("Ann").await, server.store().await, ladder_leaderboard());
    store.fill(id, &[(ann.account.clone().unwrap().player, 1)], 0).await.unwrap();
    let is_done = Cell::new(false);
    let pouring = async {
        for score in 2..100_u32 {
            let name = format!("Pilot {score}").parse().unwrap();
            let player = Player {
                id: PlayerId(u64::from(score).to_be_bytes()),
                name,
                league: League::People,
            };
            store.fill(id, &[(player, score)], 0).await.unwrap();
        }
        is_done.set(true);
    };
    let reading = async {
        while !is_done.get() {
            let page = ann.leaderboard(id, "").await;
            assert_eq!(page.entries.len(), page.total as usize);
            assert_eq!(page.entries.last(), page.own.as_ref());
        }
    };
    tokio::join!(pouring, reading);
}

#[tokio::test]
async fn text_with_a_nul_never_reaches_the_database_and_lists_sort_alike_in_any_locale() {
    let server = TestServer::start().await;
    let (ann, stranger) = (server.person("Ann").await, &server.stranger);
    let named = json!({"name": "A\0n", "password": "open\0sesame"});
    for reply in [
        stranger.post("/accounts", &named).await,
        stranger.post("/sessions", &named).await,
        stranger.get("/players?name=A%00n").await,
        ann.call("PATCH", "/accounts/me", &named).await,
    ] {
        assert!((400..500).contains(&reply.status), "{reply:?}");
    }
    assert!(ann.call("PUT", "/accounts/me/password", &named).await.status < 300);
    assert_eq!(ann.post("/tickets?key=%00", &short_song()).await.status, 200);
    assert!(!ann.upload("?name=a%00b", &wav(0.5)).await.ok::<Song>().title.contains('\0'));

    let titles = ["a z", "ab", "Zed", "Éclair"];
    for (title, volume) in titles.iter().zip([0.6, 0.7, 0.8, 0.9]) {
        server.library_song(title, volume).await;
    }
    let library: Vec<Song> = stranger.get("/library").await.ok();
    assert!(library.iter().map(|song| &song.title).eq(titles));
}
