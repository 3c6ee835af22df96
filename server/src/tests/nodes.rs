//! Two nodes on one database. `server/tests/nodes` kills and signals real ones.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use futures_util::future::join_all;
use pulsegrid_shared::Timestamp;
use pulsegrid_shared::race::batches_of;
use tokio::task::JoinHandle;

use super::socket::{Socket, start_race};
use pulsegrid_shared::LaneCount;

use super::*;
use crate::app::App;
use crate::clock::Clock;
use crate::rooms::limits::{DRAIN_LINGER, DRAIN_TIME, RESULTS_AT_ONCE, WRONG_CODES};
use crate::store::{Node, RoomChange};
use crate::{Config, Server};

const QUEUE: Queue =
    Queue { mode: Mode::Puzzle, difficulty: Difficulty::ALL[1], lanes: LaneCount::EIGHT };

/// Another node of a [`TestServer`].
struct Peer {
    app: App,
    stranger: Caller,
    /// Aborting it stops the node with no goodbye to the database.
    serving: JoinHandle<std::io::Result<()>>,
}

impl Peer {
    async fn start(config: Config, clock: Clock) -> Self {
        let server = Server::bind_with_clock(config, clock).await.unwrap();
        let (app, address) = (server.handle().0, server.address());
        let serving = tokio::spawn(server.serve(std::future::pending()));
        Self { app, stranger: Caller { address, account: None }, serving }
    }

    /// One with a clock of its own, which what is returned moves.
    async fn beside(server: &TestServer) -> (Self, impl Fn(Millis) + use<>) {
        let time = Arc::new(AtomicI64::new(server.now().0));
        let read = Arc::clone(&time);
        let clock = Clock::new(move || Timestamp(read.load(Ordering::SeqCst)));
        let pass = move |by: Millis| _ = time.fetch_add(by.0.into(), Ordering::SeqCst);
        (Self::start(server.config(), clock).await, pass)
    }

    fn admit(&self, player: &Caller) -> Caller {
        Caller { address: self.stranger.address, ..player.clone() }
    }

    async fn drain(&self) -> JoinHandle<()> {
        let app = self.app.clone();
        let draining = tokio::spawn(async move { crate::rooms::drain(&app.rooms).await });
        until(async || self.app.rooms.is_draining()).await;
        draining
    }
}

async fn listed(caller: &Caller) -> Vec<RoomListing> {
    caller.get("/rooms").await.ok()
}

async fn search(player: &Caller) -> Search {
    player.call("PUT", "/quick-match", &QUEUE).await.ok()
}

#[tokio::test]
async fn every_route_of_a_room_answers_alike_on_a_node_that_does_not_have_it() {
    let server = TestServer::start().await;
    let (peer, _) = Peer::beside(&server).await;
    let (ann, bob) = (server.person("Ann").await, peer.admit(&server.person("Bob").await));
    let (file, home) = (wav(0.5), server.stranger.address);
    let song: Song = ann.upload("?keep=true", &file).await.ok();
    let room = ann.open_room(short_song()).await;
    let (path, in_room) = (format!("/rooms/{}", room.code), Pick::Room { code: room.code });
    let found: RoomAddress = bob.get(&path).await.ok();
    assert_eq!(found.socket_url, format!("ws://{home}{}", room.socket_url));
    bob.post("/tickets", &in_room).await.assert_refused(403, ErrorCode::Forbidden);
    assert_eq!(Socket::refusal(&bob, &room).await, ErrorCode::NotFound);

    let _members = (Socket::join(&ann, &room).await, Socket::join(&bob, &found).await);
    let (course, own_song) = (format!("{path}/course"), pick(song.id));
    bob.call("PUT", &course, &own_song).await.assert_refused(403, ErrorCode::Forbidden);
    assert_eq!(peer.admit(&ann).call("PUT", &course, &own_song).await.status, 204);
    assert_eq!(bob.get(&format!("{path}/song")).await.body, file);
    let analysis =
        async |player: &Caller| player.get(&format!("{path}/analysis")).await.ok::<Value>();
    assert_eq!(analysis(&bob).await, analysis(&ann).await);
    let keyed = async || bob.post("/tickets?key=k", &in_room).await.ok::<Ticket>();
    let ticket = keyed().await;
    assert_eq!((ticket.course.content().song(), ticket.id), (Some(song.id), keyed().await.id));
}

