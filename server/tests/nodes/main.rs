//! Real races across two server processes on one PostgreSQL, through each fault that can end one.
#![cfg(all(unix, feature = "postgres"))]

mod person;
#[path = "../support/postgres.rs"]
mod postgres;
mod site;

use std::net::SocketAddr;
use std::time::Duration;

use person::{Person, Seat, get, request};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::*;
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::run::{Mode, Play, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId};
use site::{Process, Site, bot, until};

fn song(seconds: u16) -> Pick {
    let song = SongId::Composed(ComposedId { seconds, ..ComposedId::full(Seed(1)) });
    Pick::song(song, Difficulty::ALL[3], Seed(0))
}

fn is_racing(view: &RoomView) -> bool {
    matches!(view.phase, Phase::Racing { .. })
}

/// A listed room with a bot for each entrance, whose race waits for its host.
struct BotRace {
    host: Seat,
    bots: Vec<Process>,
}

impl BotRace {
    async fn gather(home: SocketAddr, pick: Pick, entrances: &[SocketAddr]) -> Self {
        let host = Person::sign_up(home, &format!("Host {}", home.port())).await;
        let room: RoomAddress = host.call("POST", "/rooms?listed=true", &pick).await;
        let mut host = host.join(&room).await;
        host.view(|_| true).await;
        let bots = entrances.iter().map(|&entrance| bot(entrance, room.code, "0.95")).collect();
        host.view(|view| view.members.len() == 1 + entrances.len()).await;
        Self { host, bots }
    }

    async fn get_under_way(&mut self) {
        self.host.send(ClientMessage::Spectate { spectating: true });
        self.host.until_somebody_scores().await;
        let view = self.host.view(|_| true).await;
        assert!(is_racing(&view) && view.racers.len() == self.bots.len(), "{view:?}");
    }

    /// Each bot's run is ranked, and the database has it once, with the score that the bot saw.
    async fn assert_scores_are_kept(&mut self, site: &Site) {
        let mut claimed = Vec::new();
        for bot in &mut self.bots {
            let report = bot.report().await;
            assert!(report["rank"].is_u64() && report["client_score"] != 0, "{report}");
            claimed.push(format!(
                "{}|{}",
                report["run_id"].as_str().unwrap(),
                report["client_score"]
            ));
        }
        claimed.sort();
        let of_bots = "JOIN players ON players.id = runs.player_id WHERE players.league = 'bots'";
        for table in ["runs", "entries JOIN runs ON runs.id = run_id"] {
            let sql = format!("SELECT runs.id, runs.score FROM {table} {of_bots} ORDER BY 1");
            assert_eq!(site.query(&sql), claimed.join("\n"), "{table}");
        }
    }
}

