//! GKE Autopilot has no groups to read: it makes one for whatever a pod asks.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Counting, Effect, Labels, Node, NodeSet, Pod, Resources, Taint};

use super::groups::{Group, Groups};
use crate::hypothetical::NodeTemplate;

/// Left on a machine that is sized for a pod, for Autopilot's own pods.
const HEADROOM: [(&str, i64); 2] = [(CPU, 1000), (MEMORY, 2 << 30)];
/// The most that its largest compute class gives a pod.
const LARGEST: [(&str, i64); 2] = [(CPU, 222_000), (MEMORY, 851 << 30)];

fn is_own(node: &Node) -> bool {
    node.name.starts_with("gk3-")
}

pub(crate) fn is_installed(cluster: &Cluster) -> bool {
    cluster.nodes.iter().any(|(_, node)| is_own(node))
}

/// For each sort of pod and each zone, a group of nodes like an existing one, with the size and labels that it needs.
pub(crate) fn groups_for(cluster: &Cluster, existing: &Groups, pods: &[Arc<Pod>]) -> Groups {
    let nodes = cluster.nodes.iter().filter(|(_, node)| is_own(node)).sorted_by_key(|(_, node)| node.taints.len());
    let sites =
        nodes.unique_by(|(_, node)| node.zone()).map(|(id, _)| NodeTemplate::copy_of(cluster, id)).collect_vec();
    let group = |(pod, site): (&Arc<Pod>, &NodeTemplate)| Group {
        name: "autopilot".into(),
        status: None,
        max: Some(u32::MAX),
        members: NodeSet::default(),
        templates: vec![site.hosting(machine_for(pod, site.node()))],
    };
    let all = pods.iter().unique_by(|pod| &pod.spec).cartesian_product(&sites).map(group).collect();
    Groups { all, installed: None, boot_time: existing.boot_time, is_gke: true }
}

fn machine_for(pod: &Pod, model: &Node) -> Node {
    let mut allocatable: Resources = model.allocatable.clone();
    for (name, amount) in pod.demand(Counting::INCOMING) {
        let of = |table: [(&str, i64); 2]| table.into_iter().find(|(own, _)| name == *own).map(|(_, it)| it);
        let needed = amount.min(of(LARGEST).unwrap_or(amount)) + of(HEADROOM).unwrap_or(0);
        allocatable.set(name.clone(), resource::quantity(&name, needed.max(allocatable.amount(&name))));
    }
    // A label of the user's own is made only for a pod that also tolerates it as a taint.
    let taint = |(key, value): (&whatif_model::Sym, &whatif_model::Sym)| Taint::new(key, value, Effect::NoSchedule);
    let selected = || pod.spec.placement.node_selector.iter();
    let is_offered = |key: &str| key.starts_with("cloud.google.com/") || key == "kubernetes.io/arch";
    let own = || selected().filter(|it| !is_offered(it.0) && taint(*it).is_tolerated_by(&pod.spec.tolerations));
    let asked: Labels =
        selected().filter(|it| is_offered(it.0)).chain(own()).map(|(k, v)| (k.clone(), v.clone())).collect();
    let labels = if allocatable == model.allocatable {
        model.labels.clone()
    } else {
        model.labels.without(whatif_model::keys::INSTANCE_TYPE)
    };
    Node { labels: labels.merged(&asked), taints: own().map(taint).collect(), allocatable, ..Node::default() }
}
