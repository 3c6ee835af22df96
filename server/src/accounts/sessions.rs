//! Signing in and out, and the password that allows it.

use std::sync::Arc;

use axum::extract::FromRef;
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use pulsegrid_shared::protocol::{Account, ErrorCode, SetPassword, SignIn, Token};
use utoipa_axum::routes;

use super::Accounts;
use super::passwords::{self, wrong_password};
use crate::addresses::Origin;
use crate::auth::{Owner, admit, unknown_token};
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::secrets::random;
use crate::store::Store;

pub(super) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Accounts>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default()
        .routes(routes!(open_session, sign_out_everywhere))
        .routes(routes!(sign_out))
        .routes(routes!(set_password))
}

/// Signs in on another machine.
#[utoipa::path(
    post,
    path = "/sessions",
    request_body = SignIn,
    responses((status = OK, description = "The account and a new token", body = Account))
)]
async fn open_session(
    State(accounts): State<Arc<Accounts>>,
    Extension(origin): Extension<Origin>,
    Json(request): Json<SignIn>,
) -> Result<Json<Account>> {
    // Names are public, so there is nothing to hide by answering as for a wrong password.
    let refuse = |message| Refusal::new(ErrorCode::WrongPassword, message);
    let stored = accounts.store.player_named(&request.name).await?;
    let stored = stored.ok_or_else(|| refuse("this server has no player of that name"))?;
    let hash =
        passwords::check(&accounts, stored.player.id, origin, Some(&request.password)).await?;
    let hash =
        hash.ok_or_else(|| refuse("that account has no password; add one where it is signed in"))?;
    let (player, token) = (admit(stored)?, Token::from_random(random()));
    if !accounts.store.add_session(player.id, &hash, &token, accounts.clock.now()).await? {
        return Err(wrong_password());
    }
    Ok(Json(Account { player, token }))
}

/// Ends this token. An account with no password and no other token cannot be signed in again.
#[utoipa::path(
    delete,
    path = "/sessions/current",
    security(("token" = [])),
    responses((status = NO_CONTENT, description = "The token is ended"))
)]
async fn sign_out(State(accounts): State<Arc<Accounts>>, owner: Owner) -> Result<StatusCode> {
    accounts.store.end_token(&owner.token).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Ends every token of the account but this one, so that a lost reply locks nobody out.
#[utoipa::path(
    delete,
    path = "/sessions",
    security(("token" = [])),
    responses((status = NO_CONTENT, description = "The other tokens are ended"))
)]
async fn sign_out_everywhere(
    State(accounts): State<Arc<Accounts>>,
    owner: Owner,
) -> Result<StatusCode> {
    if !accounts.store.end_other_tokens(owner.stored.player.id, &owner.token).await? {
        return Err(unknown_token());
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Adds or changes the password, and ends every other token.
#[utoipa::path(
    put,
    path = "/accounts/me/password",
    security(("token" = [])),
    request_body = SetPassword,
    responses((status = NO_CONTENT, description = "The password is set"))
)]
async fn set_password(
    State(accounts): State<Arc<Accounts>>,
    owner: Owner,
    Extension(origin): Extension<Origin>,
    Json(request): Json<SetPassword>,
) -> Result<StatusCode> {
    let player = admit(owner.stored)?.id;
    if let Some(objection) = request.password.objection() {
        return Err(Refusal::new(ErrorCode::Malformed, objection));
    }
    let old = passwords::check(&accounts, player, origin, request.current.as_ref()).await?;
    let new = passwords::hash(&accounts, &request.password).await?;
    if !accounts.store.change_password(player, (old.as_deref(), &new), &owner.token).await? {
        return Err(wrong_password());
    }
    Ok(StatusCode::NO_CONTENT)
}
