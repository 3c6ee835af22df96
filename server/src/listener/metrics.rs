//! Counters for Prometheus. No label's value is a client's choice, so the series are bounded.

use std::time::Duration;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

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

/// What is counted as it happens.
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

    /// Adds these counters to a report.
    pub(crate) fn register(&self, registry: &mut Registry) {
        registry.register("http_requests", "Requests answered", self.requests.clone());
        let help = "Time from a request's headers to its reply's";
        registry.register("http_request_duration_seconds", help, self.durations.clone());
        let help = "Connections turned away at a limit";
        registry.register("http_refused_connections", help, self.refused_connections.clone());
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
