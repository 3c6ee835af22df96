//! The platform as an operating system gives it.

pub(crate) mod calendar;
pub(crate) mod clipboard;
pub(crate) mod console;
pub(super) mod files;
pub(crate) mod fonts;
pub(super) mod http;
mod icon;
pub(super) mod socket;
pub(super) mod storage;
pub(crate) mod task;
mod tcp;
mod tls;
#[cfg(windows)]
pub(super) mod win32_window;
pub(crate) mod window;
pub(super) mod work;
#[cfg(target_os = "linux")]
pub(super) mod x11_window;

use std::sync::LazyLock;
use std::time::Instant;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) fn micros_since_start() -> i64 {
    START.elapsed().as_micros() as i64
}

/// An unpredictable number.
pub(crate) fn random() -> u32 {
    getrandom::u32().expect("the operating system provides random numbers")
}
