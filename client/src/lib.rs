//! Pulsegrid: the game and its command line.

mod bot;
mod calibration;
mod cli;
mod document;
mod game;
mod ghost;
mod grid;
mod library;
mod online;
mod platform;
mod profile;
mod puzzle;
mod rhythm;
mod screens;
mod settings;
mod song;
mod synth;
mod ui;

#[doc(hidden)]
pub use game::{Browsing, Rehearsal};

/// Runs the command line.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
