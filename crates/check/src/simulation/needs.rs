//! The smallest cluster on which a workload passes a trial, for when no cluster is given.

use std::fmt;

use whatif_model::Workload;
use whatif_sim::{Halt, World};

use super::imagined::{MAX_REPLICAS, can_imagine, is_zone};
use crate::ClusterShape;
use crate::scope::Scope;
use crate::wording::count;

pub(crate) const HOW_TO_TRY: &str = "Try it on your cluster with --context, or on its like with --workers and --zones.";
/// What a region of a cloud usually has.
const USUAL_ZONES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClusterSize {
    pub nodes: u32,
    /// `None` if zones make no difference to it.
    pub zones: Option<u32>,
}

impl fmt::Display for ClusterSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&count(self.nodes, "node"))?;
        self.zones.filter(|zones| *zones > 1).map_or(Ok(()), |zones| write!(f, " in {zones} zones"))
    }
}

/// The workloads whose needs may go beyond one node and a spare.
pub(crate) fn constrained<'s>(scope: &'s Scope<'_>) -> impl Iterator<Item = &'s Workload> {
    scope.workloads().filter(|it| can_imagine(it) && it.is_replicated() && it.replicas() > 0 && it.keeps_pods_apart())
}

/// `None` if it passes on no cluster, of `fewest` nodes or more.
pub(crate) fn need(
    scope: &Scope<'_>,
    workload: &Workload,
    fewest: u32,
    passes: impl Fn(&World) -> Result<bool, Halt>,
) -> Result<Option<ClusterSize>, Halt> {
    let spreads = workload.spreads().filter(|spread| spread.required);
    let zonal = spreads.filter(|spread| is_zone(&spread.topology_key)).map(|spread| spread.min_domains.unsigned_abs());
    let choices = match workload.anti_affinity_keys().any(|key| is_zone(key)) {
        // First try a zone for each replica, then a zone for each node.
        true => vec![Some(workload.replicas()), Some(u32::MAX)],
        false => vec![zonal.max().map(|zones| zones.max(USUAL_ZONES))],
    };
    for zones in choices {
        let shape = |workers: u32| ClusterShape { workers, control_plane: 0, zones: zones.unwrap_or(1).min(workers) };
        if let Some(nodes) = min_nodes(workload, fewest, |workers| passes(&shape(workers).run(scope, &[workload])?))? {
            return Ok(Some(ClusterSize { nodes, zones: zones.map(|_| shape(nodes).zones) }));
        }
    }
    Ok(None)
}

/// The lowest number of nodes from `fewest` on that passes, by bisection.
pub(crate) fn min_nodes(
    workload: &Workload,
    fewest: u32,
    passes: impl Fn(u32) -> Result<bool, Halt>,
) -> Result<Option<u32>, Halt> {
    // Two nodes for each replica, and two in each domain, is as much as any rule can ask for.
    let domains = workload.spreads().map(|spread| spread.min_domains.unsigned_abs().min(MAX_REPLICAS)).max();
    let (mut low, mut high) = (fewest, fewest.max(2 * workload.replicas().max(domains.unwrap_or(0)).max(USUAL_ZONES)));
    if passes(low)? {
        return Ok(Some(low));
    } else if !passes(high)? {
        return Ok(None);
    }
    while high - low > 1 {
        let middle = low.midpoint(high);
        if passes(middle)? { high = middle } else { low = middle }
    }
    Ok(Some(high))
}
