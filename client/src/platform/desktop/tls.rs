//! What requests and sockets share of TLS: its provider, and plain words for its failures.

use std::error::Error;

/// Only the first call installs it.
pub(super) fn prepare() {
    #[cfg(feature = "tls")]
    #[allow(deprecated, reason = "the post-quantum provider adds minutes to a first build")]
    rustls::crypto::ring::default_provider().install_default().ok();
}

/// The innermost cause of a failed connection.
pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    #[cfg(feature = "tls")]
    if let Some(explanation) = error.downcast_ref().and_then(explain) {
        return explanation;
    }
    // An I/O error's `source` passes over the error that it wraps.
    let wrapped = error.downcast_ref().and_then(std::io::Error::get_ref);
    match wrapped.map(|wrapped| wrapped as &dyn Error).or(error.source()) {
        Some(cause) => root_cause(cause),
        None => error.to_string(),
    }
}

#[cfg(feature = "tls")]
fn explain(error: &rustls::Error) -> Option<String> {
    use rustls::CertificateError::*;
    let fault = match error {
        rustls::Error::InvalidCertificate(fault) => fault,
        rustls::Error::InvalidMessage(_) => return Some("it does not speak https".into()),
        rustls::Error::AlertReceived(rustls::AlertDescription::AccessDenied) => {
            return Some("it has no certificate yet; its operator's log says why".into());
        }
        _ => return None,
    };
    let why = match fault {
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            "it is out of date, or this computer's clock is wrong"
        }
        NotValidForName | NotValidForNameContext { .. } => "it is for another address",
        _ => "no authority that this computer knows vouches for it",
    };
    Some(format!("its certificate is not trusted: {why}"))
}
