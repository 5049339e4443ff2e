//! Will replacing these nodes finish, and at what cost to the workloads?

use std::collections::BTreeMap;

use whatif_model::{Cluster, NodeId, Owner, Seconds, Warning};

use crate::autoscalers::movable_pods;
use crate::controllers::upgrade::{self, Upgrader};
pub use crate::controllers::upgrade::{NodeResult, NodeUpgrade, Pace, Provider};
use crate::hypothetical::NodeTemplate;
use crate::node_data::{self, NodeData};
use crate::report::Report;
use crate::report::{Imbalance, imbalance};
use crate::{Halt, World};

#[derive(Clone, Debug)]
pub struct UpgradeReport {
    /// It completes if every node is upgraded without forcing a pod.
    pub report: Report,
    /// In the order in which they were drained.
    pub nodes: Vec<NodeUpgrade>,
    /// Workloads whose grace period is longer than the drain timeout.
    pub long_graces: Vec<(Owner, Seconds)>,
    pub imbalances: Vec<Imbalance>,
}

/// Replaces `nodes` in their order, each with a copy of itself, on the machine `to` if there is one. Leaves `world` as
/// the upgrade leaves it.
pub fn upgrade(
    world: &mut World,
    nodes: &[NodeId],
    pace: &Pace,
    to: Option<&NodeTemplate>,
) -> Result<UpgradeReport, Halt> {
    for (node, data) in node_data::by_node(world.cluster()).iter().filter(|(node, _)| nodes.contains(node)) {
        let is_at_stake = !pace.in_place || data.contains(&NodeData::StorageOwner);
        world.warn(node_data::warning(world.cluster(), *node, data).filter(|_| is_at_stake));
    }
    let long_graces = pace.drain_timeout.map_or_else(Vec::new, |limit| graces_over(world.cluster(), nodes, limit));
    crate::controllers::jobs::run_out(world, nodes);
    upgrade::start(world, nodes, pace, to);
    world.settle()?;
    let nodes = world.with(|upgrader: &mut Upgrader, _| upgrader.nodes().to_vec());
    let seconds = world.with(|upgrader: &mut Upgrader, world| upgrader.finished().unwrap_or(world.elapsed()));

    let mut report = Report { seconds, ..Report::of(world) };
    report.completes = nodes.iter().all(|node| node.result == NodeResult::Upgraded);
    report.warnings.push(Warning::UpgradeNotChecked);
    let workloads = report.workloads.iter().map(|health| &health.workload);
    let imbalances = workloads.filter_map(|workload| imbalance(world.start(), world.cluster(), workload)).collect();
    Ok(UpgradeReport { report, nodes, long_graces, imbalances })
}

fn graces_over(cluster: &Cluster, nodes: &[NodeId], limit: Seconds) -> Vec<(Owner, Seconds)> {
    let pods = nodes.iter().flat_map(|node| movable_pods(cluster, *node)).filter(|(_, pod)| pod.spec.grace() > limit);
    let graces: BTreeMap<_, _> = pods.map(|(_, pod)| (cluster.workloads.of_pod(pod), pod.spec.grace())).collect();
    graces.into_iter().collect()
}
