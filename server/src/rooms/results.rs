//! The routes that tell of races past, and of ratings.

use axum::Json;
use axum::extract::{Path, State};
use pulsegrid_shared::protocol::{Access, ErrorCode, RaceResult, Rating};
use pulsegrid_shared::{PlayerId, RaceId};
use utoipa_axum::routes;

use super::limits::LISTED_RACES;
use crate::accounts::SignedIn;
use crate::app::{App, Shared};
use crate::http::{Refusal, Result, Routes};
use crate::players::shown;

pub(super) fn routes() -> Routes {
    Routes::default()
        .routes(routes!(race_result))
        .routes(routes!(player_races))
        .routes(routes!(player_ratings))
}

/// A race's result as `viewer` may see it. To an outsider a private race does not exist.
pub(crate) async fn result_for(
    app: &App,
    race: RaceId,
    viewer: Option<PlayerId>,
) -> Result<RaceResult> {
    let is_visible = |result: &RaceResult| {
        result.access != Access::Private
            || result.places.iter().any(|placing| Some(placing.player.id) == viewer)
    };
    let result = app.store.race_result(race).await?.filter(is_visible);
    result
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "there is no such race, or it is private"))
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
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<RaceId>,
) -> Result<Json<RaceResult>> {
    result_for(&app, id, viewer.map(|SignedIn(player)| player.id)).await.map(Json)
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
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Vec<RaceResult>>> {
    shown(app.store.player(id).await?)?;
    let is_own = viewer.is_some_and(|SignedIn(player)| player.id == id);
    Ok(Json(app.store.races_of(id, is_own, LISTED_RACES).await?))
}

/// A player's rating in each mode, which is a newcomer's until their first rated race.
#[utoipa::path(
    get,
    path = "/players/{id}/ratings",
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "The ratings", body = Vec<Rating>))
)]
async fn player_ratings(State(app): Shared, Path(id): Path<PlayerId>) -> Result<Json<Vec<Rating>>> {
    shown(app.store.player(id).await?)?;
    Ok(Json(app.store.ratings(id, app.clock.now()).await?))
}
