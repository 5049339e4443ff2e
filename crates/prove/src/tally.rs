//! Counts samples as they come.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::fault::{Fault, FaultKind};
use crate::latency::Histogram;
use crate::run::{Counts, Phase};

pub(crate) struct Sample {
    pub second: usize,
    pub phase: Phase,
    pub is_fresh: bool,
    /// From when it was due until it was sent, and until it ended.
    pub lag: Duration,
    pub latency: Duration,
    pub fault: Option<Fault>,
}

#[derive(Default)]
pub(crate) struct Counter {
    pub counts: Counts,
    times: Histogram,
}

impl Counter {
    fn add(&mut self, sample: &Sample) {
        self.counts.requests += 1;
        let kind = sample.fault.as_ref().map(|fault| fault.kind);
        if let Some(kind) = kind {
            self.counts.failed += 1;
            *self.counts.failures.entry(kind.to_string()).or_default() += 1;
        }
        if kind != Some(FaultKind::Unsent) {
            self.times.add(sample.latency);
        }
    }

    pub fn read(&self) -> Counts {
        Counts { latency_ms: self.times.latency().or(self.counts.latency_ms), ..self.counts.clone() }
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    rate: u64,
    pub total: Counter,
    pub keep_alive: Counter,
    pub fresh: Counter,
    pub phases: BTreeMap<Phase, Counter>,
    pub timeline: Vec<Counter>,
    pub details: BTreeMap<String, String>,
    pub longest_lag: Duration,
}

impl Tally {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate.into(), ..Self::default() }
    }

    pub fn add(&mut self, sample: Sample) {
        self.total.add(&sample);
        if sample.is_fresh { &mut self.fresh } else { &mut self.keep_alive }.add(&sample);
        self.phases.entry(sample.phase).or_default().add(&sample);
        self.timeline.resize_with(self.timeline.len().max(sample.second + 1), Counter::default);
        let second = &mut self.timeline[sample.second];
        second.add(&sample);
        // A complete second gives up its histogram, or a long run would fill the memory.
        if second.counts.requests == self.rate {
            *second = Counter { counts: second.read(), times: Histogram::default() };
        }
        self.longest_lag = self.longest_lag.max(sample.lag);
        if let Some(Fault { kind, detail: Some(detail) }) = sample.fault {
            self.details.entry(kind.to_string()).or_insert(detail);
        }
    }
}
