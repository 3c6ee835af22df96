//! A throwaway database of the kind that the command line names, and calls to a server on it.
#![allow(dead_code, reason = "each benchmark uses a part of it")]

#[path = "../../tests/support/postgres.rs"]
mod postgres;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::http::Request;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use postgres::Cluster;
use pulsegrid_server::{Config, Server};
use pulsegrid_shared::protocol::Token;
use tempfile::TempDir;

/// What the guide asks an operator to set. All else is PostgreSQL's default, so commits are synced.
const SETTINGS: &str = "shared_buffers = 1GB\nmax_wal_size = 4GB";

pub(crate) struct Database {
    pub(crate) config: Config,
    cluster: Option<Cluster>,
    _folder: TempDir,
}

impl Database {
    /// SQLite, unless `postgres` is among the arguments.
    pub(crate) fn start() -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let is_postgres = std::env::args().any(|argument| argument == "postgres");
        println!("on {}", if is_postgres { "PostgreSQL" } else { "SQLite" });
        let cluster = is_postgres.then(|| Cluster::start_in(&std::env::temp_dir(), SETTINGS));
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
        config.database_url = cluster.as_ref().map(Cluster::new_database);
        Ok(Self { config, cluster, _folder: folder })
    }

    pub(crate) fn if_postgres(&self, sql: &str) {
        if let Some((cluster, url)) = self.cluster.as_ref().zip(self.config.database_url.as_ref()) {
            cluster.query(url, sql);
        }
    }

    /// Starts a server in this process.
    pub(crate) async fn serve(&self) -> anyhow::Result<Api> {
        let server = Server::bind(self.config.clone()).await?;
        let api = Api::at(server.address());
        tokio::spawn(server.serve(std::future::pending()));
        Ok(api)
    }
}

pub(crate) struct Api {
    root: String,
    client: Client<HttpConnector, Body>,
}

impl Api {
    pub(crate) fn at(address: impl std::fmt::Display) -> Self {
        let (root, mut connector) = (format!("http://{address}/api/v1"), HttpConnector::new());
        connector.set_nodelay(true);
        Self { root, client: Client::builder(TokioExecutor::new()).build(connector) }
    }

    /// How long a successful reply took to arrive whole, and its body.
    pub(crate) async fn call(
        &self,
        method: &str,
        path: &str,
        token: &Token,
        body: Bytes,
    ) -> anyhow::Result<(Duration, Bytes)> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.root))
            .header("authorization", format!("Bearer {}", token.reveal()))
            .header("content-type", "application/json");
        let start = Instant::now();
        let reply = self.client.request(request.body(body.into())?).await?;
        let status = reply.status();
        let body = axum::body::to_bytes(Body::new(reply.into_body()), usize::MAX).await?;
        anyhow::ensure!(status.is_success(), "{path}: {status} {body:?}");
        Ok((start.elapsed(), body))
    }
}

/// The numbers among the arguments, or else their defaults.
pub(crate) fn sizes<const N: usize>(defaults: [usize; N]) -> [usize; N] {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    defaults.map(|default| numbers.next().unwrap_or(default))
}

pub(crate) fn median_and_p99(mut times: Vec<Duration>) -> (Duration, Duration) {
    times.sort();
    (times[times.len() / 2], times[times.len() * 99 / 100])
}

/// Prints the times of each kind of request, and fails if any takes `target` at p99.
pub(crate) fn report<'a>(
    kinds: impl IntoIterator<Item = (&'a str, Vec<Duration>)>,
    target: Duration,
) -> ExitCode {
    let mut exit = ExitCode::SUCCESS;
    for (name, times) in kinds {
        let (median, p99) = median_and_p99(times);
        println!("{name:>12}: median {median:>8.2?}, p99 {p99:>8.2?}");
        if p99 >= target {
            eprintln!("{name} is over the target of {target:?}");
            exit = ExitCode::FAILURE;
        }
    }
    exit
}
