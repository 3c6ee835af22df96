//! What strangers, outsiders and mere members are refused, route by route and message by message.

use super::socket::{Socket, start_race};
use super::*;
use crate::rooms::limits::{GUESS_PERIOD, WRONG_CODES};

async fn open_listed(host: &Caller, pick: Pick) -> RoomAddress {
    host.post("/rooms?listed=true", &pick).await.ok()
}

async fn listed_codes(server: &TestServer) -> Vec<RoomCode> {
    let rooms: Vec<RoomListing> = server.stranger.get("/rooms").await.ok();
    rooms.iter().map(|room| room.code).collect()
}

/// Every message but `hello` and `ping`.
fn messages(about: &Caller) -> Vec<ClientMessage> {
    let until = Millis::ZERO;
    let batch = Batch { number: 1, moves: vec![], until, judgments: vec![], score: 0 };
    let mut messages = vec![
        ClientMessage::Ready { ready: true },
        ClientMessage::Spectate { spectating: true },
        ClientMessage::Download { percent: Some(1) },
        ClientMessage::Emote(Emote::Hello),
        ClientMessage::Loaded,
        ClientMessage::Batch(batch),
        ClientMessage::GiveUp,
        ClientMessage::Leave,
    ];
    messages.extend(orders(about));
    messages
}

fn orders(about: &Caller) -> [ClientMessage; 4] {
    let (to, player) = (about.id(), about.id());
    [Order::Start, Order::List { listed: false }, Order::HandOver { to }, Order::Kick { player }]
        .map(ClientMessage::Order)
}

/// Asserts that every route for members refuses this caller.
async fn assert_shut_out(caller: &Caller, code: RoomCode, status: u16, error: ErrorCode) {
    for part in ["song", "analysis"] {
        caller.get(&format!("/rooms/{code}/{part}")).await.assert_refused(status, error);
    }
    caller.post("/tickets", &Pick::Room { code }).await.assert_refused(status, error);
    let path = format!("/rooms/{code}/course");
    caller.call("PUT", &path, &short_song()).await.assert_refused(status, error);
}

#[tokio::test]
async fn a_banned_player_is_taken_out_of_their_room() {
    let server = TestServer::start_changed(|config| config.timers.ban_check = SOON).await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let (host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    server.operator().await.set_banned("ann", true).await.unwrap();
    assert_eq!(host.last_error().await, ErrorCode::Banned);
    guest.view(|view| view.host == Some(bob.id()) && view.members.len() == 1).await;
}

#[tokio::test]
async fn a_room_with_a_players_file_is_private_and_its_song_is_for_members_until_they_are_kicked() {
    let server = TestServer::start().await;
    let (ann, bob, file) = (server.person("Ann").await, server.person("Bob").await, wav(0.5));
    let song: Song = ann.upload("?keep=true", &file).await.ok();
    let room = open_listed(&ann, pick(song.id)).await;
    let mut host = Socket::join(&ann, &room).await;
    host.send(ClientMessage::Order(Order::List { listed: true })).await;
    assert_eq!(host.error().await, ErrorCode::Forbidden);
    assert_eq!(listed_codes(&server).await, []);
    assert_eq!(Socket::watch(&bob, &room).await.err(), Some(404));
    assert_shut_out(&server.stranger, room.code, 401, ErrorCode::Unauthorized).await;
    assert_shut_out(&bob, room.code, 403, ErrorCode::Forbidden).await;

    let guest = Socket::join(&bob, &room).await;
    assert_eq!(bob.get(&format!("/rooms/{}/song", room.code)).await.body, file);
    bob.post("/rooms", &pick(song.id)).await.assert_refused(404, ErrorCode::NotFound);
    host.send(ClientMessage::Order(Order::Kick { player: bob.id() })).await;
    assert_eq!(guest.last_error().await, ErrorCode::Kicked);
    assert_eq!(Socket::refusal(&bob, &room).await, ErrorCode::Kicked);
    assert_shut_out(&bob, room.code, 403, ErrorCode::Forbidden).await;
}

#[tokio::test]
async fn no_message_of_a_stranger_or_a_watcher_and_no_order_of_a_guest_changes_a_room() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = open_listed(&ann, short_song()).await;
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    let mut watcher = Socket::watch(&server.stranger, &room).await.unwrap();
    host.view(|view| view.watchers == 1 && view.members.len() == 2).await;
    for message in messages(&ann) {
        let mut stranger = Socket::open(&server.stranger, &room).await;
        stranger.send(message).await;
        assert_eq!(stranger.last_error().await, ErrorCode::Unauthorized);
    }
    for message in messages(&bob).into_iter().chain([ClientMessage::Hello { token: ann.token() }]) {
        watcher.send(message).await;
        assert_eq!(watcher.error().await, ErrorCode::Forbidden);
    }
    for order in orders(&ann) {
        guest.send(order).await;
        assert_eq!(guest.error().await, ErrorCode::Forbidden);
    }
    assert_eq!(host.catch_up().await, []);
}

