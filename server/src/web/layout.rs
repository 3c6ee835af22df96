//! What is around every page: its head, the navigation and the horizon.

use axum::Extension;
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use pulsegrid_shared::protocol::ladder_leaderboard;

use super::assets;

/// Where a page was asked for.
pub(super) struct Address {
    /// The site's root as the visitor knows it, with a final slash.
    root: String,
    /// With no first slash.
    path: String,
}

impl Address {
    pub(super) fn of(request: &Request) -> Self {
        let path = request.uri().path();
        Self { root: root(request.headers()), path: path.strip_prefix('/').unwrap_or(path).into() }
    }

    fn base(&self) -> String {
        format!("./{}", "../".repeat(self.path.matches('/').count()))
    }
}

/// The site's root, from headers that a visitor can forge. That affects only their own page, which is
/// not cached.
pub(super) fn root(headers: &HeaderMap) -> String {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let scheme = if header("x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let host = header("x-forwarded-host").or(header("host")).unwrap_or("localhost");
    let prefix = header("x-forwarded-prefix").unwrap_or_default().trim_end_matches('/');
    format!("{scheme}://{host}{prefix}/")
}

#[derive(Clone)]
pub(super) struct Page {
    /// A few words of ours above the title, in the game's lettering.
    kind: String,
    title: String,
    /// One line under the title, and in a link's preview.
    summary: String,
    /// More for under the title.
    lead: Markup,
    body: Markup,
    /// The path and query that a preview links to, if the path that was asked for is not enough.
    link: Option<String>,
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

impl Page {
    pub(super) fn new(kind: &str, title: impl ToString, summary: impl Into<String>) -> Self {
        // The line never wraps before a dot.
        let summary = summary.into().replace(" · ", "\u{a0}· ");
        let (kind, title) = (kind.into(), title.to_string());
        Self { kind, title, summary, lead: html! {}, body: html! {}, link: None }
    }

    pub(super) fn at(self, link: &str) -> Self {
        Self { link: Some(link.trim_start_matches('/').into()), ..self }
    }

    pub(super) fn lead(self, lead: Markup) -> Self {
        Self { lead, ..self }
    }

    pub(super) fn body(self, body: Markup) -> Self {
        Self { body, ..self }
    }

    pub(super) fn document(&self, address: &Address) -> String {
        let ladder = format!("leaderboards/{}", ladder_leaderboard());
        let sections = [
            ("daily", "Daily"),
            ("events", "Events"),
            ("skill", "Skill"),
            (&ladder, "Ladder"),
            ("races", "Races"),
        ];
        let here = if address.path.is_empty() { "daily" } else { &address.path };
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head { (self.head(address)) }
                body {
                    header.horizon {
                        nav.site aria-label="Site" {
                            a.logo href="./" { "Pulse" span { "grid" } }
                            @for (path, name) in sections {
                                a href=(path) aria-current=[here.starts_with(path).then_some("page")] {
                                    (name)
                                }
                            }
                            a.play href="play/" { "Play" }
                        }
                    }
                    main {
                        header.heading {
                            p.kind { (self.kind) }
                            h1 { bdi { (self.title) } }
                            p.summary { (self.summary) }
                            (self.lead)
                        }
                        (self.body)
                    }
                    footer { "Every score here was judged by the server from the player’s own moves. " a href="api" { "API" } }
                }
            }
        };
        document.into_string()
    }

    fn head(&self, address: &Address) -> Markup {
        let title = format!("{} · {}", self.title, self.kind);
        html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            base href=(address.base());
            title { (title) " · Pulsegrid" }
            meta name="description" content=(self.summary);
            meta name="theme-color" content="#060214";
            meta property="og:site_name" content="Pulsegrid";
            meta property="og:type" content="website";
            meta property="og:title" content=(title);
            meta property="og:description" content=(self.summary);
            meta property="og:url" content={ (address.root) (self.link.as_ref().unwrap_or(&address.path)) };
            meta property="og:image" content={ (address.root) (assets::url("preview.jpg")) };
            meta name="twitter:card" content="summary_large_image";
            link rel="icon" href=(assets::url("icon.svg"));
            link rel="stylesheet" href=(assets::url("site.css"));
            link rel="stylesheet" href=(assets::url("parts.css"));
            script type="module" src=(assets::url("site.js")) {}
        }
    }
}
