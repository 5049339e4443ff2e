//! What a simulation came to, read from its trace. Every question about a change answers with a [`Report`].

mod messages;
mod part;
mod pod_result;
mod quorum;
mod results;
mod spread;
mod webhooks;
mod workloads;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
pub use messages::diagnose;
pub(crate) use messages::diagnose_to;
pub(crate) use part::Part;
pub use pod_result::{Outcome, PodProblem, PodResult};
pub use quorum::LostQuorum;
use rayon::prelude::*;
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
        self.workloads = workloads::health(world, &Part::whole(world), &self.pods);
        self.workloads
            .retain(|health| self.pods.binary_search_by(|result| result.workload.cmp(&health.workload)).is_ok());
        diagnose(world, &mut self.pods);
    }

    /// [`Self::of`] without the scheduler's messages, which take a pass over all nodes for each shape of Pending pod.
    pub fn undiagnosed(world: &World) -> Self {
        let (pods, workloads) =
            if Part::are_worth_it(world) { read_in_parts(world) } else { read(world, &Part::whole(world)) };
        let settled_seconds = world.trace().last().map_or(0, |event| event.at);
        let drained =
            world.status.drains.iter().flat_map(|drain| &drain.nodes).filter_map(|node| Some(node.ending?.1)).max();
        let mut warnings: Vec<Warning> = world.warnings().cloned().collect();
        warnings.extend(webhooks::webhook_outages(world));
        Self {
            completes: world.status.drains.iter().all(Drain::completes),
            seconds: drained.unwrap_or(settled_seconds),
            settled_seconds,
            workloads,
            pods,
            preemptors: world.controller::<KubeScheduler>().map(|it| it.preemptors.clone()).unwrap_or_default(),
            new_nodes: world.status.growth.new_nodes.clone(),
            machines: Machines::added(&world.start, &world.cluster),
            warnings,
        }
    }
}

fn read(world: &World, part: &Part<'_>) -> (Vec<PodResult>, Vec<Health>) {
    let pods = results::results(world, part);
    let workloads = workloads::health(world, part, &pods);
    (pods, workloads)
}

fn read_in_parts(world: &World) -> (Vec<PodResult>, Vec<Health>) {
    /// The results of so many parts wait to be joined, where those of all would double the memory.
    const AT_ONCE: usize = 16;
    // Most pods have four events or more, and memory that is never written costs nothing.
    let (mut pods, mut workloads) = (Vec::with_capacity(world.trace().len() / 4), Vec::new());
    for parts in &Part::by_namespace(world, |_| true).into_iter().chunks(AT_ONCE) {
        for (own_pods, own_workloads) in parts
            .collect_vec()
            .into_par_iter()
            .inspect(Part::prefetch)
            .map(|part| read(world, &part))
            .collect::<Vec<_>>()
        {
            pods.extend(own_pods);
            workloads.extend(own_workloads);
        }
    }
    (pods, workloads)
}

#[cfg(test)]
mod tests {
    use whatif_scheduler::Scheduler;

    use super::*;
    use crate::controllers::node_lifecycle::{Failure, fail};
    use crate::drain::DrainOptions;

    #[test]
    fn a_trace_reads_the_same_in_parts_as_whole() {
        for name in whatif_load::demo::NAMES {
            let cluster = whatif_load::demo::cluster(name, None).unwrap();
            let (mut world, nodes) =
                (crate::simulate(&cluster, Scheduler::default()), cluster.nodes.ids().collect_vec());
            let (lost, drained) = nodes[nodes.len() / 2..].split_at(1);
            fail(&mut world, &Failure { nodes: lost.to_vec(), ..Failure::default() });
            world.start_drain(drained, DrainOptions::default());
            for workload in cluster.workloads.sorted().into_iter().filter(|it| it.owner.is_none()).step_by(3) {
                world.scale(&workload.key, workload.replicas() + 2);
            }
            world.settle().unwrap();
            assert!(Part::by_namespace(&world, |_| true).len() > 1, "{name}");
            let (whole, in_parts) = (read(&world, &Part::whole(&world)), read_in_parts(&world));
            assert!(whole.0.len() > 5, "{name}");
            assert_eq!(format!("{whole:#?}"), format!("{in_parts:#?}"), "{name}");
        }
    }
}
