//! How the node controller slows or stops evictions in a zone that is mostly down.

use std::collections::BTreeMap;

use whatif_model::{Cluster, NodeId, Seconds, Sym};

const TAINT_PERIOD: Seconds = 10;
/// In a large zone that is mostly down.
const SLOW_TAINT_PERIOD: Seconds = 100;
const LARGE_ZONE: usize = 50;
const UNHEALTHY_PERCENT: usize = 55;
const EXCLUDED_FROM_ZONE_HEALTH: &str = "node.kubernetes.io/exclude-disruption";

/// Why a pod is never evicted from its dead node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stranded {
    /// It tolerates `node.kubernetes.io/unreachable` without a time limit.
    Tolerates,
    /// The node controller stops evicting in a small zone that is mostly down.
    ZoneMostlyDown,
    /// It stops everywhere when no node is Ready.
    AllDown,
    /// etcd has lost its quorum, or no API server is left.
    NoControlPlane,
}

/// The node controller's view of a zone that lost nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ZoneState {
    /// `None` for the nodes that have no zone label.
    pub zone: Option<Sym>,
    /// By name.
    pub lost: Vec<NodeId>,
    /// All that are not Ready, those that were down before included.
    pub down: usize,
    pub nodes: usize,
    /// The time between one node's NoExecute taint and the next, or why none gets it.
    pub pace: Result<Seconds, Stranded>,
}

pub(super) fn zone_states(cluster: &Cluster, lost: &[NodeId]) -> Vec<ZoneState> {
    let nodes = &cluster.nodes;
    let mut by_zone: BTreeMap<Option<&Sym>, Vec<NodeId>> = BTreeMap::new();
    lost.iter().for_each(|id| by_zone.entry(nodes[*id].zone()).or_default().push(*id));
    let judged = nodes.all().difference(nodes.topology(&EXCLUDED_FROM_ZONE_HEALTH.into()).labelled());
    let state = |(zone, mut lost): (Option<&Sym>, Vec<NodeId>)| {
        lost.sort_by_key(|node| nodes.rank(*node));
        let members = cluster.nodes.in_zone(zone).intersection(&judged);
        let (size, down) = (members.len(), members.difference(nodes.ready()).len());
        let pace = if !judged.overlaps(nodes.ready()) {
            Err(Stranded::AllDown)
        } else if down == size || down < 3 || down * 100 < size * UNHEALTHY_PERCENT {
            Ok(TAINT_PERIOD)
        } else if size > LARGE_ZONE {
            Ok(SLOW_TAINT_PERIOD)
        } else {
            Err(Stranded::ZoneMostlyDown)
        };
        ZoneState { zone: zone.cloned(), lost, down, nodes: size, pace }
    };
    by_zone.into_iter().map(state).collect()
}
