//! The cryptography behind the server's TLS.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;

/// Also makes it the process's default, which `reqwest` needs.
pub(crate) fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "the post-quantum provider adds minutes to a first build")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only if there is a default already.
    drop(provider.clone().install_default());
    provider.into()
}
