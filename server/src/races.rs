//! The results of past races, and players' ratings.

use axum::Json;
use axum::extract::FromRef;
use axum::extract::{Path, State};
use pulsegrid_shared::protocol::{Access, ErrorCode, RaceResult, Rating};
use pulsegrid_shared::{PlayerId, RaceId};
use utoipa_axum::routes;

use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::LISTED_RACES;
use crate::players::shown;
use crate::secrets::{ServerSecret, derive};
use crate::store::{Store, without_title};

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
    ServerSecret: FromRef<S>,
{
    Routes::default()
        .routes(routes!(race_result))
        .routes(routes!(player_races))
        .routes(routes!(player_ratings))
}

/// A race's result as `viewer` may see it. To an outsider a private race does not exist.
async fn result_for(
    store: &Store,
    secret: &ServerSecret,
    race: RaceId,
    viewer: Option<PlayerId>,
) -> Result<RaceResult> {
    let is_visible = |result: &RaceResult| {
        result.access != Access::Private
            || result.places.iter().any(|placing| Some(placing.player.id) == viewer)
    };
    let result = store.race_result(race).await?.filter(is_visible);
    result.map(|result| with_key(secret, result)).ok_or_else(no_such_race)
}

/// A race's result for its web page, which names no player's file. A private race needs its key.
pub(crate) async fn shared_result(
    store: &Store,
    secret: &ServerSecret,
    race: RaceId,
    key: Option<&str>,
) -> Result<RaceResult> {
    // Hashes are compared in constant time.
    let has_key = key.map(|key| blake3::hash(key.as_bytes()))
        == Some(blake3::hash(page_key(secret, race).as_bytes()));
    let is_visible = |result: &RaceResult| result.access != Access::Private || has_key;
    let result = store.race_result(race).await?.filter(is_visible).ok_or_else(no_such_race)?;
    Ok(with_key(secret, RaceResult { course: without_title(&result.course), ..result }))
}

fn with_key(secret: &ServerSecret, mut result: RaceResult) -> RaceResult {
    if result.access == Access::Private {
        result.page = format!("{}?key={}", result.page, page_key(secret, result.id));
    }
    result
}

/// Everyone in a room learns a race's id, but only its racers get this.
fn page_key(secret: &ServerSecret, race: RaceId) -> String {
    let key = derive("pulsegrid race page", &format!("{race} {}", secret.0));
    format!("{:016x}", u64::from_le_bytes(key))
}

fn no_such_race() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such race, or it is private")
}

/// How a race ended. One in a private room is only for its racers.
#[utoipa::path(
    get,
    path = "/races/{id}",
    security((), ("token" = [])),
    params(("id" = RaceId, Path)),
    responses((status = OK, description = "The result", body = RaceResult))
)]
async fn race_result(
    State(store): State<Store>,
    State(secret): State<ServerSecret>,
    viewer: Option<SignedIn>,
    Path(id): Path<RaceId>,
) -> Result<Json<RaceResult>> {
    result_for(&store, &secret, id, viewer.map(|SignedIn(player)| player.id)).await.map(Json)
}

/// A player's latest races, newest first. Only they see those of private rooms.
#[utoipa::path(
    get,
    path = "/players/{id}/races",
    security((), ("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "The races", body = Vec<RaceResult>))
)]
async fn player_races(
    State(store): State<Store>,
    State(secret): State<ServerSecret>,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Vec<RaceResult>>> {
    shown(store.player(id).await?)?;
    let is_own = viewer.is_some_and(|SignedIn(player)| player.id == id);
    let races = store.races_of(id, is_own, LISTED_RACES).await?;
    Ok(Json(races.into_iter().map(|result| with_key(&secret, result)).collect()))
}

/// A player's rating in each mode, which is a newcomer's until their first rated race.
#[utoipa::path(
    get,
    path = "/players/{id}/ratings",
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "The ratings", body = Vec<Rating>))
)]
async fn player_ratings(
    State(store): State<Store>,
    State(clock): State<Clock>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Vec<Rating>>> {
    shown(store.player(id).await?)?;
    Ok(Json(store.ratings(id, clock.now()).await?))
}
