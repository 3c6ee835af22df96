//! Random bytes, and bytes derived from a secret.

use std::sync::Arc;

/// Gives the bytes that a new server's secret and fresh courses are made from. It is [`random`]
/// except in tests, whose courses must be the same on every run.
pub(crate) type SeedSource = Arc<dyn Fn() -> [u8; 32] + Send + Sync>;

/// Bytes that nobody can guess.
pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// Bytes that follow from `text`, and differ for each purpose.
pub(crate) fn derive<const N: usize>(purpose: &str, text: &str) -> [u8; N] {
    let mut bytes = [0; N];
    blake3::Hasher::new_derive_key(purpose).update(text.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// The server's secret, from which everything that must not be guessed is derived.
#[derive(Clone)]
pub(crate) struct ServerSecret(pub(crate) Arc<str>);
