//! Pulsegrid: the game and its command line.
//!
//! The modules are layers, listed here from the top. Each uses only those below it.

// The desktop's build finds what is really unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(not(target_family = "wasm"))]
mod cli;

mod app;

mod modes;

mod screens;

mod ruleset;

mod services;

mod ui;

mod grid;
mod synth;

mod platform;

#[cfg(feature = "bench")]
pub use app::{EditorBench, FrameBench, LibraryBench};

/// Runs the command line, or in a browser the page's link.
pub fn main() -> std::process::ExitCode {
    #[cfg(target_family = "wasm")]
    return app::page::main();
    #[cfg(not(target_family = "wasm"))]
    cli::main()
}
