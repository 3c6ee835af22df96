//! The files that pages load, all of which are part of the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use pulsegrid_shared::protocol::ErrorCode;

use crate::http::{Refusal, Result};

macro_rules! assets {
    ($($name:literal: $kind:literal,)*) => {
        &[$(($name, $kind, include_bytes!(concat!("../../web/assets/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str, &[u8])] = assets! {
    "site.css": "text/css; charset=utf-8",
    "parts.css": "text/css; charset=utf-8",
    "site.js": "text/javascript; charset=utf-8",
    "live.css": "text/css; charset=utf-8",
    "live.js": "text/javascript; charset=utf-8",
    "lettering.woff2": "font/woff2",
    "horizon.svg": "image/svg+xml",
    "icon.svg": "image/svg+xml",
    "preview.jpg": "image/jpeg",
};

/// It changes with the assets, so a browser that has cached older ones fetches these.
pub(super) fn url(name: &str) -> String {
    static VERSION: LazyLock<blake3::Hash> = LazyLock::new(|| {
        let mut hasher = blake3::Hasher::new();
        for (.., bytes) in ASSETS {
            hasher.update(bytes);
        }
        hasher.finalize()
    });
    format!("assets/{name}?v={}", &VERSION.to_hex()[..8])
}

pub(super) async fn serve(Path(name): Path<String>) -> Result<impl IntoResponse> {
    let &(_, kind, bytes) = (ASSETS.iter().find(|asset| asset.0 == name))
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "there is no such file"))?;
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, "public, max-age=86400")], bytes))
}
