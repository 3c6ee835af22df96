//! A certificate with its key, and when it is due for renewal.

use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rcgen::{
    CertificateParams, CertificateSigningRequest, CustomExtension, DistinguishedName, KeyPair,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use crate::cryptography::provider;

#[derive(Debug)]
pub(super) struct Certificate {
    pub(super) key: Arc<CertifiedKey>,
    /// When a third of its life is left, as Let's Encrypt advises.
    pub(super) due: Timestamp,
    pub(super) expires: Timestamp,
}

impl Certificate {
    /// From a private key and its chain, in one PEM text.
    pub(super) fn parse(pem: &[u8]) -> Result<Self> {
        let chain = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>()?;
        let own = chain.first().context("it holds no certificate")?;
        let validity = x509_parser::parse_x509_certificate(own)?.1.validity().clone();
        let (begins, ends) = (validity.not_before.timestamp(), validity.not_after.timestamp());
        let key = PrivateKeyDer::from_pem_slice(pem).context("it holds no private key")?;
        Ok(Self {
            key: CertifiedKey::from_der(chain, key, &provider())?.into(),
            due: Timestamp::from_second(ends - (ends - begins) / 3)?,
            expires: Timestamp::from_second(ends)?,
        })
    }
}

/// A P-256 key. ACME accounts need that, and it signs handshakes faster than `rcgen`'s default.
pub(super) fn new_key() -> Result<KeyPair> {
    Ok(KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?)
}

/// Asks for a certificate that names `domain` and says nothing else.
pub(super) fn signing_request(domain: &str, key: &KeyPair) -> Result<CertificateSigningRequest> {
    let mut contents = CertificateParams::new([domain.into()])?;
    contents.distinguished_name = DistinguishedName::new();
    Ok(contents.serialize_request(key)?)
}

/// The self-signed certificate that shows an authority that this server holds `domain`.
pub(super) fn for_challenge(domain: &str, digest: &[u8]) -> Result<Arc<CertifiedKey>> {
    let (key, mut contents) = (new_key()?, CertificateParams::new([domain.into()])?);
    contents.custom_extensions.push(CustomExtension::new_acme_identifier(digest));
    let chain = vec![contents.self_signed(&key)?.into()];
    let key = provider().key_provider.load_private_key(key.into())?;
    // `from_der` would refuse the extension, which is marked as critical.
    Ok(CertifiedKey::new(chain, key).into())
}
