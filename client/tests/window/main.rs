//! System tests: the real window under Xvfb, real key and pad events, PulseAudio and the real server.
#![cfg(target_os = "linux")]

mod desktop;
mod drop;
mod ear;
mod imports;
mod pad;
mod process;
mod puzzle;
mod races;
mod release;
mod rhythm;
#[path = "../support/mod.rs"]
mod support;
mod timing;
mod troubles;
