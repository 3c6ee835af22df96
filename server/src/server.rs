//! Starting, serving and stopping.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::addresses::Scope;
use crate::app::App;
use crate::clock::Clock;
use crate::limits::SHUTDOWN_TIME;
use crate::listener::Listener;
#[cfg(feature = "https")]
use crate::listener::https::{self, Https};
use crate::rooms::{self, Lease};
use crate::store::Node;
use crate::{Config, ServerHandle, StartError, songs};

/// Longer than a lease, so that a node does not take its own last run for another node.
const SHARED_URL_CHECK: Duration = Duration::from_secs(30);

/// A server that has its database and its port. Connections queue until [`Server::serve`] runs.
pub struct Server {
    app: App,
    /// The usual port, and then any that a domain adds.
    listeners: Vec<Listener>,
    address: SocketAddr,
    lease: Option<Lease>,
    node_url: Option<String>,
}

impl Server {
    /// Opens the data folder, runs the migrations and binds the port.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        Self::bind_with_clock(config, Clock::system()).await
    }

    pub(crate) async fn bind_with_clock(config: Config, clock: Clock) -> Result<Self, StartError> {
        let app = App::open(&config, clock).await?;
        if let Err(refusal) = songs::require_own_store(&app.songs).await {
            // A log that was left would be applied to a backup that is put in the database's place.
            app.store.close().await;
            return Err(StartError::Audio(refusal.0.message));
        }
        let failed = |cause| StartError::Listen { address: config.listen, cause };
        let listener = TcpListener::bind(config.listen).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let listeners = listeners(&config, listener).await?;
        (app.uptime.report(true).await).map_err(|error| StartError::Database(error.to_string()))?;
        // A server inside the game has no other nodes, so it takes no lease and lets the disk sleep.
        let mut lease = None;
        if !config.local_daily {
            let taken =
                Lease::take(&app.rooms, Node::own(&app.rooms, &config, address).await?).await;
            lease = Some(taken.map_err(|error| StartError::Database(error.to_string()))?);
        }
        rooms::tidy(&app.rooms).await;
        Ok(Self { app, listeners, address, lease, node_url: config.node_url })
    }

    /// The address that was bound, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address that was bound for the domain, if there is one.
    pub fn https_address(&self) -> Option<SocketAddr> {
        self.listeners.get(1)?.tcp.local_addr().ok()
    }

    /// The way to add listeners while it serves.
    pub fn handle(&self) -> ServerHandle {
        ServerHandle(self.app.clone())
    }

    /// A gentler way to stop, to await before [`Server::serve`] is told to. From its first poll the
    /// server takes no new rooms. It ends when the races under way have, or after five minutes.
    pub fn drain(&self) -> impl Future<Output = ()> + Send + use<> {
        let app = self.app.clone();
        async move { rooms::drain(&app.rooms).await }
    }

    /// Serves until `shutdown` completes, then gives the requests under way a few seconds to
    /// finish, and closes its rooms.
    pub async fn serve(
        self,
        shutdown: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        let Self { app, listeners, lease, node_url, .. } = self;
        let https = listeners[0].https.clone();
        let certifying = async {
            match https {
                #[cfg(feature = "https")]
                Some(https) => https.keep_certificate().await,
                _ => std::future::pending::<Infallible>().await,
            }
        };
        let stopping = CancellationToken::new();
        let serving = |listener| app.serve(listener, stopping.clone().cancelled_owned());
        let serving = join_all(listeners.into_iter().map(serving));
        let overdue = async {
            let guard = stopping.drop_guard();
            shutdown.await;
            drop(guard);
            tokio::time::sleep(SHUTDOWN_TIME).await;
            tracing::warn!("stopping with requests still under way");
        };
        tokio::select! {
            _ = serving => {}
            () = overdue => {}
            never = certifying => match never {},
            never = report_shared_url(&app, node_url) => match never {},
            never = app.keep_tidy() => match never {},
            never = app.keep_library_current() => match never {},
            never = app.keep_events_current() => match never {},
            never = rooms::keep_running(&app.rooms, lease.as_ref()) => match never {},
        }
        if tokio::time::timeout(SHUTDOWN_TIME, app.finish_announcing()).await.is_err() {
            tracing::warn!(
                "stopping though the webhook has not answered, so it may get that message again"
            );
        }
        let closing = async {
            rooms::stop(&app.rooms, lease.as_ref()).await;
            if let Err(error) = app.uptime.report(false).await {
                tracing::warn!("the time of stopping is not noted: {error}");
            }
            app.store.close().await;
        };
        if tokio::time::timeout(SHUTDOWN_TIME, closing).await.is_err() {
            tracing::warn!("stopping though the database has not answered");
        }
        Ok(())
    }
}

/// The usual port, and those of the domain if there is one.
async fn listeners(config: &Config, usual: TcpListener) -> Result<Vec<Listener>, StartError> {
    match &config.https {
        None => Ok(vec![Listener { tcp: usual, https: None }]),
        #[cfg(feature = "https")]
        Some(settings) => {
            let https = Some(Https::open(config, settings)?);
            let ports =
                [usual].into_iter().chain(https::bind_ports(config.listen, settings).await?);
            Ok(ports.map(|tcp| Listener { tcp, https: https.clone() }).collect())
        }
        #[cfg(not(feature = "https"))]
        Some(_) => Err(StartError::Https("this program was built without that feature".into())),
    }
}

/// Nodes with one URL get each other's sockets, and each other's checks from an authority.
async fn report_shared_url(app: &App, node_url: Option<String>) -> Infallible {
    let Some(url) = node_url else { return std::future::pending().await };
    loop {
        tokio::time::sleep(SHARED_URL_CHECK).await;
        if app.rooms.peer_urls(Scope::Public).iter().any(|peer| peer == url.trim_end_matches('/')) {
            tracing::error!(
                "another node is at {url} too; give each its own --domain or --node-url"
            );
        }
    }
}
