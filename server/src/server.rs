//! Starting, serving and stopping.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::clock::Clock;
use crate::limits::SHUTDOWN_TIME;
use crate::{Config, Entrance, StartError, http};

/// A server that has its database and its port. Connections queue until [`Server::serve`] runs.
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Opens the data folder, runs the migrations and binds the port.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        Self::bind_with_clock(config, Clock::system()).await
    }

    pub(crate) async fn bind_with_clock(config: Config, clock: Clock) -> Result<Self, StartError> {
        let app = Arc::new(App::open(&config, clock).await?);
        let failed = |cause| StartError::Listen { address: config.listen, cause };
        let listener = TcpListener::bind(config.listen).await.map_err(failed)?;
        Ok(Self { app, address: listener.local_addr().map_err(failed)?, listener })
    }

    /// The address that was bound, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The way to add listeners while it serves.
    pub fn entrance(&self) -> Entrance {
        Entrance(Arc::clone(&self.app))
    }

    /// Serves until `shutdown` completes, then closes its rooms and gives the requests under way
    /// a few seconds to finish.
    pub async fn serve(
        self,
        shutdown: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        let Self { app, listener, .. } = self;
        // It fails only on a connection that is already dead.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let stopping = CancellationToken::new();
        let serving = axum::serve(listener, http::router(Arc::clone(&app)))
            .with_graceful_shutdown(stopping.clone().cancelled_owned());
        let finished = async {
            serving.await?;
            app.rooms.close().await;
            app.rooms.ledger.save(&app.store).await;
            app.store.close().await;
            Ok(())
        };
        let overdue = async {
            let guard = stopping.drop_guard();
            shutdown.await;
            drop(guard);
            tokio::time::sleep(SHUTDOWN_TIME).await;
            tracing::warn!("stopping with requests still under way");
            app.rooms.close().await;
        };
        tokio::select! {
            result = finished => result,
            () = overdue => Ok(()),
            never = app.rooms.keep_time() => match never {},
            never = app.rooms.ledger.keep_saving(&app.store) => match never {},
        }
    }
}
