//! The game for browsers: a folder of static files, served under `/play/`.

use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{RawQuery, Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, ETAG,
    IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED, RANGE, VARY,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use pulsegrid_shared::protocol::ErrorCode;
use tower_http::services::ServeDir;

use super::Page;
use crate::http::{Refusal, Result};

const INDEX: &str = "index.html";
/// What tells the bundle from any other folder called `web`.
const PROGRAM: &str = "pulsegrid.wasm";

/// Wider than the pages' policy, for WebAssembly, workers, sound made in memory, and rooms that
/// other nodes hold.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; \
    media-src 'self' blob:; font-src 'self'; manifest-src 'self'; \
    connect-src 'self' blob: ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The folders that may hold the bundle, likeliest first.
pub(crate) struct Bundle(Vec<PathBuf>);

impl Bundle {
    /// Without a `folder`: `web` beside the program, as in a release archive, or beside the
    /// program's folder, as in a checkout's `target`.
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        if let Some(folder) = folder {
            if !folder.join(PROGRAM).is_file() {
                tracing::warn!("{} has no {PROGRAM}, so /play has no game", folder.display());
            }
            return Self(vec![folder]);
        }
        let program = std::env::current_exe().unwrap_or_default();
        Self(program.ancestors().skip(1).take(2).map(|folder| folder.join("web")).collect())
    }

    /// Looked for each time, so that building the bundle needs no restart.
    async fn folder(&self) -> Option<&PathBuf> {
        for folder in &self.0 {
            if tokio::fs::try_exists(folder.join(PROGRAM)).await.unwrap_or(false) {
                return Some(folder);
            }
        }
        None
    }
}

/// The bundle names its files relatively, which needs the slash. So does this, for a proxy's prefix.
pub(super) async fn add_slash(RawQuery(query): RawQuery) -> Redirect {
    Redirect::temporary(&query.map_or("play/".into(), |query| format!("play/?{query}")))
}

pub(super) async fn serve(
    State(bundle): State<Arc<Bundle>>,
    mut request: Request,
) -> Result<Response> {
    let no_such_file = || Refusal::new(ErrorCode::NotFound, "there is no such file");
    let name = request.uri().path().strip_prefix("/play/").unwrap_or_default();
    let Some(folder) = bundle.folder().await else {
        return if name.is_empty() {
            Ok(how_to_build().into_response())
        } else {
            Err(no_such_file())
        };
    };
    let path = format!("/{}", if name.is_empty() { INDEX } else { name });
    *request.uri_mut() = path.parse().map_err(|_| no_such_file())?;
    let cached = request.headers_mut().remove(IF_NONE_MATCH);
    // Going by dates would keep a newer file after a rollback, and a range could join two versions.
    for header in [IF_MODIFIED_SINCE, RANGE] {
        request.headers_mut().remove(header);
    }
    let mut files =
        ServeDir::new(folder).precompressed_gzip().append_index_html_on_directories(false);
    let found = files.try_call(request).await.ok().filter(|found| found.status().is_success());
    let mut response = found.ok_or_else(no_such_file)?.map(Body::new);
    let tag = version_tag(response.headers());
    if cached.is_some_and(|cached| cached.to_str().is_ok_and(|cached| cached.contains(&tag))) {
        response = StatusCode::NOT_MODIFIED.into_response();
    }
    let headers = response.headers_mut();
    headers.extend(HeaderValue::from_str(&tag).map(|tag| (ETAG, tag)));
    // Every file is checked on every visit, so an upgrade never leaves old ones among the new.
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.insert(VARY, HeaderValue::from_static("accept-encoding"));
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    Ok(response)
}

fn version_tag(file: &HeaderMap) -> String {
    let mut hasher = blake3::Hasher::new();
    for header in [LAST_MODIFIED, CONTENT_LENGTH, CONTENT_ENCODING] {
        hasher.update(file.get(header).map_or(&[], HeaderValue::as_bytes));
    }
    format!("\"{}\"", &hasher.finalize().to_hex()[..16])
}

fn how_to_build() -> Page {
    let summary = "This server was started without the game for browsers.";
    Page::new("Play", "No game here yet", summary).body(html! {
        div.column.narrow {
            section.panel {
                h2 { "If you came to play" }
                p {
                    "In Pulsegrid on your computer, choose " b { "Online" } ", then "
                    b { "Join a friend" } ", and paste the link that brought you here."
                }
            }
            section.panel {
                h2 { "If this is your server" }
                p { "Build the game in a checkout of Pulsegrid, then reload this page:" }
                pre { code { "client/web/build" } }
                p.note {
                    "It writes " code { "target/web" } ". A server that was not built in that "
                    "checkout needs the folder beside it, or named with " code { "--web-dir" } "."
                }
            }
        }
    })
}
