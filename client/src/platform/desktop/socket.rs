//! A WebSocket that is polled, not awaited.

use std::sync::mpsc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
#[cfg(feature = "tls")]
use tokio_tungstenite::client_async_tls_with_config;
#[cfg(not(feature = "tls"))]
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::{task, tcp, tls};
use crate::platform::Moment;
use crate::platform::socket::Incoming;

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// Far above a full room's description.
const MESSAGE_BYTES: usize = 1 << 20;

/// Text sent before the connection is made waits for it. Dropping this sends what is left and closes.
pub(crate) struct Socket {
    outgoing: UnboundedSender<String>,
    incoming: mpsc::Receiver<Incoming>,
}

impl Socket {
    pub(crate) fn connect(url: String) -> Self {
        let (outgoing, to_send) = unbounded_channel();
        let (received, incoming) = mpsc::channel();
        task::detach(async move {
            let end = match carry(&url, to_send, &received).await {
                Ok(()) => Incoming::Closed("the connection was closed".into()),
                Err(error) => match error.downcast_ref() {
                    Some(Error::Http(reply)) if reply.status() == 404 => Incoming::Missing,
                    _ => Incoming::Closed(tls::root_cause(&*error)),
                },
            };
            received.send(end).ok();
        });
        Self { outgoing, incoming }
    }

    /// Text sent on a closed socket is lost; the closing shows in [`Socket::receive`].
    pub(crate) fn send(&self, text: String) {
        self.outgoing.send(text).ok();
    }

    pub(crate) fn receive(&self) -> Option<Incoming> {
        self.incoming.try_recv().ok()
    }
}

async fn carry(
    url: &str,
    mut to_send: UnboundedReceiver<String>,
    received: &mpsc::Sender<Incoming>,
) -> anyhow::Result<()> {
    let config = WebSocketConfig::default().max_message_size(Some(MESSAGE_BYTES));
    let connecting = async {
        #[cfg(feature = "tls")]
        let opened =
            client_async_tls_with_config(url, tcp::connect(url).await?, Some(config), None);
        #[cfg(not(feature = "tls"))]
        let opened = {
            anyhow::ensure!(url.starts_with("ws:"), "this build lacks the `tls` feature");
            client_async_with_config(url, tcp::connect(url).await?, Some(config))
        };
        anyhow::Ok(opened.await?)
    };
    let (mut stream, _) = tokio::time::timeout(CONNECT_LIMIT, connecting).await??;
    loop {
        tokio::select! {
            text = to_send.recv() => match text {
                Some(text) => stream.send(Message::text(text)).await?,
                None => return Ok(stream.close(None).await?),
            },
            message = stream.next() => match message.transpose()? {
                Some(Message::Text(text)) => {
                    received.send(Incoming::Text(text.as_str().into(), Moment::now())).ok();
                }
                Some(Message::Close(_)) | None => return Ok(()),
                Some(_) => {}
            },
        }
    }
}
