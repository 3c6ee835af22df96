//! HTTP requests to one server.

use std::fmt;
use std::fs::File;
use std::str::FromStr;
use std::time::Duration;

pub(crate) use reqwest::Method;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE};
use reqwest::{Client, Url};

use pulsegrid_shared::protocol::{DEFAULT_PORT, Token};

const CONNECT_LIMIT: Duration = Duration::from_secs(3);

/// Where a server is: an `http` or `https` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address(Url);

impl Address {
    fn join(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.0.path().trim_end_matches('/')));
        url
    }

    /// The URL of a socket that the server named by a URL or by a path on itself.
    pub(crate) fn socket_url(&self, named: &str) -> String {
        if named.starts_with('/') {
            self.join(named).as_str().replacen("http", "ws", 1)
        } else {
            named.into()
        }
    }
}

impl FromStr for Address {
    type Err = String;

    /// A bare host name means plain HTTP on the game's own port.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let full = if text.contains("://") {
            text.into()
        } else if text.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']')) {
            format!("http://{text}")
        } else {
            format!("http://{}:{DEFAULT_PORT}", text.trim_end_matches('/'))
        };
        match Url::parse(&full) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Self(url)),
            Ok(_) => Err("a server's address starts with http:// or https://".into()),
            Err(error) => Err(format!("not a server's address: {error}")),
        }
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

#[derive(Clone, Debug)]
pub(crate) struct Http {
    client: Client,
    address: Address,
}

impl Http {
    pub(crate) fn new(address: Address) -> Result<Self, String> {
        // Only the first call installs it; the sockets use it too.
        #[cfg(feature = "tls")]
        #[allow(deprecated, reason = "the post-quantum provider adds minutes to a first build")]
        rustls::crypto::ring::default_provider().install_default().ok();
        // Sockets go direct, so requests do too; and a token must not follow a redirect.
        let builder = Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_LIMIT);
        // Plain HTTP must work on a machine that has no certificates.
        #[cfg(feature = "tls")]
        let builder =
            if address.0.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
        Ok(Self { client: builder.build().map_err(cause)?, address })
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    /// Fails, with the cause, only if no whole reply came.
    pub(crate) async fn send(&self, request: Request<'_>) -> Result<Reply, String> {
        let mut url = self.address.join(request.path);
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(request.query);
        }

        let mut builder = self.client.request(request.method, url).timeout(request.patience);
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
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(cause)? {
            if (body.len() + chunk.len()) as u64 > request.reply_bytes {
                return Err("its reply is too large".into());
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { status: response.status().as_u16(), body })
    }
}

fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "it did not answer in time".into();
    }
    anyhow::Error::new(error).root_cause().to_string()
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
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
        assert!("ftp://localhost".parse::<Address>().is_err());
    }

    #[test]
    fn a_socket_path_keeps_the_servers_security_and_prefix() {
        let address: Address = "https://localhost/game".parse().unwrap();
        assert_eq!(address.socket_url("/api/s"), "wss://localhost/game/api/s");
        assert_eq!(address.socket_url("ws://localhost:2/s"), "ws://localhost:2/s");
    }
}
