//! Times the real window against its own recorded sound: `cargo bench --bench timing [SECONDS]`.
//!
//! It needs Xvfb, xdotool and PulseAudio. A 44.1 kHz file of clicks plays on a 48 kHz null sink, and
//! each note's key is injected as soon as its click is recorded.

#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "the system tests use the rest")]
#[path = "../../tests/window"]
mod harness {
    pub(crate) mod desktop;
    pub(crate) mod ear;
    pub(crate) mod process;
    #[path = "../support/mod.rs"]
    pub(crate) mod support;
}
#[cfg(target_os = "linux")]
mod trial;

#[cfg(target_os = "linux")]
use harness::{desktop, process, support};

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    return trial::run_all();
    #[cfg(not(target_os = "linux"))]
    panic!("this benchmark needs Linux");
}
