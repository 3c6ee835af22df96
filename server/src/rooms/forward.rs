//! Passing a request on to the node that must answer it, and its reply back.
//!
//! Only a room's node knows who is in it at this instant, so it answers for the room's tickets, song
//! and course. It checks the player's token like any other, so nodes need not trust each other.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::{FromRequestParts, OriginalUri};
use axum::http::header::{AUTHORIZATION, CONNECTION, CONTENT_TYPE, HOST, TRANSFER_ENCODING};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, Request};
use axum::response::Response;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use pulsegrid_shared::protocol::{ErrorCode, RoomAddress, RoomCode};
use serde::Serialize;
use tokio::time::timeout;

use super::Rooms;
use super::finding::{RoomLocation, location_of};
use super::limits::{FORWARD_CONNECT_TIME, FORWARD_IDLE_TIME, FORWARD_TIME};
use super::node::{needs_url, peer_url, room_address};
use crate::addresses::{Origin, Scope};
use crate::http::{Refusal, Result};
use crate::store::Node;

/// Marks a request that has been passed on once, and so never is again. It holds the player's
/// scope, which can only withhold an address, and so need not be trusted.
const FORWARDED: &str = "pulsegrid-forwarded";

pub(super) type PeerClient = Client<HttpConnector, Body>;

pub(super) fn peer_client() -> PeerClient {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(FORWARD_CONNECT_TIME));
    (Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()))
        .pool_idle_timeout(FORWARD_IDLE_TIME)
        .build(connector)
}

/// What it takes to make a request again, but for its body.
pub(crate) struct Forward {
    method: Method,
    path: String,
    authorization: Option<HeaderValue>,
    /// If another node passed it on, the address at which that reached this one.
    forwarded_to: Option<String>,
    pub(super) scope: Scope,
}

impl<S: Sync> FromRequestParts<S> for Forward {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> std::result::Result<Self, Infallible> {
        let uri = parts.extensions.get().map_or(&parts.uri, |OriginalUri(uri)| uri);
        let host = parts.headers.get(HOST).and_then(|host| host.to_str().ok());
        let nearest = parts.extensions.get::<Origin>().map_or(Scope::Public, |from| from.scope());
        let passed_on = match parts.headers.get(FORWARDED).map(HeaderValue::as_bytes) {
            Some(b"Private") => Scope::Private,
            Some(b"Public") => Scope::Public,
            _ => Scope::Machine,
        };
        Ok(Self {
            scope: nearest.max(passed_on),
            method: parts.method.clone(),
            path: uri.path_and_query().map(ToString::to_string).unwrap_or_default(),
            authorization: parts.headers.get(AUTHORIZATION).cloned(),
            forwarded_to: host.filter(|_| parts.headers.contains_key(FORWARDED)).map(Into::into),
        })
    }
}

impl Forward {
    /// The reply of the room's node, if that is another.
    pub(crate) async fn to_room(
        &self,
        rooms: &Rooms,
        code: RoomCode,
        body: &impl Serialize,
    ) -> Result<Option<Response>> {
        match location_of(rooms, code).await? {
            Some(RoomLocation::There(node)) if self.forwarded_to.is_none() => {
                self.to(rooms, &node, body).await.map(Some)
            }
            _ => Ok(None),
        }
    }

    /// While this node drains, the reply of one that takes new rooms.
    pub(super) async fn to_successor(
        &self,
        rooms: &Rooms,
        body: &impl Serialize,
    ) -> Result<Option<Response>> {
        if !rooms.is_draining() {
            return Ok(None);
        }
        let node = rooms.successor().filter(|_| self.forwarded_to.is_none());
        self.to(rooms, &node.ok_or_else(super::drain::no_new_rooms)?, body).await.map(Some)
    }

    /// Where the player who made this request finds a room of this node's.
    pub(super) fn address(&self, rooms: &Rooms, code: RoomCode) -> Result<RoomAddress> {
        let url = match (&rooms.url, &self.forwarded_to) {
            (None, Some(address)) => Some(peer_url(address, self.scope).ok_or_else(needs_url)?),
            (url, _) => url.clone(),
        };
        Ok(room_address(url.as_deref(), code))
    }

    async fn to(&self, rooms: &Rooms, node: &Node, body: &impl Serialize) -> Result<Response> {
        let mut request = Request::builder()
            .method(&self.method)
            .uri(format!("http://{}{}", node.address, self.path))
            .header(FORWARDED, format!("{:?}", self.scope))
            .header(CONTENT_TYPE, "application/json");
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let body = match self.method {
            Method::POST | Method::PUT => serde_json::to_vec(body).map_err(Refusal::internal)?,
            _ => Vec::new(),
        };
        let request = request.body(body.into()).map_err(Refusal::internal)?;
        let cause = match timeout(FORWARD_TIME, rooms.peer_client.request(request)).await {
            Ok(Ok(mut reply)) => {
                for of_that_connection in [CONNECTION, TRANSFER_ENCODING] {
                    reply.headers_mut().remove(of_that_connection);
                }
                return Ok(reply.map(Body::new));
            }
            Ok(Err(error)) => anyhow::Error::new(error),
            Err(late) => late.into(),
        };
        tracing::warn!("cannot reach the node at {}: {cause:#}", node.address);
        Err(Refusal::new(ErrorCode::Busy, "the room's part of the server does not answer"))
    }
}
