//! More listeners for a server that is running.

use tokio::net::TcpListener;

use crate::app::App;
use crate::listener::Listener;

/// A handle on a running [`Server`](crate::Server), which can serve it at more addresses.
#[derive(Clone)]
pub struct ServerHandle(pub(crate) App);

impl ServerHandle {
    /// Serves `listener` in plain HTTP until `close` completes and the requests under way have finished.
    /// Room sockets that came through it stay open.
    pub async fn serve(
        self,
        listener: TcpListener,
        close: impl Future<Output = ()> + Send + 'static,
    ) {
        self.0.serve(Listener { tcp: listener, https: None }, close).await;
    }
}
