//! Sockets that misbehave, and the neighbours that they must not harm.

use std::time::Duration;

use futures_util::SinkExt;
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, client_async};

use super::socket::Socket;
use super::*;
use crate::rooms::limits::{MESSAGE_BURST, MESSAGES_PER_SECOND, OUTGOING_MESSAGES, SOCKET_SILENCE};

/// A room with its host in it, and another player who has not joined.
async fn room_with_host(server: &TestServer) -> (RoomAddress, Socket, Caller) {
    let ann = server.person("Ann").await;
    let room = ann.open_room(short_song()).await;
    let host = Socket::join(&ann, &room).await;
    (room, host, server.person("Bob").await)
}

#[tokio::test]
async fn a_socket_must_begin_with_a_true_hello_to_a_room_with_space() {
    let server = TestServer::start().await;
    let (room, host, bob) = room_with_host(&server).await;
    let unknown = ClientMessage::Hello { token: Token::from_random([7; 32]) };
    for first in [ClientMessage::Ready { ready: true }, unknown] {
        let mut socket = Socket::open(&bob, &room).await;
        socket.send(first).await;
        assert_eq!(socket.last_error().await, ErrorCode::Unauthorized);
    }
    let mut members = vec![host];
    for number in 1..limits::ROOM_MEMBERS {
        members.push(Socket::join(&server.person(&format!("P{number}")).await, &room).await);
    }
    assert_eq!(Socket::refusal(&bob, &room).await, ErrorCode::RoomFull);
}

#[tokio::test]
async fn bad_frames_get_typed_errors_that_nobody_else_hears() {
    let server = TestServer::start().await;
    let (room, mut host, bob) = room_with_host(&server).await;
    let mut socket = Socket::join(&bob, &room).await;
    host.catch_up().await;
    let batch =
        json!({"batch": {"number": 1, "moves": [], "until": 0, "judgments": [], "score": 0}});
    for (frame, code) in [
        (Message::text("{"), ErrorCode::Malformed),
        (Message::text(r#"{"dance": 1}"#), ErrorCode::Malformed),
        (Message::binary(&b"\"loaded\""[..]), ErrorCode::Malformed),
        (Message::text(" ".repeat(limits::FRAME_BYTES)), ErrorCode::Malformed),
        (Message::text(batch.to_string()), ErrorCode::WrongPhase),
    ] {
        socket.0.send(frame).await.unwrap();
        assert_eq!(socket.error().await, code);
    }
    socket.send(ClientMessage::Ping { sent: -5 }).await;
    assert_eq!(socket.next().await, Some(ServerMessage::Pong { sent: -5, now: START }));
    assert_eq!(host.catch_up().await, []);

    socket.0.send(Message::text(" ".repeat(limits::FRAME_BYTES + 1))).await.unwrap();
    assert_eq!(socket.last_error().await, ErrorCode::TooLarge);
    host.view(|view| !view.members[1].connected).await;
}

#[tokio::test]
async fn a_socket_that_sends_too_fast_is_closed() {
    let server = TestServer::start().await;
    let (room, mut host, bob) = room_with_host(&server).await;
    let mut socket = Socket::join(&bob, &room).await;
    for _ in 0..2 * MESSAGE_BURST {
        socket.0.feed(Message::text(r#""loaded""#)).await.unwrap();
    }
    socket.0.flush().await.unwrap();
    assert_eq!(socket.last_error().await, ErrorCode::TooFast);
    host.view(|view| view.members.get(1).is_some_and(|bob| !bob.connected)).await;
}

#[tokio::test]
async fn silent_sockets_are_closed_and_one_that_pings_is_not() {
    let server = TestServer::start().await;
    let (room, mut host, bob) = room_with_host(&server).await;
    let (no_hello, idle) = (Socket::open(&bob, &room).await, Socket::join(&bob, &room).await);
    for _ in 0..=SOCKET_SILENCE.as_secs() {
        tokio::time::sleep(Duration::from_secs(1)).await;
        host.catch_up().await;
    }
    assert_eq!(no_hello.last_error().await, ErrorCode::TimedOut);
    assert_eq!(idle.last_error().await, ErrorCode::TimedOut);
}

#[tokio::test]
async fn a_socket_that_pings_but_never_reads_is_dropped_while_its_room_goes_on() {
    let server = TestServer::start().await;
    let (room, mut host, bob) = room_with_host(&server).await;
    let narrow = TcpSocket::new_v4().unwrap();
    narrow.set_recv_buffer_size(1).unwrap();
    let stream = MaybeTlsStream::Plain(narrow.connect(bob.address).await.unwrap());
    let url = format!("ws://{}{}", bob.address, room.socket_url);
    let mut deaf = Socket(client_async(url, stream).await.unwrap().0);
    deaf.send(ClientMessage::Hello { token: bob.token() }).await;
    host.view(|view| view.members.len() == 2).await;

    // Each change is a view for both. These fill the system's buffers and too little of the room's
    // queue to overflow it, so it is the stalled write that must end the socket.
    let (mut changes, at_once) = (0, MESSAGE_BURST as usize - 100);
    loop {
        assert!(changes < OUTGOING_MESSAGES, "the socket was never dropped");
        let ready = changes % 2 == 0;
        host.send(ClientMessage::Ready { ready }).await;
        let view = host.view(|view| (view.members[0].state == MemberState::Ready) == ready).await;
        if !view.members[1].connected {
            break;
        }
        changes += 1;
        if changes > at_once {
            tokio::time::sleep(Duration::from_secs(1) / MESSAGES_PER_SECOND).await;
            drop(deaf.0.send(Message::text(r#"{"ping": {"sent": 0}}"#)).await);
        }
    }
    assert!(changes > at_once, "it was dropped before it could stall");
}
