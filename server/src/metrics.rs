//! Counters for Prometheus. No label's value is a client's choice, so the series are bounded.

use std::fmt;
use std::time::Duration;

use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::app::App;

/// From a cached read to a long song's analysis.
const SECONDS: [f64; 9] = [0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 60.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    method: &'static str,
    route: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Reply {
    status: u16,
    #[prometheus(flatten)]
    route: Route,
}

/// What is counted as it happens. [`report`] names each, and adds what can be read at any time.
pub(crate) struct Metrics {
    requests: Family<Reply, Counter>,
    durations: Family<Route, Histogram, fn() -> Histogram>,
    pub(crate) refused_connections: Counter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            refused_connections: Counter::default(),
        }
    }

    pub(crate) fn count_request(
        &self,
        method: &'static str,
        route: &str,
        status: u16,
        took: Duration,
    ) {
        let reply = Reply { status, route: Route { method, route: route.into() } };
        self.requests.get_or_create(&reply).inc();
        self.durations.get_or_create(&reply.route).observe(took.as_secs_f64());
    }
}

pub(crate) fn report(app: &App) -> Result<String, fmt::Error> {
    let App { metrics, addresses, .. } = app;
    let mut registry = Registry::with_prefix("pulsegrid");
    registry.register("http_requests", "Requests answered", metrics.requests.clone());
    let help = "Time from a request's headers to its reply's";
    registry.register("http_request_duration_seconds", help, metrics.durations.clone());
    let help = "Connections turned away at a limit";
    registry.register("http_refused_connections", help, metrics.refused_connections.clone());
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
        ("uploads", &app.analysts),
        ("runs", &app.workers),
        ("charts", &app.charts.workers),
        ("long_charts", &app.charts.long_song_workers),
        ("replays", &app.replayers),
        ("passwords", &app.hashers),
    ] {
        jobs.get_or_create(&[("queue", queue)]).set(workers.jobs() as i64);
    }
    registry.register("jobs", "Jobs running or waiting for a core", jobs);

    let mut report = String::new();
    text::encode(&mut report, &registry).map(|()| report)
}
