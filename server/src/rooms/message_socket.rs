//! Typed messages over a WebSocket, within the limits of size and rate.

use std::time::Duration;

use axum::body::Bytes;
use futures_util::{SinkExt, StreamExt};
use pulsegrid_shared::protocol::limits::FRAME_BYTES;
use pulsegrid_shared::protocol::{ApiError, ClientMessage, ErrorCode, ServerMessage};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use super::limits::{MESSAGES_PER_SECOND, SOCKET_BUFFER_BYTES, SOCKET_LINGER};
use super::rate::RateLimit;
use super::shared_writer::{DirectWriter, SharedWriter};
use crate::http::Refusal;
use crate::listener::Stream;

/// Enough for a `progress` with a chord in it, so that writing one seldom has to grow its buffer.
const USUAL_MESSAGE_BYTES: usize = 256;
/// Of a frame from a server, which has no mask.
const LONGEST_HEADER_BYTES: usize = 10;
/// A ping of the WebSocket's own, which the other end answers without its program's help.
pub(super) const PING_FRAME: &[u8] = &[0x89, 0];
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

/// A message as the bytes of its text frame.
pub(super) fn framed(message: &ServerMessage) -> Bytes {
    // The header's length depends on the text's, so the text is written behind room for the longest.
    let mut frame = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    frame.resize(LONGEST_HEADER_BYTES, 0);
    serde_json::to_writer(&mut frame, message).expect("a message has only string keys");
    let length = (frame.len() - LONGEST_HEADER_BYTES) as u64;
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let start = LONGEST_HEADER_BYTES - header.len(length);
    header.format(length, &mut &mut frame[start..]).expect("there is room for it");
    frame.drain(..start);
    frame.into()
}

/// The server's end of one WebSocket.
pub(super) struct MessageSocket {
    /// Boxed, since each future that this is moved through keeps room for it.
    socket: Box<WebSocketStream<SharedWriter>>,
    rate: RateLimit,
    heard_at: Instant,
    /// How long a write may stall.
    write_limit: Duration,
}

impl MessageSocket {
    /// `unread` is what came from the stream with its request.
    pub(super) async fn new(stream: Stream, unread: Vec<u8>, write_limit: Duration) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(SOCKET_BUFFER_BYTES)
            .max_frame_size(Some(FRAME_BYTES))
            .max_message_size(Some(FRAME_BYTES));
        let stream = SharedWriter::new(stream);
        let socket =
            WebSocketStream::from_partially_read(stream, unread, Role::Server, Some(config)).await;
        let now = Instant::now();
        Self { socket: socket.into(), rate: RateLimit::new(now), heard_at: now, write_limit }
    }

    pub(super) fn direct_writer(&self) -> DirectWriter {
        self.socket.get_ref().direct_writer()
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
    pub(super) async fn write(&mut self, messages: impl Iterator<Item = Bytes>) -> Result<(), End> {
        // The socket's own buffer would stay as large as the most that it had ever held.
        let frames = messages.take(MESSAGES_PER_WRITE).collect::<Vec<_>>().concat();
        let limit = self.write_limit;
        let write = async {
            let stream = self.socket.get_mut();
            stream.write_all(&frames).await?;
            stream.flush().await
        };
        timeout(limit, write).await.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    /// Says goodbye, as far as the client will listen.
    pub(super) async fn close(&mut self, end: End) {
        let goodbye = async {
            let refused = matches!(end, End::Refused(_));
            match end {
                End::Lost => return Ok(()),
                End::Closed => {}
                End::Refused(error) => {
                    self.socket.get_mut().write_all(&framed(&ServerMessage::Error(error))).await?;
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

#[cfg(test)]
mod tests {
    use tokio_tungstenite::tungstenite::WebSocket;

    use super::*;

    #[test]
    fn a_client_reads_frames_of_every_size_of_header() {
        for length in (0..200).chain(65_400..65_600) {
            let message = ServerMessage::Error(ApiError::new(ErrorCode::Busy, "a".repeat(length)));
            let wire = std::io::Cursor::new([&framed(&message), PING_FRAME].concat());
            let mut client = WebSocket::from_raw_socket(wire, Role::Client, None);
            assert!(client.read().unwrap() == serde_json::to_string(&message).unwrap().into());
            assert!(client.read().unwrap().is_ping());
        }
    }
}
