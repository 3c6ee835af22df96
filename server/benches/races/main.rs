//! The load generator: real races against the real `pulsegrid-server`, on loopback.
//! `cargo bench -p pulsegrid-server --bench races -- relay|final|crowd|soak`; see `docs/contributor/benchmarks.md`.

mod api;
mod crowd;
mod field;
mod finals;
mod line;
mod meter;
mod peer;
mod process;
mod racer;
mod relay;
pub(crate) mod report;
mod script;
pub(crate) mod soak;
mod watchers;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use report::Report;

/// Starts a server of its own, races on it, and fails if a target is missed.
#[derive(Parser)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Measures what a batch and a racer cost the server (the default)
    Relay(relay::Options),
    /// Compares one full room and its watchers with as many racers in pairs
    Final(finals::Options),
    /// Holds many players, some of them racing, and checks every result
    Crowd(crowd::Options),
    /// Opens, races and closes rooms, and watches the server's memory
    Soak(soak::Options),
}

/// The generator rests for this long when it has no work, instead of waiting on its sockets. On
/// loopback, waking it for each message would be charged to the server, as no real player is.
const PAUSE: std::time::Duration = std::time::Duration::from_micros(900);

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    let pause = || std::thread::sleep(PAUSE);
    tokio::runtime::Builder::new_current_thread().enable_all().on_thread_park(pause).build()
}

/// One thread plays every racer, which leaves the other cores to the server.
pub(crate) fn run(arguments: Arguments) -> anyhow::Result<Report> {
    runtime()?.block_on(play(arguments))
}

async fn play(arguments: Arguments) -> anyhow::Result<Report> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    match arguments.mode.unwrap_or_else(|| Mode::Relay(Parser::parse_from(["relay"]))) {
        Mode::Relay(options) => relay::run(options).await,
        Mode::Final(options) => finals::run(options).await,
        Mode::Crowd(options) => crowd::run(options).await,
        Mode::Soak(options) => soak::run(options).await,
    }
}

fn main() -> anyhow::Result<ExitCode> {
    let report = run(Arguments::parse())?;
    print!("{report}");
    Ok(if report.missed().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
