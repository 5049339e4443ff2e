//! GKE Autopilot has no groups to read: it makes one for whatever a pod asks.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::resource::{self, CPU, MEMORY};
use whatif_model::{Cluster, Effect, Node, NodeSet, Pod, Taint};
use whatif_model::{Sym, Warning};

use super::groups::{Group, Groups};
use super::made_up::{machine, wanted_labels};
use crate::hypothetical::NodeTemplate;

const COMPUTE_CLASS: &str = "cloud.google.com/compute-class";
const BUILT_IN_CLASSES: [&str; 6] =
    ["Balanced", "Scale-Out", "Performance", "Accelerator", "autopilot", "autopilot-spot"];
/// How the names of the labels start by which a pod chooses its hardware.
const OFFERED: [&str; 8] =
    ["arch", "compute-class", "machine-family", "gke-spot", "gke-accelerator", "gke-gpu", "gke-tpu", "gke-ephemeral"];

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
        doubt: {
            let is_in_use =
                |class: &Sym| cluster.nodes.iter().any(|(_, node)| node.labels.value(COMPUTE_CLASS) == Some(class));
            let class = wanted_labels(pod).into_iter().find(|(key, _)| key == COMPUTE_CLASS).map(|(_, class)| class);
            class
                .filter(|it| !BUILT_IN_CLASSES.contains(&it.as_str()) && !is_in_use(it))
                .map(|class| Warning::ComputeClassUnseen { class })
        },
        templates: vec![site.hosting(machine_for(pod, site.node()))],
    };
    // It admits no pod on the host's network but its own.
    let admitted = pods.iter().filter(|pod| !pod.spec.host_network || pod.namespace() == "kube-system");
    let all = admitted.unique_by(|pod| &pod.spec).cartesian_product(&sites).map(group).collect();
    Groups { all, installed: None, boot_time: existing.boot_time, is_gke: true }
}

fn machine_for(pod: &Pod, model: &Node) -> Node {
    let is_offered = |key: &str| {
        let name = ["cloud.google.com/", "kubernetes.io/"].iter().find_map(|domain| key.strip_prefix(domain));
        name.is_some_and(|name| OFFERED.iter().any(|start| name.starts_with(start)))
    };
    let (offered, own): (Vec<_>, Vec<_>) = wanted_labels(pod).into_iter().partition(|(key, _)| is_offered(key));
    // A label of the user's own is made only for a pod that also tolerates it as a taint.
    let taint = |(key, value): &(Sym, Sym)| Taint::new(key, value, Effect::NoSchedule);
    let own = own
        .into_iter()
        .filter(|it| !it.0.contains("cloud.google.com/") && taint(it).is_tolerated_by(&pod.spec.tolerations));
    let own = own.collect_vec();
    let names = |word: &str| offered.iter().any(|(key, _)| key.contains(word));
    // The most that its largest machines give a pod.
    let most = |name: &str| match name {
        CPU => 222_000,
        MEMORY => 851 << 30,
        "nvidia.com/gpu" if names("gke-accelerator") => 8,
        "google.com/tpu" if names("gke-tpu") => 8,
        _ if resource::is_extended(name) => 0,
        _ => i64::MAX,
    };
    let labels = offered.iter().chain(&own).cloned().collect();
    Node { taints: own.iter().map(taint).collect(), ..machine(pod, model, most, &labels) }
}
