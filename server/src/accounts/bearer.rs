//! Who a request's token signs in.

use std::sync::Arc;

use axum::extract::{FromRequestParts, OptionalFromRequestParts};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use pulsegrid_shared::protocol::{ErrorCode, Player, Token};

use crate::app::App;
use crate::http::{Refusal, Result};
use crate::store::StoredPlayer;

/// The player whose token a request bears. As an `Option`, it still refuses a wrong token.
pub(crate) struct SignedIn(pub(crate) Player);

/// The same, even if they are banned: their data is still theirs to take and to delete.
pub(super) struct Owner {
    pub(super) stored: StoredPlayer,
    pub(super) token: Token,
}

impl FromRequestParts<Arc<App>> for Owner {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        match header.and_then(|header| header.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                let token = token.trim().into();
                Ok(Self { stored: holder(app, &token).await?, token })
            }
            _ => Err(Refusal::new(ErrorCode::Unauthorized, "send Authorization: Bearer TOKEN")),
        }
    }
}

impl FromRequestParts<Arc<App>> for SignedIn {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        admit(Owner::from_request_parts(parts, app).await?.stored).map(Self)
    }
}

impl OptionalFromRequestParts<Arc<App>> for SignedIn {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Option<Self>> {
        if !parts.headers.contains_key(AUTHORIZATION) {
            return Ok(None);
        }
        <Self as FromRequestParts<_>>::from_request_parts(parts, app).await.map(Some)
    }
}

impl SignedIn {
    /// The player, on a route that also answers strangers.
    pub(crate) fn viewer(signed_in: &Option<Self>) -> Option<&Player> {
        signed_in.as_ref().map(|Self(player)| player)
    }
}

pub(crate) async fn sign_in(app: &App, token: &Token) -> Result<Player> {
    admit(holder(app, token).await?)
}

async fn holder(app: &App, token: &Token) -> Result<StoredPlayer> {
    app.store.player_with(token).await?.ok_or_else(unknown_token)
}

pub(super) fn admit(stored: StoredPlayer) -> Result<Player> {
    if stored.is_banned { Err(banned()) } else { Ok(stored.player) }
}

pub(super) fn unknown_token() -> Refusal {
    Refusal::new(ErrorCode::Unauthorized, "this server has no such token")
}

pub(crate) fn banned() -> Refusal {
    Refusal::new(ErrorCode::Banned, "this server's operator has banned the account")
}
