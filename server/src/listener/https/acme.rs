//! Ordering a certificate from an ACME authority.
//!
//! The domain is proved with the TLS-ALPN-01 challenge, which needs no port but that of `https`.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::body::Bytes;
use axum::http::{Request, Response};
use http_body_util::Limited;
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, HttpClient,
    Identifier, Key, NewOrder, Order, OrderStatus, RetryPolicy,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;

use super::certificate;
use crate::{HttpsConfig, cryptography};

/// How long the authority has to answer one request.
const REQUEST_TIME: Duration = Duration::from_secs(30);
/// A chain of certificates takes a few KiB.
const REPLY_BYTES: usize = 1 << 20;
/// How long it has to check the domain, and then again to sign.
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(120));

/// Who signs the certificates.
#[derive(Clone)]
pub(super) struct Authority {
    directory: String,
    client: reqwest::Client,
}

impl Authority {
    pub(super) fn new(settings: &HttpsConfig) -> Result<Self, String> {
        settings.check()?;
        cryptography::provider();
        let mut client = reqwest::Client::builder()
            .https_only(true)
            .user_agent(concat!("pulsegrid-server/", env!("CARGO_PKG_VERSION")))
            .timeout(REQUEST_TIME);
        if let Some(path) = &settings.acme_ca {
            let read = || {
                let roots = reqwest::Certificate::from_pem_bundle(&std::fs::read(path)?)?;
                anyhow::ensure!(!roots.is_empty(), "it holds no certificate in PEM");
                Ok(roots)
            };
            let failed = |error| format!("cannot use {}: {error:#}", path.display());
            client = client.tls_certs_only(read().map_err(failed)?);
        }
        let client = client.build().map_err(|error| format!("{:#}", anyhow::Error::new(error)))?;
        Ok(Self { directory: settings.acme_directory.clone(), client })
    }

    /// A new private key and its chain, in PEM. `show` is given the certificate that the
    /// authority must see when it connects.
    pub(super) async fn order(
        &self,
        domain: &str,
        account_key: PrivatePkcs8KeyDer<'static>,
        show: impl Fn(Arc<CertifiedKey>),
    ) -> Result<String> {
        // An authority that knows the key answers with the account that it has.
        let key = (Key::from_pkcs8_der(account_key.clone_key())?, account_key.into());
        let (account, _) = Account::builder_with_http(Box::new(self.clone()))
            .create_from_key(key, self.directory.clone())
            .await
            .with_context(|| format!("cannot sign in at {}", self.directory))?;
        let mut order =
            account.new_order(&NewOrder::new(&[Identifier::Dns(domain.into())])).await?;

        let mut authorizations = order.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            if authorization.status != AuthorizationStatus::Valid {
                let mut challenge = (authorization.challenge(ChallengeType::TlsAlpn01))
                    .context("the authority does not offer the TLS-ALPN-01 challenge")?;
                let digest = challenge.key_authorization().digest().as_ref().to_vec();
                show(certificate::for_challenge(domain, &digest)?);
                challenge.set_ready().await?;
            }
        }
        match order.poll_ready(&POLLING).await {
            Ok(OrderStatus::Ready) => {}
            failed => {
                let cause = objection(&mut order).await.or(failed.err().map(|it| it.to_string()));
                bail!(
                    "the authority must reach this server at {domain}, port 443, and says: {}",
                    cause.as_deref().unwrap_or("the order is invalid")
                )
            }
        }
        let key = certificate::new_key()?;
        order.finalize_csr(certificate::signing_request(domain, &key)?.der()).await?;
        Ok(key.serialize_pem() + &order.poll_certificate(&POLLING).await?)
    }
}

/// Why the authority failed the challenge, in its own words.
async fn objection(order: &mut Order) -> Option<String> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await?.ok()?;
    let challenges = &authorization.refresh().await.ok()?.challenges;
    challenges.iter().find_map(|challenge| challenge.error.as_ref()?.detail.clone())
}

/// The crate's own client has no limits of time or size, and would add HTTP/2 to the build.
impl HttpClient for Authority {
    fn request(
        &self,
        request: Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, instant_acme::Error>> + Send>> {
        let client = self.client.clone();
        let exchange = async move {
            let (head, body) = request.into_parts();
            let body = axum::body::to_bytes(axum::body::Body::new(body), usize::MAX).await?;
            let reply = client.execute(Request::from_parts(head, body).try_into()?).await?;
            anyhow::Ok(Response::from(reply).map(|body| Limited::new(body, REPLY_BYTES)).into())
        };
        let failed = |error| instant_acme::Error::Other(format!("{error:#}").into());
        Box::pin(async move { exchange.await.map_err(failed) })
    }
}
