//! Rooms opening, racing and closing for a long time, while the server's memory is watched.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep};

use super::api::Api;
use super::meter::Meter;
use super::process::Server;
use super::racer::{Racer, open_room};
use super::report::Report;

/// The shortest that can be composed, so that rooms come and go as often as they can.
const SONG_SECONDS: u16 = 8;
/// About how long a room lasts. The first ones open evenly through it.
const ROOM_LIFE: Duration = Duration::from_secs(12);
const SAMPLES: u32 = 180;
/// At the default size, a leak of about 400 bytes a room.
const MOST_GROWTH_KIB: f64 = 1024.0;

#[derive(clap::Parser)]
pub(super) struct Options {
    /// How many race at any time
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    rooms: u32,
    /// How long to go on opening rooms
    #[arg(long, default_value_t = 900, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

pub(super) async fn run(Options { rooms, seconds }: Options) -> Result<Report> {
    let server = Server::start()?;
    let shared = Arc::new((Api::new(server.address), Mutex::<Meter>::default()));
    let (began, length) = (Instant::now(), Duration::from_secs(seconds.into()));
    let mut series = JoinSet::new();
    for first in 0..rooms {
        let shared = Arc::clone(&shared);
        series.spawn(async move {
            sleep(ROOM_LIFE.min(length) * first / rooms).await;
            for number in (first..).step_by(rooms as usize) {
                hold_race(&shared.0, number, &shared.1).await?;
                if began.elapsed() >= length {
                    break;
                }
            }
            anyhow::Ok(())
        });
    }

    let (mut samples, mut ticks) = (Vec::new(), interval(length / SAMPLES));
    while samples.len() < SAMPLES as usize {
        ticks.tick().await;
        while let Some(ended) = series.try_join_next() {
            ended??;
        }
        let usage = server.usage()?;
        samples.push(usage.anonymous_kib);
        if samples.len().is_multiple_of(12) {
            let (resident, anonymous) = (usage.resident_kib, usage.anonymous_kib);
            eprintln!("{:>5.0?}: RSS {resident} KiB, {anonymous} anonymous", began.elapsed());
        }
    }
    while let Some(ended) = series.join_next().await {
        ended??;
    }

    let (mut report, usage) = (Report::default(), server.usage()?);
    report.note("results and runs confirmed", shared.1.lock().unwrap().confirmed);
    report.note("server CPU, share of a core", usage.cpu.div_duration_f64(began.elapsed()));
    report.note("server RSS at the end, MiB", usage.resident_kib / 1024.0);
    judge_growth(&samples, &mut report);
    Ok(report)
}

/// Compares the last quarter of the samples with the second, by when the caches have filled.
pub(crate) fn judge_growth(samples_kib: &[f64], report: &mut Report) {
    let median_of_quarter = |index: usize| {
        let length = samples_kib.len() / 4;
        let mut quarter = samples_kib[index * length..][..length].to_vec();
        *quarter.select_nth_unstable_by(length / 2, f64::total_cmp).1
    };
    let (early, late) = (median_of_quarter(1), median_of_quarter(3));
    report.note("anonymous RSS in the last quarter, MiB", late / 1024.0);
    report.at_most("growth since the second quarter, KiB", late - early, MOST_GROWTH_KIB);
}

/// New players race once. In every fourth room they then vanish, and leave it to time out.
async fn hold_race(api: &Api, number: u32, meter: &Mutex<Meter>) -> Result<()> {
    let play = |mut racer: Racer| async move {
        let script = racer.prepare(api).await?;
        racer.race(api, script, meter).await?;
        if number.is_multiple_of(4) { Ok(()) } else { racer.line.leave().await }
    };
    let (_, pair) = open_room(api, number, 2, SONG_SECONDS).await?;
    let Ok([host, guest]) = <[Racer; 2]>::try_from(pair) else { unreachable!("it has two seats") };
    tokio::try_join!(play(host), play(guest)).map(drop)
}
