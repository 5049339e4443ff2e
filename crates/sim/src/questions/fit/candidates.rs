//! The pod that a workload would submit.

use std::sync::Arc;

use whatif_model::{
    ClaimTemplate, Cluster, ControllerSpec, Key, NodeId, Owner, Pod, PodSpec, Workload, WorkloadKind, edit,
};

use crate::templates::{self, daemon_nodes, daemon_pod, new_replica_set};

/// Where the pod to try comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    Pod(Pod),
    /// A workload as a file has it, whether or not the cluster has one of that name.
    Manifest(Arc<Workload>),
    /// A workload or pod of the cluster.
    Existing(Owner),
}

/// A pod as its controller would submit it.
pub struct Candidate {
    pub(super) pod: Pod,
    /// The templates of the claims that are made with it.
    pub(super) claims: Vec<ClaimTemplate>,
    /// For a DaemonSet: its pod for each node that should run it, by name.
    pub(super) per_node: Option<Vec<(NodeId, Pod)>>,
}

impl Candidate {
    /// Adds to `fork` the controller that the pod needs, and lets `adjust` change the pod's spec.
    /// `None` for a workload that has neither a template nor a pod to copy.
    pub fn new(fork: &mut Cluster, origin: &Origin, adjust: impl Fn(&mut PodSpec)) -> Option<Self> {
        let alone = |mut pod: Pod, claims| {
            edit(&mut pod.spec, &adjust);
            Self { pod, claims, per_node: None }
        };
        let mut maker = match origin {
            Origin::Pod(pod) => return Some(alone(pod.clone(), Vec::new())),
            Origin::Existing(key) if key.kind == WorkloadKind::Pod => {
                let pod = &fork.pods[*fork.pods_of(key).first()?];
                let name = pod.key.sibling(format!("{}-copy", pod.key.name));
                return Some(alone(Pod::from_template(name, pod.owner.clone(), &templates::copy_of(pod)), Vec::new()));
            }
            Origin::Existing(key) => templates::pod_maker(fork, key)?,
            Origin::Manifest(workload) => introduce(fork, workload),
        };
        match &maker.controller {
            ControllerSpec::DaemonSet { .. } => {
                edit(&mut maker.template.spec, &adjust);
                Some(per_node(fork, &maker))
            }
            ControllerSpec::StatefulSet(spec) => {
                Some(alone(templates::next_pod(fork, &maker), spec.claim_templates.clone()))
            }
            _ => Some(alone(templates::next_pod(fork, &maker), Vec::new())),
        }
    }
}

/// The direct controller of a manifest's pods. A live one is kept, as it shows what gets injected into them.
fn introduce(fork: &mut Cluster, workload: &Workload) -> Workload {
    let maker =
        if workload.key.kind == WorkloadKind::Deployment { new_replica_set(fork, workload) } else { workload.clone() };
    if fork.workloads.get(&maker.key).is_none() {
        fork.put(maker.clone());
    }
    maker
}

fn per_node(fork: &mut Cluster, set: &Workload) -> Candidate {
    let name = Key::new(set.key.namespace.clone(), format!("{}-new", set.key.name));
    let eligible = daemon_nodes(fork, &set.template);
    let pods = fork.nodes.sorted(&eligible).map(|node| (node, daemon_pod(fork, set, name.clone(), node))).collect();
    let pod = templates::next_pod(fork, set);
    // A node runs one pod of a DaemonSet, so the present one makes way.
    fork.pods_of(&set.key).into_iter().for_each(|id| drop(fork.remove_pod(id)));
    Candidate { pod, claims: Vec::new(), per_node: Some(pods) }
}
