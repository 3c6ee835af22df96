//! Web pages, for people who follow a shared link. They show what the API shows a stranger.
//!
//! `maud` escapes all text. Links are relative to a `<base>`, so a proxy may add a path's prefix.

mod assets;
mod daily;
mod dates;
mod events;
mod game;
mod invite;
mod layout;
mod leaderboard;
mod parts;
mod player;
mod races;
mod reference;
mod run;
mod skill;

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRef, Request};
use axum::http::HeaderValue;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
pub(crate) use game::Bundle;
use layout::{Address, Page};
use maud::html;
use pulsegrid_shared::protocol::limits::BODY_BYTES;
use pulsegrid_shared::protocol::{ApiError, ErrorCode};
use pulsegrid_shared::words;
use utoipa::openapi::OpenApi;

use crate::clock::Clock;
use crate::courses::Courses;
use crate::events::Events;
use crate::http::{Refusal, RouterState};
use crate::replays::Replays;
use crate::rooms::Rooms;
use crate::secrets::ServerSecret;
use crate::store::Store;

/// Nothing inline and nothing from elsewhere, so text that got past escaping still could not run.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; base-uri 'self'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The policy of a page whose socket is at `stream`, if that is a URL: it may be another node's.
fn policy_for_stream(stream: &str) -> Option<[(axum::http::HeaderName, String); 1]> {
    let host = stream.split_once("://")?.1.split('/').next()?;
    let allowed = format!("connect-src 'self' ws://{host} wss://{host}");
    Some([(CONTENT_SECURITY_POLICY, POLICY.replace("connect-src 'self'", &allowed))])
}

/// `api` gives the document that the reference page shows.
pub(crate) fn router<S: RouterState>(api: fn() -> &'static OpenApi) -> Router<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
    ServerSecret: FromRef<S>,
    Arc<Bundle>: FromRef<S>,
    Arc<Courses>: FromRef<S>,
    Arc<Events>: FromRef<S>,
    Arc<Replays>: FromRef<S>,
    Arc<Rooms>: FromRef<S>,
{
    Router::new()
        .route("/", get(daily::today))
        .route("/daily", get(daily::today))
        .route("/daily/{date}", get(daily::any_day))
        .route("/events", get(events::list))
        .route("/events/{id}", get(events::page))
        .route("/skill", get(skill::ranking))
        .route("/leaderboards/{id}", get(leaderboard::page))
        .route("/players/{id}", get(player::page))
        .route("/runs/{id}", get(run::page))
        .route("/races", get(races::open_rooms))
        .route("/races/{id}", get(races::result))
        .route("/live/{code}", get(races::live))
        .route("/join/{code}", get(invite::page))
        .route("/play", get(game::add_slash))
        .route("/play/", get(game::serve))
        .route("/play/{*file}", get(game::serve))
        .route("/api", get(async move || reference::page(api())))
        .route("/assets/{name}", get(assets::serve))
        .fallback(async || Refusal::new(ErrorCode::NotFound, "there is no such page"))
        .layer(middleware::from_fn(present))
}

/// Puts a handler's [`Page`], or its refusal, into the layout.
async fn present(request: Request, next: Next) -> Response {
    let address = Address::of(&request);
    let mut response = next.run(request).await;
    let status = response.status();
    if let Some(page) = response.extensions_mut().remove::<Page>() {
        let own_headers = std::mem::take(response.headers_mut());
        response = (own_headers, Html(page.document(&address))).into_response();
    } else if status.as_u16() >= 400 {
        let body = axum::body::to_bytes(response.into_body(), BODY_BYTES).await.unwrap_or_default();
        // What axum refuses by itself, such as an id that was cut short, is not JSON.
        let cause = serde_json::from_slice::<ApiError>(&body).map_or_else(
            |_| "this link is not whole; try copying it again".into(),
            |error| error.message,
        );
        let title = if status.is_server_error() { "Signal lost" } else { "Off the grid" };
        let page = Page::new(status.as_str(), title, words::sentence(&cause))
            .body(html! { p.centered { a.button href="daily" { "See today’s daily" } } });
        response = (status, Html(page.document(&address))).into_response();
    }
    let headers = response.headers_mut();
    headers.entry(CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // An invite's address holds its room's code.
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
