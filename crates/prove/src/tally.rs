//! Counts outcomes as they come.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::fault::{Fault, FaultKind};
use crate::latency::Histogram;
use crate::run::{Counts, Phase};

pub(crate) struct Outcome {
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
    fn add(&mut self, outcome: &Outcome) {
        self.counts.requests += 1;
        let kind = outcome.fault.as_ref().map(|fault| fault.kind);
        if let Some(kind) = kind {
            self.counts.failed += 1;
            *self.counts.failures.entry(kind.to_string()).or_default() += 1;
        }
        if kind != Some(FaultKind::Unsent) {
            self.times.add(outcome.latency);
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

    pub fn add(&mut self, outcome: Outcome) {
        self.total.add(&outcome);
        if outcome.is_fresh { &mut self.fresh } else { &mut self.keep_alive }.add(&outcome);
        self.phases.entry(outcome.phase).or_default().add(&outcome);
        self.timeline.resize_with(self.timeline.len().max(outcome.second + 1), Counter::default);
        let second = &mut self.timeline[outcome.second];
        second.add(&outcome);
        // A complete second gives up its histogram, or a long run would fill the memory.
        if second.counts.requests == self.rate {
            *second = Counter { counts: second.read(), times: Histogram::default() };
        }
        self.longest_lag = self.longest_lag.max(outcome.lag);
        if let Some(Fault { kind, detail: Some(detail) }) = outcome.fault {
            self.details.entry(kind.to_string()).or_insert(detail);
        }
    }
}
