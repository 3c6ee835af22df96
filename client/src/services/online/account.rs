//! What a player can do to their account.

use std::path::PathBuf;

use anyhow::Context;
use pulsegrid_shared::protocol::{
    DeleteAccount, OwnAccount, Password, PlayerName, Rename, SetPassword, SignIn,
};

use super::api::{DEFAULT_LIMITS, LONG_LIMITS, TRANSFER, json};
use super::keys::Keys;
use super::outbox::Outbox;
use super::{AnonymousConnection, Api, Failure, Session};
use crate::platform::http::{Body, Method};
use crate::platform::task;

impl Api {
    pub(crate) async fn own_account(&self) -> Result<OwnAccount, Failure> {
        self.get("/accounts/me", &[]).await
    }

    /// Ends the token that this is signed in with. A failure is no reason to keep the token: once
    /// this machine has forgotten it, nobody has it.
    pub(super) async fn end_session(&self) {
        self.call(Method::DELETE, "/sessions/current", &[], Body::None, DEFAULT_LIMITS).await.ok();
    }

    pub(crate) async fn delete_account(&self, password: Option<Password>) -> Result<(), Failure> {
        let body = json(&DeleteAccount { password });
        self.call(Method::POST, "/accounts/me/delete", &[], body, LONG_LIMITS).await.map(drop)
    }
}

impl AnonymousConnection {
    pub(crate) async fn sign_in(
        &self,
        name: PlayerName,
        password: Password,
    ) -> Result<Session, Failure> {
        let account = self.api.send(Method::POST, "/sessions", &SignIn { name, password }).await?;
        Ok(Session { has_password: true, ..self.adopt(account).await? })
    }
}

/// A signed-in player, with the means to change what this machine keeps about them.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(super) session: Session,
    pub(super) anonymous: AnonymousConnection,
    pub(super) outbox: Outbox,
}

impl Owner {
    pub(crate) async fn rename(self, name: PlayerName) -> Result<Session, Failure> {
        let player = self.session.api.send(Method::PATCH, "/accounts/me", &Rename { name }).await?;
        Ok(Session { player, ..self.session })
    }

    /// `current` is needed if there is one. Changing it signs every other machine out.
    pub(crate) async fn set_password(
        self,
        password: Password,
        current: Option<Password>,
    ) -> Result<Session, Failure> {
        let body = json(&SetPassword { password, current });
        self.session
            .api
            .call(Method::PUT, "/accounts/me/password", &[], body, DEFAULT_LIMITS)
            .await?;
        Ok(Session { has_password: true, ..self.session })
    }

    /// Ends this machine's token. Runs that wait for the account are kept, if it can sign in again.
    ///
    /// The tokens of accounts that were used here before it go too, unless a run still needs one.
    pub(crate) async fn sign_out(self) -> Result<(), Failure> {
        let Self { session: Session { api, player, server, has_password, .. }, anonymous, outbox } =
            self;
        api.end_session().await;
        if !has_password {
            outbox.discard(player.id).await;
        }
        let mut ended = vec![player.id];
        let needed = outbox.players().await;
        for key in Keys::load(&anonymous.storage, server).await?.all_at(&anonymous.place) {
            let is_needed = needed.contains(&key.player.id);
            if let Some(token) =
                key.token.clone().filter(|_| key.player.id != player.id && !is_needed)
            {
                anonymous.api.signed_in(token).end_session().await;
                ended.push(key.player.id);
            }
        }
        let forget =
            |keys: &mut Keys| ended.into_iter().for_each(|id| keys.forget_token(id, false));
        Ok(Keys::change(&anonymous.storage, server, forget).await?)
    }

    /// Ends every token of the account but this machine's.
    pub(crate) async fn sign_out_everywhere(self) -> Result<Session, Failure> {
        self.session.api.call(Method::DELETE, "/sessions", &[], Body::None, DEFAULT_LIMITS).await?;
        Ok(Session { machines: 1, ..self.session })
    }

    /// Saves all that the server holds on the player, and gives the file's path.
    pub(crate) async fn export(self) -> Result<PathBuf, Failure> {
        let Session { api, player, .. } = self.session;
        let bytes = api.call(Method::GET, "/accounts/me/export", &[], Body::None, TRANSFER).await?;
        let (storage, name) = (self.anonymous.storage, format!("exports/{}.json", player.id));
        task::blocking(move || {
            let path = storage.path(&name);
            storage
                .write(&name, &bytes)
                .with_context(|| format!("cannot save {}", path.display()))?;
            Ok(path)
        })
        .await
    }

    /// `password` is needed if there is one.
    pub(crate) async fn delete(self, password: Option<Password>) -> Result<(), Failure> {
        let Session { api, player, server, .. } = self.session;
        api.delete_account(password).await?;
        self.outbox.discard(player.id).await;
        let forget = move |keys: &mut Keys| keys.forget_token(player.id, true);
        Ok(Keys::change(&self.anonymous.storage, server, forget).await?)
    }
}
