//! All that differs between a desktop and a browser: sound, input, clocks, sockets and storage.

pub(crate) mod audio;
pub(crate) mod calendar;
pub(crate) mod clipboard;
pub(crate) mod embedded;
pub(crate) mod files;
pub(crate) mod fonts;
pub(crate) mod http;
pub(crate) mod input;
mod moment;
pub(crate) mod socket;
mod storage;
pub(crate) mod task;
mod tls;
pub(crate) mod window;

pub(crate) use moment::Moment;
pub(crate) use storage::Storage;

pub(crate) const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// An unpredictable number.
pub(crate) fn random() -> u32 {
    getrandom::u32().expect("the operating system provides random numbers")
}
