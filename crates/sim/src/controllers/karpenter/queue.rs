//! The drifted nodes that Karpenter has yet to begin, in the order in which it looks at them.

use std::collections::BTreeMap;

use whatif_model::{Cluster, NodeId, Sym};

/// An empty node comes first, and then they go by name.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue(BTreeMap<(bool, Sym), NodeId>);

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.values().copied()
    }

    pub fn insert(&mut self, cluster: &Cluster, id: NodeId) {
        // The newest pods are the least likely to be a DaemonSet's.
        let has_pods = cluster.pods.on_node(id).iter().rev().any(|it| cluster.pods[it.pod].is_movable());
        self.0.insert((has_pods, cluster.nodes.name(id).clone()), id);
    }

    pub fn remove(&mut self, name: &Sym) -> Option<NodeId> {
        [true, false].into_iter().find_map(|has_pods| self.0.remove(&(has_pods, name.clone())))
    }
}
