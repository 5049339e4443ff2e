//! CSIDriver, CSINode, CSIStorageCapacity and VolumeAttachment.

use whatif_model::{CsiDriver, CsiNode, CsiStorageCapacity, InTree, NodeDriver, VolumeAttachment};

use crate::convert::annotations::MIGRATED_PLUGINS;
use crate::convert::meta::Head;
use crate::convert::scalars::Amount;
use crate::convert::selectors::LabelSelector;
use crate::convert::wire::{Text, syms, wire};

wire! {
    pub(crate) struct DriverBody {
        spec: DriverSpec,
    }

    pub(crate) struct DriverSpec {
        attach_required "attachRequired": Option<bool>,
        publishes_capacity "storageCapacity": bool,
        is_required_on_node "preventPodSchedulingIfMissing": bool,
    }

    pub(crate) struct NodeBody<'a> {
        spec: NodeSpec<'a>,
    }

    pub(crate) struct NodeSpec<'a> {
        drivers: Vec<Registration<'a>>,
    }

    pub(crate) struct Registration<'a> {
        name: Text<'a>,
        topology_keys "topologyKeys": Vec<Text<'a>>,
        allocatable: Allocatable,
    }

    pub(crate) struct Allocatable {
        count: Option<u32>,
    }

    pub(crate) struct CapacityBody<'a> {
        class "storageClassName": Text<'a>,
        nodes "nodeTopology": Option<LabelSelector<'a>>,
        capacity: Option<Amount>,
        maximum "maximumVolumeSize": Option<Amount>,
    }

    pub(crate) struct AttachmentBody<'a> {
        spec: AttachmentSpec<'a>,
        status: AttachmentStatus,
    }

    pub(crate) struct AttachmentSpec<'a> {
        attacher: Text<'a>,
        node "nodeName": Text<'a>,
        source: AttachmentSource<'a>,
    }

    pub(crate) struct AttachmentSource<'a> {
        volume "persistentVolumeName": Text<'a>,
    }

    pub(crate) struct AttachmentStatus {
        attached: bool,
    }
}

pub(crate) fn driver(head: &Head<'_>, DriverBody { spec }: DriverBody) -> CsiDriver {
    CsiDriver {
        name: head.name(),
        attach_required: spec.attach_required.unwrap_or(true),
        publishes_capacity: spec.publishes_capacity,
        is_required_on_node: spec.is_required_on_node,
    }
}

pub(crate) fn node(head: &Head<'_>, body: NodeBody<'_>) -> CsiNode {
    let driver = |driver: &Registration<'_>| {
        let mut topology_keys = syms(&driver.topology_keys);
        topology_keys.sort();
        NodeDriver { name: driver.name.sym(), topology_keys, limit: driver.allocatable.count.map(i64::from) }
    };
    let migrated = head.metadata.annotations.kept.get(MIGRATED_PLUGINS);
    CsiNode {
        name: head.name(),
        drivers: body.spec.drivers.iter().map(driver).collect(),
        migrated: migrated.into_iter().flat_map(|list| list.split(',')).filter_map(InTree::named).collect(),
    }
}

pub(crate) fn capacity(head: &Head<'_>, body: CapacityBody<'_>) -> CsiStorageCapacity {
    CsiStorageCapacity {
        key: head.key(),
        class: body.class.sym(),
        nodes: body.nodes.as_ref().map(LabelSelector::selector),
        capacity: body.capacity.map(|amount| amount.0),
        maximum_volume_size: body.maximum.map(|amount| amount.0),
    }
}

pub(crate) fn attachment(head: &Head<'_>, AttachmentBody { spec, status }: AttachmentBody<'_>) -> VolumeAttachment {
    VolumeAttachment {
        name: head.name(),
        driver: spec.attacher.sym(),
        node: spec.node.sym(),
        volume: spec.source.volume.optional_sym(),
        attached: status.attached,
    }
}
