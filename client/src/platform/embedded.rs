//! The real server, run inside the game.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::http::Address;

/// Serves until the program ends, and gives the address at which this machine reaches it.
#[cfg(feature = "embedded-server")]
pub(crate) async fn start(listen: SocketAddr, data_dir: PathBuf) -> anyhow::Result<Address> {
    let mut config = pulsegrid_server::Config::new(listen, data_dir);
    config.local_daily = true;
    let server = pulsegrid_server::Server::bind(config).await?;
    let address = format!("http://127.0.0.1:{}", server.address().port());
    super::task::detach(async {
        if let Err(error) = server.serve(std::future::pending()).await {
            tracing::error!("the embedded server stopped: {error}");
        }
    });
    address.parse().map_err(anyhow::Error::msg)
}

#[cfg(not(feature = "embedded-server"))]
pub(crate) async fn start(_: SocketAddr, _: PathBuf) -> anyhow::Result<Address> {
    anyhow::bail!("this build has no embedded server; give one with --server")
}
