//! What a simulation came to, read from its trace. Every question about a change answers with a [`Report`].

mod results;
mod unschedulable;
mod workloads;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use results::{Outcome, PodProblem, PodResult};
pub(crate) use unschedulable::Depth;
pub use unschedulable::Unschedulable;
use whatif_model::{Owner, Pod, Seconds, Warning};
pub use workloads::Health;

use crate::World;
use crate::drain::Drain;

/// Fewer pods or workloads than this are quicker to report on than to hand over.
const WORTH_A_THREAD: usize = 500;

#[derive(Clone, Debug)]
pub struct Report {
    /// The real command would return successfully.
    pub completes: bool,
    /// Until the last drain ends; with no drain, until the last pod changes.
    pub seconds: Seconds,
    /// Until the last pod changes.
    pub settled_seconds: Seconds,
    /// Each workload that the change touched, by name.
    pub workloads: Vec<Health>,
    /// By workload, then by name.
    pub pods: Vec<PodResult>,
    /// The first pod of each workload that preempted others, from a world that is [`World::keeping_scenes`].
    pub preemptors: BTreeMap<Owner, (Arc<Pod>, Arc<Unschedulable>)>,
    pub warnings: Vec<Warning>,
}

impl Report {
    /// It completes, no running pod is lost, and no workload ends worse off.
    pub fn is_ok(&self) -> bool {
        self.completes
            && self.pods.iter().all(|result| result.outcome != Outcome::Lost)
            && self.workloads.iter().all(Health::is_ok)
    }
}

impl World {
    /// For a world that has settled.
    pub fn report(&self) -> Report {
        let mut report = self.verdict();
        self.diagnose(&mut report.pods);
        report
    }

    /// Makes a full report of a verdict whose pods a question has added to or taken from.
    pub fn complete(&self, report: &mut Report) {
        results::sort(&mut report.pods);
        report.workloads = self.health(&report.pods);
        report
            .workloads
            .retain(|health| report.pods.binary_search_by(|result| result.workload.cmp(&health.workload)).is_ok());
        self.diagnose(&mut report.pods);
    }

    /// [`Self::report`] without the scheduler's messages, which take a pass over all nodes for each shape of Pending pod.
    pub fn verdict(&self) -> Report {
        let pods = self.results();
        let settled_seconds = self.trace.last().map_or(0, |event| event.at);
        let drained = self.drains().iter().flat_map(|drain| &drain.nodes).filter_map(|node| Some(node.ending?.1)).max();
        let mut warnings: Vec<Warning> = self.warnings().cloned().collect();
        warnings.extend(self.webhook_outages());
        Report {
            completes: self.drains().iter().all(Drain::completes),
            seconds: drained.unwrap_or(settled_seconds),
            settled_seconds,
            workloads: self.health(&pods),
            pods,
            preemptors: self.queue.preemptors.clone(),
            warnings,
        }
    }
}
