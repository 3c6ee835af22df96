//! A player's socket to their room, which pings as the game does.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use pulsegrid_shared::protocol::{Account, ClientMessage, RoomAddress, RoomView, ServerMessage};
use tokio::net::TcpStream;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::api::{Api, PATIENCE};

pub(super) const PING_INTERVAL: Duration = Duration::from_secs(2);
/// The default is 128 KiB, all of which is cleared for each read.
const READ_BUFFER_BYTES: usize = 1 << 10;

pub(super) struct Line {
    socket: WebSocketStream<TcpStream>,
    pings: Interval,
}

impl Line {
    /// Returns once the player has their place.
    pub(super) async fn join(api: &Api, room: &RoomAddress, who: &Account) -> Result<Self> {
        let url = match &room.socket_url {
            path if path.starts_with('/') => format!("ws://{}{path}", api.address),
            url => url.clone(),
        };
        let stream = TcpStream::connect(api.address).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let opening = timeout(PATIENCE, client_async_with_config(url, stream, Some(config)));
        let (socket, _) = opening.await?.context("cannot open a room's socket")?;
        let mut pings = interval_at(Instant::now() + PING_INTERVAL, PING_INTERVAL);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut line = Self { socket, pings };
        line.send(&ClientMessage::Hello { token: who.token.clone() }).await?;
        line.view(|_| Some(())).await?;
        Ok(line)
    }

    pub(super) async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        Ok(self.socket.send(Message::text(serde_json::to_string(message)?)).await?)
    }

    /// The next message. An honest player is never refused or corrected, so either is an error.
    pub(super) async fn hear(&mut self) -> Result<ServerMessage> {
        loop {
            tokio::select! {
                biased;
                frame = self.socket.next() => {
                    let Some(Message::Text(text)) = frame.transpose()? else {
                        bail!("the server closed a socket");
                    };
                    return match serde_json::from_str(&text)? {
                        ServerMessage::Error(_) | ServerMessage::Correction { .. } => {
                            bail!("the server said {text}")
                        }
                        message => Ok(message),
                    };
                }
                _ = self.pings.tick() => self.send(&ClientMessage::Ping { sent: 0 }).await?,
            }
        }
    }

    /// What `find` makes of the first view of the room in which it finds anything.
    pub(super) async fn view<T>(&mut self, find: impl Fn(&RoomView) -> Option<T>) -> Result<T> {
        let search = async {
            loop {
                if let ServerMessage::Room(view) = self.hear().await?
                    && let Some(found) = find(&view)
                {
                    return Ok(found);
                }
            }
        };
        timeout(PATIENCE, search).await.context("a room is stuck")?
    }

    /// Stays connected while `work` is done, and passes over what the room says meanwhile.
    pub(super) async fn during<T>(&mut self, work: impl Future<Output = T>) -> Result<T> {
        let mut work = pin!(work);
        loop {
            tokio::select! {
                biased;
                done = &mut work => return Ok(done),
                heard = self.hear() => drop(heard?),
            }
        }
    }

    /// Gives up the place, and waits for the server to close the socket.
    pub(super) async fn leave(mut self) -> Result<()> {
        self.send(&ClientMessage::Leave).await?;
        let closed = async { while let Some(Ok(_)) = self.socket.next().await {} };
        timeout(PATIENCE, closed).await.context("a socket stayed open after its player left")
    }
}
