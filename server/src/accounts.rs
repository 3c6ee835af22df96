//! Accounts, and signing in with a token.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, OptionalFromRequestParts, State};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Account, ErrorCode, Player, PlayerName, Rename, SignUp, Token};
use utoipa_axum::routes;

use crate::app::{App, Shared, random};
use crate::http::{Refusal, Result, Routes};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(sign_up)).routes(routes!(own_account, rename))
}

/// The player whose token a request bears. As an `Option`, it still refuses a wrong token.
pub(crate) struct SignedIn(pub(crate) Player);

impl FromRequestParts<Arc<App>> for SignedIn {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        match header.and_then(|header| header.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                sign_in(app, &token.trim().into()).await.map(Self)
            }
            _ => Err(Refusal::new(ErrorCode::Unauthorized, "send Authorization: Bearer TOKEN")),
        }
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

pub(crate) async fn sign_in(app: &App, token: &Token) -> Result<Player> {
    let player = app.store.player_with(token).await?;
    player.ok_or_else(|| Refusal::new(ErrorCode::Unauthorized, "this server has no such token"))
}

/// Makes an account. Names are unique, ignoring case.
#[utoipa::path(
    post,
    path = "/accounts",
    request_body = SignUp,
    responses((status = OK, description = "The account and its token", body = Account))
)]
async fn sign_up(State(app): Shared, Json(request): Json<SignUp>) -> Result<Json<Account>> {
    let player = Player { id: PlayerId(random()), name: request.name, league: request.league };
    let token = Token::from_random(random());
    if !app.store.add_player(&player, &token, app.clock.now()).await? {
        return Err(name_taken(&player.name));
    }
    Ok(Json(Account { player, token }))
}

/// The account that the token signs in.
#[utoipa::path(
    get,
    path = "/accounts/me",
    security(("token" = [])),
    responses((status = OK, description = "The account", body = Player))
)]
async fn own_account(SignedIn(player): SignedIn) -> Json<Player> {
    Json(player)
}

/// Changes the account's name, on every leaderboard too.
#[utoipa::path(
    patch,
    path = "/accounts/me",
    security(("token" = [])),
    request_body = Rename,
    responses((status = OK, description = "The renamed account", body = Player))
)]
async fn rename(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Json(Rename { name }): Json<Rename>,
) -> Result<Json<Player>> {
    if !app.store.rename_player(player.id, &name).await? {
        return Err(name_taken(&name));
    }
    Ok(Json(Player { name, ..player }))
}

fn name_taken(name: &PlayerName) -> Refusal {
    Refusal::new(ErrorCode::NameTaken, format!("the name {name} is taken"))
}