/// A puzzle, since its runs rank only if their checkpoints too find a node in time.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "a system test: it needs PostgreSQL and the game's binary"]
async fn when_a_rooms_node_is_killed_its_racers_scores_reach_the_other_and_it_leaves_the_list() {
    let site = Site::start().await;
    let [home, other] = site.addresses();
    let entrances = [home, other, site.balancer().await];
    let mut race = BotRace::gather(home, Pick::PuzzleRace, &entrances).await;
    race.get_under_way().await;
    let listed = async || get::<Vec<RoomListing>>(other, "/rooms").await;
    assert_eq!(listed().await[0].players.len(), 4);

    site.nodes[0].process.signal("KILL");
    race.assert_scores_are_kept(&site).await;
    until(async || listed().await.is_empty().then_some(())).await;
    assert_eq!(site.query("SELECT COUNT(*) FROM race_results"), "0");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a system test: it needs PostgreSQL and the game's binary"]
async fn races_that_end_while_postgres_is_down_keep_their_scores_results_and_ratings_once() {
    let site = Site::start().await;
    let [first, second] = site.addresses();
    let mut race = BotRace::gather(first, song(8), &[first, second]).await;
    let people = [Person::sign_up(first, "Ann").await, Person::sign_up(second, "Bob").await];
    let queue =
        Queue { mode: Mode::Rhythm, difficulty: Difficulty::ALL[2], lanes: Default::default() };
    people[0].call::<Search>("PUT", "/quick-match", &queue).await;
    let mut seats = Vec::new();
    for person in people.iter().rev() {
        let room = person.call::<Search>("PUT", "/quick-match", &queue).await.room.unwrap();
        seats.insert(0, person.join(&room).await);
    }
    let mut runs = Vec::new();
    for ((person, seat), skill) in people.iter().zip(&mut seats).zip([1000, 400]) {
        let code = seat.view(|view| view.phase == Phase::Loading).await.code;
        let Ticket { id, course, .. } = person.call("POST", "/tickets", &Pick::Room { code }).await;
        let moves = course.autoplay(Skill::per_mille(skill), Seed(0));
        let (batches, play) =
            (batches_of(&course, &moves).unwrap(), Play { moves, ..Play::default() });
        let claimed_score = play.verify(&course).unwrap().score;
        runs.push((
            Submission { ticket: id, course_id: course.id(), claimed_score, play },
            batches,
        ));
    }
    seats.iter().for_each(|seat| seat.send(ClientMessage::Loaded));
    let Phase::Racing { starts_at } = seats[0].view(is_racing).await.phase else { unreachable!() };
    race.get_under_way().await;

    site.cluster.stop();
    race.host.view(|view| view.phase == Phase::Lobby).await;
    let ends_at = starts_at + runs[0].1.last().unwrap().until;
    let left = ends_at.0 - jiff::Timestamp::now().as_millisecond();
    tokio::time::sleep(Duration::from_millis(left.max(0) as u64)).await;
    for (seat, (_, batches)) in seats.iter().zip(&runs) {
        batches.iter().for_each(|batch| seat.send(ClientMessage::Batch(batch.clone())));
    }
    assert_eq!(seats[0].view(|view| view.phase == Phase::Lobby).await.result, None);
    site.cluster.restart();

    race.assert_scores_are_kept(&site).await;
    race.host.view(|view| view.result.is_some()).await;
    let view = seats[0].view(|view| view.result.is_some()).await;
    for ((person, (run, _)), racer) in people.iter().zip(&runs).zip(&view.racers) {
        for entrance in [first, second] {
            let verdict: Verdict =
                Person { entrance, ..person.clone() }.call("POST", "/runs", run).await;
            assert_eq!((verdict.score, verdict.unranked), (racer.standing.score, None));
        }
    }
    assert_eq!(site.query("SELECT COUNT(*) FROM runs"), "4");
    assert_eq!(site.query("SELECT COUNT(*) FROM race_places WHERE finished = 1"), "4");
    let ratings = site.query("SELECT round(rating), races FROM ratings ORDER BY 1");
    assert_eq!(ratings, "1338|1\n1662|1");
    until(async || get::<Vec<RoomListing>>(second, "/rooms").await.pop()).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a system test: it needs PostgreSQL and the game's binary"]
async fn a_signal_lets_a_race_finish_and_sends_new_rooms_elsewhere_and_a_second_does_not_wait() {
    let mut site = Site::start().await;
    let [home, other] = site.addresses();
    let latecomer = Person::sign_up(home, "Ann").await;
    let mut race = BotRace::gather(home, song(8), &[home, other]).await;
    race.get_under_way().await;

    site.nodes[0].process.signal("TERM");
    until_draining(home).await;
    let room: RoomAddress = latecomer.call("POST", "/rooms", &song(8)).await;
    assert!(room.socket_url.starts_with(&format!("ws://{other}/")), "{room:?}");
    let view = race.host.view(|view| view.result.is_some()).await;
    assert!(view.racers.iter().all(|racer| racer.status == RacerStatus::Finished), "{view:?}");
    race.assert_scores_are_kept(&site).await;
    assert_eq!(site.nodes[0].process.exit().await.code(), Some(0));
    assert_eq!(get::<Vec<RoomListing>>(other, "/rooms").await, []);

    // This song outlasts the test's patience.
    let mut race = BotRace::gather(other, song(240), &[other, other]).await;
    race.host.send(ClientMessage::Spectate { spectating: true });
    race.host.view(is_racing).await;
    site.nodes[1].process.signal("TERM");
    until_draining(other).await;
    site.nodes[1].process.signal("INT");
    assert_eq!(site.nodes[1].process.exit().await.code(), Some(0));
}

async fn until_draining(node: SocketAddr) {
    let url = format!("http://{node}/readyz");
    until(async || (request("GET", &url, "", Vec::new()).await.0 == 503).then_some(())).await;
}
