//! Signing in: an account for each server, kept under the server's id.

use pulsegrid_shared::ServerId;
use pulsegrid_shared::protocol::{Account, ErrorCode, League, Player, PlayerName, Token};
use serde::{Deserialize, Serialize};

use super::{Api, Failure};
use crate::document;
use crate::platform::{self, Storage, task};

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
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SignInError {
    /// Any machine can claim a server's id, so the token waits for the player's word.
    #[error("a server that you know is at a new address")]
    NewAddress,
    #[error(transparent)]
    Server(#[from] Failure),
    #[error("{0:#}")]
    Storage(#[from] anyhow::Error),
}

#[derive(Serialize, Deserialize)]
struct Credentials {
    token: Token,
    /// The addresses that the token may be sent to.
    addresses: Vec<String>,
}

impl Session {
    /// Signs in with the account kept for this server, or makes one called `name`.
    pub(super) async fn open(
        api: Api,
        storage: Storage,
        name: PlayerName,
        embedded: bool,
        trust_new_address: bool,
    ) -> Result<Self, SignInError> {
        let server = api.server().await?.id;
        let file = format!("accounts/{server}.json");
        let address = if embedded { "embedded".into() } else { api.address().to_string() };
        let kept = task::blocking({
            let (storage, file) = (storage.clone(), file.clone());
            move || document::load::<Credentials>(&storage, &file)
        });
        let mut addresses = Vec::new();
        let mut account = None;
        if let Some(kept) = kept.await? {
            if !(embedded || trust_new_address || kept.addresses.contains(&address)) {
                return Err(SignInError::NewAddress);
            }
            match api.signed_in(kept.token.clone()).me().await {
                Ok(player) => {
                    (account, addresses) =
                        (Some(Account { player, token: kept.token }), kept.addresses);
                }
                // The server has lost the account, so the player needs a new one.
                Err(failure) if failure.code() == Some(ErrorCode::Unauthorized) => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        let Account { player, token } = match account {
            Some(account) => account,
            None => sign_up(&api, name, League::People).await?,
        };
        if !addresses.contains(&address) {
            addresses.push(address);
            let credentials = Credentials { token: token.clone(), addresses };
            task::blocking(move || document::save(&storage, &file, &credentials)).await?;
        }
        Ok(Self { api: api.signed_in(token), server, player, embedded })
    }

    /// Makes a bot's account, which is kept nowhere.
    pub(crate) async fn for_bot(api: &Api, name: PlayerName) -> Result<Self, Failure> {
        let server = api.server().await?.id;
        let Account { player, token } = sign_up(api, name, League::Bots).await?;
        Ok(Self { api: api.signed_in(token), server, player, embedded: false })
    }
}

async fn sign_up(api: &Api, wanted: PlayerName, league: League) -> Result<Account, Failure> {
    let mut result = api.sign_up(wanted.clone(), league).await;
    for _ in 0..NAME_TRIES {
        if result.as_ref().err().and_then(Failure::code) != Some(ErrorCode::NameTaken) {
            break;
        }
        let numbered = format!("{wanted:.19} {}", platform::random() % 10_000);
        result = api.sign_up(numbered.parse().unwrap_or(wanted.clone()), league).await;
    }
    result
}
