//! The real server, run inside the game.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::PlayerId;
use tokio::sync::{OnceCell, oneshot};

use super::http::Address;

/// The game's own server, which starts on loopback when first needed and serves until the end.
#[derive(Clone)]
pub(crate) struct Embedded {
    data_dir: PathBuf,
    running: Arc<OnceCell<Running>>,
}

/// Accepts connections from other machines, until it is dropped.
pub(crate) struct HostListener {
    /// Where it can be reached, likeliest first.
    pub(crate) addresses: Vec<Address>,
    /// The listening ends when this is dropped.
    pub(crate) _open: oneshot::Sender<()>,
}

impl Embedded {
    pub(crate) fn new(data_dir: PathBuf) -> Self {
        Self { data_dir, running: Arc::default() }
    }

    /// Where this machine reaches it.
    pub(crate) async fn address(&self) -> anyhow::Result<Address> {
        Ok(self.running().await?.address.clone())
    }

    pub(crate) async fn open(&self, listen: SocketAddr) -> anyhow::Result<HostListener> {
        let (open, closed) = oneshot::channel();
        let bound = self.running().await?.open(listen, closed).await?;
        let hosts = if bound.ip().is_unspecified() { own_hosts() } else { vec![bound.ip()] };
        let addresses = hosts.into_iter().map(|host| SocketAddr::new(host, bound.port()).into());
        Ok(HostListener { addresses: addresses.collect(), _open: open })
    }

    /// Lets a player make events on it.
    pub(crate) async fn allow_events(&self, player: PlayerId) -> anyhow::Result<()> {
        self.running().await?.allow_events(player).await
    }

    async fn running(&self) -> anyhow::Result<&Running> {
        let start = || Running::start((Ipv4Addr::LOCALHOST, 0).into(), self.data_dir.clone());
        self.running.get_or_try_init(start).await
    }
}

/// Serves until the program ends, and gives the address at which this machine reaches it.
pub(crate) async fn start(listen: SocketAddr, data_dir: PathBuf) -> anyhow::Result<Address> {
    Ok(Running::start(listen, data_dir).await?.address)
}

/// This machine's IPv4 addresses, with loopback as the last resort.
#[cfg(not(target_family = "wasm"))]
fn own_hosts() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    let mut hosts: Vec<_> = up.map(if_addrs::Interface::ip).filter(IpAddr::is_ipv4).collect();
    hosts.retain(|host| !host.is_loopback());
    hosts.sort_by_key(|&host| unlikeliness(host));
    hosts.push(Ipv4Addr::LOCALHOST.into());
    hosts
}

#[cfg(target_family = "wasm")]
fn own_hosts() -> Vec<IpAddr> {
    Vec::new()
}

/// Home networks use 192.168 and 10. Containers and virtual machines take 172.
fn unlikeliness(host: IpAddr) -> u8 {
    match host {
        IpAddr::V4(host) if host.is_private() => match host.octets()[0] {
            192 => 0,
            10 => 1,
            _ => 3,
        },
        _ => 2,
    }
}

struct Running {
    address: Address,
    #[cfg(feature = "embedded-server")]
    handle: pulsegrid_server::ServerHandle,
}

#[cfg(feature = "embedded-server")]
impl Running {
    /// How many ports after the wanted one are tried, as another game may be hosting already.
    const SPARE_PORTS: u16 = 9;

    async fn start(listen: SocketAddr, data_dir: PathBuf) -> anyhow::Result<Self> {
        let mut config = pulsegrid_server::Config::new(listen, data_dir);
        config.local_daily = true;
        let server = pulsegrid_server::Server::bind(config).await?;
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, server.address().port())).into();
        let handle = server.handle();
        super::task::detach(async {
            if let Err(error) = server.serve(std::future::pending()).await {
                tracing::error!("the embedded server stopped: {error}");
            }
        });
        Ok(Self { address, handle })
    }

    async fn open(
        &self,
        listen: SocketAddr,
        closed: oneshot::Receiver<()>,
    ) -> anyhow::Result<SocketAddr> {
        use anyhow::Context;
        let last = listen.port().saturating_add(Self::SPARE_PORTS);
        let ports: Vec<_> =
            (listen.port()..=last).map(|port| SocketAddr::new(listen.ip(), port)).collect();
        let listener = (tokio::net::TcpListener::bind(&ports[..]).await)
            .with_context(|| format!("cannot listen on {listen} or the ports up to {last}"))?;
        let bound = listener.local_addr()?;
        super::task::detach(self.handle.clone().serve(listener, async { drop(closed.await) }));
        Ok(bound)
    }

    async fn allow_events(&self, player: PlayerId) -> anyhow::Result<()> {
        let operator = pulsegrid_server::Operator::from(self.handle.clone());
        Ok(operator.set_organiser(&player.to_string(), true).await.map(drop)?)
    }
}

#[cfg(not(feature = "embedded-server"))]
impl Running {
    const MISSING: &str = match super::IN_BROWSER {
        true => "this page is not on a Pulsegrid server",
        false => "this build has no embedded server; give one with --server",
    };

    async fn start(_: SocketAddr, _: PathBuf) -> anyhow::Result<Self> {
        anyhow::bail!(Self::MISSING)
    }

    async fn open(&self, _: SocketAddr, _: oneshot::Receiver<()>) -> anyhow::Result<SocketAddr> {
        anyhow::bail!(Self::MISSING)
    }

    async fn allow_events(&self, _: PlayerId) -> anyhow::Result<()> {
        anyhow::bail!(Self::MISSING)
    }
}
