//! Rooms through their routes and sockets. The room's own rules are tested beside it, in `shared`.

mod match_nights;

use pulsegrid_shared::protocol::limits::HOST_ABSENCE;
use pulsegrid_shared::race::batches_of;

use super::socket::{Socket, start_race};
use super::*;
use crate::rooms::limits::ROOMS_PER_PLAYER;

#[tokio::test]
async fn two_players_race_see_each_other_and_rank_with_the_scores_they_saw() {
    let server = TestServer::start().await;
    let players = [server.person("Ann").await, server.person("Bob").await];
    let room = players[0].open_room(short_song()).await;
    let typed = format!("/rooms/{}", room.code.to_string().to_lowercase());
    assert_eq!(players[1].get(&typed).await.ok::<RoomAddress>(), room);
    let mut ann = Socket::join(&players[0], &room).await;
    let mut bob = Socket::join(&players[1], &room).await;
    let ticket = async |index: usize| players[index].ticket(Pick::Room { code: room.code }).await;
    let tickets = [ticket(0).await, ticket(1).await];
    let runs = [run_of(&tickets[0], 500), run_of(&tickets[1], 950)];
    let streams =
        runs.each_ref().map(|run| batches_of(&tickets[0].course, &run.play.moves).unwrap());
    let starts_at = server.now() + Millis(4000);
    assert_eq!(start_race([&mut ann, &mut bob]).await, [Phase::Racing { starts_at }; 2]);

    server.pass(SONG_TIME);
    ann.send_batches(&streams[0]).await;
    for batch in &streams[0] {
        let Some(ServerMessage::Progress { player, judgments, standing, .. }) = bob.next().await
        else {
            panic!("no progress for batch {}", batch.number);
        };
        assert_eq!((player, standing.score), (players[0].id(), batch.score));
        assert_eq!(judgments, batch.judgments);
    }
    bob.send_batches(&streams[1]).await;
    let result = ann.view(|view| view.result.is_some()).await;
    assert_eq!(bob.view(|view| view.result.is_some()).await, result);

    for (player, run) in players.iter().zip(&runs) {
        assert!(!player.submit(run).await.ok::<Verdict>().corrected);
    }
    let entries = players[0].leaderboard(result.course.leaderboard_id, "").await.entries;
    let ranked = entries.iter().map(|entry| (entry.player_id, entry.score));
    assert!(ranked.eq(result.racers.iter().map(|racer| (racer.player.id, racer.standing.score))));
    assert_eq!(entries.len(), 2);
}

#[tokio::test]
async fn a_racer_who_drops_resumes_with_a_burst_of_300_batches_and_loses_nothing() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(pick(composed(1, 45))).await;
    let (mut first, mut rival) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    let ticket = ann.ticket(Pick::Room { code: room.code }).await;
    let run = run_of(&ticket, 800);
    let stream = batches_of(&ticket.course, &run.play.moves).unwrap();
    assert!(stream.len() > 310);
    start_race([&mut first, &mut rival]).await;
    server.pass(Millis::from_seconds(5));
    first.send_batches(&stream[..10]).await;
    assert_eq!(first.catch_up().await, []);
    drop(first);
    rival.view(|view| !view.members[0].connected).await;

    server.pass(Millis::from_seconds(45));
    let (mut second, acked) = Socket::resume(&ann, &room).await;
    assert_eq!(acked, 10);
    second.send_batches(&stream[5..]).await;
    let view = rival.view(|view| view.racers[0].status == RacerStatus::Finished).await;
    assert_eq!(view.racers[0].standing.score, run.claimed_score);
}

#[tokio::test]
async fn a_second_connection_replaces_the_first_without_losing_the_place() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let room = ann.open_room(short_song()).await;
    let (first, mut second) = (Socket::join(&ann, &room).await, Socket::join(&ann, &room).await);
    assert_eq!(first.last_error().await, ErrorCode::Replaced);
    let [ServerMessage::Room(view)] = &second.catch_up().await[..] else { panic!("not one view") };
    assert!(matches!(view.members[..], [Member { connected: true, .. }]));
}

#[tokio::test]
async fn only_members_get_tickets_and_only_the_host_picks_in_the_lobby() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let (in_room, other_song) = (Pick::Room { code: room.code }, pick(composed(2, 8)));
    bob.post("/tickets", &in_room).await.assert_refused(403, ErrorCode::Forbidden);
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    guest.send(ClientMessage::Ready { ready: true }).await;
    let before = guest.view(|view| view.members[1].state == MemberState::Ready).await;

    let path = format!("/rooms/{}/course", room.code);
    bob.call("PUT", &path, &other_song).await.assert_refused(403, ErrorCode::Forbidden);
    assert_eq!(ann.call("PUT", &path, &other_song).await.status, 204);
    let after = guest.view(|view| view.course != before.course).await;
    assert!(after.members[1].state == MemberState::Idle);
    assert_eq!(bob.ticket(in_room).await.summary, after.course);
    start_race([&mut host, &mut guest]).await;
    ann.call("PUT", &path, &short_song()).await.assert_refused(409, ErrorCode::WrongPhase);
}

#[tokio::test]
async fn an_absent_host_is_replaced_and_once_they_are_given_up_the_last_to_leave_closes_the_room() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let (host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    drop(host);
    guest.view(|view| !view.members[0].connected).await;
    server.pass(Millis::from_seconds(30));
    assert_eq!(guest.view(|view| view.members.len() == 1).await.host, Some(bob.id()));
    server.pass(HOST_ABSENCE);
    guest.view(|view| view.host_away_until.is_none()).await;
    guest.send(ClientMessage::Leave).await;
    assert_eq!(guest.next().await, None);
    bob.get(&format!("/rooms/{}", room.code)).await.assert_refused(404, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_player_may_have_only_so_many_rooms_open() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let mut only_member = Socket::join(&ann, &ann.open_room(short_song()).await).await;
    for _ in 1..ROOMS_PER_PLAYER {
        ann.open_room(short_song()).await;
    }
    ann.post("/rooms", &short_song()).await.assert_refused(429, ErrorCode::TooFast);
    bob.open_room(short_song()).await;
    only_member.send(ClientMessage::Leave).await;
    while only_member.next().await.is_some() {}
    ann.open_room(short_song()).await;
}

#[tokio::test]
async fn rooms_that_only_wait_for_their_creator_make_way_for_a_new_one() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let mut rooms = Vec::new();
    for _ in 0..ROOMS_PER_PLAYER {
        rooms.push(format!("/rooms/{}", ann.open_room(short_song()).await.code));
    }
    server.pass(Millis::from_seconds(30));
    until(async || ann.post("/rooms", &short_song()).await.status == 200).await;
    let mut statuses = Vec::new();
    for path in &rooms {
        statuses.push(ann.get(path).await.status);
    }
    statuses.sort_unstable();
    assert_eq!(statuses[ROOMS_PER_PLAYER - 2..], [200, 404]);
}

#[tokio::test]
async fn stopping_the_server_closes_its_sockets() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let mut socket = Socket::join(&ann, &ann.open_room(short_song()).await).await;
    socket.catch_up().await;
    let (_server, reason) = tokio::join!(server.restart(&mut []), socket.last_error());
    assert_eq!(reason, ErrorCode::RoomClosed);
}
