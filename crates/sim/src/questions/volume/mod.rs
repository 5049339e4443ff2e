//! Where would a claim be provisioned, and which nodes could then use it? And what can reach what today?

mod claim;
mod reachability;

use std::sync::Arc;

pub use claim::{ClaimPlacement, ClaimResult, ClaimState, follow};
pub use reachability::{Confined, Domain, Reachability, TopologyView, reachability};
use whatif_model::{Cluster, Key, NodeSet, PersistentVolume, Pod};

use crate::storage::inventory::{self, Home, Pool};

/// A volume, new or existing, and who can use it.
#[derive(Clone, Debug)]
pub struct Located {
    pub volume: PersistentVolume,
    pub home: Option<Home>,
    /// The nodes that reach it and have its driver.
    pub nodes: NodeSet,
    /// What is wrong with its owner. Nothing fails over.
    pub owner_fault: Option<String>,
}

/// The pools of each driver that has an inventory.
struct Pools(Vec<(&'static str, Pool)>);

impl Pools {
    fn of(cluster: &Cluster) -> Self {
        let pools = inventory::ALL.iter().flat_map(|it| it.pools(cluster).into_iter().map(|pool| (it.driver(), pool)));
        Self(pools.collect())
    }

    /// `home` is given for a volume that does not exist yet.
    fn locate(&self, cluster: &Cluster, volume: &PersistentVolume, home: Option<Home>) -> Located {
        let mut nodes = cluster.storage.usable_from(volume, &cluster.nodes);
        if let Some(installation) = volume.driver().and_then(|driver| cluster.storage.installation(&driver.into())) {
            nodes.intersect(&installation.nodes);
        }
        let inventory = volume.driver().and_then(inventory::of).filter(|inventory| inventory.is_present(cluster));
        let home = home.or_else(|| inventory?.home_of(cluster, volume));
        let owner_fault = home.as_ref().and_then(|Home { owner, pool: name, domain }| {
            let is_home = |(driver, pool): &&(&str, Pool)| {
                volume.driver() == Some(driver) && (&pool.owner, &pool.name) == (owner, name)
            };
            let lost = match self.0.iter().find(is_home) {
                Some((_, pool)) if pool.reachable_from.contains(domain) => {
                    return pool.fault.as_ref().map(|(verdict, why)| format!("{owner} is {} ({why})", verdict.word()));
                }
                Some(_) => format!("{owner} no longer serves {domain}"),
                None => format!("{owner} no longer reports the pool {name}"),
            };
            nodes = NodeSet::default();
            Some(lost)
        });
        Located { volume: volume.clone(), home, nodes, owner_fault }
    }
}

/// The waiting pods of a claim that select or tolerate some nodes, but none of these.
fn stranded(cluster: &Cluster, claim: &Key, usable: &NodeSet) -> Vec<Arc<Pod>> {
    let waiting = cluster.pods.using_claim(claim).iter().filter(|member| member.node.is_none() && !member.finished);
    let is_stranded = |pod: &&Arc<Pod>| {
        let wanted = cluster.nodes.open_to(&pod.spec);
        !wanted.is_empty() && !wanted.overlaps(usable)
    };
    waiting.map(|member| &cluster.pods[member.pod]).filter(is_stranded).cloned().collect()
}
