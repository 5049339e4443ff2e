//! The storage objects of a cluster, indexed so that a pod's volumes are checked without a scan.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::index::{List, Lists};
use super::{Cluster, ForkMap, Table};
use crate::{
    Backing, CsiDriver, CsiNode, CsiStorageCapacity, InTree, Key, Kind, NodeId, NodeSet, Nodes, PersistentVolume,
    PersistentVolumeClaim, StorageClass, Sym, VolumeAttachment, VolumeSnapshot, VolumeSnapshotContent, keys,
};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Storage {
    pub claims: Table<Key, PersistentVolumeClaim>,
    pub volumes: Table<Sym, PersistentVolume>,
    pub classes: Table<Sym, StorageClass>,
    pub drivers: Table<Sym, CsiDriver>,
    pub csi_nodes: Table<Sym, CsiNode>,
    pub capacities: Table<Key, CsiStorageCapacity>,
    pub attachments: Table<Sym, VolumeAttachment>,
    pub snapshots: Table<Key, VolumeSnapshot>,
    pub snapshot_contents: Table<Sym, VolumeSnapshotContent>,
    free: ForkMap<Sym, FreeVolumes>,
    reserved: Lists<Key, Arc<PersistentVolume>>,
    /// By class, the first by name of the volumes that its provisioner has made.
    examples: ForkMap<Sym, Arc<PersistentVolume>>,
    installations: Arc<BTreeMap<Sym, Installation>>,
    migrated: Arc<BTreeMap<InTree, NodeSet>>,
    capacities_by_class: Lists<Sym, Arc<CsiStorageCapacity>>,
    attachments_by_node: Lists<NodeId, Arc<VolumeAttachment>>,
    attachment_counts: Arc<Vec<i64>>,
    /// No node has more attachments, or has ever had.
    pub most_attachments: i64,
}

/// The volumes of one class that any claim may take, in no fixed order.
#[derive(Clone, Debug, Default)]
pub struct FreeVolumes {
    by_host: Lists<Sym, Arc<PersistentVolume>>,
    others: Arc<List<Arc<PersistentVolume>>>,
    count: usize,
}

impl FreeVolumes {
    /// Those that only the node with this hostname label can reach.
    pub fn on_host(&self, hostname: &Sym) -> &[Arc<PersistentVolume>] {
        self.by_host.get(hostname)
    }

    pub fn by_host(&self) -> impl Iterator<Item = (&Sym, &[Arc<PersistentVolume>])> {
        self.by_host.iter()
    }

    /// Those that are not tied to one hostname.
    pub fn others(&self) -> &[Arc<PersistentVolume>] {
        &self.others
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<PersistentVolume>> {
        self.by_host().flat_map(|(_, volumes)| volumes).chain(self.others())
    }

    fn edit(&mut self, volume: &PersistentVolume, change: impl FnOnce(&mut List<Arc<PersistentVolume>>)) {
        match volume.reach.sole_label().filter(|(key, _)| *key == keys::HOSTNAME) {
            Some((_, host)) => self.by_host.edit(host, change),
            None => change(Arc::make_mut(&mut self.others)),
        }
    }
}

/// What the CSINodes say of one driver.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// The nodes on which it has registered, whether or not they still exist.
    pub nodes: NodeSet,
    /// Those of them that have an attach limit.
    pub limited: NodeSet,
    limits: Vec<i64>,
    /// No node has a lower one, or has ever had. `None` if none has had a limit.
    pub lowest_limit: Option<i64>,
    /// How many nodes register each set of topology keys.
    key_sets: BTreeMap<Vec<Sym>, usize>,
}

impl Installation {
    #[inline]
    pub fn limit(&self, node: NodeId) -> Option<i64> {
        self.limited.contains(node).then(|| self.limits[node.index()])
    }

    /// The keys that most nodes register, among those that register any.
    pub fn topology_keys(&self) -> &[Sym] {
        let in_use = self.key_sets.iter().filter(|(keys, nodes)| !keys.is_empty() && **nodes > 0);
        in_use.min_by_key(|(_, nodes)| Reverse(**nodes)).map_or(&[], |(keys, _)| keys)
    }
}

