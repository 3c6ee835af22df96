//! The servers that the player has been on.

use serde::{Deserialize, Serialize};

use super::Target;
use crate::document;
use crate::platform::Storage;
use crate::platform::http::Address;
use crate::platform::task::{self, Task};

const FILE: &str = "servers.json";
/// Tunnels get a new address each day, and the list must stay one that a person can look through.
const REMEMBERED: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Servers {
    /// Newest first.
    remembered: Vec<Address>,
    /// The one that the game opens on.
    pub(crate) home: Target,
    /// Where the internet reaches the game's own server, through a forwarded port or a tunnel.
    pub(crate) public_address: Option<Address>,
}

impl Servers {
    pub(crate) fn load(storage: &Storage) -> anyhow::Result<Self> {
        Ok(document::load(storage, FILE)?.unwrap_or_default())
    }

    pub(crate) fn remembered(&self) -> &[Address] {
        &self.remembered
    }

    pub(crate) fn remember(&mut self, address: &Address) {
        if !self.remembered.contains(address) {
            self.remembered.insert(0, address.clone());
            self.remembered.truncate(REMEMBERED);
        }
    }

    /// Its account and its waiting runs are kept, so joining it again loses nothing.
    pub(crate) fn forget(&mut self, address: &Address) {
        self.remembered.retain(|other| other != address);
        if self.home == Target::Remote(address.clone()) {
            self.home = Target::Embedded;
        }
    }
}

/// Writes [`Servers`] whenever they have changed, one write at a time.
pub(super) struct Saver {
    /// `None` if the file cannot be read, and so is left as it is.
    saved: Option<Servers>,
    saving: Option<Task<anyhow::Result<()>>>,
}

impl Saver {
    pub(super) fn new(saved: Option<Servers>) -> Self {
        Self { saved, saving: None }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.saving.is_some()
    }

    /// Gives the cause if a write has failed.
    pub(super) fn update(&mut self, servers: &Servers, storage: &Storage) -> Option<String> {
        if let Some(saving) = &mut self.saving {
            let result = saving.poll()?;
            self.saving = None;
            if let Err(error) = result {
                return Some(format!("{error:#}"));
            }
        }
        let saved = self.saved.as_mut().filter(|saved| *saved != servers)?;
        saved.clone_from(servers);
        let (servers, storage) = (servers.clone(), storage.clone());
        let write = task::blocking(move || document::save(&storage, FILE, &servers));
        self.saving = Some(Task::spawn(write));
        None
    }
}
