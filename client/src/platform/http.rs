//! HTTP requests to one server.

use std::fmt;
use std::fs::File;
use std::net::SocketAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

pub(crate) use reqwest::Method;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE};
use reqwest::{Client, Url};
use serde::{Deserialize, Serialize};

use pulsegrid_shared::protocol::{DEFAULT_PORT, Token};

use super::tls;

const CONNECT_LIMIT: Duration = Duration::from_secs(3);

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

pub(crate) enum Body {
    None,
    Json(Vec<u8>),
    File(File, u64),
}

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

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) body: Vec<u8>,
}

/// How much of a reply has come. Clones show the same.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<AtomicU8>);

impl Meter {
    pub(crate) fn percent(&self) -> u8 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Http {
    /// `None` if it is unplugged.
    client: Option<Client>,
    address: Address,
    meter: Option<Meter>,
}

impl Http {
    pub(crate) fn new(address: Address) -> Result<Self, String> {
        tls::prepare();
        // Sockets go direct, so requests do too; and a token must not follow a redirect.
        let builder = Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_LIMIT);
        // Plain HTTP must work on a machine that has no certificates.
        #[cfg(feature = "tls")]
        let builder = if address.is_secure() { builder } else { builder.tls_certs_only([]) };
        Ok(Self { client: Some(builder.build().map_err(cause)?), address, meter: None })
    }

    /// Sends nothing and never answers.
    pub(crate) fn unplugged(address: Address) -> Self {
        Self { client: None, address, meter: None }
    }

    pub(crate) fn metered(&self, meter: Meter) -> Self {
        Self { meter: Some(meter), ..self.clone() }
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    /// Fails, with the cause, only if no whole reply came.
    pub(crate) async fn send(&self, request: Request<'_>) -> Result<Reply, String> {
        let Some(client) = &self.client else { return std::future::pending().await };
        let mut url = self.address.join(request.path);
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(request.query);
        }

        let mut builder = client.request(request.method, url).timeout(request.patience);
        if let Some(token) = request.token {
            builder = builder.bearer_auth(token.reveal());
        }
        builder = match request.body {
            Body::None => builder,
            Body::Json(bytes) => builder.header(CONTENT_TYPE, "application/json").body(bytes),
            Body::File(file, bytes) => {
                builder.header(CONTENT_LENGTH, bytes).body(tokio::fs::File::from_std(file))
            }
        };
        let mut response = builder.send().await.map_err(cause)?;
        let (mut body, length) = (Vec::new(), response.content_length());
        while let Some(chunk) = response.chunk().await.map_err(cause)? {
            if (body.len() + chunk.len()) as u64 > request.reply_bytes {
                return Err("its reply is too large".into());
            }
            body.extend_from_slice(&chunk);
            if let (Some(Meter(percent)), Some(length @ 1..)) = (&self.meter, length) {
                percent.store((100 * body.len() as u64 / length) as u8, Ordering::Relaxed);
            }
        }
        Ok(Reply { status: response.status().as_u16(), body })
    }
}

fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "it did not answer in time".into();
    }
    tls::root_cause(&error)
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
    }
}
