//! What a batch and a racer cost the server, alone or beside a peer.

use std::path::PathBuf;

use anyhow::Result;

use super::field::{Field, song_seconds};
use super::peer;
use super::report::Report;

const MOST_P99_MS: f64 = 10.0;
/// A room's memory grows with its chart, so songs are no shorter than a quick match's.
const SONG_SECONDS: u16 = 90;

#[derive(clap::Parser)]
pub(super) struct Options {
    /// How many race, in rooms of two
    #[arg(long, default_value_t = 1000)]
    racers: u32,
    /// How long to measure
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=300))]
    seconds: u16,
    /// A program that measures another server: it gets RACERS and SECONDS, and prints a line of JSON
    #[arg(long, value_name = "PROGRAM")]
    peer: Option<PathBuf>,
}

pub(super) async fn run(Options { racers, seconds, peer }: Options) -> Result<Report> {
    let song = song_seconds(racers, seconds).max(SONG_SECONDS);
    let mut field = Field::gather(racers, racers, 2, song).await?;
    let figures = field.measure(seconds).await?;
    let mut report = Report::of(&figures, MOST_P99_MS);
    report.note("server RSS per racer, KiB", figures.server_kib_per_racer);
    let anonymous = field.usage()?.anonymous_kib - field.idle.anonymous_kib;
    report.note("of which anonymous, KiB", anonymous / f64::from(racers));
    {
        let meter = field.meter();
        let per_batch = |count: usize| count as f64 / meter.delays.len() as f64;
        report.note("moves per batch", per_batch(meter.moves));
        report.note("judgments per batch", per_batch(meter.judgments));
    }
    // The peer gets the machine to itself.
    drop(field);
    match peer {
        Some(program) => {
            let measuring = move || peer::measure(&program, racers, seconds);
            peer::compare(&figures, &tokio::task::spawn_blocking(measuring).await??, &mut report);
        }
        None => eprintln!("with no --peer, CPU and memory are held to no target"),
    }
    Ok(report)
}
