//! The tokens that this machine holds for one server, and where each may be sent.

use anyhow::Context;
use pulsegrid_shared::protocol::{Account, Player, Token};
use pulsegrid_shared::{PlayerId, ServerId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Target;
use crate::platform::{Storage, task};
use crate::services::document::{self, Document, Migration};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) player: Player,
    /// `None` once the player has signed out here, or deleted the account.
    pub(super) token: Option<Token>,
    /// Which of those two it was.
    pub(super) is_deleted: bool,
    /// Any machine can claim a server's id, so the token goes only to these.
    pub(super) places: Vec<Target>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Keys {
    /// Oldest first. Those of earlier accounts are kept for the runs that may wait for them.
    keys: Vec<Key>,
}

impl Document for Keys {
    const NAME: &str = "account file";
    const MIGRATIONS: &[Migration] = &[mark_deleted_accounts];
}

/// In version 1, only deleting an account left a key with no token.
fn mark_deleted_accounts(file: &mut Value) {
    let keys = file["keys"].as_array_mut().into_iter().flatten();
    for key in keys.filter(|key| key.is_object()) {
        key["is_deleted"] = key["token"].is_null().into();
    }
}

fn file(server: ServerId) -> String {
    format!("accounts/{server}.json")
}

impl Keys {
    pub(super) async fn load(storage: &Storage, server: ServerId) -> anyhow::Result<Self> {
        let storage = storage.clone();
        task::blocking(move || Ok(document::load(&storage, &file(server))?.unwrap_or_default()))
            .await
    }

    pub(super) async fn change(
        storage: &Storage,
        server: ServerId,
        change: impl FnOnce(&mut Self) + Send + 'static,
    ) -> anyhow::Result<()> {
        let (storage, file) = (storage.clone(), file(server));
        task::blocking(move || {
            let _lock = storage
                .lock("accounts")
                .with_context(|| format!("cannot save {}", storage.path(&file).display()))?;
            let mut keys: Self = document::load(&storage, &file)?.unwrap_or_default();
            change(&mut keys);
            document::save(&storage, &file, &keys)
        })
        .await
    }

    /// Forgets the tokens of the accounts that were used at `place`, whichever server is there. One
    /// from before the last is kept if it is among `needed`.
    pub(super) async fn forget_at(
        storage: &Storage,
        place: &Target,
        needed: &[PlayerId],
    ) -> anyhow::Result<()> {
        let lister = storage.clone();
        for name in task::blocking(move || lister.list("accounts")).await {
            let server = name.trim_start_matches("accounts/").trim_end_matches(".json").parse();
            let Ok(server) = server else { continue };
            let used = Self::load(storage, server).await?.all_at(place);
            let last = used.last().map(|key| key.player.id);
            for player in used.iter().filter(|key| key.token.is_some()).map(|key| key.player.id) {
                if Some(player) == last || !needed.contains(&player) {
                    Self::change(storage, server, move |keys| keys.forget_token(player, false))
                        .await?;
                }
            }
        }
        Ok(())
    }

    /// Whether a player's token is here only for their waiting runs: wherever it may go, a later
    /// account has signed out.
    pub(super) fn is_left_over(&self, player: PlayerId) -> bool {
        let mut places = self.of(player).flat_map(|key| &key.places);
        self.of(player).any(|key| key.token.is_some())
            && places.all(|place| self.at(place).is_some_and(|last| last.token.is_none()))
    }

    /// The account that was used last at `place`.
    pub(super) fn at(&self, place: &Target) -> Option<&Key> {
        self.keys.iter().rfind(|key| key.places.contains(place))
    }

    /// Every account that has been used at `place`.
    pub(super) fn all_at(&self, place: &Target) -> Vec<Key> {
        self.keys.iter().filter(|key| key.places.contains(place)).cloned().collect()
    }

    /// The account that was used last, wherever that was.
    pub(super) fn latest(&self) -> Option<&Key> {
        self.keys.last().filter(|key| key.token.is_some())
    }

    pub(super) fn of(&self, player: PlayerId) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(move |key| key.player.id == player)
    }

    /// Keeps a token that `place` gave out. It may go there and nowhere else, unless it follows
    /// one for the same account, whose places the player has said are all one server.
    pub(super) fn add(&mut self, Account { player, token, .. }: Account, place: Target) {
        let follows = |key: &mut Key| key.player.id == player.id && key.places.contains(&place);
        let earlier = self.keys.extract_if(.., follows).last();
        let places = earlier.map_or(vec![place], |key| key.places);
        self.keys.push(Key { player, token: Some(token), is_deleted: false, places });
    }

    /// Lets the latest token go to `place` too.
    pub(super) fn trust(&mut self, place: Target) {
        if let Some(key) = self.keys.last_mut() {
            key.places.push(place);
        }
    }

    pub(super) fn rename(&mut self, player: &Player) {
        for key in self.keys.iter_mut().filter(|key| key.player.id == player.id) {
            key.player = player.clone();
        }
    }

    pub(super) fn forget_token(&mut self, player: PlayerId, is_deleted: bool) {
        for key in self.keys.iter_mut().filter(|key| key.player.id == player) {
            (key.token, key.is_deleted) = (None, is_deleted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_that_was_deleted_under_version_1_is_still_known_as_deleted() {
        let file = br#"{"version":1,"keys":[{"player":{"id":"dc29477502573d79","name":"Ada",
            "league":"people"},"token":null,"places":["embedded"]}]}"#;
        let keys: Keys = document::decode(file).unwrap();
        assert!(keys.at(&Target::Embedded).unwrap().is_deleted);
        assert!(document::encode(&keys).unwrap().starts_with(br#"{"version":2,"#));
    }
}
