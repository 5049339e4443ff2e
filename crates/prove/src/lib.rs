//! Sends steady HTTP load while a command runs, and counts what fails. It knows nothing of Kubernetes.

mod client;
mod command;
mod conduct;
mod dial;
mod error;
mod fault;
mod latency;
mod load;
mod request;
mod run;
pub mod saved;
mod system;
mod tally;
mod tls;

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use error::Error;
pub use fault::FaultKind;
pub use latency::Latency;
pub use request::Request;
pub use run::{CommandRun, Counts, Event, Phase, Run, RunVerdict, seconds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tls::Trust;

pub struct Plan {
    pub request: Request,
    /// Requests a second.
    pub rate: NonZeroU32,
    pub span: Span,
    pub connections: Connections,
    pub http2: bool,
    /// For one request, from connecting to the end of the body.
    pub timeout: Duration,
    /// Statuses that succeed, besides 2xx.
    pub accepted: Vec<u16>,
    pub trust: Trust,
    /// `HOST:PORT`, in place of the URL's.
    pub connect_to: Option<String>,
}

pub enum Span {
    Duration(Duration),
    Command { words: Vec<OsString>, baseline: Duration, tail: Duration },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Connections {
    /// Every other request has a fresh connection.
    Mixed,
    KeepAlive,
    Fresh,
}

/// A terminal that shows the run as it goes.
pub trait Screen: Send + Sync {
    /// Called by the loop that keeps the rate, so it must not block.
    fn progress(&self, progress: Progress);
    fn command_printed(&self, bytes: &[u8]);
}

pub struct Progress {
    pub phase: Phase,
    pub elapsed: Duration,
    /// Of this phase, where that is known.
    pub left: Option<Duration>,
    /// Requests that have not ended.
    pub waiting: u64,
    pub counts: Counts,
}

/// Gives the run and the moment from which its times count. Blocks, and takes over SIGINT and SIGTERM for good.
pub fn prove(plan: &Plan, screen: Option<Arc<dyn Screen>>) -> Result<(Run, Instant), Error> {
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let outcome = runtime.block_on(conduct::conduct(plan, screen));
    // Dropping it would wait for a name lookup that hangs.
    runtime.shutdown_background();
    outcome.map(|(run, began)| (run, began.into_std()))
}
