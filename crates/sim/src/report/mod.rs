//! What a simulation came to, read from its trace. Every question about a change answers with a [`Report`].

mod messages;
mod pod_result;
mod quorum;
mod results;
mod spread;
mod webhooks;
mod workloads;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use messages::diagnose;
pub(crate) use messages::diagnose_to;
pub use pod_result::{Outcome, PodProblem, PodResult};
pub use quorum::LostQuorum;
pub(crate) use results::result_of_untouched;
pub use spread::{Imbalance, Skew, imbalance};
use whatif_model::{Owner, Pod, Seconds, Warning};
pub use workloads::{Health, desired_pods};

use crate::World;
use crate::controllers::scheduler::KubeScheduler;
use crate::cost::Machines;
use crate::drain::Drain;
pub use crate::unschedulable::Unschedulable;

/// Fewer pods or workloads than this are quicker to report on than to hand over.
pub const WORTH_A_THREAD: usize = 500;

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
    /// The first pod of each workload that preempted others, from a world that keeps scenes.
    pub preemptors: BTreeMap<Owner, (Arc<Pod>, Arc<Unschedulable>)>,
    /// Those that autoscalers added, in order.
    pub new_nodes: Vec<crate::growth::NewNode>,
    /// All that came, less those that went.
    pub machines: Machines,
    pub warnings: Vec<Warning>,
}

impl Report {
    /// It completes, no running pod is lost, and no workload ends worse off.
    pub fn is_ok(&self) -> bool {
        self.completes
            && self.pods.iter().all(|result| result.outcome != Outcome::Lost)
            && self.workloads.iter().all(Health::is_ok)
    }

    /// The results of one workload's pods.
    pub fn pods_of(&self, workload: &Owner) -> &[PodResult] {
        results::of_workload(&self.pods, workload)
    }

    /// For a world that has settled.
    pub fn of(world: &World) -> Self {
        let mut report = Self::undiagnosed(world);
        diagnose(world, &mut report.pods);
        report
    }

    /// Finishes an undiagnosed report whose pods a question has added to or taken from.
    pub(crate) fn complete(&mut self, world: &World) {
        results::sort(&mut self.pods);
        self.workloads = workloads::health(world, &self.pods);
        self.workloads
            .retain(|health| self.pods.binary_search_by(|result| result.workload.cmp(&health.workload)).is_ok());
        diagnose(world, &mut self.pods);
    }

    /// [`Self::of`] without the scheduler's messages, which take a pass over all nodes for each shape of Pending pod.
    pub fn undiagnosed(world: &World) -> Self {
        let pods = results::results(world);
        let settled_seconds = world.trace().last().map_or(0, |event| event.at);
        let drained =
            world.status.drains.iter().flat_map(|drain| &drain.nodes).filter_map(|node| Some(node.ending?.1)).max();
        let mut warnings: Vec<Warning> = world.warnings().cloned().collect();
        warnings.extend(webhooks::webhook_outages(world));
        Self {
            completes: world.status.drains.iter().all(Drain::completes),
            seconds: drained.unwrap_or(settled_seconds),
            settled_seconds,
            workloads: workloads::health(world, &pods),
            pods,
            preemptors: world.controller::<KubeScheduler>().map(|it| it.preemptors.clone()).unwrap_or_default(),
            new_nodes: world.status.growth.new_nodes.clone(),
            machines: Machines::added(&world.start, &world.cluster),
            warnings,
        }
    }
}
