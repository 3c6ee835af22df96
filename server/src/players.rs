//! Players as others see them: profiles, histories and follows.

use axum::Json;
use axum::extract::FromRef;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::limits::FOLLOWS;
use pulsegrid_shared::protocol::{
    Cursor, Date, ErrorCode, History, Player, PlayerName, Profile, Streak,
};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::HISTORY_RUNS;
use crate::past_runs;
use crate::store::{Store, StoredPlayer};

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
{
    Routes::default()
        .routes(routes!(find_player))
        .routes(routes!(player_profile))
        .routes(routes!(player_runs))
        .routes(routes!(follows))
        .routes(routes!(follow, unfollow))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// In any case.
    name: PlayerName,
}

/// The player with a name.
#[utoipa::path(
    get,
    path = "/players",
    params(Search),
    responses((status = OK, description = "The player", body = Player))
)]
async fn find_player(
    State(store): State<Store>,
    Query(search): Query<Search>,
) -> Result<Json<Player>> {
    Ok(Json(shown(store.player_named(&search.name).await?)?.player))
}

/// A player's profile.
#[utoipa::path(
    get,
    path = "/players/{id}",
    security((), ("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "The profile", body = Profile))
)]
async fn player_profile(
    State(store): State<Store>,
    State(clock): State<Clock>,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Profile>> {
    profile(&store, &clock, SignedIn::viewer(&viewer), id).await.map(Json)
}

pub(crate) async fn profile(
    store: &Store,
    clock: &Clock,
    viewer: Option<&Player>,
    id: PlayerId,
) -> Result<Profile> {
    let StoredPlayer { player, joined_at, runs, .. } = shown(store.player(id).await?)?;
    let followed = match viewer {
        Some(viewer) => store.followed_by(viewer.id).await?.iter().any(|one| one.id == id),
        None => false,
    };
    Ok(Profile { player, joined_at, runs, streak: streak(store, clock, id).await?, followed })
}

/// The query for a page of a player's runs.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Earlier {
    /// The `next` of the page before.
    pub(crate) after: Option<Cursor>,
    /// The most runs to list. The default, and the most that the server gives, is 25.
    limit: Option<u32>,
}

/// A player's runs, the latest first.
#[utoipa::path(
    get,
    path = "/players/{id}/runs",
    security((), ("token" = [])),
    params(("id" = PlayerId, Path), Earlier),
    responses((status = OK, description = "A page of runs", body = History))
)]
async fn player_runs(
    State(store): State<Store>,
    State(clock): State<Clock>,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
    Query(page): Query<Earlier>,
) -> Result<Json<History>> {
    shown(store.player(id).await?)?;
    history(&store, &clock, SignedIn::viewer(&viewer), id, &page).await.map(Json)
}

pub(crate) async fn history(
    store: &Store,
    clock: &Clock,
    viewer: Option<&Player>,
    player: PlayerId,
    page: &Earlier,
) -> Result<History> {
    let limit = page.limit.unwrap_or(HISTORY_RUNS).min(HISTORY_RUNS);
    let is_own = viewer.is_some_and(|viewer| viewer.id == player);
    let mut past = store.past_runs(player, is_own, page.after, limit + 1).await?;
    let has_more = past.len() > limit as usize;
    past.truncate(limit as usize);
    let next = past.last().filter(|_| has_more).map(|run| run.cursor);
    let mut runs = Vec::new();
    for run in past {
        runs.push(past_runs::summarise(store, clock, viewer, run).await?);
    }
    Ok(History { runs, next })
}

/// The players whom this one follows, by name.
#[utoipa::path(
    get,
    path = "/follows",
    security(("token" = [])),
    responses((status = OK, description = "The players", body = Vec<Player>))
)]
async fn follows(
    State(store): State<Store>,
    SignedIn(player): SignedIn,
) -> Result<Json<Vec<Player>>> {
    Ok(Json(store.followed_by(player.id).await?))
}

/// Follows a player, who is not told.
#[utoipa::path(
    put,
    path = "/follows/{id}",
    security(("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = NO_CONTENT, description = "They are followed"))
)]
async fn follow(
    State(store): State<Store>,
    SignedIn(player): SignedIn,
    Path(id): Path<PlayerId>,
) -> Result<StatusCode> {
    if id == player.id {
        return Err(Refusal::new(ErrorCode::Malformed, "you cannot follow yourself"));
    }
    shown(store.player(id).await?)?;
    if !store.follow(player.id, id).await? {
        let message = format!("you can follow at most {FOLLOWS} players");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Stops following a player.
#[utoipa::path(
    delete,
    path = "/follows/{id}",
    security(("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = NO_CONTENT, description = "They are not followed"))
)]
async fn unfollow(
    State(store): State<Store>,
    SignedIn(player): SignedIn,
    Path(id): Path<PlayerId>,
) -> Result<StatusCode> {
    store.unfollow(player.id, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Answers alike for a banned player and for none.
pub(crate) fn shown(found: Option<StoredPlayer>) -> Result<StoredPlayer> {
    let found = found.filter(|stored| !stored.is_banned);
    found.ok_or_else(|| Refusal::new(ErrorCode::NotFound, "there is no such player"))
}

pub(crate) async fn streak(store: &Store, clock: &Clock, player: PlayerId) -> Result<Streak> {
    let (days, today) = (store.days_played(player).await?, Date::of(clock.now()));
    let mut streak = Streak { played_today: days.contains(&today), ..Streak::default() };
    for run in days.chunk_by(|day, next| day.plus_days(1) == *next) {
        streak.longest = streak.longest.max(run.len() as u32);
        if run.last() >= Some(&today.plus_days(-1)) {
            streak.current = run.len() as u32;
        }
    }
    Ok(streak)
}
