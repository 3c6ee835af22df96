//! Starting, serving and stopping.

use std::net::SocketAddr;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::clock::Clock;
use crate::limits::SHUTDOWN_TIME;
use crate::rooms::{self, Lease};
use crate::store::Node;
use crate::{Config, ServerHandle, StartError, songs};

/// A server that has its database and its port. Connections queue until [`Server::serve`] runs.
pub struct Server {
    app: App,
    listener: TcpListener,
    address: SocketAddr,
    lease: Option<Lease>,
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
        (app.uptime.report(true).await).map_err(|error| StartError::Database(error.to_string()))?;
        // A server inside the game has no other nodes, so it takes no lease and lets the disk sleep.
        let mut lease = None;
        if !config.local_daily {
            let taken =
                Lease::take(&app.rooms, Node::own(&app.rooms, &config, address).await?).await;
            lease = Some(taken.map_err(|error| StartError::Database(error.to_string()))?);
        }
        rooms::tidy(&app.rooms).await;
        Ok(Self { app, listener, address, lease })
    }

    /// The address that was bound, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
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
        let Self { app, listener, lease, .. } = self;
        let stopping = CancellationToken::new();
        let serving = app.serve(listener, stopping.clone().cancelled_owned());
        let overdue = async {
            let guard = stopping.drop_guard();
            shutdown.await;
            drop(guard);
            tokio::time::sleep(SHUTDOWN_TIME).await;
            tracing::warn!("stopping with requests still under way");
        };
        tokio::select! {
            () = serving => {}
            () = overdue => {}
            never = app.keep_tidy() => match never {},
            never = app.keep_library_current() => match never {},
            never = rooms::keep_running(&app.rooms, lease.as_ref()) => match never {},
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
