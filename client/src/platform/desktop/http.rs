//! Carries HTTP requests.

use std::time::Duration;

use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE};
use tokio::net::lookup_host;
use tokio::time::timeout;
use url::Url;

use super::tls;
use crate::platform::http::{Address, Body, Meter, Reply, Request, TOO_LARGE, TOO_SLOW};
use crate::platform::passwords;

const CONNECT_LIMIT: Duration = Duration::from_secs(3);
const LOOKUP_LIMIT: Duration = Duration::from_secs(5);
/// Less than the server keeps an idle connection, so that no request meets it closing.
const IDLE_LIMIT: Duration = Duration::from_secs(20);

/// Sends requests, and keeps their connections open.
#[derive(Clone, Debug)]
pub(in crate::platform) struct Client(reqwest::Client);

impl Client {
    pub(in crate::platform) fn new(address: &Address) -> Result<Self, String> {
        Self::builder(address.is_secure()).build().map(Self).map_err(cause)
    }

    /// A client for plain HTTP to those of a host's addresses that are local, if it has any. It
    /// does not look the name up again, since a second answer could be another.
    pub(in crate::platform) async fn local(name: &str) -> Result<Option<Self>, String> {
        let found = timeout(LOOKUP_LIMIT, lookup_host((name, 0))).await.map_err(|_| TOO_SLOW)?;
        let found = found.map_err(|error| error.to_string())?;
        let local: Vec<_> = found.filter(|address| passwords::is_local(address.ip())).collect();
        if local.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self(Self::builder(false).resolve_to_addrs(name, &local).build().map_err(cause)?)))
    }

    #[cfg_attr(not(feature = "tls"), expect(unused_variables))]
    fn builder(is_secure: bool) -> reqwest::ClientBuilder {
        tls::prepare();
        // Sockets go direct, so requests do too; and a token or a password must not follow a redirect.
        let builder = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(IDLE_LIMIT)
            .connect_timeout(CONNECT_LIMIT);
        // Plain HTTP must work on a machine that has no certificates.
        #[cfg(feature = "tls")]
        let builder = if is_secure { builder } else { builder.tls_certs_only([]) };
        builder
    }

    pub(in crate::platform) async fn send(
        &self,
        url: Url,
        request: Request<'_>,
        meter: Meter,
    ) -> Result<Reply, String> {
        let mut builder = self.0.request(request.method, url).timeout(request.patience);
        if let Some(token) = request.token {
            builder = builder.bearer_auth(token.reveal());
        }
        builder = match request.body {
            Body::None => builder,
            Body::Json(bytes) => builder.header(CONTENT_TYPE, "application/json").body(bytes),
            Body::Bytes(bytes) => builder.body(bytes),
            Body::File(file, bytes) => {
                builder.header(CONTENT_LENGTH, bytes).body(tokio::fs::File::from_std(file))
            }
        };
        let mut response = builder.send().await.map_err(cause)?;
        let (mut body, length) = (Vec::new(), response.content_length());
        while let Some(chunk) = response.chunk().await.map_err(cause)? {
            if (body.len() + chunk.len()) as u64 > request.reply_bytes {
                return Err(TOO_LARGE.into());
            }
            body.extend_from_slice(&chunk);
            meter.show(body.len() as u64, length);
        }
        Ok(Reply { status: response.status().as_u16(), body })
    }
}

fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() { TOO_SLOW.into() } else { tls::root_cause(&error) }
}
