//! The servers that the player has been on.

use anyhow::Context;
use pulsegrid_shared::Millis;
use serde::{Deserialize, Serialize};

use super::Target;
use crate::document::{self, Document};
use crate::platform::http::Address;
use crate::platform::task::{self, Task};
use crate::platform::{Moment, Storage};

const FILE: &str = "servers.json";
/// Tunnels get a new address each day, and the list must stay one that a person can look through.
const REMEMBERED: usize = 50;
/// A write that failed is tried again after this long.
const RETRY: Millis = Millis(5000);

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

impl Document for Servers {
    const NAME: &str = "list of servers";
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

    /// Saves only what differs from `before`, so that another copy of the game loses nothing.
    fn save_changes(&self, before: &Self, storage: &Storage) -> anyhow::Result<()> {
        let cannot_save = || format!("cannot save {}", storage.path(FILE).display());
        let _lock = storage.lock("servers").with_context(cannot_save)?;
        let mut stored: Self = document::load(storage, FILE)?.unwrap_or_else(|| before.clone());
        for forgotten in before.remembered.iter().filter(|it| !self.remembered.contains(it)) {
            stored.remembered.retain(|address| address != forgotten);
        }
        for new in self.remembered.iter().rev().filter(|it| !before.remembered.contains(it)) {
            stored.remember(new);
        }
        if self.home != before.home {
            stored.home = self.home.clone();
        }
        if self.public_address != before.public_address {
            stored.public_address.clone_from(&self.public_address);
        }
        document::save(storage, FILE, &stored)
    }
}

/// Writes [`Servers`] whenever they have changed, one write at a time, until a write succeeds.
pub(super) struct Saver {
    /// The servers as this copy of the game last read or wrote them.
    saved: Servers,
    saving: Option<Task<anyhow::Result<Servers>>>,
    /// Why the file last could not be read or written, and when to try again.
    failure: Option<(String, Moment)>,
}

impl Saver {
    /// A file that could not be loaded is left as it is, for as long as it stays so.
    pub(super) fn new(loaded: &anyhow::Result<Servers>) -> Self {
        let failure = loaded.as_ref().err().map(|error| (format!("{error:#}"), Moment(i64::MIN)));
        Self { saved: loaded.as_ref().cloned().unwrap_or_default(), saving: None, failure }
    }

    pub(super) fn is_busy(&self, servers: &Servers) -> bool {
        self.saving.is_some() || self.failure.is_none() && self.saved != *servers
    }

    /// Gives the cause the first time that a write fails for it.
    pub(super) fn update(
        &mut self,
        servers: &Servers,
        storage: &Storage,
        now: Moment,
    ) -> Option<String> {
        if let Some(saving) = &mut self.saving {
            let result = saving.poll()?;
            self.saving = None;
            match result {
                Ok(saved) => (self.saved, self.failure) = (saved, None),
                Err(error) => {
                    // The rest of the error may name a draft, which differs each time.
                    let cause = error.to_string();
                    let before = self.failure.replace((cause.clone(), now + RETRY));
                    let is_new = before.is_none_or(|(told, _)| !told.starts_with(&cause));
                    return is_new.then(|| format!("{error:#}"));
                }
            }
        }
        if self.saved != *servers && self.failure.as_ref().is_none_or(|&(_, retry)| now >= retry) {
            let (before, servers, storage) = (self.saved.clone(), servers.clone(), storage.clone());
            let write = move || servers.save_changes(&before, &storage).map(|()| servers);
            self.saving = Some(Task::spawn(task::blocking(write)));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One copy of the game's list of servers.
    struct Game {
        servers: Servers,
        saver: Saver,
        storage: Storage,
    }

    impl Game {
        fn open(folder: &tempfile::TempDir) -> Self {
            let storage = Storage::new(Some(folder.path().into())).unwrap();
            let loaded = Servers::load(&storage);
            Self { saver: Saver::new(&loaded), servers: loaded.unwrap(), storage }
        }

        fn save(&mut self, now: Moment) -> Option<String> {
            loop {
                let trouble = self.saver.update(&self.servers, &self.storage, now);
                if !self.saver.is_busy(&self.servers) {
                    return trouble;
                }
                std::thread::yield_now();
            }
        }
    }

    fn address(host: &str) -> Address {
        format!("{host}.example").parse().unwrap()
    }

    #[test]
    fn a_write_that_fails_is_reported_once_and_tried_until_it_succeeds() {
        let folder = tempfile::tempdir().unwrap();
        let mut game = Game::open(&folder);
        std::fs::create_dir(folder.path().join(FILE)).unwrap();
        game.servers.remember(&address("friend"));
        assert!(game.save(Moment(0)).unwrap().contains(FILE));
        assert_eq!(game.save(Moment(0) + RETRY), None);
        std::fs::remove_dir(folder.path().join(FILE)).unwrap();
        game.save(Moment(0) + RETRY + RETRY);
        assert_eq!(Game::open(&folder).servers, game.servers);
    }

    #[test]
    fn two_copies_of_the_game_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let mut first = Game::open(&folder);
        first.servers.remember(&address("old"));
        first.save(Moment(0));
        let mut second = Game::open(&folder);
        first.servers.forget(&address("old"));
        first.servers.remember(&address("first"));
        first.servers.public_address = Some(address("own"));
        first.save(Moment(0));
        second.servers.remember(&address("second"));
        second.save(Moment(0));
        let stored = Game::open(&folder).servers;
        assert_eq!(stored.remembered, [address("second"), address("first")]);
        assert_eq!(stored.public_address, Some(address("own")));
    }
}
