//! The commands that open no window, run as another program would run them.

mod export;
mod failures;
mod import;
mod offline;
mod online;
mod screenshot;
#[path = "../support/mod.rs"]
mod support;
#[cfg(all(feature = "tls", target_os = "linux"))]
mod tls;
