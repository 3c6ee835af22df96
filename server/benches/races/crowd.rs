//! A full server: most players wait in lobbies, and the rest race to the end and submit their runs.

use anyhow::Result;

use super::field::{Field, song_seconds};
use super::meter::percentile_ms;
use super::report::Report;

const MOST_P99_MS: f64 = 50.0;

#[derive(clap::Parser)]
pub(super) struct Options {
    /// How many are connected, racers included
    #[arg(long, default_value_t = 10_000)]
    players: u32,
    /// How many race, in rooms of two
    #[arg(long, default_value_t = 3000)]
    racers: u32,
    /// How long to measure with all of them racing
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=300))]
    seconds: u16,
}

pub(super) async fn run(Options { players, racers, seconds }: Options) -> Result<Report> {
    let mut field = Field::gather(players, racers, 2, song_seconds(racers, seconds)).await?;
    let mut report = Report::of(&field.measure(seconds).await?, MOST_P99_MS);
    field.until(|meter| meter.confirmed == racers).await?;
    let (usage, meter) = (field.usage()?, field.meter());
    // This takes in the end, when the server stores results and runs beside the last races.
    let whole = percentile_ms(&meter.delays, 99);
    report.at_most("relay delay p99 over whole races, ms", whole, MOST_P99_MS);
    report.note("players connected throughout", meter.seated);
    report.note("results and runs confirmed", meter.confirmed);
    let anonymous = usage.anonymous_kib - field.idle.anonymous_kib;
    report.note("anonymous RSS per player at the end, KiB", anonymous / f64::from(players));
    Ok(report)
}
