//! A room's watchers. They have a thread of their own, so that their reading is no part of the
//! racers' delays.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use anyhow::{Context as _, Result, bail};
use futures_util::{SinkExt, StreamExt};
use pulsegrid_shared::protocol::{ClientMessage, ServerMessage};
use tokio::io::{AsyncRead, Join, ReadBuf, join};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, JoinSet, spawn_blocking};
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::api::PATIENCE;
use super::line::PING_INTERVAL;

/// More than the server writes at once, so that one write is not read in parts.
const READ_BUFFER_BYTES: usize = 16 << 10;

type Socket = WebSocketStream<Join<CountedReads, OwnedWriteHalf>>;

pub(super) struct Watchers(JoinHandle<Result<Vec<Heard>>>);

/// What one watcher heard of a race.
pub(super) struct Heard {
    pub(super) batches: u32,
    /// From the first batch to the race's result.
    pub(super) reads_per_s: f64,
}

impl Watchers {
    /// Returns once all are connected. The `stalled` ones ping, but read nothing.
    pub(super) async fn start(
        server: SocketAddr,
        path: &str,
        reading: u32,
        stalled: u32,
    ) -> Result<Self> {
        let (url, (tell, connected)) = (format!("ws://{server}{path}"), oneshot::channel());
        let watch = async move {
            let mut watchers = JoinSet::new();
            for number in 0..reading {
                watchers.spawn(follow(connect(server, &url).await?, number));
            }
            for _ in 0..stalled {
                tokio::spawn(stall(connect(server, &url).await?));
            }
            tell.send(()).ok();
            watchers.join_all().await.into_iter().collect()
        };
        let thread = spawn_blocking(|| super::runtime()?.block_on(watch));
        if connected.await.is_err() {
            thread.await??;
            bail!("the watchers stopped before they had connected");
        }
        Ok(Self(thread))
    }

    /// Waits until each has seen the race's result.
    pub(super) async fn finish(self) -> Result<Vec<Heard>> {
        timeout(PATIENCE, self.0).await.context("a watcher saw no result")??
    }
}

async fn connect(server: SocketAddr, url: &str) -> Result<Socket> {
    let (reading, writing) = TcpStream::connect(server).await?.into_split();
    let stream = join(CountedReads(reading, 0), writing);
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    let opening = timeout(PATIENCE, client_async_with_config(url, stream, Some(config)));
    Ok(opening.await?.context("cannot open a watch socket")?.0)
}

fn ping() -> Result<Message> {
    Ok(Message::text(serde_json::to_string(&ClientMessage::Ping { sent: 0 })?))
}

async fn follow(mut socket: Socket, number: u32) -> Result<Heard> {
    let moment = PING_INTERVAL.mul_f64((f64::from(number) * 0.618_034).fract());
    let mut pings = interval_at(Instant::now() + moment, PING_INTERVAL);
    let (mut batches, mut first) = (0, None);
    loop {
        let frame = tokio::select! {
            biased;
            frame = socket.next() => frame.context("the server closed a watch socket")??,
            _ = pings.tick() => {
                socket.send(ping()?).await?;
                continue;
            }
        };
        let Message::Text(text) = frame else { continue };
        let reads = socket.get_ref().reader().1;
        // Were all to parse every batch, the generator would need more CPU than the server.
        if number > 0 && text.starts_with(r#"{"progress":"#) {
            batches += 1;
        } else {
            match serde_json::from_str(&text)? {
                ServerMessage::Progress { .. } => batches += 1,
                ServerMessage::Error(_) => bail!("the server said {text}"),
                ServerMessage::Room(view) if view.result.is_some() => {
                    let (began, before): (Instant, u32) = first.context("no batch came")?;
                    let reads_per_s = f64::from(reads - before) / began.elapsed().as_secs_f64();
                    return Ok(Heard { batches, reads_per_s });
                }
                _ => {}
            }
        }
        if batches == 1 {
            first.get_or_insert((Instant::now(), reads));
        }
    }
}

/// Ends when the server has given up on it.
async fn stall(mut socket: Socket) -> Result<()> {
    loop {
        socket.send(ping()?).await?;
        tokio::time::sleep(PING_INTERVAL).await;
    }
}

/// A connection, and how many reads of it there have been.
struct CountedReads(OwnedReadHalf, u32);

impl AsyncRead for CountedReads {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        let read = ready!(Pin::new(&mut self.0).poll_read(context, buffer));
        self.1 += 1;
        Poll::Ready(read)
    }
}
