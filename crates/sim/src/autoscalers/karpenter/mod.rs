//! How Karpenter decides. Its controller, which acts on that, is in `controllers`.

mod batch;
mod choices;
mod class;
mod consolidation;
mod demand;
pub(crate) mod disruption;
mod pool;
mod retype;
mod shape;
mod topology;
mod wants;
mod wish;

pub(crate) use batch::Target;
pub(crate) use class::class;
pub use disruption::{Allowance, allowance, pool_named, unasked_ends};
pub(crate) use pool::Pools;
pub use retype::machine;
pub(crate) use retype::{is_within_limits, pinned_to};
use whatif_load::vendors::karpenter::NodeClaim;
use whatif_load::vendors::karpenter::NodePool;
use whatif_model::Seconds;
use whatif_model::{Cluster, Node};
pub(crate) use wish::{required_terms, volumes};

use super::launcher;

pub fn is_installed(cluster: &Cluster) -> bool {
    cluster.custom.has::<NodePool>() || !cluster.nodes.topology(&NodePool::LABEL.into()).labelled().is_empty()
}

/// The node's pool, and how many more such nodes its limits allow. `None` if it has no limit.
pub(crate) fn headroom(cluster: &Cluster, node: &Node) -> Option<(whatif_model::Sym, u32)> {
    let pool: &NodePool = cluster.custom.get(node.labels.value(NodePool::LABEL)?)?;
    let copies = |it: &pool::Limit| (it.limit - it.used).max(0).checked_div(pool::counted(node.size(), &it.resource));
    let fewest = pool::limits(cluster, pool, []).iter().filter_map(copies).min()?;
    Some((pool.name.clone(), u32::try_from(fewest).unwrap_or(u32::MAX)))
}

/// From asking for a node to its being Ready, as the cluster's own claims and nodes show it.
pub(crate) fn boot_time(cluster: &Cluster) -> Seconds {
    // From a claim to its Node object.
    const LAUNCH_TIME: Seconds = 30;
    let nodes = cluster.nodes.topology(&NodePool::LABEL.into()).labelled().iter().map(|id| &*cluster.nodes[id]);
    let of_claims = launcher::usual_time(cluster.custom.iter::<NodeClaim>().filter_map(|claim| claim.boot_time));
    of_claims.unwrap_or_else(|| launcher::boot_time_of(nodes.filter(|it| !it.hypothetical), LAUNCH_TIME))
}
