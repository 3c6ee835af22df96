//! A room as it happens: a page, and a transparent overlay for a stream.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use pulsegrid_shared::protocol::{Access, ErrorCode, RoomCode};
use pulsegrid_shared::{Difficulty, Timestamp, words};
use serde::Deserialize;

use super::facts;
use crate::clock::Clock;
use crate::http::Result;
use crate::rooms::{self, Forward, Rooms};
use crate::web::{Page, assets, policy_for_stream};

/// How often an overlay looks again for a room that is not open.
const RETRY_SECONDS: u32 = 5;

/// The query of the page's link.
#[derive(Deserialize)]
pub(in crate::web) struct Form {
    /// With any value or none, it asks for the overlay.
    overlay: Option<String>,
}

pub(in crate::web) async fn live(
    State(rooms): State<Arc<Rooms>>,
    State(clock): State<Clock>,
    Path(code): Path<RoomCode>,
    Query(Form { overlay }): Query<Form>,
    request: Forward,
) -> Result<Response> {
    let (view, location) = match rooms::public(&rooms, code).await {
        // An error page would cover the stream, and stay there once the room is listed.
        Err(refusal) if overlay.is_some() && refusal.0.code == ErrorCode::NotFound => {
            let retry = html! { meta http-equiv="refresh" content=(RETRY_SECONDS); };
            return Ok(overlay_document(retry, html! {}).into_response());
        }
        found => found?,
    };
    let address = location.address(&rooms, code, &request)?;
    // A path is from the site's root, which may be under a proxy's prefix.
    let stream = address.watch_url.trim_start_matches('/');
    let (title, summary) = (words::course_title(&view.course), facts(&view.course, view.access));
    if overlay.is_some() {
        let body = html! {
            header.heading.panel { h1 { bdi { (title) } } p.summary { (summary) } }
            (room(stream, clock.now(), html! {}))
        };
        return Ok((policy_for_stream(stream), overlay_document(html! {}, body)).into_response());
    }
    let links = html! {
        p.centered {
            a.button.primary #result hidden { "See the result" }
            @if view.access == Access::Open { " " a.button href={ "join/" (code) } { "Join this room" } }
            " " a.button href={ "live/" (code) "?overlay" } { "Overlay for a stream" }
        }
    };
    let body = html! {
        link rel="stylesheet" href=(assets::url("live.css"));
        (room(stream, clock.now(), links))
    };
    Ok((policy_for_stream(stream), Page::new("Live race", title, summary).body(body))
        .into_response())
}

/// The panels, which are the script's to fill from the room's stream.
fn room(stream: &str, now: Timestamp, links: Markup) -> Markup {
    let difficulties = Difficulty::ALL.map(Difficulty::name).join(",");
    html! {
        div.column #live data-stream=(stream) data-now=(now.0) data-difficulties=(difficulties) {
            section.panel.gold #winner hidden { p { bdi {} " wins the match" } }
            section.panel #race {
                h2 { span #phase role="status" { "Connecting" } small #about {} }
                ol.rows.racers #racers {}
                noscript { p.empty { "Watching live needs JavaScript." } }
            }
            section.panel #lobby hidden {
                h2 { span { "In the lobby" } small #waiting {} }
                ol.rows #members {}
            }
            section.panel #later hidden { h2 { "Up next" } ol.rows #queue {} }
            (links)
        }
        template #racer {
            li {
                span.place {}
                span.who {
                    span.name { a { bdi {} } span.wins role="img" {} }
                    small { span.badge {} span.ticks {} span.state {} }
                    progress max="1000" aria-label="Progress" {}
                }
                span.score {}
            }
        }
        template #member {
            li { span.who { span.name { a { bdi {} } span.wins role="img" {} } } span.badge {} span.state {} }
        }
        template #queued { li { span.who { bdi {} } span.badge {} bdi.state {} } }
        script type="module" src=(assets::url("live.js")) {}
    }
}

/// A document with no background, navigation or footer.
fn overlay_document(head: Markup, body: Markup) -> Html<String> {
    let document = html! {
        (DOCTYPE)
        html.overlay lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                base href="../";
                title { "Live race · Pulsegrid" }
                link rel="icon" href=(assets::url("icon.svg"));
                @for sheet in ["site.css", "parts.css", "live.css"] {
                    link rel="stylesheet" href=(assets::url(sheet));
                }
                (head)
            }
            body { (body) }
        }
    };
    Html(document.into_string())
}
