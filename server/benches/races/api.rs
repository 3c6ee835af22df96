//! The server's HTTP routes, as a player calls them.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::body::{Body, Bytes, to_bytes};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{Method, Request};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use pulsegrid_shared::protocol::{Account, League, SignUp};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// Requests under way at once: enough to keep the server busy, and too few to be refused as such.
const REQUESTS: usize = 32;
/// Turns a hang into a failure.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Api {
    pub(super) address: SocketAddr,
    client: Client<HttpConnector, Body>,
    turns: Semaphore,
}

impl Api {
    pub(super) fn new(address: SocketAddr) -> Self {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        // The server closes idle connections, and a request must not meet one as it goes.
        let mut client = Client::builder(TokioExecutor::new());
        let client = client.pool_idle_timeout(Duration::from_secs(2)).build(connector);
        Self { address, client, turns: Semaphore::new(REQUESTS) }
    }

    pub(super) async fn sign_up(&self, number: u32) -> Result<Account> {
        let name = format!("Racer {number}").parse().map_err(anyhow::Error::msg)?;
        let body = serde_json::to_vec(&SignUp { name, league: League::People, invitation: None })?;
        self.call(Method::POST, "/accounts", None, body).await
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, who: &Account, path: &str) -> Result<T> {
        self.call(Method::GET, path, Some(who), Vec::new()).await
    }

    pub(super) async fn post<T: DeserializeOwned>(
        &self,
        who: &Account,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        self.call(Method::POST, path, Some(who), serde_json::to_vec(body)?).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        who: Option<&Account>,
        body: Vec<u8>,
    ) -> Result<T> {
        let url = format!("http://{}/api/v1{path}", self.address);
        let mut request =
            Request::builder().method(&method).uri(url).header(CONTENT_TYPE, "application/json");
        if let Some(Account { token, .. }) = who {
            request = request.header(AUTHORIZATION, format!("Bearer {}", token.reveal()));
        }
        let request = request.body(body.into())?;
        let _turn = self.turns.acquire().await?;
        let reply = timeout(PATIENCE, self.exchange(request)).await.map_err(Into::into).flatten();
        Ok(serde_json::from_slice(&reply.with_context(|| format!("{method} {path}"))?)?)
    }

    async fn exchange(&self, request: Request<Body>) -> Result<Bytes> {
        let (head, body) = self.client.request(request).await?.into_parts();
        let body = to_bytes(Body::new(body), usize::MAX).await?;
        ensure!(head.status.is_success(), "{}: {}", head.status, String::from_utf8_lossy(&body));
        Ok(body)
    }
}