#[tokio::test]
async fn the_list_and_the_live_page_follow_a_room_on_another_node_and_name_its_url() {
    let server = TestServer::start().await;
    let mut config = server.config();
    config.node_url = Some("https://example.com/node/2".into());
    let peer = Peer::start(config, Clock::new(|| START)).await;
    let ann = peer.admit(&server.person("Ann").await);
    let room: RoomAddress = ann.post("/rooms?listed=true", &short_song()).await.ok();
    let (code, here) = (room.code, &server.stranger);
    assert_eq!(room.watch_url, format!("wss://example.com/node/2/api/v1/rooms/{code}/watch"));
    let direct = RoomAddress { socket_url: format!("/api/v1/rooms/{code}/socket"), ..room.clone() };
    let mut host = Socket::join(&ann, &direct).await;
    until(async || listed(here).await.len() == 1).await;
    assert_eq!(listed(here).await, listed(&peer.stranger).await);
    let live_page = async || super::bundle::get(here.address, &format!("/live/{code}"), &[]).await;
    let page = live_page().await;
    assert!(page.body().contains(&room.watch_url));
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("connect-src 'self' ws://example.com wss://example.com;"), "{policy}");

    host.send(ClientMessage::Order(Order::List { listed: false })).await;
    until(async || listed(here).await.is_empty()).await;
    assert_eq!(live_page().await.status(), 404);
    host.send(ClientMessage::Leave).await;
    until(async || peer.app.store.room_elsewhere("", code).await.unwrap().is_none()).await;
}

#[tokio::test]
async fn a_crowd_that_searches_at_two_nodes_at_once_ends_up_in_pairs() {
    let server = TestServer::start().await;
    let (peer, _) = Peer::beside(&server).await;
    let mut players = Vec::new();
    for number in 0..6 {
        players.push(server.person(&format!("Ann {number}")).await);
        players.push(peer.admit(&server.person(&format!("Bob {number}")).await));
    }
    let round = async || join_all(players.iter().map(search)).await;
    until(async || round().await.iter().all(|search| search.room.is_some())).await;
    let rooms: Vec<_> = round().await.into_iter().map(|search| search.room.unwrap()).collect();
    for (player, room) in players.iter().zip(&rooms) {
        assert_eq!(rooms.iter().filter(|other| other.code == room.code).count(), 2);
        Socket::join(player, room).await;
    }
}

#[tokio::test]
async fn races_that_end_together_each_have_their_result_stored() {
    let server = TestServer::start().await;
    let mut rooms = Vec::new();
    for number in 0..2 * RESULTS_AT_ONCE {
        let ann = server.person(&format!("Ann {number}")).await;
        let bob = server.person(&format!("Bob {number}")).await;
        rooms.push((ann.open_room(short_song()).await, ann, bob));
    }
    let mut races = join_all(rooms.iter().map(async |(room, ann, bob)| {
        let mut sockets = [Socket::join(ann, room).await, Socket::join(bob, room).await];
        start_race(sockets.each_mut()).await;
        sockets
    }))
    .await;
    server.pass(SONG_TIME);
    join_all(races.iter_mut().flatten().map(|socket| socket.send(ClientMessage::GiveUp))).await;
    for [host, _] in &mut races {
        host.view(|view| view.result.is_some()).await;
    }
}

#[tokio::test]
async fn a_search_that_found_a_room_on_another_node_ends_by_entering_or_by_cancelling() {
    let server = TestServer::start().await;
    let (peer, _) = Peer::beside(&server).await;
    let (ann, bob) = (server.person("Ann").await, peer.admit(&server.person("Bob").await));
    search(&ann).await;
    let room = search(&bob).await.room.unwrap();
    let mut rival = Socket::join(&bob, &room).await;
    assert_eq!(search(&ann).await.room.unwrap().code, room.code);
    assert_eq!(ann.send("DELETE", "/quick-match", ()).await.status, 204);
    rival.view(|view| view.members.len() == 1).await;
    assert_eq!(search(&Caller { address: ann.address, ..bob }).await.room, None);
}

