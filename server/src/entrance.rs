//! More listeners for a server that is running.

use std::sync::Arc;

use tokio::net::TcpListener;

use crate::app::App;
use crate::http;

/// Lets a running [`Server`](crate::Server) be reached at another address too, rooms and all.
#[derive(Clone)]
pub struct Entrance(pub(crate) Arc<App>);

impl Entrance {
    /// Serves `listener` until `close` completes and the requests under way have finished.
    /// Room sockets that came through it stay open.
    pub async fn serve(
        self,
        listener: TcpListener,
        close: impl Future<Output = ()> + Send + 'static,
    ) {
        http::serve(listener, self.0, close).await;
    }
}
