//! Will replacing these nodes finish, and at what cost to the workloads?

use std::cmp::Reverse;

use rayon::prelude::*;
use whatif_model::{Cluster, NodeId, Owner, Seconds, Warning};

use crate::controllers::karpenter;
use crate::controllers::upgrade::{self, Upgrader};
pub use crate::controllers::upgrade::{Pace, Provider};
use crate::hypothetical::NodeTemplate;
use crate::node_data::{self, NodeData};
pub use crate::replacement::{NodeResult, NodeUpgrade};
use crate::report::Report;
use crate::report::{Imbalance, imbalance};
use crate::{Halt, World};

#[derive(Clone, Debug)]
pub struct UpgradeReport {
    /// It completes if every node is upgraded without forcing a pod.
    pub report: Report,
    /// In the order in which they were drained.
    pub nodes: Vec<NodeUpgrade>,
    /// How many the real upgrade gets through. A pool stops at its first that is stuck, where the simulation goes on.
    pub replaced: usize,
    /// Workloads whose grace period is longer than the drain timeout, with their pods' longest and that timeout.
    pub long_graces: Vec<(Owner, Seconds, Seconds)>,
    pub imbalances: Vec<Imbalance>,
}

/// Nodes that are upgraded at one pace.
#[derive(Clone, Debug)]
pub struct Stage {
    pub nodes: Vec<NodeId>,
    pub pace: Pace,
    /// Karpenter replaces them as drifted, with what their pods need. The pace only describes that.
    pub by_drift: bool,
}

impl Stage {
    /// Each node is replaced with a copy of itself.
    pub fn new(nodes: &[NodeId], pace: &Pace) -> Self {
        Self { nodes: nodes.to_vec(), pace: pace.clone(), by_drift: false }
    }
}

/// One stage after another, and last those that drift, all at once. Copies are on the machine `to` if there is one.
/// Leaves `world` as the upgrade leaves it.
pub fn upgrade(world: &mut World, stages: &[Stage], to: Option<&NodeTemplate>) -> Result<UpgradeReport, Halt> {
    let (data, mut long_graces) = (node_data::by_node(world.cluster()), Vec::new());
    for Stage { nodes, pace, .. } in stages {
        for (node, data) in data.iter().filter(|(node, _)| nodes.contains(node)) {
            let is_at_stake = !pace.in_place || data.contains(&NodeData::StorageOwner);
            world.warn(node_data::warning(world.cluster(), *node, data).filter(|_| is_at_stake));
        }
        long_graces.extend(pace.drain_timeout.into_iter().flat_map(|it| graces_over(world.cluster(), nodes, it)));
    }
    world.expect_to_empty(stages.iter().flat_map(|stage| &stage.nodes));
    long_graces.sort_by_cached_key(|(workload, grace, limit)| (workload.clone(), Reverse(*grace), *limit));
    long_graces.dedup_by(|a, b| a.0 == b.0);
    let (drifting, paced): (Vec<_>, Vec<_>) = stages.iter().partition(|stage| stage.by_drift);
    let (mut nodes, mut replaced, mut seconds) = (Vec::new(), 0, 0);
    for stage in paced {
        crate::controllers::jobs::run_out(world, &stage.nodes);
        upgrade::start(world, &stage.nodes, &stage.pace, to);
        world.settle()?;
        let done = world.with(|upgrader: &mut Upgrader, _| upgrader.nodes().to_vec());
        seconds = world.with(|upgrader: &mut Upgrader, world| upgrader.finished().unwrap_or(world.elapsed()));
        replaced += replaced_of(&done, &stage.pace);
        nodes.extend(done);
    }
    if !drifting.is_empty() {
        let ids: Vec<NodeId> = drifting.iter().flat_map(|stage| stage.nodes.iter().copied()).collect();
        crate::autoscalers::Autoscaler::Karpenter.note_unread_kinds(world);
        crate::controllers::jobs::run_out(world, &ids);
        karpenter::mark_drifted(world, &ids);
        world.settle()?;
        let done = karpenter::drifted(world);
        seconds = done.iter().map(|node| node.ended).fold(seconds, Seconds::max);
        replaced += done.iter().filter(|node| node.result != NodeResult::Stuck).count();
        nodes.extend(done);
    }
    let mut report = Report { seconds, ..Report::of(world) };
    report.completes = nodes.iter().all(|node| node.result == NodeResult::Upgraded);
    report.warnings.push(Warning::UpgradeNotChecked);
    let workloads = report.workloads.par_iter().map(|health| &health.workload);
    let imbalances = workloads.filter_map(|workload| imbalance(world.start(), world.cluster(), workload)).collect();
    Ok(UpgradeReport { report, nodes, replaced, long_graces, imbalances })
}

fn replaced_of(nodes: &[NodeUpgrade], pace: &Pace) -> usize {
    let is_done = |it: &&NodeUpgrade| it.result != NodeResult::Stuck;
    let stop = nodes.iter().filter(|it| !is_done(it)).map(|it| it.ended).min();
    match pace.drain_timeout {
        Some(_) => nodes.iter().filter(is_done).filter(|it| stop.is_none_or(|stop| it.started < stop)).count(),
        // A drain that hangs with no timeout ends in the simulation as soon as nothing else happens.
        None => nodes.iter().take_while(is_done).count(),
    }
}

fn graces_over(cluster: &Cluster, nodes: &[NodeId], limit: Seconds) -> Vec<(Owner, Seconds, Seconds)> {
    let pods = nodes.par_iter().flat_map_iter(|node| cluster.pods.resolve(cluster.pods.on_node(*node)));
    let pods = pods.filter(|(_, pod)| pod.spec.grace() > limit && pod.is_movable());
    pods.map(|(_, pod)| (cluster.workloads.of_pod(pod), pod.spec.grace(), limit)).collect()
}
