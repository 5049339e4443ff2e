//! What differs between Kubernetes versions, in one table.

use whatif_model::Version;

pub const OLDEST: Version = Version::new(30, 0);
pub const NEWEST: Version = Version::new(34, Version::LATEST_PATCH);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub version: Version,
    /// A local volume's hostname affinity narrows the nodes before any filter runs.
    pub local_volumes_narrow: bool,
    /// Nodes that narrowing excluded appear in the message.
    pub counts_narrowed_nodes: bool,
    pub says_volume_affinity_conflict: bool,
    pub balances_pods_without_requests: bool,
    pub says_node_has_pod_using_claim: bool,
    /// Preemption leaves alone a node that could not hold the pod even when empty.
    pub oversized_is_unresolvable: bool,
    pub has_dynamic_resources: bool,
    pub has_pod_level_resources: bool,
    /// A namespace selector of the incoming pod that matches no labels at all covers every namespace.
    pub negative_namespace_selectors_match_all: bool,
    pub names_taints: bool,
}

impl Behaviour {
    /// Versions outside [`OLDEST`] to [`NEWEST`] behave as the nearest one.
    pub fn of(version: Version) -> Self {
        let since = |minor, patch| version >= Version::new(minor, patch);
        Self {
            version,
            local_volumes_narrow: !since(31, 0),
            counts_narrowed_nodes: since(32, 0),
            says_volume_affinity_conflict: !since(33, 0),
            balances_pods_without_requests: !since(33, 0),
            says_node_has_pod_using_claim: !since(34, 0),
            oversized_is_unresolvable: since(34, 0),
            has_dynamic_resources: since(34, 0),
            has_pod_level_resources: since(34, 0),
            negative_namespace_selectors_match_all: since(34, 0),
            names_taints: !since(34, 2),
        }
    }
}
