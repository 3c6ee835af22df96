//! Accounts: a name and a token, and a password for those who want one.

mod bearer;
mod data;
pub(crate) mod likeness;
pub(crate) mod passwords;
mod sessions;

use axum::extract::State;
use axum::{Extension, Json};
pub(crate) use bearer::{SignedIn, banned, sign_in};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{
    Account, ErrorCode, OwnAccount, Player, PlayerName, Rename, SignUp, Token,
};
use utoipa_axum::routes;

use crate::addresses::Origin;
use crate::app::{Shared, random};
use crate::http::{Refusal, Result, Routes};

pub(crate) fn routes() -> Routes {
    Routes::default()
        .routes(routes!(sign_up))
        .routes(routes!(own_account, rename))
        .merge(sessions::routes())
        .merge(data::routes())
}

/// Makes an account. Names are unique, ignoring case and look-alikes.
#[utoipa::path(
    post,
    path = "/accounts",
    request_body = SignUp,
    responses((status = OK, description = "The account and its token", body = Account))
)]
async fn sign_up(
    State(app): Shared,
    Extension(origin): Extension<Origin>,
    Json(request): Json<SignUp>,
) -> Result<Json<Account>> {
    require_visible(&request.name)?;
    app.addresses.count_sign_up(origin, app.clock.steady())?;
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
    responses((status = OK, description = "The account", body = OwnAccount))
)]
async fn own_account(State(app): Shared, SignedIn(player): SignedIn) -> Result<Json<OwnAccount>> {
    Ok(Json(app.store.own_account(player).await?))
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
    require_visible(&name)?;
    if !app.store.rename_player(player.id, &name).await? {
        return Err(name_taken(&name));
    }
    Ok(Json(Player { name, ..player }))
}

fn name_taken(name: &PlayerName) -> Refusal {
    Refusal::new(ErrorCode::NameTaken, format!("the name {name}, or one like it, is taken"))
}

fn require_visible(name: &PlayerName) -> Result<()> {
    let invisible = || Refusal::new(ErrorCode::Malformed, "a name needs a visible character");
    likeness::is_visible(name).then_some(()).ok_or_else(invisible)
}
