//! Every feature's routes, joined into one router.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::any;
use axum::{Extension, Json, Router, middleware};
use pulsegrid_shared::protocol::ServerInfo;
use pulsegrid_shared::protocol::limits::BODY_BYTES;
use utoipa_axum::routes;

use super::{App, health, openapi};
use crate::addresses::Origin;
use crate::http::{Routes, as_api_error};
use crate::{
    accounts, courses, daily, events, leaderboards, listener, past_runs, players, races, replays,
    rooms, runs, skill, songs, tickets, web,
};

pub(super) fn router(app: App) -> Router {
    let (router, _) = all_routes().split_for_parts();
    router
        .route("/api/{*unknown}", any(StatusCode::NOT_FOUND))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::map_response(as_api_error))
        .merge(web::router(openapi::description))
        .layer(middleware::from_fn_with_state(Arc::clone(&app.gate), listener::pass))
        .with_state(app)
}

pub(super) fn all_routes() -> Routes<App> {
    let api = Routes::default()
        .routes(routes!(server_info))
        .merge(openapi::routes())
        .merge(accounts::routes())
        .merge(players::routes())
        .merge(songs::routes())
        .merge(courses::routes())
        .merge(courses::imported_chart_routes())
        .merge(daily::routes())
        .merge(events::routes())
        .merge(skill::routes())
        .merge(tickets::routes())
        .merge(runs::routes())
        .merge(past_runs::routes())
        .merge(replays::routes())
        .merge(leaderboards::routes())
        .merge(rooms::routes())
        .merge(races::routes());
    Routes::with_openapi(openapi::outline()).merge(health::routes()).nest("/api/v1", api)
}

/// The server's id, version and clock.
#[utoipa::path(
    get,
    path = "/server",
    responses((status = OK, description = "The server", body = ServerInfo))
)]
async fn server_info(
    State(app): State<App>,
    Extension(origin): Extension<Origin>,
) -> Json<ServerInfo> {
    let (version, other_nodes) =
        (env!("CARGO_PKG_VERSION").into(), app.rooms.peer_urls(origin.scope()));
    Json(ServerInfo { id: app.id, version, now: app.clock.now(), other_nodes })
}