#[tokio::test]
async fn wrong_codes_are_counted_across_nodes_even_in_a_burst() {
    let server = TestServer::start().await;
    let (peer, _) = Peer::beside(&server).await;
    let ann = server.person("Ann").await;
    let burst = join_all((0..3 * WRONG_CODES).map(|_| ann.get("/rooms/AAAAA"))).await;
    assert_eq!(burst.iter().filter(|reply| reply.status == 404).count(), WRONG_CODES as usize);
    peer.admit(&ann).get("/rooms/AAAAA").await.assert_refused(429, ErrorCode::TooFast);
}

#[tokio::test]
async fn a_code_belongs_to_the_first_node_that_claims_it() {
    let server = TestServer::start().await;
    let store = &Peer::beside(&server).await.0.app.store;
    let code = RoomCode::from_random([0; _]);
    let change = async |node, change| store.change_rooms(node, &[(code, change)]).await.unwrap();
    assert_eq!(change("first", RoomChange::Open(None)).await, []);
    change("second", RoomChange::Closed).await;
    assert_eq!(change("second", RoomChange::Open(None)).await, [code]);
    change("first", RoomChange::Closed).await;
    assert_eq!(change("second", RoomChange::Open(None)).await, []);
}

#[tokio::test]
async fn a_dead_nodes_rooms_are_busy_until_its_lease_runs_out_and_then_gone() {
    let server = TestServer::start().await;
    let (peer, _) = Peer::beside(&server).await;
    let ann = server.person("Ann").await;
    let room: RoomAddress = peer.admit(&ann).post("/rooms?listed=true", &short_song()).await.ok();
    let _host = Socket::join(&peer.admit(&ann), &room).await;
    until(async || listed(&ann).await.len() == 1).await;
    peer.serving.abort();
    peer.serving.await.unwrap_err();
    let in_room = Pick::Room { code: room.code };
    ann.post("/tickets", &in_room).await.assert_refused(503, ErrorCode::Busy);

    let (node, _) = peer.app.store.room_elsewhere("", room.code).await.unwrap().unwrap();
    peer.app.store.lease_node(&node, Millis(-1)).await.unwrap();
    assert_eq!(listed(&ann).await, []);
    ann.post("/tickets", &in_room).await.assert_refused(404, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_node_that_was_given_up_for_dead_puts_its_rooms_back() {
    let server = TestServer::start_changed(|config| config.timers.lease_renewal = SOON).await;
    let (peer, _) = Peer::beside(&server).await;
    let room = peer.admit(&server.person("Ann").await).open_room(short_song()).await;
    let store = &peer.app.store;
    let (Node { id, .. }, _) = store.room_elsewhere("", room.code).await.unwrap().unwrap();
    store.change_rooms(&id, &[(room.code, RoomChange::Closed)]).await.unwrap();
    store.remove_node(&id).await.unwrap();
    until(async || store.room_elsewhere("", room.code).await.unwrap().is_some()).await;
}

#[tokio::test]
async fn nodes_whose_clocks_are_a_day_out_keep_the_databases_time_and_each_others_leases() {
    let server = TestServer::start().await;
    let skewed =
        |by| Peer::start(server.config(), Clock::correctable(move || Clock::system().now() + by));
    let (early, late) = (skewed(DAY).await, skewed(Millis(-DAY.0)).await);
    for node in [&early, &late] {
        until(async || node.app.clock.now().since(Clock::system().now()).abs() < Millis(60_000))
            .await;
    }
    let ann = server.person("Ann").await;
    for (home, other) in [(&early, &late), (&late, &early)] {
        let code = home.admit(&ann).open_room(short_song()).await.code;
        other.admit(&ann).get(&format!("/rooms/{code}")).await.ok::<RoomAddress>();
    }
}

#[tokio::test]
async fn a_draining_node_closes_lobbies_sends_new_rooms_elsewhere_and_lets_a_race_finish() {
    let server = TestServer::start().await;
    let (peer, pass) = Peer::beside(&server).await;
    let ann = peer.admit(&server.person("Ann").await);
    let bob = peer.admit(&server.person("Bob").await);
    let lobby = Socket::join(&bob, &bob.open_room(short_song()).await).await;
    let room = ann.open_room(short_song()).await;
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    let ticket = ann.ticket(Pick::Room { code: room.code }).await;
    start_race([&mut host, &mut guest]).await;

    let draining = peer.drain().await;
    assert_eq!(lobby.last_error().await, ErrorCode::RoomClosed);
    let elsewhere = format!("ws://{}/", server.stranger.address);
    assert!(bob.open_room(short_song()).await.socket_url.starts_with(&elsewhere));
    search(&ann).await;
    assert!(search(&bob).await.room.unwrap().socket_url.starts_with(&elsewhere));

    pass(SONG_TIME);
    let batches = batches_of(&ticket.course, &run_of(&ticket, 900).play.moves).unwrap();
    host.send_batches(&batches).await;
    guest.send_batches(&batches).await;
    host.view(|view| view.result.is_some()).await;
    host.send(ClientMessage::Ready { ready: true }).await;
    assert_eq!(host.error().await, ErrorCode::Busy);
    assert!(!draining.is_finished());
    until(async || {
        pass(DRAIN_LINGER);
        draining.is_finished()
    })
    .await;
    assert_eq!(host.last_error().await, ErrorCode::RoomClosed);
}

#[tokio::test]
async fn a_lone_draining_node_refuses_new_rooms_and_waits_no_longer_than_its_limit() {
    let folder = tempfile::TempDir::new().unwrap();
    let time = Arc::new(AtomicI64::new(START.0));
    let read = Arc::clone(&time);
    let clock = Clock::new(move || Timestamp(read.load(Ordering::SeqCst)));
    let node =
        Peer::start(Config::new(([127, 0, 0, 1], 0).into(), folder.path().into()), clock).await;
    let person = async |name: &str| Caller {
        account: Some(node.stranger.post("/accounts", &json!({"name": name})).await.ok()),
        ..node.stranger.clone()
    };
    let (ann, bob) = (person("Ann").await, person("Bob").await);
    let room = ann.open_room(pick(composed(1, 400))).await;
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    start_race([&mut host, &mut guest]).await;
    let draining = node.drain().await;
    ann.send_to("GET", "/readyz", ()).await.assert_refused(503, ErrorCode::Busy);
    ann.post("/rooms", &short_song()).await.assert_refused(503, ErrorCode::Busy);
    ann.call("PUT", "/quick-match", &QUEUE).await.assert_refused(503, ErrorCode::Busy);
    assert!(!draining.is_finished());
    time.fetch_add(DRAIN_TIME.0.into(), Ordering::SeqCst);
    until(async || draining.is_finished()).await;
}

#[tokio::test]
async fn a_player_from_afar_is_never_sent_to_a_nodes_loopback_address() {
    let server = raw::behind_proxy().await;
    let (peer, _) = Peer::beside(&server).await;
    let ann = server.person("Ann").await;
    let from_afar = async |line: &str, body: &str| {
        raw::forward(&peer.admit(&ann), "192.0.2.1", line, body).await.0
    };
    let near: ServerInfo = peer.stranger.get("/server").await.ok();
    let far: ServerInfo = from_afar("GET /api/v1/server", "").await.ok();
    assert_eq!((near.other_nodes.len(), far.other_nodes.len()), (1, 0));

    let code = ann.open_room(short_song()).await.code;
    let found = from_afar(&format!("GET /api/v1/rooms/{code}"), "").await;
    let _draining = peer.drain().await;
    let passed_on = from_afar("POST /api/v1/rooms", &json!(short_song()).to_string()).await;
    for reply in [found, passed_on] {
        assert!(reply.assert_refused(404, ErrorCode::NotFound).contains("--node-url"));
    }
}
