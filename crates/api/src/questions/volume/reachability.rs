//! Which nodes can reach which storage, on the wire.

use whatif_model::{Cluster, Kind, Sym};
use whatif_sim::questions::volume as sim;

use super::{VolumeLocation, node_names};
use crate::questions::prelude::*;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reachability {
    /// Each node label by which volumes are placed, other than the hostname.
    pub topologies: Vec<StorageTopology>,
    /// The pools of drivers that keep an inventory.
    pub pools: Vec<StoragePool>,
    /// Bound volumes that one node or none can use, that strand a pod, or whose owner is unwell.
    pub confined: Vec<ConfinedVolume>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StorageTopology {
    pub key: Name,
    pub classes: Vec<Name>,
    pub domains: Vec<StorageDomain>,
    /// They can use none of these volumes.
    pub unlabelled_nodes: Vec<Name>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StorageDomain {
    pub name: Name,
    pub nodes: Vec<Name>,
    /// Those that it has a path to.
    pub owners: Vec<Name>,
    /// Left for new volumes. Null where the driver does not say.
    pub free_bytes: Option<i64>,
    pub volumes: usize,
    pub volume_bytes: i64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoragePool {
    pub driver: &'static str,
    pub owner: Name,
    pub pool: Name,
    pub reachable_from: Vec<Name>,
    pub free_bytes: i64,
    pub volumes: usize,
    /// Why it takes no new volume, such as `stale: it last reported 400 s ago`.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfinedVolume {
    /// `namespace/name`.
    pub claim: String,
    pub volume: VolumeLocation,
    /// Pods that wait for it, and cannot run where it is.
    pub stranded_pods: Vec<String>,
}

fn names(all: impl IntoIterator<Item = Sym>) -> Vec<Name> {
    all.into_iter().map(Name).collect()
}

impl Reachability {
    pub(super) fn new(cluster: &Cluster, found: sim::Reachability) -> Self {
        let domain = |(name, domain): (Sym, sim::Domain)| StorageDomain {
            name: Name(name),
            nodes: node_names(cluster, &domain.nodes),
            owners: names(domain.owners),
            free_bytes: domain.free,
            volumes: domain.volumes,
            volume_bytes: domain.bytes,
        };
        let topologies = found.topologies.into_iter().map(|view| StorageTopology {
            key: Name(view.key),
            classes: names(view.classes),
            domains: view.domains.into_iter().map(domain).collect(),
            unlabelled_nodes: node_names(cluster, &view.unlabelled),
        });
        let pools = found.pools.into_iter().map(|(driver, pool)| StoragePool {
            driver,
            owner: Name(pool.owner),
            pool: Name(pool.name),
            reachable_from: names(pool.reachable_from),
            free_bytes: pool.free,
            volumes: pool.volumes,
            fault: pool.fault.map(|(verdict, why)| format!("{}: {why}", verdict.word())),
        });
        let confined = found.confined.iter().map(|it| ConfinedVolume {
            claim: it.located.volume.claim.as_ref().map(|claim| claim.key.to_string()).unwrap_or_default(),
            volume: VolumeLocation::new(cluster, &it.located, true),
            stranded_pods: it.stranded.iter().map(|pod| pod.key.to_string()).collect(),
        });
        Self { topologies: topologies.collect(), pools: pools.collect(), confined: confined.collect() }
    }

    pub(super) fn headline(&self, cluster: &Cluster) -> String {
        let volumes = cluster.storage.volumes.len();
        if volumes == 0 {
            let knows = cluster.provenance.knows(Kind::PersistentVolume);
            return format!("{} PersistentVolumes.", if knows { "The cluster has no" } else { "The input has no" });
        }
        let usable_by = |nodes| self.confined.iter().filter(|it| it.volume.nodes.len() == nodes).count();
        let stranding = self.confined.iter().filter(|it| !it.stranded_pods.is_empty() && !it.volume.nodes.is_empty());
        let stranding = stranding.count();
        let findings = [
            (usable_by(0), "no node can use".to_owned()),
            (stranding, format!("{} cannot run", agree(stranding, "is where its pod", "are where their pods"))),
            (usable_by(1), "only one node can use".to_owned()),
        ];
        let findings = findings.iter().filter(|(volumes, _)| *volumes > 0);
        let findings: Vec<_> =
            findings.map(|(volumes, that)| format!("{} that {that}", words::thousands(*volumes))).collect();
        match findings.is_empty() {
            true => format!("{}; more than one node can use each that is bound.", count(volumes, "volume")),
            false => format!("{}, with {}.", count(volumes, "volume"), words::clauses(findings)),
        }
    }
}
