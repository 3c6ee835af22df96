//! Takes a WebSocket's connection from the HTTP server, and gives it to its room's thread.

use std::io;
use std::time::Duration;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{FromRequestParts, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, UPGRADE};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::runtime::Handle;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::limits::SOCKET_UNSENT_BYTES;
use super::message_socket::MessageSocket;
use crate::listener::Stream;

/// A request for a WebSocket. axum's own would stay bound to the threads that serve requests.
pub(super) struct Upgrade {
    connection: OnUpgrade,
    accept_key: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Upgrade {
    type Rejection = WebSocketUpgradeRejection;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Self::Rejection> {
        let connection = parts.extensions.get::<OnUpgrade>().cloned();
        drop(WebSocketUpgrade::from_request_parts(parts, state).await?);
        let key = parts.headers.get(SEC_WEBSOCKET_KEY);
        let (connection, key) = connection.zip(key).expect("axum refuses a request without these");
        Ok(Self { connection, accept_key: derive_accept_key(key.as_bytes()) })
    }
}

impl Upgrade {
    /// The reply that opens the socket, which `serve` then gets on `thread`.
    pub(super) fn accept<Serving: Future<Output = ()> + Send>(
        self,
        thread: Handle,
        write_limit: Duration,
        serve: impl FnOnce(MessageSocket) -> Serving + Send + 'static,
    ) -> Response {
        let Self { connection, accept_key } = self;
        tokio::spawn(async move {
            let (stream, unread) = detach(connection).await?;
            thread.spawn(async move {
                // Allocated on this thread, it leaves no hole among the requests' large buffers.
                let serving = match stream.move_to_this_runtime(SOCKET_UNSENT_BYTES) {
                    Ok(stream) => Box::pin(serve(
                        Box::pin(MessageSocket::new(stream, unread, write_limit)).await,
                    )),
                    Err(error) => return tracing::warn!("a socket cannot be served: {error}"),
                };
                serving.await;
            });
            // An error means that the client has gone.
            io::Result::Ok(())
        });
        let protocol = [(CONNECTION, "upgrade"), (UPGRADE, "websocket")];
        (StatusCode::SWITCHING_PROTOCOLS, protocol, [(SEC_WEBSOCKET_ACCEPT, accept_key)])
            .into_response()
    }
}

/// The connection, and what was read from it beyond the request.
async fn detach(connection: OnUpgrade) -> io::Result<(Stream, Vec<u8>)> {
    let upgraded = connection.await.map_err(io::Error::other)?;
    let parts = upgraded.downcast::<TokioIo<Stream>>().expect("every listener gives this type");
    Ok((parts.io.into_inner(), parts.read_buf.to_vec()))
}
