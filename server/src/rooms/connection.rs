//! The life of one socket: hello, messages both ways, and goodbye.

use std::convert::Infallible;
use std::iter;

use axum::extract::ws::{Utf8Bytes, WebSocket};
use pulsegrid_shared::protocol::{ClientMessage, ErrorCode, Player, ServerMessage};
use pulsegrid_shared::race::Event;
use tokio::sync::mpsc::Receiver;
use tokio::time::{Instant, sleep, timeout};

use super::live::{Link, LiveRoom};
use super::wire::{End, Wire};
use crate::accounts;
use crate::app::App;
use crate::limits::{HELLO_TIME, SOCKET_SILENCE};

pub(super) async fn serve(app: &App, room: &LiveRoom, socket: WebSocket) {
    let mut wire = Wire::new(socket);
    let Err(end) = attend(app, room, &mut wire).await;
    wire.close(end).await;
}

async fn attend(app: &App, room: &LiveRoom, wire: &mut Wire) -> Result<Infallible, End> {
    // Boxed, so that a query's state is not part of every socket for all its life.
    let player = Box::pin(greet(app, wire)).await?;
    let (link, queue) = room.connect(player.clone()).map_err(End::Refused)?;
    Member { app, room, player, link, queue }.converse(wire).await
}

async fn greet(app: &App, wire: &mut Wire) -> Result<Player, End> {
    let first = timeout(HELLO_TIME, wire.read()).await;
    let first = first.map_err(|_| End::refused(ErrorCode::TimedOut, "no hello came in time"))?;
    let ClientMessage::Hello { token } = first?.map_err(End::Refused)? else {
        return Err(End::refused(ErrorCode::Unauthorized, "the first message must be hello"));
    };
    accounts::sign_in(app, &token).await.map_err(|refusal| End::Refused(refusal.0))
}

/// A connection that has a place in the room, and tells the room when it ends in any way.
struct Member<'a> {
    app: &'a App,
    room: &'a LiveRoom,
    player: Player,
    link: Link,
    queue: Receiver<Utf8Bytes>,
}

impl Member<'_> {
    async fn converse(&mut self, wire: &mut Wire) -> Result<Infallible, End> {
        // The timer is moved only when it fires, which is cheaper than at every message.
        let mut silence = std::pin::pin!(sleep(SOCKET_SILENCE));
        loop {
            tokio::select! {
                // Writing first keeps a pong behind all that the room said before its ping.
                biased;
                first = self.queue.recv() => {
                    let first = first.ok_or(End::Closed)?;
                    let rest = iter::from_fn(|| self.queue.try_recv().ok());
                    wire.write(iter::once(first).chain(rest)).await?;
                }
                read = wire.read() => {
                    let reply = match read? {
                        Ok(message) => self.answer(message),
                        Err(error) => Some(ServerMessage::Error(error)),
                    };
                    if let Some(reply) = reply {
                        wire.send(&reply).await?;
                    }
                }
                () = &mut silence => {
                    let deadline = wire.heard_at() + SOCKET_SILENCE;
                    if deadline <= Instant::now() {
                        return Err(End::refused(ErrorCode::TimedOut, "the socket fell silent"));
                    }
                    silence.as_mut().reset(deadline);
                }
            }
        }
    }

    /// Answers what needs no room, and gives the room the rest.
    fn answer(&self, message: ClientMessage) -> Option<ServerMessage> {
        let id = self.link.player;
        let event = match message {
            ClientMessage::Ping { sent } => {
                return Some(ServerMessage::Pong { sent, now: self.app.clock.now() });
            }
            ClientMessage::Hello { .. } => Event::Connected(self.player.clone()),
            ClientMessage::Ready { ready } => Event::Ready(id, ready),
            ClientMessage::Loaded => Event::Loaded(id),
            ClientMessage::Batch(batch) => Event::Batch(id, batch),
            ClientMessage::Leave => Event::Left(id),
        };
        self.room.receive(self.link, event);
        None
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        self.room.receive(self.link, Event::Disconnected(self.link.player));
    }
}
