//! HTTP requests to one server.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

pub(crate) use ::http::Method;
use futures_util::future::BoxFuture;
use pulsegrid_shared::protocol::{DEFAULT_PORT, Token};
use serde::{Deserialize, Serialize};
use url::Url;

use super::files::File;
use super::host::http::Client;
use super::passwords;

pub(super) const TOO_SLOW: &str = "it did not answer in time";
pub(super) const TOO_LARGE: &str = "its reply is too large";

/// Where a server is: an `http` or `https` URL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Address(Url);

impl Address {
    fn join(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.0.path().trim_end_matches('/')));
        url
    }

    /// The URL of a socket that the server named by a URL or by a path on itself. The token goes
    /// over it, so an `https` server's is always `wss`.
    pub(crate) fn socket_url(&self, named: &str) -> String {
        match named.split_once("://").filter(|_| !named.starts_with('/')) {
            None => self.join(named).as_str().replacen("http", "ws", 1),
            // A node that names loopback means its own machine, which is not the player's.
            Some((_, rest))
                if !self.is_loopback() && rest.parse().is_ok_and(|it: Self| it.is_loopback()) =>
            {
                self.socket_url(rest.find('/').map_or("/", |path| &rest[path..]))
            }
            Some((_, rest)) if self.is_secure() => format!("wss://{rest}"),
            Some(_) => named.into(),
        }
    }

    /// As a person would type it: with no scheme, where it reads back the same without.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        match self.0.port() {
            Some(_) if !self.is_secure() => text.replacen("http://", "", 1),
            _ => text,
        }
    }

    pub(crate) fn is_loopback(&self) -> bool {
        matches!(self.0.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.0.scheme() == "https"
    }
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        let mut url = Url::parse("http://localhost").expect("it is a URL");
        url.set_ip_host(socket.ip()).and(url.set_port(Some(socket.port()))).expect("it has a host");
        Self(url)
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl FromStr for Address {
    type Err = String;

    /// A bare host name means plain HTTP on the game's own port.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (host, path) = text.split_at(text.find('/').unwrap_or(text.len()));
        let full = if text.contains("://") {
            text.into()
        } else if host.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']')) {
            format!("http://{text}")
        } else {
            format!("http://{host}:{DEFAULT_PORT}{path}")
        };
        let mut url =
            Url::parse(&full).map_err(|error| format!("not a server's address: {error}"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err("a server's address starts with http:// or https://".into());
        }
        // What comes before an @ can pass for the host.
        if !url.username().is_empty() || url.password().is_some() {
            return Err("a server's address cannot hold a user name or a password".into());
        }
        url.set_path(url.clone().path().trim_end_matches('/'));
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

/// What a request carries.
pub(crate) enum Body {
    None,
    Json(Vec<u8>),
    File(File, u64),
    /// A file that was unpacked from an archive.
    Bytes(Vec<u8>),
}

/// One HTTP request.
pub(crate) struct Request<'a> {
    pub(crate) method: Method,
    pub(crate) path: &'a str,
    pub(crate) query: &'a [(&'a str, &'a str)],
    pub(crate) token: Option<&'a Token>,
    pub(crate) body: Body,
    /// How long the whole exchange may take.
    pub(crate) patience: Duration,
    /// The size past which the reply is refused.
    pub(crate) reply_bytes: u64,
}

/// The server's answer to a request.
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) body: Vec<u8>,
}

/// Why a request got no reply. Each holds the cause, in words for the player.
#[derive(Debug)]
pub(crate) enum SendError {
    Unreachable(String),
    /// It was not sent, since others could have read its password.
    Unsafe(String),
}

/// How much of a reply has come. Clones show the same.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<AtomicU8>);

impl Meter {
    pub(crate) fn percent(&self) -> u8 {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn show(&self, received: u64, length: Option<u64>) {
        if let Some(length @ 1..) = length {
            self.0.store((100 * received / length).min(100) as u8, Ordering::Relaxed);
        }
    }
}

/// What carries requests to a server.
pub(crate) trait Transport: std::fmt::Debug + Send + Sync {
    fn carry<'a>(&'a self, url: Url, request: Request<'a>, meter: Meter) -> Exchange<'a>;

    /// One that reaches the host `name` only inside the local network, or `None` if the name is not
    /// known to lead there.
    fn confined<'a>(&'a self, _name: &'a str) -> Confining<'a> {
        Box::pin(async { Ok(None) })
    }
}

/// The search for a host's local addresses.
pub(crate) type Confining<'a> = BoxFuture<'a, Result<Option<Arc<dyn Transport>>, String>>;

/// A request on its way.
pub(crate) type Exchange<'a> = BoxFuture<'a, Result<Reply, String>>;

impl Transport for Client {
    fn carry<'a>(&'a self, url: Url, request: Request<'a>, meter: Meter) -> Exchange<'a> {
        Box::pin(self.send(url, request, meter))
    }

    fn confined<'a>(&'a self, name: &'a str) -> Confining<'a> {
        Box::pin(async { Ok(Self::local(name).await?.map(|client| Arc::new(client) as _)) })
    }
}

/// Sends requests to one server.
#[derive(Clone, Debug)]
pub(crate) struct Http {
    transport: Arc<dyn Transport>,
    address: Address,
    meter: Option<Meter>,
}

impl Http {
    pub(crate) fn new(address: Address) -> Result<Self, String> {
        Ok(Self::over(Client::new(&address)?, address))
    }

    pub(crate) fn over(transport: impl Transport + 'static, address: Address) -> Self {
        Self { transport: Arc::new(transport), address, meter: None }
    }

    pub(crate) fn metered(&self, meter: Meter) -> Self {
        Self { meter: Some(meter), ..self.clone() }
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    /// Fails only if no whole reply came. No transport follows a redirect.
    pub(crate) async fn send(&self, request: Request<'_>) -> Result<Reply, SendError> {
        let mut url = self.address.join(request.path);
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(request.query);
        }

        let transport = passwords::safe_transport(&self.transport, &url, &request.body).await?;
        let meter = self.meter.clone().unwrap_or_default();
        transport.carry(url, request, meter).await.map_err(SendError::Unreachable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("localhost", "http://localhost:7878"),
            (" 127.0.0.1:9000 ", "http://127.0.0.1:9000"),
            ("[::1]", "http://[::1]:7878"),
            ("HTTPS://Localhost/game/", "https://localhost/game"),
            ("localhost/game?from=chat#top", "http://localhost:7878/game"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
        assert!("ftp://localhost".parse::<Address>().is_err());
    }

    #[test]
    fn a_socket_path_keeps_the_servers_security_and_prefix() {
        let address: Address = "https://localhost/game".parse().unwrap();
        assert_eq!(address.socket_url("/api/s"), "wss://localhost/game/api/s");
        assert_eq!(address.socket_url("ws://localhost:2/s"), "wss://localhost:2/s");
        let plain: Address = "localhost".parse().unwrap();
        assert_eq!(plain.socket_url("ws://localhost:2/s"), "ws://localhost:2/s");
        let remote: Address = "play.example:9".parse().unwrap();
        assert_eq!(remote.socket_url("ws://127.0.0.1:2/s"), "ws://play.example:9/s");
    }
}
