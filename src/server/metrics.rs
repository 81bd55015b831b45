//! What the server counts, for Prometheus. No label holds users' text.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::store::Condition;

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

pub(super) struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    request_seconds: Family<Labels, Histogram>,
    moves: Family<Labels, Counter>,
    thinking_seconds: Counter<f64, AtomicU64>,
    streams: Gauge,
    store_problems: Gauge,
}

/// Counts a stream for as long as it lives.
pub(super) struct OpenStream(Gauge);

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        let (requests, moves, thinking_seconds, streams, store_problems) = Default::default();
        let mut metrics = Metrics {
            registry: Registry::with_prefix("amerikaner"),
            request_seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_25, 4.0, 9))
            }),
            requests,
            moves,
            thinking_seconds,
            streams,
            store_problems,
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Requests, by route and status", metrics.requests.clone());
        registry.register(
            "request_seconds",
            "The time to an answer's first byte",
            metrics.request_seconds.clone(),
        );
        registry.register("moves", "Moves stored, by who made them", metrics.moves.clone());
        registry.register(
            "thinking_seconds",
            "The time that bots have thought",
            metrics.thinking_seconds.clone(),
        );
        registry.register("streams", "Event streams that are open", metrics.streams.clone());
        registry.register(
            "store_problems",
            "Problems that the store has found",
            metrics.store_problems.clone(),
        );
        metrics
    }

    pub(super) fn answered(&self, route: &str, status: u16, time: Duration) {
        let mut labels = vec![("route", route.to_owned())];
        self.request_seconds.get_or_create(&labels).observe(time.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    pub(super) fn moved(&self, by: &'static str) {
        self.moves.get_or_create(&vec![("by", by.to_owned())]).inc();
    }

    pub(super) fn thought_for(&self, time: Duration) {
        self.thinking_seconds.inc_by(time.as_secs_f64());
    }

    pub(super) fn open_stream(&self) -> OpenStream {
        self.streams.inc();
        OpenStream(self.streams.clone())
    }

    pub(super) fn text(&self, store: &Condition) -> String {
        self.store_problems.set(store.problems.len() as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
