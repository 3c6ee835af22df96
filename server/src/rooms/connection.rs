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

use super::Rooms;
use super::audience::{Reply, WatcherHandle};
use super::live::LiveRoom;
use super::mailbox::Receiver;
use super::message_socket::{End, MessageSocket, PING_FRAME, framed};
use super::queues::ConnectionId;
use crate::auth;
use crate::courses::RaceCourseGenerator;
use crate::store::{QUERY_TIME, within};

pub(super) async fn serve_member(rooms: &Arc<Rooms>, code: RoomCode, mut socket: MessageSocket) {
    let Err(end) = join_room(rooms, code, &mut socket).await;
    Box::pin(socket.close(end)).await;
}

pub(super) async fn serve_watcher(rooms: &Arc<Rooms>, room: &LiveRoom, mut socket: MessageSocket) {
    let Err(end) = match room.watch() {
        Ok((handle, queue)) => {
            RoomConnection { rooms, room, role: Role::Watcher(handle), queue }
                .exchange_messages(&mut socket)
                .await
        }
        Err(error) => Err(End::Refused(error)),
    };
    Box::pin(socket.close(end)).await;
}

/// The room is looked for only after `hello`, so that a stranger cannot learn which codes exist.
async fn join_room(
    rooms: &Arc<Rooms>,
    code: RoomCode,
    socket: &mut MessageSocket,
) -> Result<Infallible, End> {
    let (player, room) = Box::pin(await_hello(rooms, code, socket)).await?;
    let (connection, queue) = room.connect(player.clone()).map_err(End::Refused)?;
    RoomConnection { rooms, room: &room, role: Role::Member(player, connection), queue }
        .exchange_messages(socket)
        .await
}

async fn await_hello(
    rooms: &Arc<Rooms>,
    code: RoomCode,
    socket: &mut MessageSocket,
) -> Result<(Player, Arc<LiveRoom>), End> {
    let first = timeout(rooms.timers.hello, socket.read()).await;
    let first = first.map_err(|_| End::refused(ErrorCode::TimedOut, "no hello came in time"))?;
    let ClientMessage::Hello { token } = first?.map_err(End::Refused)? else {
        return Err(End::refused(ErrorCode::Unauthorized, "the first message must be hello"));
    };
    let own = Arc::clone(rooms);
    let found = rooms.relays.on_request_runtime(within(QUERY_TIME, async move {
        let player = auth::sign_in(&own.store, &token).await?;
        super::find(&own, code, player.id).await.map(|room| (player, room))
    }));
    found.await.ok_or(End::Lost)?.map_err(|refusal| End::Refused(refusal.0))
}

/// A connection that hears the room, and tells the room when it ends in any way.
struct RoomConnection<'a> {
    rooms: &'a Arc<Rooms>,
    room: &'a LiveRoom,
    role: Role,
    queue: Receiver,
}

enum Role {
    Member(Player, ConnectionId),
    Watcher(WatcherHandle),
}

impl RoomConnection<'_> {
    async fn exchange_messages(&self, socket: &mut MessageSocket) -> Result<Infallible, End> {
        self.queue.connect(socket.direct_writer());
        let silence_limit = self.rooms.timers.socket_silence;
        // The timer is moved only when it fires, which is cheaper than at every message.
        let mut silence = std::pin::pin!(sleep(silence_limit / 2));
        loop {
            tokio::select! {
                // Writing first keeps a pong behind all that the room said before its ping.
                biased;
                has_more = self.queue.has_more() => {
                    if !has_more {
                        return Err(End::Closed);
                    }
                    socket.write(self.queue.drain()).await?;
                }
                read = socket.read() => {
                    let may_need_course = !matches!(read, Ok(Ok(ClientMessage::Batch(_))));
                    let reply = read?.and_then(|message| self.answer(message));
                    let reply = reply.unwrap_or_else(|error| Some(ServerMessage::Error(error)));
                    match (reply, &self.role) {
                        (None, _) => {}
                        (Some(ServerMessage::Pong { sent, now }), Role::Watcher(handle)) => {
                            handle.reply(Reply::Pong { sent, heard_at: now });
                        }
                        (Some(reply), Role::Watcher(handle)) => handle.reply(Reply::Frame(framed(&reply))),
                        (Some(reply), Role::Member(..)) => {
                            socket.write(iter::once(framed(&reply))).await?;
                        }
                    }
                    if may_need_course
                        && matches!(self.role, Role::Member(..))
                        && let Some(generator) = self.room.awaited_generator()
                    {
                        Box::pin(self.make_next_course(generator)).await;
                    }
                }
                () = &mut silence => {
                    let (deadline, now) = (socket.heard_at() + silence_limit, Instant::now());
                    if deadline <= now {
                        return Err(End::refused(ErrorCode::TimedOut, "the socket fell silent"));
                    }
                    // A browser answers this even in a hidden tab, whose timers barely run.
                    if let Role::Watcher(handle) = &self.role {
                        handle.reply(Reply::Frame(PING_FRAME.into()));
                    }
                    silence.as_mut().reset(deadline.min(now + silence_limit / 2));
                }
            }
        }
    }

    /// Answers what needs no room, and gives the room the rest.
    fn answer(&self, message: ClientMessage) -> Result<Option<ServerMessage>, ApiError> {
        let member = || match &self.role {
            Role::Member(player, connection) => Ok((player, *connection)),
            Role::Watcher(_) => {
                Err(ApiError::new(ErrorCode::Forbidden, "this socket only watches"))
            }
        };
        let player = || member().map(|(player, _)| player);
        let event = match message {
            ClientMessage::Ping { sent } => {
                return Ok(Some(ServerMessage::Pong { sent, now: self.room.now() }));
            }
            ClientMessage::Batch(batch) => Event::Batch(player()?.id, batch),
            ClientMessage::Hello { .. } => Event::Connected(player()?.clone()),
            ClientMessage::Ready { ready } => Event::Ready(player()?.id, ready),
            ClientMessage::Spectate { spectating } => Event::Spectate(player()?.id, spectating),
            ClientMessage::Download { percent } => Event::Download(player()?.id, percent),
            ClientMessage::Chart(choice) => Event::ChoseChart(player()?.id, choice),
            ClientMessage::Unqueue { id } => Event::Unqueued(player()?.id, id),
            ClientMessage::Emote(emote) => Event::Emote(player()?.id, emote),
            ClientMessage::Order(order) => Event::Order(player()?.id, order),
            ClientMessage::Loaded => Event::Loaded(player()?.id),
            ClientMessage::GiveUp => Event::GaveUp(player()?.id),
            ClientMessage::Leave => Event::Left(player()?.id),
        };
        self.room.receive(member()?.1, event);
        Ok(None)
    }

    /// Makes the course that the room is waiting for. Should the workers be busy, the next ping of
    /// any member tries again.
    async fn make_next_course(&self, generator: RaceCourseGenerator) {
        let courses = Arc::clone(&self.rooms.courses);
        let generating =
            self.rooms.relays.on_request_runtime(async move { generator.generate(&courses).await });
        if let Some(Ok(picked)) = generating.await {
            self.room.set_next_course(generator, picked);
        }
    }
}

impl Drop for RoomConnection<'_> {
    fn drop(&mut self) {
        match &self.role {
            Role::Member(_, connection) => self.room.disconnect(*connection),
            Role::Watcher(handle) => self.room.stop_watching(handle),
        }
    }
}
