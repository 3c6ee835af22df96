//! Typed messages over a WebSocket, within the limits of size and rate.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use pulsegrid_shared::protocol::limits::FRAME_BYTES;
use pulsegrid_shared::protocol::{ApiError, ClientMessage, ErrorCode, ServerMessage};
use tokio::io::{AsyncWriteExt, Join, join};
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use super::limits::{MESSAGES_PER_SECOND, SOCKET_BUFFER_BYTES, SOCKET_LINGER};
use super::rate::RateLimit;
use super::shared_writer::{DirectWriter, SharedWriter};
use crate::http::Refusal;

/// Enough for a `progress` with a chord in it, so that writing one seldom has to grow its buffer.
const USUAL_MESSAGE_BYTES: usize = 256;
/// Bounds the copy that a write makes.
const MESSAGES_PER_WRITE: usize = 64;

/// Why a connection ends.
pub(super) enum End {
    /// Nothing more can reach the client.
    Lost,
    Closed,
    /// The client is told this first.
    Refused(ApiError),
}

impl End {
    pub(super) fn refused(code: ErrorCode, message: impl ToString) -> Self {
        Self::Refused(ApiError::new(code, message))
    }
}

pub(super) fn encode(message: &ServerMessage) -> Utf8Bytes {
    let mut json = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    serde_json::to_writer(&mut json, message).expect("a message has only string keys");
    json.try_into().expect("JSON is UTF-8")
}

pub(super) fn framed(messages: impl IntoIterator<Item = Utf8Bytes>) -> Vec<u8> {
    let mut frames = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    for message in messages {
        let frame = Frame::message(message, OpCode::Data(Data::Text), true);
        frame.format(&mut frames).expect("a vector takes any write");
    }
    frames
}

/// The server's end of one WebSocket.
pub(super) struct MessageSocket {
    /// Boxed, since each future that this is moved through keeps room for it.
    socket: Box<WebSocketStream<Join<OwnedReadHalf, SharedWriter>>>,
    rate: RateLimit,
    heard_at: Instant,
    /// How long a write may stall.
    write_limit: Duration,
}

impl MessageSocket {
    /// `unread` is what came from the stream with its request.
    pub(super) async fn new(stream: TcpStream, unread: Vec<u8>, write_limit: Duration) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(SOCKET_BUFFER_BYTES)
            .max_frame_size(Some(FRAME_BYTES))
            .max_message_size(Some(FRAME_BYTES));
        let (reading, writing) = stream.into_split();
        let stream = join(reading, SharedWriter::new(writing));
        let socket =
            WebSocketStream::from_partially_read(stream, unread, Role::Server, Some(config)).await;
        let now = Instant::now();
        Self { socket: socket.into(), rate: RateLimit::new(now), heard_at: now, write_limit }
    }

    pub(super) fn direct_writer(&self) -> DirectWriter {
        self.socket.get_ref().writer().direct_writer()
    }

    pub(super) fn heard_at(&self) -> Instant {
        self.heard_at
    }

    /// The next message, or what is wrong with a frame that the connection can survive.
    /// Cancelling it loses nothing.
    pub(super) async fn read(&mut self) -> Result<Result<ClientMessage, ApiError>, End> {
        let malformed = |message: String| Refusal::new(ErrorCode::Malformed, message).0;
        loop {
            let frame = self.socket.next().await.ok_or(End::Lost)?.map_err(unreadable)?;
            self.heard_at = Instant::now();
            if !self.rate.admit(self.heard_at) {
                let message = format!("more than {MESSAGES_PER_SECOND} messages a second");
                return Err(End::refused(ErrorCode::TooFast, message));
            }
            return match frame {
                Message::Text(text) => Ok(serde_json::from_str(&text)
                    .map_err(|error| malformed(format!("the message cannot be read: {error}")))),
                Message::Binary(_) => Ok(Err(malformed("messages are JSON in text frames".into()))),
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => continue,
                Message::Close(_) => Err(End::Closed),
            };
        }
    }

    /// Takes some or all of `messages`, and writes them together.
    pub(super) async fn write(
        &mut self,
        messages: impl Iterator<Item = Utf8Bytes>,
    ) -> Result<(), End> {
        // The socket's own buffer would stay as large as the most that it had ever held.
        let frames = framed(messages.take(MESSAGES_PER_WRITE));
        let limit = self.write_limit;
        let write = async {
            let stream = self.socket.get_mut();
            stream.write_all(&frames).await?;
            stream.flush().await
        };
        timeout(limit, write).await.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    /// A ping of the WebSocket's own, which the other end answers without its program's help.
    pub(super) async fn ping(&mut self) -> Result<(), End> {
        let ping = self.socket.send(Message::Ping(Default::default()));
        timeout(self.write_limit, ping).await.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    /// Says goodbye, as far as the client will listen.
    pub(super) async fn close(&mut self, end: End) {
        let goodbye = async {
            let refused = matches!(end, End::Refused(_));
            match end {
                End::Lost => return Ok(()),
                End::Closed => {}
                End::Refused(error) => {
                    self.socket.feed(Message::Text(encode(&ServerMessage::Error(error)))).await?;
                }
            }
            let code = if refused { CloseCode::Policy } else { CloseCode::Normal };
            let frame = CloseFrame { code, reason: Utf8Bytes::default() };
            // It fails if the client closed first; reading on then sends the answer to that.
            drop(self.socket.send(Message::Close(Some(frame))).await);
            while let Some(Ok(frame)) = self.socket.next().await {
                if let Message::Close(_) = frame {
                    return Ok(());
                }
            }
            if refused {
                // Closing with bytes unread resets the connection, which can discard the refusal.
                std::future::pending::<()>().await;
            }
            Ok::<_, Error>(())
        };
        drop(timeout(SOCKET_LINGER, goodbye).await);
    }
}

fn unreadable(error: Error) -> End {
    match error {
        Error::Capacity(_) => {
            End::refused(ErrorCode::TooLarge, format!("a message is at most {FRAME_BYTES} bytes"))
        }
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => End::Lost,
        Error::Protocol(_) | Error::Utf8(_) => End::refused(ErrorCode::Malformed, error),
        _ => End::Lost,
    }
}
