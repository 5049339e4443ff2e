//! What CSI drivers publish about themselves.

use crate::{InTree, Key, Quantity, Selector, Sym};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CsiDriver {
    pub name: Sym,
    pub attach_required: bool,
    /// `storageCapacity`: the scheduler holds new volumes to its [`StorageCapacity`] objects.
    pub publishes_capacity: bool,
    /// `preventPodSchedulingIfMissing`.
    pub is_required_on_node: bool,
}

/// The drivers that have registered on the node of the same name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CsiNode {
    pub name: Sym,
    pub drivers: Vec<NodeDriver>,
    pub migrated: Vec<InTree>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeDriver {
    pub name: Sym,
    /// Sorted.
    pub topology_keys: Vec<Sym>,
    /// How many of its volumes the node can attach.
    pub limit: Option<i64>,
}

impl CsiNode {
    pub fn driver(&self, name: &str) -> Option<&NodeDriver> {
        self.drivers.iter().find(|driver| driver.name == name)
    }
}

/// A CSIStorageCapacity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CsiStorageCapacity {
    pub key: Key,
    pub class: Sym,
    /// `None` selects no node.
    pub nodes: Option<Selector>,
    pub capacity: Option<Quantity>,
    pub maximum_volume_size: Option<Quantity>,
}

impl CsiStorageCapacity {
    pub fn largest_volume(&self) -> Option<Quantity> {
        self.maximum_volume_size.or(self.capacity)
    }
}

/// A VolumeAttachment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VolumeAttachment {
    pub name: Sym,
    pub driver: Sym,
    pub node: Sym,
    pub volume: Option<Sym>,
    pub attached: bool,
}
