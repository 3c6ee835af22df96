//! What a supervisor, a proxy and Prometheus ask.

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use pulsegrid_shared::protocol::ErrorCode;
use utoipa_axum::routes;

use super::App;
use crate::addresses::Origin;
use crate::http::{Refusal, Result, Routes};

pub(super) fn routes() -> Routes<App> {
    Routes::default().routes(routes!(health)).routes(routes!(readiness)).routes(routes!(metrics))
}

/// Whether the server is up.
#[utoipa::path(get, path = "/healthz", responses((status = OK, description = "It is", body = str)))]
async fn health() -> &'static str {
    "ok"
}

/// Whether to send this node new players: its database answers, and it is not stopping.
#[utoipa::path(get, path = "/readyz", responses((status = OK, description = "It is", body = str)))]
async fn readiness(State(app): State<App>) -> Result<&'static str> {
    if app.rooms.is_draining() {
        return Err(Refusal::new(ErrorCode::Busy, "this node is stopping"));
    }
    // A query here would queue with the public's, so load could take every node out of its proxy.
    if app.uptime.is_stale() {
        return Err(Refusal::new(ErrorCode::Busy, "the database does not answer"));
    }
    Ok("ok")
}

/// This node's counters, for the addresses that its operator allows.
#[utoipa::path(
    get,
    path = "/metrics",
    responses((
        status = OK,
        description = "OpenMetrics text, as Prometheus reads it",
        body = str,
        content_type = "application/openmetrics-text"
    ))
)]
async fn metrics(
    State(app): State<App>,
    Extension(origin): Extension<Origin>,
) -> Result<impl IntoResponse> {
    if !app.addresses.may_read_metrics(origin) {
        return Err(Refusal::new(ErrorCode::Forbidden, "this address is not in --metrics-readers"));
    }
    let kind = [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    Ok((kind, super::metrics::report(&app).map_err(Refusal::internal)?))
}
