//! Typed messages over a WebSocket, within the limits of size and rate.

use std::error::Error as _;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use futures_util::SinkExt;
use pulsegrid_shared::protocol::limits::FRAME_BYTES;
use pulsegrid_shared::protocol::{ApiError, ClientMessage, ErrorCode, ServerMessage};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::tungstenite;

use super::limits::{MESSAGES_PER_SECOND, SOCKET_LINGER, SOCKET_SILENCE};
use super::rate::RateLimit;
use crate::http::Refusal;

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
    serde_json::to_string(message).expect("a message has only string keys").into()
}

pub(super) struct Wire {
    socket: WebSocket,
    rate: RateLimit,
    heard_at: Instant,
}

impl Wire {
    pub(super) fn new(socket: WebSocket) -> Self {
        let now = Instant::now();
        Self { socket, rate: RateLimit::new(now), heard_at: now }
    }

    pub(super) fn heard_at(&self) -> Instant {
        self.heard_at
    }

    /// The next message, or what is wrong with a frame that the connection can survive.
    /// Cancelling it loses nothing.
    pub(super) async fn read(&mut self) -> Result<Result<ClientMessage, ApiError>, End> {
        let malformed = |message: String| Refusal::new(ErrorCode::Malformed, message).0;
        loop {
            let frame = self.socket.recv().await.ok_or(End::Lost)?.map_err(unreadable)?;
            self.heard_at = Instant::now();
            if !self.rate.admit(self.heard_at) {
                let message = format!("more than {MESSAGES_PER_SECOND} messages a second");
                return Err(End::refused(ErrorCode::TooFast, message));
            }
            return match frame {
                Message::Text(text) => Ok(serde_json::from_str(&text)
                    .map_err(|error| malformed(format!("the message cannot be read: {error}")))),
                Message::Binary(_) => Ok(Err(malformed("messages are JSON in text frames".into()))),
                Message::Ping(_) | Message::Pong(_) => continue,
                Message::Close(_) => Err(End::Closed),
            };
        }
    }

    /// Writes messages with one flush. The write buffer stays small, as `feed` waits when it fills.
    pub(super) async fn write(
        &mut self,
        messages: impl Iterator<Item = Utf8Bytes>,
    ) -> Result<(), End> {
        let write = async {
            for message in messages {
                self.socket.feed(Message::Text(message)).await?;
            }
            self.socket.flush().await
        };
        timeout(SOCKET_SILENCE, write).await.ok().and_then(Result::ok).ok_or(End::Lost)
    }

    pub(super) async fn send(&mut self, message: &ServerMessage) -> Result<(), End> {
        self.write(std::iter::once(encode(message))).await
    }

    /// A ping of the WebSocket's own, which the other end answers without its program's help.
    pub(super) async fn ping(&mut self) -> Result<(), End> {
        let ping = self.socket.send(Message::Ping(Default::default()));
        timeout(SOCKET_SILENCE, ping).await.ok().and_then(Result::ok).ok_or(End::Lost)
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
            let code = if refused { close_code::POLICY } else { close_code::NORMAL };
            let frame = CloseFrame { code, reason: Utf8Bytes::default() };
            // It fails if the client closed first; reading on then sends the answer to that.
            drop(self.socket.send(Message::Close(Some(frame))).await);
            while let Some(Ok(frame)) = self.socket.recv().await {
                if let Message::Close(_) = frame {
                    return Ok(());
                }
            }
            if refused {
                // Closing with bytes unread resets the connection, which can discard the refusal.
                std::future::pending::<()>().await;
            }
            Ok::<_, axum::Error>(())
        };
        drop(timeout(SOCKET_LINGER, goodbye).await);
    }
}

fn unreadable(error: axum::Error) -> End {
    use tungstenite::error::{Error, ProtocolError};
    match error.source().and_then(|source| source.downcast_ref()) {
        Some(Error::Capacity(_)) => {
            End::refused(ErrorCode::TooLarge, format!("a message is at most {FRAME_BYTES} bytes"))
        }
        Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => End::Lost,
        Some(cause @ (Error::Protocol(_) | Error::Utf8(_))) => {
            End::refused(ErrorCode::Malformed, cause)
        }
        _ => End::Lost,
    }
}
