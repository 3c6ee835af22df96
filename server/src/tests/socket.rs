//! A player's end of a room's WebSocket.

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::*;

pub(super) struct Socket(pub(super) WebSocketStream<MaybeTlsStream<TcpStream>>);

fn url(caller: &Caller, named: &str) -> String {
    if named.starts_with('/') { format!("ws://{}{named}", caller.address) } else { named.into() }
}

impl Socket {
    pub(super) async fn open(caller: &Caller, room: &RoomAddress) -> Self {
        Self(connect_async(url(caller, &room.socket_url)).await.unwrap().0)
    }

    /// The watch socket, or the status that it was refused with.
    pub(super) async fn watch(caller: &Caller, room: &RoomAddress) -> Result<Self, u16> {
        match connect_async(url(caller, &room.watch_url)).await {
            Err(Error::Http(reply)) => Err(reply.status().as_u16()),
            connected => Ok(Self(connected.unwrap().0)),
        }
    }

    /// Why this player's hello is refused.
    pub(super) async fn refusal(player: &Caller, room: &RoomAddress) -> ErrorCode {
        let mut socket = Self::open(player, room).await;
        socket.send(ClientMessage::Hello { token: player.token() }).await;
        socket.last_error().await
    }

    /// Says hello, and returns the batch that the welcome acknowledges.
    pub(super) async fn resume(player: &Caller, room: &RoomAddress) -> (Self, u32) {
        let mut socket = Self::open(player, room).await;
        socket.send(ClientMessage::Hello { token: player.token() }).await;
        match socket.next().await {
            Some(ServerMessage::Welcome { you, acked }) if you == player.id() => (socket, acked),
            other => panic!("no welcome: {other:?}"),
        }
    }

    pub(super) async fn join(player: &Caller, room: &RoomAddress) -> Self {
        Self::resume(player, room).await.0
    }

    pub(super) async fn send(&mut self, message: ClientMessage) {
        self.0.send(Message::text(serde_json::to_string(&message).unwrap())).await.unwrap();
    }

    pub(super) async fn send_batches(&mut self, batches: &[Batch]) {
        for batch in batches {
            self.send(ClientMessage::Batch(batch.clone())).await;
        }
    }

    /// `None` once the server has closed the socket.
    pub(super) async fn next(&mut self) -> Option<ServerMessage> {
        loop {
            match tokio::time::timeout(GIVE_UP, self.0.next()).await.expect("the server is silent")
            {
                Some(Ok(Message::Text(text))) => return Some(serde_json::from_str(&text).unwrap()),
                Some(Ok(Message::Ping(_))) => {}
                _ => return None,
            }
        }
    }

    /// Everything that the server says before it answers a ping sent now.
    pub(super) async fn catch_up(&mut self) -> Vec<ServerMessage> {
        self.send(ClientMessage::Ping { sent: 0 }).await;
        let mut heard = Vec::new();
        loop {
            match self.next().await.expect("the socket closed") {
                ServerMessage::Pong { .. } => return heard,
                other => heard.push(other),
            }
        }
    }

    /// Skips to the first view that satisfies `wanted`. An error on the way fails the test.
    pub(super) async fn view(&mut self, wanted: impl Fn(&RoomView) -> bool) -> RoomView {
        loop {
            match self.next().await.expect("the socket closed") {
                ServerMessage::Room(view) if wanted(&view) => return *view,
                ServerMessage::Error(error) => panic!("{error:?}"),
                _ => {}
            }
        }
    }

    pub(super) async fn error(&mut self) -> ErrorCode {
        loop {
            if let ServerMessage::Error(error) = self.next().await.expect("the socket closed") {
                return error.code;
            }
        }
    }

    /// The error that the server closes the socket with.
    pub(super) async fn last_error(mut self) -> ErrorCode {
        let code = self.error().await;
        assert_eq!(self.next().await, None);
        code
    }
}

/// Takes a lobby through the ready check and loading, and returns the phase that each was told.
pub(super) async fn start_race(mut sockets: [&mut Socket; 2]) -> [Phase; 2] {
    for socket in &mut sockets {
        socket.send(ClientMessage::Ready { ready: true }).await;
    }
    for socket in &mut sockets {
        socket.view(|view| view.phase == Phase::Loading).await;
        socket.send(ClientMessage::Loaded).await;
    }
    let started = |view: &RoomView| view.phase != Phase::Loading;
    [sockets[0].view(started).await.phase, sockets[1].view(started).await.phase]
}
