//! Another server's figures under the same load, from a program that measures it.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::meter::Figures;
use super::report::Report;

/// The most of a peer's CPU per batch that the server may use.
const CPU_SHARE: f64 = 0.33;
/// The same for memory per racer.
const MEMORY_SHARE: f64 = 0.5;

/// Runs `program RACERS SECONDS`, whose last line of output is its figures as JSON.
pub(super) fn measure(program: &Path, racers: u32, seconds: u16) -> Result<Figures> {
    let mut command = Command::new(program);
    command.args([racers.to_string(), seconds.to_string()]).stderr(Stdio::inherit());
    let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(output.status.success(), "the peer failed with {}", output.status);
    let line = str::from_utf8(&output.stdout)?.lines().last().unwrap_or_default();
    let figures: Figures = serde_json::from_str(line).context("cannot read the peer's figures")?;
    ensure!(figures.racers == racers, "the peer had {} racers, not {racers}", figures.racers);
    Ok(figures)
}

pub(super) fn compare(own: &Figures, peer: &Figures, report: &mut Report) {
    report.note("peer: batches a second per racer", peer.batches_per_s / f64::from(peer.racers));
    report.note("peer: CPU per batch, µs", peer.server_cpu_us_per_batch);
    report.note("peer: RSS per racer, KiB", peer.server_kib_per_racer);
    report.note("peer: relay delay p50, ms", peer.relay_p50_ms);
    report.note("peer: relay delay p99, ms", peer.relay_p99_ms);
    let cpu = own.server_cpu_us_per_batch / peer.server_cpu_us_per_batch;
    report.at_most("share of the peer's CPU", cpu, CPU_SHARE);
    let memory = own.server_kib_per_racer / peer.server_kib_per_racer;
    report.at_most("share of the peer's memory", memory, MEMORY_SHARE);
}
