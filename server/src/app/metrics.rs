//! The report that Prometheus reads: the listener's counters, and each feature's present load.

use std::fmt;

use prometheus_client::encoding::text;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::App;

pub(super) fn report(app: &App) -> Result<String, fmt::Error> {
    let (addresses, mut registry) = (&app.addresses, Registry::with_prefix("pulsegrid"));
    app.gate.metrics.register(&mut registry);
    for (name, help, level) in [
        ("http_connections", "Open HTTP connections", addresses.connections.taken()),
        ("http_large_requests", "Uploads and long runs under way", addresses.large_bodies.taken()),
        ("rooms", "Open rooms", app.rooms.count()),
        ("draining", "1 while the node lets its last races finish", app.rooms.is_draining().into()),
        ("sockets", "Open WebSockets", addresses.sockets.taken()),
    ] {
        registry.register(name, help, ConstGauge::new(level as i64));
    }
    let jobs = Family::<[(&str, &str); 1], Gauge>::default();
    for (queue, workers) in [
        ("uploads", &app.songs.analysts),
        ("runs", &app.courses.workers),
        ("charts", &app.songs.generators),
        ("long_charts", &app.courses.charts.long_song_workers),
        ("replays", &app.replays.workers),
        ("passwords", &app.accounts.hashers),
    ] {
        jobs.get_or_create(&[("queue", queue)]).set(workers.jobs() as i64);
    }
    registry.register("jobs", "Jobs running or waiting for a core", jobs);

    let mut report = String::new();
    text::encode(&mut report, &registry).map(|()| report)
}
