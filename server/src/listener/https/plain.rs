//! What a server with a domain says to plain HTTP.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use pulsegrid_shared::protocol::ErrorCode;

use super::Https;
use crate::addresses::Scope;
use crate::http::Refusal;
use crate::listener::Peer;

/// The endings of names that mean something only inside a network.
const LOCAL_ENDINGS: [&str; 4] = [".local", ".lan", ".internal", ".home.arpa"];

/// Serves monitors, other nodes and the local network, and sends everyone else to `https`.
pub(super) async fn answer(
    State(https): State<Arc<Https>>,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let (path, url) = (request.uri().path(), &https.url);
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
    let is_served = matches!(path, "/healthz" | "/metrics")
        || host.is_some_and(|host| https.is_local_visit(peer, host));
    if (path == "/readyz" || !is_served) && https.certificates.usable().is_none() {
        let message = format!("{url} has no certificate yet; the server's log says why");
        Refusal::new(ErrorCode::Busy, message).into_response()
    } else if is_served || path == "/readyz" {
        next.run(request).await
    } else if path.starts_with("/api/") {
        // A program that followed a redirect would go on sending its token in the clear first.
        let message = format!("this server takes only https: use {url}");
        Refusal::new(ErrorCode::Forbidden, message).into_response()
    } else {
        let rest = request.uri().path_and_query().filter(|_| path.starts_with('/'));
        Redirect::permanent(&format!("{url}{}", rest.map_or("/", |rest| rest.as_str())))
            .into_response()
    }
}

impl Https {
    /// The peer's address is not enough: a router or Docker may pass a stranger's connection on
    /// from a private one. A stranger asks for a public name or address, though.
    pub(super) fn is_local_visit(&self, peer: IpAddr, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']', '.']).to_ascii_lowercase();
        let is_local_host = match name.parse() {
            Ok(address) => Scope::of(address) < Scope::Public,
            Err(_) if name == self.domain => false,
            Err(_) => !name.contains('.') || LOCAL_ENDINGS.iter().any(|end| name.ends_with(end)),
        };
        Scope::of(peer) < Scope::Public
            && (is_local_host || self.peer_address.as_deref() == Some(host))
    }
}
