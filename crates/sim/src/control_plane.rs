//! Whether the control plane outlasts the loss of some nodes.

use whatif_model::{Cluster, Node, NodeId, Warning};

/// k3s and RKE2 run etcd inside their own process, and say so by this label.
const ETCD_ROLE: &str = "node-role.kubernetes.io/etcd";

/// Why nothing would be evicted, created or scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    NoQuorum { left: usize, members: usize },
    NoApiServer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outlook {
    Works,
    Stops(Stop),
    /// It stops if etcd runs on the control-plane nodes, which the input does not show.
    Unknown(Warning),
}

pub fn after_losing(cluster: &Cluster, lost: &[NodeId]) -> Outlook {
    let has_role = |node: &Node| !node.hypothetical && (node.is_control_plane() || node.labels.has(ETCD_ROLE));
    if !lost.iter().any(|node| has_role(&cluster.nodes[*node])) {
        return Outlook::Works;
    }
    let (mut etcd, mut servers) = (Vec::new(), Vec::new());
    for (id, node) in cluster.nodes.iter().filter(|(_, node)| has_role(node)) {
        let is_left = node.is_ready() && !lost.contains(&id);
        let mut pods = cluster.pods.resolve(cluster.pods.on_node(id)).map(|(_, pod)| pod);
        match pods.find(|pod| pod.is_static() && pod.key.name.starts_with("etcd-")) {
            Some(member) => etcd.push(is_left && member.ready),
            None => etcd.extend(node.labels.has(ETCD_ROLE).then_some(is_left)),
        }
        servers.extend(node.is_control_plane().then_some(is_left));
    }
    let tally = |all: &[bool]| (all.iter().filter(|is_left| **is_left).count(), all.len());
    match (tally(&etcd), tally(&servers)) {
        ((left, members @ 1..), _) if 2 * left <= members => Outlook::Stops(Stop::NoQuorum { left, members }),
        (_, (0, 1..)) => Outlook::Stops(Stop::NoApiServer),
        ((_, 0), (left, members)) if 2 * left <= members => {
            Outlook::Unknown(Warning::ControlPlaneLost { left, members })
        }
        _ => Outlook::Works,
    }
}
