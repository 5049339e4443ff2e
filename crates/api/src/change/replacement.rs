//! Nodes that are replaced, by an upgrade or by drift, and what holds them up.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use whatif_model::Seconds;
use whatif_model::{Cluster, Pod};
use whatif_remedy::Cause;
use whatif_sim::Denial;
use whatif_sim::autoscalers::Rule;
use whatif_sim::drain::{Block, PodState};
pub use whatif_sim::replacement::NodeResult;
use whatif_sim::replacement::NodeUpgrade;
use whatif_sim::report::Unschedulable;
use whatif_sim::report::{Outcome, PodProblem, Report};

use super::{Finding, Topic, Why, holds};
use crate::Name;
use crate::words::{self, count};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpgradedNode {
    pub name: Name,
    /// The new node. Null for one that is rebooted, or whose pods fit on the others.
    pub successor: Option<Name>,
    pub result: NodeResult,
    /// When its drain starts.
    pub starts_at: Seconds,
    /// Until it is gone, or given up on.
    pub seconds: Seconds,
    /// The pods that would not leave, as `namespace/name`.
    pub held_by: Vec<String>,
}

impl From<&NodeUpgrade> for UpgradedNode {
    fn from(node: &NodeUpgrade) -> Self {
        let pods = node.blocked.iter().map(|it| &it.pod).chain(node.holds.iter().filter_map(|hold| hold.pod.as_ref()));
        Self {
            name: Name::from(&node.name),
            successor: node.successor.as_ref().map(Name::from),
            result: node.result,
            starts_at: node.started,
            seconds: node.ended - node.started,
            held_by: pods.map(|pod| pod.key.to_string()).sorted().collect(),
        }
    }
}

/// Each node's own pods go and come with it, which is no news.
pub(crate) fn drop_routine(report: &mut Report) {
    report.pods.retain(|result| {
        let is_routine = matches!(result.outcome, Outcome::Removed | Outcome::Placed | Outcome::Stays);
        !(is_routine && result.problem.is_none() && (result.pod.is_daemon() || result.pod.is_static()))
    });
}

pub(crate) fn causes(cluster: &Cluster, nodes: &[NodeUpgrade]) -> Vec<Cause> {
    let cause = |pod: &Arc<Pod>, problem| Cause::new(cluster.workloads.of_pod(pod), pod.clone(), problem);
    let blocked = nodes.iter().flat_map(|node| &node.blocked).filter_map(|it| match &it.state {
        PodState::Blocked(block) => Some(cause(&it.pod, PodProblem::Blocked(block.clone()))),
        _ => None,
    });
    let held = nodes.iter().flat_map(|node| &node.holds).filter_map(|hold| {
        let pod = hold.pod.as_ref()?;
        let problem = match hold.rule.clone() {
            Rule::BudgetAllowsNothing { budget, pdb_status } => {
                PodProblem::Blocked(Block::Denied(Denial::DisruptionBudget {
                    budget,
                    pdb_status: Box::new(pdb_status),
                    pod_is_ready: pod.ready,
                }))
            }
            Rule::NoRoom(why) => {
                PodProblem::Unschedulable(Some(Arc::new(Unschedulable { no_node: vec![why], ..Default::default() })))
            }
            _ => return None,
        };
        Some(cause(pod, problem))
    });
    blocked.chain(held).collect()
}

/// Which nodes drift replaces, and with what. `end` has their successors.
pub(crate) fn drift(nodes: &[NodeUpgrade], end: &Cluster) -> Option<Finding> {
    const FEW: usize = 5;
    let fate = |node: &NodeUpgrade| {
        let successor = node.successor.as_ref().and_then(|name| end.nodes.named(name));
        let by = match successor.map(|it| it.instance_type().unwrap_or(&it.name)) {
            _ if node.result == NodeResult::Stuck => "stays".to_owned(),
            Some(kind) => format!("gives way to a new {kind}, about {} in", words::duration(node.ended)),
            None => format!("goes with no successor, about {} in", words::duration(node.ended)),
        };
        format!("{} {by}", node.name)
    };
    let rest = (nodes.len() > FEW).then(|| format!("and {} more", nodes.len() - FEW));
    let text = format!("{}, which the change makes drift", count(nodes.len(), "node"));
    let details = nodes.iter().take(FEW).map(fate).chain(rest).collect();
    nodes.first().map(|_| Finding { details, ..Finding::new(Topic::Replaces, "", text) })
}

pub(crate) fn findings(nodes: &[NodeUpgrade]) -> Vec<Finding> {
    held(nodes).into_iter().chain(killed(nodes)).collect()
}

/// Replicas, or nodes, that are held for the same reason share a line.
fn held(nodes: &[NodeUpgrade]) -> Vec<Finding> {
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (node, hold) in nodes.iter().flat_map(|node| node.holds.iter().map(move |hold| (node, hold))) {
        let topic = if node.result == NodeResult::Forced { Topic::Forced } else { Topic::Blocked };
        let subject = hold.pod.as_ref().map_or_else(|| node.name.to_string(), |pod| pod.key.to_string());
        // Any pods may share the reason for which no node comes.
        let owner = hold.pod.as_ref().map(|pod| pod.owner.as_ref().filter(|_| !matches!(hold.rule, Rule::NoRoom(_))));
        groups.entry((topic, owner, holds::word(hold).1)).or_default().push(subject);
    }
    let finding = |((topic, owner, text), subjects): ((_, Option<_>, String), Vec<String>)| {
        let others = count(subjects.len() - 1, if owner.is_some() { "other pod" } else { "other node" });
        let details = Vec::from_iter((subjects.len() > 1).then(|| format!("the same goes for {others}")));
        let finding = Finding::new(topic, &subjects[0], text);
        Finding { details, pods: if owner.is_some() { subjects } else { Vec::new() }, ..finding }
    };
    groups.into_iter().map(finding).collect()
}

fn killed(nodes: &[NodeUpgrade]) -> Vec<Finding> {
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for drained in nodes.iter().filter(|node| node.result == NodeResult::Forced).flat_map(|node| &node.blocked) {
        if let PodState::Blocked(block) = &drained.state {
            let why = Why::of_block(block, None);
            groups.entry((&drained.pod.owner, why.text, why.details)).or_default().push(drained.pod.key.to_string());
        }
    }
    let finding = |((_, text, details), mut pods): ((_, String, _), Vec<String>)| {
        pods.sort();
        pods.dedup();
        Finding { details, pods: pods.clone(), ..Finding::new(Topic::Forced, words::some_of(&pods, 1), text) }
    };
    groups.into_iter().map(finding).collect()
}
