//! Where a driver that we know nothing special about puts a volume: in the first topology that it is asked for.

use itertools::Itertools;
use whatif_model::{Cluster, Kind, Labels, NodeId, PROVISIONER_TOPOLOGY_KEYS, Reach, StorageClass, Sym, Warning};

use super::accessibility::topologies_in_use;
use super::{Accessibility, Failure, inventory};

/// The labels by which a class's volumes are placed: as its driver registers them, or else as the evidence suggests.
pub(crate) fn topology_keys(cluster: &Cluster, class: &StorageClass) -> Vec<Sym> {
    let driver = class.driver();
    if let Some(installation) = cluster.storage.installation(&driver) {
        return installation.topology_keys().to_vec();
    }
    if let Some(example) = cluster.storage.example_of(&class.name) {
        return example.reach.keys();
    }
    let allowed = class.allowed.keys();
    let well_known = PROVISIONER_TOPOLOGY_KEYS.iter().find(|(name, _)| driver == *name).map(|(_, key)| *key);
    let known = inventory::of(&driver).map(|inventory| inventory.topology_key()).or(well_known).map(Sym::new);
    let in_use = known.filter(|key| !cluster.nodes.topology(key).labelled().is_empty());
    if allowed.is_empty() { in_use.into_iter().collect() } else { allowed }
}

/// Those of its [`topology_keys`] that a class's volumes end up pinned by.
pub fn pinning_keys(cluster: &Cluster, class: &StorageClass) -> Vec<Sym> {
    PlacementPattern::of(cluster, class, &topology_keys(cluster, class)).keys
}

/// The keys for one request, with a warning if they are a guess.
pub(super) fn keys_for(
    cluster: &Cluster,
    class: &StorageClass,
    node: Option<NodeId>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Sym>, Failure> {
    let (driver, usual) = (class.driver(), topology_keys(cluster, class));
    if cluster.storage.installation(&driver).is_none() {
        warnings.extend(unregistered(cluster, class, &usual));
        return Ok(usual);
    }
    let Some(node) = node.map(|node| &cluster.nodes[node]).filter(|_| !usual.is_empty()) else { return Ok(usual) };
    match cluster.storage.csi_nodes.get(&node.name).and_then(|csi_node| csi_node.driver(&driver)) {
        Some(registered) if !registered.topology_keys.is_empty() => Ok(registered.topology_keys.clone()),
        None if node.hypothetical => Ok(usual),
        _ => Err(Failure::said(
            format!("no topology key found for node {}", node.name),
            format!("the driver {driver} has registered no topology on {}", node.name),
        )),
    }
}

fn unregistered(cluster: &Cluster, class: &StorageClass, keys: &[Sym]) -> Option<Warning> {
    let driver = class.driver();
    let is_csi = cluster.storage.drivers.contains(&driver) || driver.split(['.', '-']).any(|word| word == "csi");
    let topology_keys = keys.to_vec();
    if is_csi {
        let unregistered = Warning::DriverOnNoNode { driver, class: class.name.clone(), topology_keys };
        return cluster.provenance.gap(Kind::CsiNode).or(Some(unregistered));
    }
    let has_evidence = !keys.is_empty() || cluster.storage.example_of(&class.name).is_some();
    (!has_evidence).then_some(Warning::ProvisionerNotModelled { driver, topology_keys })
}

/// What the class's earlier volumes show: the keys that they are pinned by, and across how many topologies.
pub(super) struct PlacementPattern {
    keys: Vec<Sym>,
    pub width: usize,
}

impl PlacementPattern {
    pub fn of(cluster: &Cluster, class: &StorageClass, keys: &[Sym]) -> Self {
        let plain = || Self { keys: keys.to_vec(), width: 1 };
        let Some(example) = cluster.storage.example_of(&class.name) else { return plain() };
        let used = example.reach.keys();
        match example.location().is_everywhere() {
            true => Self { keys: Vec::new(), width: 1 },
            false if used.is_empty() || !used.iter().all(|key| keys.contains(key)) => plain(),
            false => Self { keys: used, width: example.reach.topologies().len().max(1) },
        }
    }

    /// With no requirement the driver may choose any topology; we take the first by name.
    pub fn place(&self, cluster: &Cluster, accessibility: &Accessibility) -> Reach {
        if self.keys.is_empty() {
            return Reach::default();
        }
        let narrowed = |topology: &Labels| -> Labels {
            let kept = topology.iter().filter(|(key, _)| self.keys.contains(key));
            let kept: Labels = kept.map(|(key, value)| (key.clone(), value.clone())).collect();
            if kept.is_empty() { topology.clone() } else { kept }
        };
        let mut chosen = accessibility.order().map(narrowed).unique().take(self.width).collect_vec();
        if chosen.is_empty() {
            chosen.extend(topologies_in_use(&cluster.nodes, &self.keys).into_iter().take(self.width));
        }
        Reach::of_topologies(&chosen)
    }
}
