//! Pulsegrid: the game and its command line.

// The desktop's build finds what is really unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod bot;
mod calibration;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod document;
mod game;
mod ghost;
mod grid;
mod library;
#[cfg(target_family = "wasm")]
mod link;
mod online;
mod platform;
mod profile;
mod puzzle;
#[cfg(test)]
mod released;
mod rhythm;
mod screens;
mod settings;
mod song;
mod synth;
mod ui;

#[cfg(feature = "bench")]
pub use game::{Browsing, Rehearsal};

/// Runs the command line, or in a browser the page's link.
pub fn main() -> std::process::ExitCode {
    #[cfg(target_family = "wasm")]
    return link::main();
    #[cfg(not(target_family = "wasm"))]
    cli::main()
}
