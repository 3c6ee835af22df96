//! A run's figures, and the targets that they are held to.

use std::fmt;

use super::meter::Figures;

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) value: f64,
    /// The target in words, and whether it is met.
    target: Option<(String, bool)>,
}

impl Report {
    pub(super) fn note(&mut self, name: &'static str, value: impl Into<f64>) {
        self.rows.push(Row { name, value: value.into(), target: None });
    }

    pub(super) fn at_most(&mut self, name: &'static str, value: f64, most: f64) {
        let target = Some((format!("at most {most}"), value <= most));
        self.rows.push(Row { name, value, target });
    }

    pub(super) fn at_least(&mut self, name: &'static str, value: f64, least: f64) {
        let target = Some((format!("at least {least}"), value >= least));
        self.rows.push(Row { name, value, target });
    }

    /// What every measured stretch shows. A generator that fell behind would flatter the server,
    /// so the rate is a target too.
    pub(super) fn of(figures: &Figures, most_p99_ms: f64) -> Self {
        let mut report = Self::default();
        report.note("racers", figures.racers);
        let rate = figures.batches_per_s / f64::from(figures.racers);
        report.at_least("batches a second per racer", rate, 9.9);
        report.note("server CPU per batch, µs", figures.server_cpu_us_per_batch);
        report.note("server RSS, MiB", figures.server_rss_mib);
        report.note("relay delay p50, ms", figures.relay_p50_ms);
        report.at_most("relay delay p99, ms", figures.relay_p99_ms, most_p99_ms);
        report
    }

    pub(crate) fn missed(&self) -> Vec<&'static str> {
        let missed = self.rows.iter().filter(|row| matches!(row.target, Some((_, false))));
        missed.map(|row| row.name).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Row { name, value, target } in &self.rows {
            write!(f, "{name:<44}{:>10}", (value * 100.0).round() / 100.0)?;
            if let Some((target, is_met)) = target {
                write!(f, "   {} ({target})", if *is_met { "met" } else { "MISSED" })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
