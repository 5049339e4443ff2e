//! The edits to a cluster's storage.

use std::sync::Arc;

use crate::{
    Cluster, CsiDriver, CsiNode, CsiStorageCapacity, Key, Kind, Object, PersistentVolume, PersistentVolumeClaim,
    StorageClass, Sym, VolumeAttachment, VolumeSnapshot, VolumeSnapshotContent, zfs,
};

/// Each line is a [`Kind`], its type, the field that names it, and its table in [`crate::Storage`].
macro_rules! storage_objects {
    ($($kind:ident($type:ty) by $name:ident in $($table:ident).+,)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum StorageObject {
            $($kind(Arc<$type>),)*
        }

        $(impl From<$type> for Object {
            fn from(object: $type) -> Self {
                Self::Storage(StorageObject::$kind(Arc::new(object)))
            }
        })*

        impl StorageObject {
            pub(super) fn identity(&self) -> (Kind, Key) {
                match self { $(Self::$kind(object) => (Kind::$kind, object.$name.key()),)* }
            }
        }

        impl Cluster {
            pub(super) fn storage_objects(&self) -> impl Iterator<Item = StorageObject> {
                std::iter::empty()$(.chain(self.storage.$($table).+.iter().cloned().map(StorageObject::$kind)))*
            }
        }
    };
}

storage_objects! {
    PersistentVolumeClaim(PersistentVolumeClaim) by key in claims,
    PersistentVolume(PersistentVolume) by name in volumes,
    StorageClass(StorageClass) by name in classes,
    CsiDriver(CsiDriver) by name in drivers,
    CsiNode(CsiNode) by name in csi_nodes,
    CsiStorageCapacity(CsiStorageCapacity) by key in capacities,
    VolumeAttachment(VolumeAttachment) by name in attachments,
    VolumeSnapshot(VolumeSnapshot) by key in snapshots,
    VolumeSnapshotContent(VolumeSnapshotContent) by name in snapshot_contents,
    ZfsOwner(zfs::Owner) by name in zfs.owners,
    ZfsVolume(zfs::Volume) by name in zfs.volumes,
    ZfsSnapshot(zfs::Snapshot) by name in zfs.snapshots,
}

trait Name {
    fn key(&self) -> Key;
}

impl Name for Key {
    fn key(&self) -> Key {
        self.clone()
    }
}

impl Name for Sym {
    fn key(&self) -> Key {
        Key::new("", self.clone())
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

    pub(super) fn put_storage(&mut self, object: StorageObject) {
        let storage = &mut self.storage;
        match object {
            StorageObject::PersistentVolumeClaim(claim) => drop(storage.claims.put(claim.key.clone(), claim)),
            StorageObject::PersistentVolume(volume) => storage.set_volume(&volume.name.clone(), Some(volume)),
            StorageObject::StorageClass(class) => drop(storage.classes.put(class.name.clone(), class)),
            StorageObject::CsiDriver(driver) => drop(storage.drivers.put(driver.name.clone(), driver)),
            StorageObject::CsiNode(csi_node) => {
                let node = self.node_slot(&csi_node.name);
                self.storage.set_csi_node(node, &csi_node.name.clone(), Some(csi_node));
            }
            StorageObject::CsiStorageCapacity(capacity) => storage.set_capacity(&capacity.key.clone(), Some(capacity)),
            StorageObject::VolumeAttachment(attachment) => {
                let node = self.node_slot(&attachment.node);
                self.storage.remove_attachment(&attachment.name, &self.nodes);
                self.storage.add_attachment(node, attachment);
            }
            StorageObject::VolumeSnapshot(snapshot) => drop(storage.snapshots.put(snapshot.key.clone(), snapshot)),
            StorageObject::VolumeSnapshotContent(content) => {
                storage.snapshot_contents.put(content.name.clone(), content);
            }
            StorageObject::ZfsOwner(owner) => drop(storage.zfs.owners.put(owner.name.clone(), owner)),
            StorageObject::ZfsVolume(volume) => storage.zfs.set_volume(&volume.name.clone(), Some(volume)),
            StorageObject::ZfsSnapshot(snapshot) => drop(storage.zfs.snapshots.put(snapshot.name.clone(), snapshot)),
        }
    }

    pub(super) fn remove_storage(&mut self, kind: Kind, key: &Key) {
        let (storage, name) = (&mut self.storage, &key.name);
        match kind {
            Kind::PersistentVolumeClaim => drop(storage.claims.remove(key)),
            Kind::PersistentVolume => storage.set_volume(name, None),
            Kind::StorageClass => drop(storage.classes.remove(name)),
            Kind::CsiDriver => drop(storage.drivers.remove(name)),
            Kind::CsiNode => self.nodes.slot(name).into_iter().for_each(|node| storage.set_csi_node(node, name, None)),
            Kind::CsiStorageCapacity => storage.set_capacity(key, None),
            Kind::VolumeAttachment => storage.remove_attachment(name, &self.nodes),
            Kind::VolumeSnapshot => drop(storage.snapshots.remove(key)),
            Kind::VolumeSnapshotContent => drop(storage.snapshot_contents.remove(name)),
            Kind::ZfsOwner => drop(storage.zfs.owners.remove(name)),
            Kind::ZfsVolume => storage.zfs.set_volume(name, None),
            Kind::ZfsSnapshot => drop(storage.zfs.snapshots.remove(name)),
            _ => {}
        }
    }
}
