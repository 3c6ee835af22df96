//! Reading a leaderboard.

use axum::Json;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::limits::PAGE_ENTRIES;
use pulsegrid_shared::protocol::{ErrorCode, Leaderboard, League};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::app::Shared;
use crate::http::{Refusal, Result, Routes};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(leaderboard))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// `people` by default.
    league: Option<League>,
    /// The most entries to list. The default, and the most that the server gives, is 100.
    limit: Option<u32>,
}

/// The best entries of a league, and with a token, that player's own.
#[utoipa::path(
    get,
    path = "/leaderboards/{id}",
    security((), ("token" = [])),
    params(("id" = LeaderboardId, Path), Page),
    responses((status = OK, description = "The leaderboard", body = Leaderboard))
)]
async fn leaderboard(
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<LeaderboardId>,
    Query(page): Query<Page>,
) -> Result<Json<Leaderboard>> {
    let limit = page.limit.unwrap_or(PAGE_ENTRIES).min(PAGE_ENTRIES);
    let viewer = viewer.map(|SignedIn(player)| player.id);
    let found = app.store.leaderboard(id, page.league.unwrap_or_default(), limit, viewer).await?;
    found.map(Json).ok_or_else(|| Refusal::new(ErrorCode::NotFound, "there is no such leaderboard"))
}
