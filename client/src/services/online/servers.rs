//! The servers that the player has been on.

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::Target;
use crate::platform::http::Address;
use crate::platform::{Moment, Storage};
use crate::services::document::{self, Document};
use crate::services::saver::Saver;

const FILE: &str = "servers.json";
/// Tunnels get a new address each day, and the list must stay one that a person can look through.
const REMEMBERED: usize = 50;

/// The servers that the player has been on.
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

/// Keeps the file of servers up to date with the player's changes.
pub(super) struct ServersFile {
    /// The servers as this copy of the game last read or wrote them.
    saved: Servers,
    saver: Saver<Option<Servers>>,
}

impl ServersFile {
    /// A file that could not be loaded is left as it is, for as long as it stays so.
    pub(super) fn new(loaded: &anyhow::Result<Servers>) -> Self {
        let saver = Saver::after(loaded.as_ref().err().map(|error| format!("{error:#}")));
        Self { saved: loaded.as_ref().cloned().unwrap_or_default(), saver }
    }

    pub(super) fn is_busy(&self, servers: &Servers) -> bool {
        self.saver.is_busy(self.saved != *servers)
    }

    /// Gives the cause the first time that a write fails for it.
    pub(super) fn update(
        &mut self,
        servers: &Servers,
        storage: &Storage,
        now: Moment,
    ) -> Option<String> {
        if let Some(Some(written)) = self.saver.poll(now) {
            self.saved = written;
        }
        if self.saved != *servers && self.saver.can_start(now) {
            let (before, storage) = (self.saved.clone(), storage.clone());
            self.saver.write(servers.clone(), move |new| new.save_changes(&before, &storage));
        }
        self.saver.take_new_failure()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::saver::RETRY;

    /// One copy of the game's list of servers.
    struct Game {
        servers: Servers,
        saver: ServersFile,
        storage: Storage,
    }

    impl Game {
        fn open(folder: &tempfile::TempDir) -> Self {
            let storage = Storage::new(Some(folder.path().into())).unwrap();
            let loaded = Servers::load(&storage);
            Self { saver: ServersFile::new(&loaded), servers: loaded.unwrap(), storage }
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
