//! What differs between Kubernetes versions, in one table.

use whatif_model::{Version, Warning};

/// From here to [`NEWEST`], behaviour is checked against recordings of the real scheduler.
pub const OLDEST: Version = Version::new(30, 0);
pub const NEWEST: Version = Version::new(34, Version::LATEST_PATCH);
/// Up to here, later changes are modelled from upstream's source alone.
const NEWEST_UNRECORDED: Version = Version::new(37, Version::LATEST_PATCH);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub version: Version,
    /// A local volume's hostname affinity narrows the nodes before any filter runs.
    pub local_volumes_narrow: bool,
    /// Nodes that narrowing excluded appear in the message.
    pub counts_narrowed_nodes: bool,
    /// A VolumeAttachment counts against the attach limit even when no pod uses it.
    pub counts_volume_attachments: bool,
    /// The NodeResourcesFit score adds the sidecars of placed pods to their main containers.
    pub scores_placed_sidecars: bool,
    pub says_volume_affinity_conflict: bool,
    pub balances_pods_without_requests: bool,
    pub says_node_has_pod_using_claim: bool,
    /// Preemption leaves alone a node that could not hold the pod even when empty.
    pub oversized_is_unresolvable: bool,
    /// A container holds the larger of its spec's and its status's requests.
    pub has_in_place_resize: bool,
    pub counts_sidecar_ports: bool,
    pub has_dynamic_resources: bool,
    pub has_pod_level_resources: bool,
    /// A namespace selector of the incoming pod that matches no labels at all covers every namespace.
    pub negative_namespace_selectors_match_all: bool,
    pub names_taints: bool,
    /// A node scores for meeting an earlier option of a `firstAvailable` request.
    pub scores_device_preference: bool,
    pub skips_incomplete_device_pools: bool,
    /// Under `firstAvailable`, an option that asks for all devices is mixed up with the first option.
    pub confuses_device_options: bool,
    /// Pools and slices are tried in order of name, not at random.
    pub sorts_device_slices: bool,
    /// BalancedAllocation scores how much the pod improves a node's balance, not the balance that results.
    pub scores_change_of_balance: bool,
    /// The message has DynamicResources' words even when it did nothing.
    pub says_nothing_was_deallocated: bool,
    /// A pod holds the larger of its spec's and its status's pod-level requests.
    pub has_pod_level_resize: bool,
    /// The counters of a device that a taint or a constraint rules out are not given back.
    pub leaks_device_counters: bool,
    /// A CSIDriver's `preventPodSchedulingIfMissing` counts.
    pub may_require_csi_driver: bool,
    /// The API server keeps a StatefulSet's `maxUnavailable` with no feature gate turned on.
    pub has_stateful_max_unavailable: bool,
}

impl Behaviour {
    /// A version outside the table behaves as the nearest one in it.
    pub fn of(version: Version) -> Self {
        let since = |minor, patch| version >= Version::new(minor, patch);
        Self {
            version,
            local_volumes_narrow: !since(31, 0),
            counts_narrowed_nodes: since(32, 0),
            counts_volume_attachments: since(32, 0),
            scores_placed_sidecars: since(32, 0),
            says_volume_affinity_conflict: !since(33, 0),
            balances_pods_without_requests: !since(33, 0),
            says_node_has_pod_using_claim: !since(34, 0),
            oversized_is_unresolvable: since(34, 0),
            has_in_place_resize: since(33, 0),
            counts_sidecar_ports: since(34, 0),
            has_dynamic_resources: since(34, 0),
            has_pod_level_resources: since(34, 0),
            negative_namespace_selectors_match_all: since(34, 0),
            names_taints: !since(34, 2),
            scores_device_preference: since(35, 0),
            skips_incomplete_device_pools: since(35, 0),
            confuses_device_options: !since(36, 0),
            sorts_device_slices: since(36, 0),
            scores_change_of_balance: since(36, 0),
            says_nothing_was_deallocated: !since(37, 0),
            has_pod_level_resize: since(36, 0),
            leaks_device_counters: !since(37, 0),
            may_require_csi_driver: since(37, 0),
            has_stateful_max_unavailable: since(37, 0),
        }
    }

    /// For a version that no recording covers.
    pub fn warning(&self) -> Option<Warning> {
        let version = self.version;
        let nearest = Version::new(version.minor.clamp(OLDEST.minor, NEWEST_UNRECORDED.minor), Version::LATEST_PATCH);
        if nearest.minor != version.minor {
            return Some(Warning::VersionNotModelled { version, nearest });
        }
        (version > NEWEST).then_some(Warning::VersionNotRecorded { version, recorded: NEWEST })
    }
}
