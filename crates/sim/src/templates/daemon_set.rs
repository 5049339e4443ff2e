//! Where a DaemonSet's pods belong, and what its controller adds to them.

use std::sync::LazyLock;

use whatif_model::{
    Cluster, Effect, Key, NodeId, NodeSet, NodeTerm, Pod, PodSpec, PodTemplate, Toleration, Workload, edit, keys,
};

/// The template's tolerations, with those that the controller adds to every pod.
pub(crate) fn tolerations(spec: &PodSpec) -> Vec<Toleration> {
    /// The last is for a pod in the host's network.
    static ADDED: LazyLock<Vec<Toleration>> = LazyLock::new(|| {
        let conditions = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable", "network-unavailable"];
        let of_condition = |name| Toleration::of_key(&format!("node.kubernetes.io/{name}"), Effect::NoSchedule);
        let failures = [keys::NOT_READY, keys::UNREACHABLE].map(|key| Toleration::of_key(key, Effect::NoExecute));
        failures.into_iter().chain(conditions.map(of_condition)).collect()
    });
    let added = &ADDED[..ADDED.len() - usize::from(!spec.host_network)];
    let own = spec.tolerations.iter().filter(|own| !added.contains(&Toleration { seconds: None, ..(*own).clone() }));
    own.chain(added).cloned().collect()
}

/// The nodes on which the controller would create a pod.
pub fn daemon_nodes(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut nodes = selected(cluster, template);
    nodes.subtract(&cluster.nodes.repelling(&tolerations(&template.spec)));
    nodes
}

fn selected(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut nodes = cluster.nodes.selected_by(&template.spec.placement);
    if let Some(name) = &template.node {
        nodes.intersect(&cluster.nodes.id(name).into_iter().collect());
    }
    nodes
}

/// The nodes on which it would keep a pod that is there already: a NoSchedule taint does not remove one.
pub(crate) fn tolerable_nodes(cluster: &Cluster, template: &PodTemplate) -> NodeSet {
    let mut tolerations = tolerations(&template.spec);
    tolerations.push(Toleration { effect: Some(Effect::NoSchedule), ..Toleration::default() });
    selected(cluster, template).difference(&cluster.nodes.repelling(&tolerations))
}

/// The pod for one node, before admission.
pub fn daemon_pod(cluster: &Cluster, set: &Workload, key: Key, node: NodeId) -> Pod {
    let mut pod = Pod::from_template(key, Some(set.key.clone()), &super::effective(cluster, set));
    pin(&mut pod, cluster, node);
    pod
}

pub(crate) fn pin(pod: &mut Pod, cluster: &Cluster, node: NodeId) {
    edit(&mut pod.spec, |spec| {
        spec.tolerations = tolerations(spec).into();
        spec.edit_placement(|placement| {
            placement.required_nodes = Some(vec![NodeTerm::named(cluster.nodes.name(node).clone())])
        });
    });
}
