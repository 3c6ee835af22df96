//! Serving a domain over TLS, with a certificate that the server gets and renews by itself.
//!
//! Every port of such a server takes both TLS and plain HTTP, and tells them apart by the first
//! byte. So an old `http://` link, or `https://` with the old port, still gets an answer.

mod acme;
mod certificate;
mod files;
mod plain;
mod ports;
mod renewal;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::STRICT_TRANSPORT_SECURITY;
use axum::response::Response;
use axum::{Router, middleware};
use jiff::Timestamp;
use rustls::ServerConfig;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;

use self::acme::Authority;
use self::certificate::Certificate;
use self::files::Files;
pub(crate) use self::ports::bind_ports;
use super::Stream;
use crate::{Config, HttpsConfig, StartError, cryptography};

/// The first byte of a TLS handshake. No HTTP request starts with it.
const HANDSHAKE: u8 = 0x16;
/// The protocol that an authority asks for when it checks who holds the domain (RFC 8737).
const CHALLENGE_PROTOCOL: &[u8] = b"acme-tls/1";
/// For 30 days a browser that has been here turns `http://` into `https://` by itself.
const HTTPS_ONLY: HeaderValue = HeaderValue::from_static("max-age=2592000");

/// One domain, its certificate, and the means to get the next one.
pub(crate) struct Https {
    domain: String,
    /// Where plain HTTP is sent.
    url: String,
    /// What other nodes call this one, if the operator said.
    peer_address: Option<String>,
    authority: Authority,
    files: Files,
    certificates: Arc<Certificates>,
    acceptor: TlsAcceptor,
}

/// What handshakes are shown.
#[derive(Debug, Default)]
struct Certificates {
    current: Mutex<Option<Certificate>>,
    /// For the authority, while it checks the domain.
    challenge: Mutex<Option<Arc<CertifiedKey>>>,
}

impl Https {
    /// Checks the settings, and takes up the stored certificate if there is one.
    pub(crate) fn open(config: &Config, settings: &HttpsConfig) -> Result<Arc<Self>, StartError> {
        let authority = Authority::new(settings).map_err(StartError::Https)?;
        let files = Files::open(&config.data_dir, settings)?;
        let current = Mutex::new(files.certificate());
        let certificates = Arc::new(Certificates { current, ..Certificates::default() });
        let mut tls = ServerConfig::builder_with_provider(cryptography::provider())
            .with_safe_default_protocol_versions()
            .expect("ring has the default versions")
            .with_no_client_auth()
            .with_cert_resolver(certificates.clone());
        tls.alpn_protocols =
            vec![b"http/1.1".into(), b"http/1.0".into(), CHALLENGE_PROTOCOL.into()];
        let public_url = config.public_url.as_deref().filter(|url| url.starts_with("https://"));
        Ok(Arc::new(Self {
            domain: settings.domain().into(),
            url: public_url.map_or(settings.url(), |url| url.trim_end_matches('/').into()),
            peer_address: config.peer_address.clone(),
            authority,
            files,
            certificates,
            acceptor: Arc::new(tls).into(),
        }))
    }

    /// Makes the handshake, if the client starts one. The caller limits how long it may take.
    pub(super) async fn accept(&self, tcp: TcpStream) -> io::Result<Stream> {
        let mut first = [0];
        tcp.peek(&mut first).await?;
        if first != [HANDSHAKE] {
            return Ok(Stream::Plain(tcp));
        }
        let tls = self.acceptor.accept(Either::Left(tcp)).await?;
        if tls.get_ref().1.alpn_protocol() == Some(CHALLENGE_PROTOCOL) {
            // The handshake was all that the authority came for.
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(Stream::Tls(tls.into()))
    }

    /// `router` as it is served in plain HTTP, and as it is served over TLS.
    pub(super) fn routers(self: &Arc<Self>, router: Router) -> [Router; 2] {
        let plain = middleware::from_fn_with_state(Arc::clone(self), plain::answer);
        [router.clone().layer(plain), router.layer(middleware::from_fn(answer_securely))]
    }
}

async fn answer_securely(mut request: Request, next: middleware::Next) -> Response {
    // Pages write their links by this, as they do behind a proxy.
    request.headers_mut().insert("x-forwarded-proto", HeaderValue::from_static("https"));
    let mut response = next.run(request).await;
    response.headers_mut().insert(STRICT_TRANSPORT_SECURITY, HTTPS_ONLY);
    response
}

impl Certificates {
    /// The domain's certificate, unless there is none or it has expired.
    fn usable(&self) -> Option<Arc<CertifiedKey>> {
        let current = lock(&self.current);
        current.as_ref().filter(|it| Timestamp::now() <= it.expires).map(|it| Arc::clone(&it.key))
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let is_challenge = hello.alpn().is_some_and(|asked| asked.eq([CHALLENGE_PROTOCOL]));
        if is_challenge { lock(&self.challenge).clone() } else { self.usable() }
    }
}

fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}
