//! Data that would go with a machine, and that no drain moves or even notices.

use std::collections::BTreeMap;

use whatif_model::{Cluster, Key, NodeId, Warning, keys};

use crate::storage::inventory;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeData {
    /// It serves volumes to other nodes.
    StorageOwner,
    /// The claim's volume is local to it, and no pod mounts that now.
    IdleClaim(Key),
}

pub(crate) fn by_node(cluster: &Cluster) -> BTreeMap<NodeId, Vec<NodeData>> {
    let (storage, nodes) = (&cluster.storage, &cluster.nodes);
    let mut data: BTreeMap<NodeId, Vec<NodeData>> = BTreeMap::new();
    for node in inventory::owners(cluster).filter_map(|owner| nodes.id(&owner.name)) {
        data.entry(node).or_default().push(NodeData::StorageOwner);
    }
    let is_idle =
        |claim: &Key| !cluster.pods.using_claim(claim).iter().any(|pod| pod.is_active() && pod.node.is_some());
    for claim in storage.claims.iter().filter(|claim| is_idle(&claim.key)) {
        let Some((key, value)) = storage.volume_of(claim).and_then(|volume| volume.reach.sole_label()) else {
            continue;
        };
        // Local drivers have labels of their own, whose value is the node's name.
        let topology = nodes.topology(key);
        let domain = topology.domain_named(value).filter(|_| key == keys::HOSTNAME || nodes.id(value).is_some());
        for node in domain.map(|domain| topology.members(domain).to_set()).unwrap_or_default().iter() {
            data.entry(node).or_default().push(NodeData::IdleClaim(claim.key.clone()));
        }
    }
    data
}

/// For a node that is deleted regardless.
pub(crate) fn warning(cluster: &Cluster, node: NodeId, data: &[NodeData]) -> Option<Warning> {
    let node = cluster.nodes.name(node).clone();
    Some(match data.first()? {
        NodeData::StorageOwner => Warning::NodeServesVolumes { node },
        NodeData::IdleClaim(claim) => Warning::NodeHoldsIdleVolume { node, claim: claim.clone() },
    })
}
