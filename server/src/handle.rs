//! More listeners for a server that is running.

use tokio::net::TcpListener;

use crate::app::App;

/// Lets a running [`Server`](crate::Server) be reached at another address too, rooms and all.
#[derive(Clone)]
pub struct ServerHandle(pub(crate) App);

impl ServerHandle {
    /// Serves `listener` until `close` completes and the requests under way have finished.
    /// Room sockets that came through it stay open.
    pub async fn serve(
        self,
        listener: TcpListener,
        close: impl Future<Output = ()> + Send + 'static,
    ) {
        self.0.serve(listener, close).await;
    }
}
