//! What every request passes through: it gets an origin, is held to the limits on bodies, and is
//! counted and logged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use pulsegrid_shared::protocol::ErrorCode;
use tracing::Instrument;

use super::Peer;
use super::metrics::Metrics;
use super::paced::Paced;
use crate::addresses::{Addresses, Origin};
use crate::http::{Refusal, Result};
use crate::limits::{REQUEST_TIME, SMALL_BODY_BYTES};
use crate::store::within;

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// The limits and counters that apply to every connection and request.
pub(crate) struct Gate {
    pub(super) addresses: Arc<Addresses>,
    pub(crate) metrics: Metrics,
    body_grace: Duration,
}

impl Gate {
    pub(crate) fn new(addresses: Arc<Addresses>, body_grace: Duration) -> Self {
        Self { addresses, metrics: Metrics::new(), body_grace }
    }
}

/// Logs and metrics name the route and never the path or query. Those hold the codes of private
/// rooms, and whatever else a client likes.
pub(crate) async fn pass(
    State(gate): State<Arc<Gate>>,
    Extension(Peer(peer)): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let began = Instant::now();
    let method = METHODS.into_iter().find(|&known| request.method() == known).unwrap_or("other");
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let origin = gate.addresses.origin(peer, request.headers());
    request.extensions_mut().insert(origin);

    let span = tracing::info_span!("request", method, route);
    let response = answer(&gate, origin, request, next).instrument(span).await.into_response();
    let (status, took) = (response.status().as_u16(), began.elapsed());
    gate.metrics.count_request(method, route, status, took);
    let microseconds = took.as_micros() as u64;
    tracing::debug!(method, route, status, microseconds, address = %origin, "answered");
    response
}

async fn answer(gate: &Gate, origin: Origin, request: Request, next: Next) -> Result<Response> {
    if request.body().is_end_stream() {
        return in_time(next, request).await;
    }
    let is_large = request.body().size_hint().upper().is_none_or(|most| most > SMALL_BODY_BYTES);
    let _permit = is_large.then(|| gate.addresses.admit_large_body(origin)).transpose()?;
    let has_stalled = Arc::new(AtomicBool::new(false));
    let paced =
        request.map(|body| Body::new(Paced::new(body, gate.body_grace, Arc::clone(&has_stalled))));
    let response = if is_large { next.run(paced).await } else { in_time(next, paced).await? };
    if has_stalled.load(Ordering::Relaxed) {
        return Err(Refusal::new(ErrorCode::TimedOut, "the request's body came too slowly"));
    }
    Ok(response)
}

async fn in_time(next: Next, request: Request) -> Result<Response> {
    within(REQUEST_TIME, async { Ok(next.run(request).await) }).await
}
