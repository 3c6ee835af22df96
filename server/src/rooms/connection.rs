//! The life of one socket: hello, messages both ways, and goodbye.
//!
//! What a socket does once or rarely is boxed, so that its state is not part of every socket for all
//! its life.

use std::convert::Infallible;
use std::iter;
use std::sync::Arc;

use pulsegrid_shared::protocol::{
    ApiError, ClientMessage, ErrorCode, Player, RoomCode, ServerMessage,
};
use pulsegrid_shared::race::Event;
use tokio::time::{Instant, sleep, timeout};

use super::dealer::Dealer;
use super::limits::{HELLO_TIME, SOCKET_SILENCE};
use super::live::LiveRoom;
use super::mailbox::Receiver;
use super::outlets::Link;
use super::wire::{End, Wire, encode};
use crate::accounts;
use crate::app::App;
use crate::store::{QUERY_TIME, within};

pub(super) async fn serve_member(app: &Arc<App>, code: RoomCode, mut wire: Wire) {
    let Err(end) = attend(app, code, &mut wire).await;
    Box::pin(wire.close(end)).await;
}

pub(super) async fn serve_watcher(app: &Arc<App>, room: &LiveRoom, mut wire: Wire) {
    let Err(end) = match room.watch() {
        Ok((link, queue)) => {
            Guest { app, room, player: None, link, queue }.converse(&mut wire).await
        }
        Err(error) => Err(End::Refused(error)),
    };
    Box::pin(wire.close(end)).await;
}

/// The room is looked for only after `hello`, so that a stranger cannot learn which codes exist.
async fn attend(app: &Arc<App>, code: RoomCode, wire: &mut Wire) -> Result<Infallible, End> {
    let (player, room) = Box::pin(greet(app, code, wire)).await?;
    let (link, queue) = room.connect(player.clone()).map_err(End::Refused)?;
    Guest { app, room: &room, player: Some(player), link, queue }.converse(wire).await
}

async fn greet(
    app: &Arc<App>,
    code: RoomCode,
    wire: &mut Wire,
) -> Result<(Player, Arc<LiveRoom>), End> {
    let first = timeout(HELLO_TIME, wire.read()).await;
    let first = first.map_err(|_| End::refused(ErrorCode::TimedOut, "no hello came in time"))?;
    let ClientMessage::Hello { token } = first?.map_err(End::Refused)? else {
        return Err(End::refused(ErrorCode::Unauthorized, "the first message must be hello"));
    };
    let own = Arc::clone(app);
    let found = app.relays.aside(within(QUERY_TIME, async move {
        let player = accounts::sign_in(&own, &token).await?;
        super::find(&own, code, player.id).await.map(|room| (player, room))
    }));
    found.await.ok_or(End::Lost)?.map_err(|refusal| End::Refused(refusal.0))
}

/// A connection that hears the room, and tells the room when it ends in any way.
struct Guest<'a> {
    app: &'a Arc<App>,
    room: &'a LiveRoom,
    /// A watcher is nobody.
    player: Option<Player>,
    link: Link,
    queue: Receiver,
}

impl Guest<'_> {
    async fn converse(&self, wire: &mut Wire) -> Result<Infallible, End> {
        self.queue.connect(wire.shortcut());
        // The timer is moved only when it fires, which is cheaper than at every message.
        let mut silence = std::pin::pin!(sleep(SOCKET_SILENCE / 2));
        loop {
            tokio::select! {
                // Writing first keeps a pong behind all that the room said before its ping.
                biased;
                has_more = self.queue.has_more() => {
                    if !has_more {
                        return Err(End::Closed);
                    }
                    wire.write(self.queue.drain()).await?;
                }
                read = wire.read() => {
                    let may_need_deal = !matches!(read, Ok(Ok(ClientMessage::Batch(_))));
                    let reply = read?.and_then(|message| self.answer(message));
                    let reply = reply.unwrap_or_else(|error| Some(ServerMessage::Error(error)));
                    if let Some(reply) = reply {
                        wire.write(iter::once(encode(&reply))).await?;
                    }
                    if may_need_deal
                        && self.player.is_some()
                        && let Some(dealer) = self.room.awaited_dealer()
                    {
                        Box::pin(self.deal(dealer)).await;
                    }
                }
                () = &mut silence => {
                    let (deadline, now) = (wire.heard_at() + SOCKET_SILENCE, Instant::now());
                    if deadline <= now {
                        return Err(End::refused(ErrorCode::TimedOut, "the socket fell silent"));
                    }
                    // A browser answers this even in a hidden tab, whose timers barely run.
                    if self.player.is_none() {
                        Box::pin(wire.ping()).await?;
                    }
                    silence.as_mut().reset(deadline.min(now + SOCKET_SILENCE / 2));
                }
            }
        }
    }

    /// Answers what needs no room, and gives the room the rest.
    fn answer(&self, message: ClientMessage) -> Result<Option<ServerMessage>, ApiError> {
        let player = || {
            let watching = || ApiError::new(ErrorCode::Forbidden, "this socket only watches");
            self.player.as_ref().ok_or_else(watching)
        };
        let event = match message {
            ClientMessage::Ping { sent } => {
                return Ok(Some(ServerMessage::Pong { sent, now: self.room.now() }));
            }
            ClientMessage::Batch(batch) => Event::Batch(player()?.id, batch),
            ClientMessage::Hello { .. } => Event::Connected(player()?.clone()),
            ClientMessage::Ready { ready } => Event::Ready(player()?.id, ready),
            ClientMessage::Spectate { spectating } => Event::Spectate(player()?.id, spectating),
            ClientMessage::Download { percent } => Event::Download(player()?.id, percent),
            ClientMessage::Emote(emote) => Event::Emote(player()?.id, emote),
            ClientMessage::Order(order) => Event::Order(player()?.id, order),
            ClientMessage::Loaded => Event::Loaded(player()?.id),
            ClientMessage::GiveUp => Event::GaveUp(player()?.id),
            ClientMessage::Leave => Event::Left(player()?.id),
        };
        self.room.receive(self.link, event);
        Ok(None)
    }

    /// Makes the course that the room is waiting for. Should the workers be busy, the next ping of
    /// any member tries again.
    async fn deal(&self, dealer: Dealer) {
        let app = Arc::clone(self.app);
        let dealing = self.app.relays.aside(async move { dealer.deal(&app).await });
        if let Some(Ok(picked)) = dealing.await {
            self.room.deal(dealer, picked);
        }
    }
}

impl Drop for Guest<'_> {
    fn drop(&mut self) {
        self.room.disconnect(self.link);
    }
}
