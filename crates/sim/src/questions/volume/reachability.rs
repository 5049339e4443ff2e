//! Which nodes can reach which storage today.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use whatif_model::{Cluster, NodeSet, Operator, Pod, Requirement, Sym, Warning, keys};

use super::{Located, Pools, stranded};
use crate::storage::inventory::{self, Pool};
use crate::storage::pinning_keys;

pub struct Reachability {
    /// By key. Hostnames are left out: a local volume is among the confined ones.
    pub topologies: Vec<TopologyView>,
    /// With their drivers.
    pub pools: Vec<(&'static str, Pool)>,
    /// Bound volumes that at most one node can use, or that are otherwise in trouble, by claim.
    pub confined: Vec<Confined>,
    pub warnings: Vec<Warning>,
}

/// One node label by which volumes are placed.
pub struct TopologyView {
    pub key: Sym,
    pub classes: BTreeSet<Sym>,
    pub domains: BTreeMap<Sym, Domain>,
    /// Nodes without the label, which can use none of these volumes.
    pub unlabelled: NodeSet,
}

#[derive(Default)]
pub struct Domain {
    pub nodes: NodeSet,
    pub owners: BTreeSet<Sym>,
    /// Bytes left for new volumes, where the driver says.
    pub free: Option<i64>,
    pub volumes: usize,
    pub bytes: i64,
}

pub struct Confined {
    pub located: Located,
    /// Pods that wait for it, and cannot run where it is.
    pub stranded: Vec<Arc<Pod>>,
}

pub fn reachability(cluster: &Cluster) -> Reachability {
    let (storage, pools) = (&cluster.storage, Pools::of(cluster));
    let mut views = Views(BTreeMap::new());
    for class in storage.classes.iter().filter(|class| class.provisions()) {
        for key in pinning_keys(cluster, class) {
            views.of(cluster, &key).classes.insert(class.name.clone());
        }
    }
    let mut confined = Vec::new();
    for volume in storage.volumes.iter() {
        let location = volume.location();
        let labels =
            location.terms().iter().flatten().filter(|r| r.operator == Operator::In && r.key != keys::HOSTNAME);
        for (key, value) in labels.flat_map(|r| r.values.iter().map(|value| (&r.key, value))).collect::<BTreeSet<_>>() {
            let view = views.of(cluster, key);
            view.classes.extend(Some(&volume.class).filter(|class| !class.is_empty()).cloned());
            let domain = view.domains.entry(value.clone()).or_default();
            (domain.volumes, domain.bytes) = (domain.volumes + 1, domain.bytes.saturating_add(volume.size.units()));
        }
        // A released volume still names the claim that it had.
        let claim = volume.claim.as_ref().filter(|held| match storage.claims.get(&held.key) {
            Some(claim) => volume.is_reserved_for(claim),
            None => !cluster.provenance.knows(whatif_model::Kind::PersistentVolumeClaim),
        });
        let Some(claim) = claim else { continue };
        let located = pools.locate(cluster, volume, None);
        let stranded = stranded(cluster, &claim.key, &located.nodes);
        if located.nodes.len() <= 1 || located.owner_fault.is_some() || !stranded.is_empty() {
            confined.push(Confined { located, stranded });
        }
    }
    confined.sort_by_key(|it| it.located.volume.claim.as_ref().map(|claim| claim.key.clone()));
    for (driver, pool) in &pools.0 {
        let Some(inventory) = inventory::of(driver) else { continue };
        let view = views.of(cluster, &inventory.topology_key().into());
        for name in &pool.reachable_from {
            let domain = view.domains.entry(name.clone()).or_default();
            domain.owners.insert(pool.owner.clone());
            domain.free =
                Some(domain.free.unwrap_or(0).saturating_add(if pool.fault.is_none() { pool.free } else { 0 }));
        }
    }
    views.0.remove(&Sym::new(keys::HOSTNAME));
    views.0.values_mut().for_each(|view| view.add_published_capacity(cluster));
    let in_use =
        inventory::ALL.iter().filter(|it| storage.classes.iter().any(|class| class.provisioner == it.driver()));
    let warnings = in_use.flat_map(|inventory| inventory.gaps(cluster)).collect();
    Reachability { topologies: views.0.into_values().collect(), pools: pools.0, confined, warnings }
}

struct Views(BTreeMap<Sym, TopologyView>);

impl Views {
    fn of(&mut self, cluster: &Cluster, key: &Sym) -> &mut TopologyView {
        self.0.entry(key.clone()).or_insert_with(|| {
            let (nodes, topology) = (&cluster.nodes, cluster.nodes.topology(key));
            let domain =
                |i| (topology.value(i).clone(), Domain { nodes: topology.members(i).to_set(), ..Domain::default() });
            TopologyView {
                key: key.clone(),
                classes: BTreeSet::new(),
                domains: topology.domains_among(nodes.all()).into_iter().map(domain).collect(),
                unlabelled: nodes.all().difference(topology.labelled()),
            }
        })
    }
}

impl TopologyView {
    /// Classes often share their disks, so a domain gets the most that any one publishes, not the sum.
    fn add_published_capacity(&mut self, cluster: &Cluster) {
        for capacity in self.classes.iter().flat_map(|class| cluster.storage.capacities_of(class)) {
            let requirements = capacity.nodes.iter().flat_map(|selector| selector.requirements());
            let on_key = requirements.filter(|r: &&Requirement| r.key == self.key && r.operator == Operator::In);
            for name in on_key.flat_map(|r| &r.values) {
                if let Some(domain) = self.domains.get_mut(name).filter(|domain| domain.owners.is_empty()) {
                    domain.free = domain.free.max(capacity.capacity.map(|free| free.units()));
                }
            }
        }
    }
}
