//! Sockets that misbehave, and the neighbours that they must not harm.

use std::time::Duration;

use futures_util::SinkExt;
use tokio::net::TcpSocket;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, client_async};

use super::socket::Socket;
use super::*;
use crate::rooms::limits::{MESSAGE_BURST, OUTGOING_MESSAGES};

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
async fn a_socket_that_says_no_hello_is_closed() {
    let server = TestServer::start_changed(|config| config.timers.hello = SOON).await;
    let ann = server.person("Ann").await;
    let silent = Socket::open(&ann, &ann.open_room(short_song()).await).await;
    assert_eq!(silent.last_error().await, ErrorCode::TimedOut);
}

#[tokio::test]
async fn a_silent_member_is_closed_and_one_who_came_earlier_and_pings_is_not() {
    // Long enough for the one who pings to be heard even on a machine that stalls.
    let silence = Duration::from_secs(2);
    let server = TestServer::start_changed(|config| config.timers.socket_silence = silence).await;
    let (room, mut host, bob) = room_with_host(&server).await;
    let pinging = async {
        loop {
            host.catch_up().await;
            tokio::time::sleep(silence / 20).await;
        }
    };
    let idle = async { Socket::join(&bob, &room).await.last_error().await };
    assert_eq!(
        tokio::select! { code = idle => code, never = pinging => never },
        ErrorCode::TimedOut
    );
    host.catch_up().await;
}

#[tokio::test]
async fn a_socket_that_never_reads_is_dropped_while_its_room_goes_on() {
    let server = TestServer::start_changed(|config| config.timers.socket_write = 10 * SOON).await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let mut host = Socket::join(&ann, &room).await;
    let narrow = TcpSocket::new_v4().unwrap();
    narrow.set_recv_buffer_size(1).unwrap();
    let stream = MaybeTlsStream::Plain(narrow.connect(bob.address).await.unwrap());
    let url = format!("ws://{}{}", bob.address, room.socket_url);
    let mut deaf = Socket(client_async(url, stream).await.unwrap().0);
    deaf.send(ClientMessage::Hello { token: bob.token() }).await;
    host.view(|view| view.members.len() == 2).await;

    // Each change is a view for both. These fill the system's buffers and too little of the room's
    // queue to overflow it, so it is the stalled write that must end the socket. The host connects
    // anew for each burst, to stay within a socket's rate.
    let (burst, mut changes) = (MESSAGE_BURST as usize / 2, 0);
    while changes + 2 * burst < OUTGOING_MESSAGES {
        host = Socket::join(&ann, &room).await;
        for ready in (0..burst).map(|change| change % 2 == 0) {
            host.send(ClientMessage::Ready { ready }).await;
        }
        host.catch_up().await;
        changes += burst;
    }
    host = Socket::join(&ann, &room).await;
    host.view(|view| !view.members[1].connected).await;
}
