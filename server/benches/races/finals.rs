//! A final: one full room with a crowd of watchers, beside as many racers in pairs.

use anyhow::{Context, Result};

use super::field::{Field, song_seconds};
use super::report::Report;
use super::watchers::Watchers;

const SEATS: u32 = 8;
const MOST_P99_MS: f64 = 10.0;

#[derive(clap::Parser)]
pub(super) struct Options {
    /// How many watch the room
    #[arg(long, default_value_t = 1000)]
    watchers: u32,
    /// How many more connect to watch, and then never read
    #[arg(long, default_value_t = 0)]
    stalled: u32,
    /// How many race in pairs, for comparison
    #[arg(long, default_value_t = 1000)]
    racers: u32,
    /// How long to measure each
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=300))]
    seconds: u16,
}

pub(super) async fn run(Options { watchers, stalled, racers, seconds }: Options) -> Result<Report> {
    let mut field = Field::gather(SEATS, SEATS, SEATS, song_seconds(SEATS, seconds)).await?;
    let room = field.room.take().context("no room was opened")?;
    let crowd = Watchers::start(field.server.address, &room.watch_url, watchers, stalled);
    let crowd = field.during(crowd).await??;
    let figures = field.measure(seconds).await?;
    field.until(|meter| meter.confirmed == SEATS).await?;
    let heard = field.during(crowd.finish()).await??;
    let sent = field.meter().sent;
    drop(field);

    let mut report = Report::of(&figures, MOST_P99_MS);
    let complete = heard.iter().filter(|watcher| watcher.batches == sent).count() as f64;
    report.at_least("watchers who heard every batch", complete, watchers.into());
    let most = heard.iter().map(|watcher| watcher.reads_per_s).fold(0.0, f64::max);
    report.at_most("most reads a second by one watcher", most, 10.0);
    let mut field = Field::gather(racers, racers, 2, song_seconds(racers, seconds)).await?;
    let pairs = field.measure(seconds).await?;
    report.note("server CPU for the final, cores", figures.cores());
    report.note("pairs: batches a second per racer", pairs.batches_per_s / f64::from(racers));
    report.note("pairs: server CPU, cores", pairs.cores());
    report.at_most("the final's share of the pairs' CPU", figures.cores() / pairs.cores(), 1.0);
    Ok(report)
}
