//! Accounts: a name and a token, and a password for those who want one.

mod data;
pub(crate) mod passwords;
mod sessions;

use std::sync::Arc;

use axum::extract::FromRef;
use axum::extract::State;
use axum::{Extension, Json};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{
    Account, ErrorCode, OwnAccount, Player, PlayerName, Rename, SignUp, Token,
};
use utoipa_axum::routes;

use crate::Config;
use crate::addresses::{Addresses, Origin};
use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::PASSWORD_JOBS;
use crate::secrets::random;
use crate::songs::Songs;
use crate::store::{SignedUp, Store, is_visible};
use crate::workers::{Workers, half_the_cores};

/// Signs players up and in, and exports and deletes their data.
pub(crate) struct Accounts {
    store: Store,
    clock: Clock,
    addresses: Arc<Addresses>,
    songs: Arc<Songs>,
    invite_only: bool,
    /// For passwords, so that a flood of guesses holds up nothing else.
    pub(crate) hashers: Workers,
}

impl Accounts {
    pub(crate) fn new(
        config: &Config,
        store: &Store,
        clock: &Clock,
        addresses: &Arc<Addresses>,
        songs: &Arc<Songs>,
    ) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            addresses: Arc::clone(addresses),
            songs: Arc::clone(songs),
            invite_only: config.invite_only,
            hashers: Workers::new(half_the_cores(), PASSWORD_JOBS),
        }
    }
}

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Accounts>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default()
        .routes(routes!(sign_up))
        .routes(routes!(own_account, rename))
        .merge(sessions::routes())
        .merge(data::routes())
}

/// Makes an account. Names are unique, ignoring case and look-alikes.
///
/// Where sign-up is closed it needs an invitation.
#[utoipa::path(
    post,
    path = "/accounts",
    request_body = SignUp,
    responses((status = OK, description = "The account and its token", body = Account))
)]
async fn sign_up(
    State(accounts): State<Arc<Accounts>>,
    Extension(origin): Extension<Origin>,
    Json(request): Json<SignUp>,
) -> Result<Json<Account>> {
    require_visible(&request.name)?;

    let not_invited = |message| Refusal::new(ErrorCode::NotInvited, message);
    // This is not counted, since a game with no account asks every few seconds.
    if accounts.invite_only && request.invitation.is_none() {
        return Err(not_invited(
            "this server takes only invited players; ask its operator for an invitation",
        ));
    }
    accounts.addresses.count_sign_up(origin, accounts.clock.steady())?;
    let player = Player { id: PlayerId(random()), name: request.name, league: request.league };
    let token = Token::from_random(random());
    let invitation = request.invitation.filter(|_| accounts.invite_only);
    match accounts.store.add_player(&player, &token, invitation, accounts.clock.now()).await? {
        SignedUp::Done => Ok(Json(Account { player, token })),
        SignedUp::NameTaken => Err(name_taken(&player.name)),
        SignedUp::BadInvitation => {
            Err(not_invited("that invitation is used up, out of date, or not from this server"))
        }
    }
}

/// The account that the token signs in.
#[utoipa::path(
    get,
    path = "/accounts/me",
    security(("token" = [])),
    responses((status = OK, description = "The account", body = OwnAccount))
)]
async fn own_account(
    State(accounts): State<Arc<Accounts>>,
    SignedIn(player): SignedIn,
) -> Result<Json<OwnAccount>> {
    Ok(Json(accounts.store.own_account(player).await?))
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
    State(accounts): State<Arc<Accounts>>,
    SignedIn(player): SignedIn,
    Json(Rename { name }): Json<Rename>,
) -> Result<Json<Player>> {
    require_visible(&name)?;
    if !accounts.store.rename_player(player.id, &name).await? {
        return Err(name_taken(&name));
    }
    Ok(Json(Player { name, ..player }))
}

fn name_taken(name: &PlayerName) -> Refusal {
    Refusal::new(ErrorCode::NameTaken, format!("the name {name}, or one like it, is taken"))
}

fn require_visible(name: &PlayerName) -> Result<()> {
    let invisible = || Refusal::new(ErrorCode::Malformed, "a name needs a visible character");
    is_visible(name).then_some(()).ok_or_else(invisible)
}