impl Storage {
    pub fn class_of(&self, claim: &PersistentVolumeClaim) -> Option<&Arc<StorageClass>> {
        self.classes.get(claim.class()?)
    }

    /// The volume that a claim is bound to, if that is in the input.
    pub fn volume_of(&self, claim: &PersistentVolumeClaim) -> Option<&Arc<PersistentVolume>> {
        self.volumes.get(claim.spec.volume.as_ref()?)
    }

    /// Of several defaults, the API server takes the newest.
    pub fn default_class(&self) -> Option<&Arc<StorageClass>> {
        self.classes.iter().filter(|class| class.is_default).min_by_key(|class| Reverse(class.created))
    }

    /// `None` if the class has none.
    pub fn free_volumes(&self, class: &Sym) -> Option<&FreeVolumes> {
        self.free.get(class).filter(|free| free.count > 0)
    }

    /// The volumes whose `claimRef` names this claim and that could hold it, by name.
    pub fn reserved_for<'a>(
        &'a self,
        claim: &PersistentVolumeClaim,
    ) -> impl Iterator<Item = &'a Arc<PersistentVolume>> {
        self.reserved.get(&claim.key).iter().filter(|volume| volume.is_reserved_for(claim) && volume.can_hold(claim))
    }

    /// A volume that the class's provisioner has made.
    pub fn example_of(&self, class: &Sym) -> Option<&Arc<PersistentVolume>> {
        self.examples.get(class)
    }

    pub fn installation(&self, driver: &Sym) -> Option<&Installation> {
        self.installations.get(driver).filter(|installation| !installation.nodes.is_empty())
    }

    /// The nodes whose CSINode lists the plugin as migrated.
    pub fn migrated(&self, plugin: InTree) -> Option<&NodeSet> {
        self.migrated.get(&plugin)
    }

    /// In order of namespace and name.
    pub fn capacities_of(&self, class: &Sym) -> &[Arc<CsiStorageCapacity>] {
        self.capacities_by_class.get(class)
    }

    pub fn attachments_on(&self, node: NodeId) -> &[Arc<VolumeAttachment>] {
        self.attachments_by_node.get(&node)
    }

    /// By node index. It ends after the last node that has had one.
    pub fn attachment_counts(&self) -> &[i64] {
        &self.attachment_counts
    }

    /// The nodes that pass a bound volume's node affinity.
    pub fn within_affinity(&self, volume: &PersistentVolume, nodes: &Nodes) -> NodeSet {
        let mut within = volume.reach.nodes(nodes);
        if let Backing::Disk(disk) = &volume.backing
            && let Some(migrated) = self.migrated(disk.plugin)
            && let Some(translated) = volume.translated_reach()
        {
            within.subtract(migrated);
            within.unite(&translated.nodes(nodes).intersection(migrated));
        }
        within
    }

    /// The nodes on which the scheduler lets a pod use the volume: by its affinity and by its zone labels.
    pub fn usable_from(&self, volume: &PersistentVolume, nodes: &Nodes) -> NodeSet {
        let mut usable = self.within_affinity(volume, nodes);
        volume.zone_labels().for_each(|(key, values)| usable.subtract(&nodes.outside_zones(key, &values)));
        usable
    }

    pub(super) fn set_volume(&mut self, name: &Sym, volume: Option<Arc<PersistentVolume>>) {
        if let Some(old) = self.volumes.set(name, volume.clone()) {
            let forget = |list: &mut List<Arc<PersistentVolume>>| list.retain(|other| other.name != *name);
            if let Some(claim) = &old.claim {
                self.reserved.edit(&claim.key, forget);
            } else if let Some(free) = self.free.get_mut(&old.class).filter(|_| old.is_free()) {
                free.edit(&old, forget);
                free.count -= 1;
            }
        }
        let Some(new) = volume else { return };
        if let Some(claim) = &new.claim {
            self.reserved.edit(&claim.key, |list| list.insert(list.partition_point(|v| v.name < *name), new.clone()));
        } else if new.is_free() {
            let free = self.free.entry(new.class.clone()).or_default();
            free.edit(&new, |list| list.push(new.clone()));
            free.count += 1;
        }
        if new.provisioned && self.examples.get(&new.class).is_none_or(|example| *name <= example.name) {
            self.examples.insert(new.class.clone(), new.clone());
        }
    }

    pub(super) fn set_capacity(&mut self, key: &Key, capacity: Option<Arc<CsiStorageCapacity>>) {
        let position = |list: &[Arc<CsiStorageCapacity>]| list.partition_point(|other| other.key < *key);
        if let Some(old) = self.capacities.set(key, capacity.clone()) {
            self.capacities_by_class.edit(&old.class, |list| drop(list.remove(position(list))));
        }
        if let Some(new) = capacity {
            self.capacities_by_class.edit(&new.class, |list| list.insert(position(list), new.clone()));
        }
    }
}

