//! Signing in: an account for each server, kept under the server's id.

use pulsegrid_shared::protocol::{
    Account, ErrorCode, League, OwnAccount, Player, PlayerName, SignUp,
};
use pulsegrid_shared::{Invitation, ServerId};

use super::keys::{Key, Keys};
use super::{Api, Failure, Target};
use crate::platform::{self, Storage};

/// How many numbered names to try when the wanted one is taken.
const NAME_TRIES: usize = 8;

/// A signed-in player on one server.
#[derive(Clone, Debug)]
pub(crate) struct Session {
    pub(crate) api: Api,
    pub(crate) server: ServerId,
    pub(crate) player: Player,
    /// Whether the server runs inside this game.
    pub(crate) embedded: bool,
    pub(crate) has_password: bool,
    /// How many machines are signed in to the account, as of the last check.
    pub(crate) machines: u32,
    /// A bot keeps nothing.
    pub(super) storage: Option<Storage>,
}

/// Why the game is not signed in.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SignInError {
    #[error("still connecting")]
    Connecting,
    #[error("{0}")]
    Offline(String),
    /// Any machine can claim a server's id, so the token waits for the player's word.
    #[error("a server that you know is at a new address")]
    NewAddress { server: ServerId, name: PlayerName, known_at: Target },
    #[error("{0} has been signed out; sign in again under Online")]
    SignedOut(PlayerName),
    /// By the player's own choice, on this machine.
    #[error("you have signed out; sign in again under Online")]
    SignedOutHere(PlayerName),
    #[error("you have no account here; make one under Online")]
    Deleted,
    #[error("this server takes only invited players; use your invitation under Online, Account")]
    NotInvited,
    /// The server's own words.
    #[error("{0}")]
    Banned(String),
}

impl SignInError {
    /// In a word or two.
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::Connecting => "Connecting…",
            Self::Offline(_) => "Offline",
            Self::NewAddress { .. } => "Address not trusted",
            Self::SignedOut(_) => "Signed out from elsewhere",
            Self::SignedOutHere(_) => "Signed out",
            Self::Deleted => "No account",
            Self::NotInvited => "Invitation needed",
            Self::Banned(_) => "Banned",
        }
    }
}

impl From<anyhow::Error> for SignInError {
    fn from(error: anyhow::Error) -> Self {
        Self::Offline(format!("{error:#}"))
    }
}

impl From<Failure> for SignInError {
    fn from(failure: Failure) -> Self {
        match failure.code() {
            Some(ErrorCode::Banned) => Self::Banned(failure.to_string()),
            Some(ErrorCode::NotInvited) => Self::NotInvited,
            _ => Self::Offline(failure.to_string()),
        }
    }
}

/// A server that has answered and given its id, with nobody signed in.
#[derive(Clone, Debug)]
pub(crate) struct AnonymousConnection {
    pub(super) api: Api,
    pub(super) server: ServerId,
    pub(super) place: Target,
    pub(super) storage: Storage,
}

impl AnonymousConnection {
    /// Signs in with the account kept for this server. On a first anonymous, makes one called `name`.
    pub(super) async fn resume(&self, name: PlayerName) -> Result<Session, SignInError> {
        let keys = Keys::load(&self.storage, self.server).await?;
        let key = match (keys.at(&self.place), keys.latest()) {
            (Some(key), _) => key,
            (None, Some(Key { player, places, .. })) => {
                let known_at = places.last().cloned().unwrap_or_default();
                return Err(SignInError::NewAddress {
                    server: self.server,
                    name: player.name.clone(),
                    known_at,
                });
            }
            (None, None) => return Ok(self.sign_up(name).await?),
        };
        let api = match &key.token {
            Some(token) => self.api.signed_in(token.clone()),
            None if key.is_deleted => return Err(SignInError::Deleted),
            None => return Err(SignInError::SignedOutHere(key.player.name.clone())),
        };
        let OwnAccount { player, has_password, sessions, .. } =
            api.own_account().await.map_err(|failure| match failure.code() {
                Some(ErrorCode::Unauthorized) => SignInError::SignedOut(key.player.name.clone()),
                _ => failure.into(),
            })?;
        if player != key.player {
            let player = player.clone();
            Keys::change(&self.storage, self.server, move |keys| keys.rename(&player)).await?;
        }
        Ok(Session { has_password, machines: sessions, ..self.session(api, player) })
    }

    /// Makes a new account, with a number after `name` if that is taken.
    pub(crate) async fn sign_up(&self, name: PlayerName) -> Result<Session, Failure> {
        self.sign_up_invited(name, None).await
    }

    /// The same, for a server that may need an invitation.
    pub(crate) async fn sign_up_invited(
        &self,
        name: PlayerName,
        invitation: Option<Invitation>,
    ) -> Result<Session, Failure> {
        self.adopt(sign_up(&self.api, SignUp { name, league: League::People, invitation }).await?)
            .await
    }

    /// Takes the player's word that this is the server that they know by its id.
    pub(super) async fn trust(&self) -> anyhow::Result<()> {
        let place = self.place.clone();
        Keys::change(&self.storage, self.server, |keys| keys.trust(place)).await
    }

    /// Keeps a token that this server gave out, and signs in with it from now on.
    pub(super) async fn adopt(&self, account: Account) -> Result<Session, Failure> {
        let session =
            self.session(self.api.signed_in(account.token.clone()), account.player.clone());
        let place = self.place.clone();
        Keys::change(&self.storage, self.server, |keys| keys.add(account, place)).await?;
        Ok(session)
    }

    pub(super) fn session(&self, api: Api, player: Player) -> Session {
        Session {
            embedded: self.place == Target::Embedded,
            storage: Some(self.storage.clone()),
            ..Session::new(api, self.server, player)
        }
    }
}

impl Session {
    pub(super) fn new(api: Api, server: ServerId, player: Player) -> Self {
        Self {
            api,
            server,
            player,
            embedded: false,
            has_password: false,
            machines: 1,
            storage: None,
        }
    }

    /// Makes a bot's account, which is kept nowhere.
    pub(crate) async fn for_bot(api: &Api, name: PlayerName) -> Result<Self, Failure> {
        let server = api.server().await?.id;
        let Account { player, token, .. } =
            sign_up(api, SignUp { name, league: League::Bots, invitation: None }).await?;
        Ok(Self::new(api.signed_in(token), server, player))
    }
}

async fn sign_up(api: &Api, mut request: SignUp) -> Result<Account, Failure> {
    let (wanted, mut result) = (request.name.clone(), api.sign_up(&request).await);
    for _ in 0..NAME_TRIES {
        if result.as_ref().err().and_then(Failure::code) != Some(ErrorCode::NameTaken) {
            break;
        }
        let numbered = format!("{wanted:.19} {}", platform::random() % 10_000);
        request.name = numbered.parse().unwrap_or(wanted.clone());
        result = api.sign_up(&request).await;
    }
    result
}
