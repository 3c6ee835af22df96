//! Who a request's token signs in.

use axum::extract::{FromRef, FromRequestParts, OptionalFromRequestParts};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use pulsegrid_shared::protocol::{ErrorCode, Player, Token};

use crate::http::{Refusal, Result};
use crate::store::{Store, StoredPlayer};

/// The player whose token a request bears. As an `Option`, it still refuses a wrong token.
pub(crate) struct SignedIn(pub(crate) Player);

/// The same, even if they are banned: their data is still theirs to take and to delete.
pub(crate) struct Owner {
    pub(crate) stored: StoredPlayer,
    pub(crate) token: Token,
}

impl<S: Sync> FromRequestParts<S> for Owner
where
    Store: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        match header.and_then(|header| header.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                let token = token.trim().into();
                Ok(Self { stored: holder(&Store::from_ref(state), &token).await?, token })
            }
            _ => Err(Refusal::new(ErrorCode::Unauthorized, "send Authorization: Bearer TOKEN")),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for SignedIn
where
    Store: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        admit(Owner::from_request_parts(parts, state).await?.stored).map(Self)
    }
}

impl<S: Sync> OptionalFromRequestParts<S> for SignedIn
where
    Store: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Option<Self>> {
        if !parts.headers.contains_key(AUTHORIZATION) {
            return Ok(None);
        }
        <Self as FromRequestParts<S>>::from_request_parts(parts, state).await.map(Some)
    }
}

impl SignedIn {
    /// The player, on a route that also answers strangers.
    pub(crate) fn viewer(signed_in: &Option<Self>) -> Option<&Player> {
        signed_in.as_ref().map(|Self(player)| player)
    }
}

pub(crate) async fn sign_in(store: &Store, token: &Token) -> Result<Player> {
    admit(holder(store, token).await?)
}

async fn holder(store: &Store, token: &Token) -> Result<StoredPlayer> {
    store.player_with(token).await?.ok_or_else(unknown_token)
}

pub(crate) fn admit(stored: StoredPlayer) -> Result<Player> {
    if stored.is_banned { Err(banned()) } else { Ok(stored.player) }
}

pub(crate) fn unknown_token() -> Refusal {
    Refusal::new(ErrorCode::Unauthorized, "this server has no such token")
}

pub(crate) fn banned() -> Refusal {
    Refusal::new(ErrorCode::Banned, "this server's operator has banned the account")
}
