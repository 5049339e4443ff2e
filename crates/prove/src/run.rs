//! What a run found. This is the saved form too, so it holds nothing that may be secret.
//!
//! Times are seconds since the first request, and a request belongs to the moment at which it was due.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Connections, FaultKind, Latency};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub started_at: String,
    pub method: String,
    /// Without credentials or query.
    pub url: String,
    pub rate: u32,
    pub connections: Connections,
    pub http2: bool,
    pub accepted: Vec<u16>,
    pub timeout_seconds: f64,
    /// For how long requests were sent.
    pub seconds: f64,
    pub interrupted: bool,
    pub command: Option<CommandRun>,
    /// The most by which a request was sent late.
    pub longest_lag_seconds: f64,
    #[serde(flatten)]
    pub total: Counts,
    pub keep_alive: Counts,
    pub fresh: Counts,
    pub phases: BTreeMap<Phase, Counts>,
    /// One for each second.
    pub timeline: Vec<Counts>,
    /// For each kind of failure, the system's words for the first.
    pub details: BTreeMap<String, String>,
    /// `None` if no cluster was watched.
    pub events: Option<Vec<Event>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    pub requests: u64,
    pub failed: u64,
    /// By the name of their [`FaultKind`].
    pub failures: BTreeMap<String, u64>,
    pub latency_ms: Option<Latency>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Baseline,
    Command,
    Tail,
    /// The whole of a run without a command.
    Load,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandRun {
    /// Only its first words: flags may hold credentials.
    pub name: String,
    /// `None` if it was never started.
    pub started: Option<f64>,
    pub ended: Option<f64>,
    /// `None` also if a signal ended it.
    pub exit_code: Option<i32>,
}

/// A change in the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub at: f64,
    pub object: String,
    pub state: String,
}

/// The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Verdict")]
pub enum RunVerdict {
    Interrupted,
    NoLoad,
    /// No request of the baseline succeeded, so the command was not run.
    BaselineFailed,
    RequestsFailed,
    /// All that failed were never sent.
    LoadIncomplete,
    CommandFailed,
    Proved,
}

impl Run {
    pub fn verdict(&self) -> RunVerdict {
        let unsent = self.total.of(&FaultKind::Unsent.to_string());
        match &self.command {
            _ if self.interrupted => RunVerdict::Interrupted,
            _ if self.total.requests <= unsent => RunVerdict::NoLoad,
            Some(command) if command.started.is_none() => RunVerdict::BaselineFailed,
            _ if self.total.failed > unsent => RunVerdict::RequestsFailed,
            _ if unsent > 0 => RunVerdict::LoadIncomplete,
            Some(command) if command.exit_code != Some(0) => RunVerdict::CommandFailed,
            _ => RunVerdict::Proved,
        }
    }

    /// The seconds in which a request failed.
    pub fn failing_seconds(&self) -> impl Iterator<Item = usize> {
        self.timeline.iter().enumerate().filter(|(_, counts)| counts.failed > 0).map(|(second, _)| second)
    }
}

impl Counts {
    /// How many failures were of this kind.
    pub fn of(&self, kind: &str) -> u64 {
        self.failures.get(kind).copied().unwrap_or(0)
    }
}

/// To the millisecond, which keeps saved runs short.
pub fn seconds(time: std::time::Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