#[tokio::test]
async fn a_room_that_becomes_private_leaves_the_list_and_loses_its_watchers() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let room = open_listed(&ann, short_song()).await;
    let mut host = Socket::join(&ann, &room).await;
    let watcher = Socket::watch(&server.stranger, &room).await.unwrap();
    assert_eq!(listed_codes(&server).await, [room.code]);
    host.send(ClientMessage::Order(Order::List { listed: false })).await;
    assert_eq!(watcher.last_error().await, ErrorCode::NotFound);
    assert_eq!(listed_codes(&server).await, []);
}

#[tokio::test]
async fn a_private_races_result_is_for_its_racers_alone_and_rates_nobody() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (cat, room) = (server.person("Cat").await, ann.open_room(short_song()).await);
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    start_race([&mut host, &mut guest]).await;
    server.pass(SONG_TIME);
    host.send(ClientMessage::GiveUp).await;
    guest.send(ClientMessage::GiveUp).await;
    let race = host.view(|view| view.result.is_some()).await.result.unwrap();
    let (path, history) = (format!("/races/{race}"), format!("/players/{}/races", ann.id()));
    for outsider in [&server.stranger, &cat] {
        outsider.get(&path).await.assert_refused(404, ErrorCode::NotFound);
        assert_eq!(outsider.get(&history).await.ok::<Vec<RaceResult>>(), []);
    }
    let result: RaceResult = bob.get(&path).await.ok();
    assert!(result.places.iter().all(|placing| placing.rating.is_none()));
    assert_eq!(ann.get(&history).await.ok::<Vec<RaceResult>>(), [result]);
}

#[tokio::test]
async fn codes_cannot_be_found_by_guessing() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (room, own) = (ann.open_room(short_song()).await, bob.open_room(short_song()).await);
    let _members = (Socket::join(&ann, &room).await, Socket::join(&bob, &own).await);
    let wrong = ["AAAAA", "BBBBB", "CCCCC"].map(|code| code.parse::<RoomCode>().unwrap());
    let wrong = wrong.into_iter().find(|&code| code != room.code && code != own.code).unwrap();
    let nowhere =
        RoomAddress { socket_url: format!("/api/v1/rooms/{wrong}/socket"), ..room.clone() };
    assert_eq!(Socket::refusal(&bob, &nowhere).await, ErrorCode::NotFound);
    for _ in 1..WRONG_CODES {
        bob.get(&format!("/rooms/{wrong}")).await.assert_refused(404, ErrorCode::NotFound);
    }
    assert_eq!(Socket::refusal(&bob, &room).await, ErrorCode::TooFast);
    assert_shut_out(&bob, room.code, 429, ErrorCode::TooFast).await;
    Socket::join(&bob, &own).await;
    server.pass(GUESS_PERIOD);
    Socket::join(&bob, &room).await;
}

#[tokio::test]
async fn a_room_that_has_ever_been_listed_cannot_play_a_players_file() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let own = pick(ann.upload("?keep=true", &wav(0.5)).await.ok::<Song>().id);
    let change = async |room: &RoomAddress| {
        ann.call("PUT", &format!("/rooms/{}/course", room.code), &own).await
    };
    let room = open_listed(&ann, short_song()).await;
    let mut host = Socket::join(&ann, &room).await;
    change(&room).await.assert_refused(403, ErrorCode::Forbidden);
    host.send(ClientMessage::Order(Order::List { listed: false })).await;
    host.view(|view| view.access == Access::Private).await;
    assert!(change(&room).await.assert_refused(403, ErrorCode::Forbidden).contains("new room"));
    assert_eq!(change(&ann.open_room(short_song()).await).await.status, 204);
}

#[tokio::test]
async fn a_room_whose_file_has_gone_says_that_the_host_must_pick_again() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let song: Song = ann.upload("?keep=true", &wav(0.5)).await.ok();
    let room = ann.open_room(pick(song.id)).await;
    let _guest = Socket::join(&bob, &room).await;
    assert_eq!(ann.post("/accounts/me/delete", &json!({})).await.status, 204);
    for part in ["song", "analysis"] {
        let reply = bob.get(&format!("/rooms/{}/{part}", room.code)).await;
        assert!(reply.assert_refused(404, ErrorCode::NotFound).contains("must pick again"));
    }
}
