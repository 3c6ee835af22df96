//! The page's WebSocket.

use std::sync::{Mutex, PoisonError};

use super::bridge::{self, Channel};
use crate::platform::socket::Incoming;

/// Text sent before the connection is made waits for it. Dropping this sends what is left and closes.
pub(crate) struct Socket {
    id: u32,
    messages: Mutex<Channel>,
}

impl Socket {
    pub(crate) fn connect(url: String) -> Self {
        let messages = Channel::open(("socket", url), &[]);
        Self { id: messages.id, messages: Mutex::new(messages) }
    }

    pub(crate) fn send(&self, text: String) {
        bridge::tell(("send", self.id, text));
    }

    /// A page is not told why a socket was refused, so this is never [`Incoming::Missing`].
    pub(crate) fn receive(&self) -> Option<Incoming> {
        Some(match self.messages.lock().unwrap_or_else(PoisonError::into_inner).poll()? {
            Ok(((text, at), _)) => Incoming::Text(text, super::moment(at)),
            Err(cause) => Incoming::Closed(cause),
        })
    }
}
