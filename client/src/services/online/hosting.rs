//! Opening the game's own server to friends, and closing it again.

use std::net::{Ipv4Addr, SocketAddr};

use pulsegrid_shared::protocol::DEFAULT_PORT;

use crate::platform::embedded::{Embedded, HostListener};
use crate::platform::http::Address;
use crate::platform::task::Task;

/// Whether other machines can reach the game's own server.
pub(crate) struct Hosting {
    embedded: Embedded,
    /// Where friends are let in: the game's port on every network, unless changed.
    pub(crate) listen: SocketAddr,
    opening: Option<Task<anyhow::Result<HostListener>>>,
    pub(super) listener: Option<HostListener>,
}

impl Hosting {
    pub(super) fn new(embedded: Embedded) -> Self {
        let listen = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into();
        Self { embedded, listen, opening: None, listener: None }
    }

    pub(crate) fn open(&mut self) {
        if !self.is_open() && !self.is_opening() {
            let (embedded, listen) = (self.embedded.clone(), self.listen);
            self.opening = Some(Task::spawn(async move { embedded.open(listen).await }));
        }
    }

    /// Friends who are in a room stay until they leave it.
    pub(crate) fn close(&mut self) {
        (self.opening, self.listener) = (None, None);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.listener.is_some()
    }

    pub(crate) fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// Where friends can reach it, likeliest first. Empty while it is closed.
    pub(crate) fn addresses(&self) -> &[Address] {
        self.listener.as_ref().map_or(&[], |listener| &listener.addresses)
    }

    /// Gives what to tell the player, once opening has worked or failed.
    pub(super) fn update(&mut self) -> Option<String> {
        let result = self.opening.as_mut()?.poll()?;
        self.opening = None;
        match result {
            Ok(listener) => {
                Some(format!("hosting at {}", self.listener.insert(listener).addresses.first()?))
            }
            Err(error) => Some(format!("cannot host: {error:#}")),
        }
    }
}
