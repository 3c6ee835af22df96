//! What the racers saw, and what it cost the server.

use std::time::Duration;

use serde::Deserialize;

use super::process::Usage;

#[derive(Default)]
pub(super) struct Meter {
    /// Players who have their place in a room and, if they are to race, their run.
    pub(super) seated: u32,
    /// Racers who have sent their first batch.
    pub(super) started: u32,
    /// Racers whose result and run the server has stored, both with their score.
    pub(super) confirmed: u32,
    /// Batches that racers have sent.
    pub(super) sent: u32,
    /// For each batch and rival, the microseconds from its sending to the rival's having read it.
    pub(super) delays: Vec<u32>,
    /// In those batches.
    pub(super) moves: usize,
    pub(super) judgments: usize,
}

/// A stretch of time in which every racer races. A peer prints the same fields.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Figures {
    pub(super) racers: u32,
    pub(super) batches_per_s: f64,
    pub(super) server_cpu_us_per_batch: f64,
    pub(super) server_kib_per_racer: f64,
    pub(super) server_rss_mib: f64,
    pub(super) relay_p50_ms: f64,
    pub(super) relay_p99_ms: f64,
}

impl Figures {
    /// From the server's usage with nobody connected, and at each end of the stretch.
    pub(super) fn new(
        racers: u32,
        [idle, before, after]: [Usage; 3],
        length: Duration,
        rivals: u32,
        delays: &[u32],
    ) -> Self {
        let batches = delays.len() as f64 / f64::from(rivals);
        Self {
            racers,
            batches_per_s: batches / length.as_secs_f64(),
            server_cpu_us_per_batch: (after.cpu - before.cpu).as_micros() as f64 / batches,
            server_kib_per_racer: (after.resident_kib - idle.resident_kib) / f64::from(racers),
            server_rss_mib: after.resident_kib / 1024.0,
            relay_p50_ms: percentile_ms(delays, 50),
            relay_p99_ms: percentile_ms(delays, 99),
        }
    }

    /// The share of one core that the server used.
    pub(super) fn cores(&self) -> f64 {
        self.server_cpu_us_per_batch * self.batches_per_s / 1e6
    }
}

/// Not a number if there are no delays, which meets no target.
pub(super) fn percentile_ms(delays: &[u32], percent: usize) -> f64 {
    if delays.is_empty() {
        return f64::NAN;
    }
    let rank = delays.len() * percent / 100;
    f64::from(*delays.to_vec().select_nth_unstable(rank).1) / 1000.0
}
