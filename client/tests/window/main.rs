//! System tests: the real window under Xvfb, real key and pad events, PulseAudio and the real server.
#![cfg(target_os = "linux")]

mod desktop;
mod drag;
mod drop;
mod ear;
mod editor;
mod full_screen;
mod imports;
mod manager;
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
mod typing;