impl Cluster {
    /// Gives a node that is a copy of another the same drivers, topology keys and attach limits.
    pub fn copy_csi_node(&mut self, from: &Sym, to: &Sym) {
        if let Some(original) = self.storage.csi_nodes.get(from) {
            self.put(CsiNode { name: to.clone(), ..CsiNode::clone(original) });
        }
    }

    /// The latest warning about a claim, such as `ProvisioningFailed`.
    pub fn last_event_about<'a>(&'a self, claim: &'a PersistentVolumeClaim) -> Option<&'a Arc<crate::WarningEvent>> {
        let events = self.events.in_namespace(&claim.key.namespace);
        let about_it =
            events.filter(|event| event.about_kind == Kind::PersistentVolumeClaim.name() && event.about == claim.key);
        about_it.max_by_key(|event| event.last_seen)
    }

    pub(super) fn set_csi_node(&mut self, name: &Sym, new: Option<Arc<CsiNode>>) {
        let slot_of_node = if new.is_some() { Some(self.node_slot(name)) } else { self.nodes.slot(name) };
        let Some(node) = slot_of_node else { return };
        let old = self.storage.csi_nodes.set(name, new.clone());
        for (csi_node, is_added) in [(&old, false), (&new, true)] {
            let Some(csi_node) = csi_node else { continue };
            for driver in &csi_node.drivers {
                let installation =
                    Arc::make_mut(&mut self.storage.installations).entry(driver.name.clone()).or_default();
                installation.nodes.set(node, is_added);
                installation.limited.set(node, is_added && driver.limit.is_some());
                *slot(&mut installation.limits, node) = driver.limit.unwrap_or(0);
                installation.lowest_limit = installation.lowest_limit.into_iter().chain(driver.limit).min();
                let nodes = installation.key_sets.entry(driver.topology_keys.clone()).or_default();
                *nodes = if is_added { *nodes + 1 } else { *nodes - 1 };
            }
            for plugin in &csi_node.migrated {
                Arc::make_mut(&mut self.storage.migrated).entry(*plugin).or_default().set(node, is_added);
            }
        }
    }

    pub(super) fn set_attachment(&mut self, name: &Sym, new: Option<Arc<VolumeAttachment>>) {
        if let Some(node) = self.storage.attachments.set(name, new.clone()).and_then(|old| self.nodes.slot(&old.node)) {
            self.storage.attachments_by_node.edit(&node, |list| list.retain(|other| other.name != *name));
            *slot(Arc::make_mut(&mut self.storage.attachment_counts), node) -= 1;
        }
        if let Some(new) = new {
            let node = self.node_slot(&new.node);
            self.storage.attachments_by_node.edit(&node, |list| list.push(new));
            let count = slot(Arc::make_mut(&mut self.storage.attachment_counts), node);
            *count += 1;
            self.storage.most_attachments = self.storage.most_attachments.max(*count);
        }
    }
}

fn slot(column: &mut Vec<i64>, node: NodeId) -> &mut i64 {
    if column.len() <= node.index() {
        column.resize(node.index() + 1, 0);
    }
    &mut column[node.index()]
}
