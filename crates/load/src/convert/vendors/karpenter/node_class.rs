//! Each cloud's node class, as far as it decides a node's zones and room.

use itertools::Itertools;
use whatif_model::{Labels, Quantity, Resources, Sym};

use crate::convert::meta::Head;
use crate::convert::scalars::Amounts;
use crate::convert::wire::{Map, Text, wire};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeClassSpec {
    pub kubelet: Kubelet,
    pub disk: Option<Quantity>,
    /// The instance's own NVMe disks hold the pods' ephemeral storage.
    pub uses_instance_store: bool,
    /// The image's family, aliases and IDs.
    pub images: Vec<Sym>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kubelet {
    pub max_pods: Option<i64>,
    pub pods_per_core: Option<i64>,
    pub kube_reserved: Resources,
    pub system_reserved: Resources,
    /// Each threshold is a quantity or a percentage.
    pub eviction_hard: Labels,
}

macro_rules! node_classes {
    ($($kind:ident)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $kind {
            pub name: Sym,
            pub spec: NodeClassSpec,
            /// Those of its subnets. Empty where it does not say.
            pub zones: Vec<Sym>,
        }
    )*};
}
node_classes!(EC2NodeClass NodeClass AKSNodeClass);

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Spec<'a> {
        family "amiFamily": Text<'a>,
        image_family "imageFamily": Text<'a>,
        images "amiSelectorTerms": Vec<Image<'a>>,
        store "instanceStorePolicy": Text<'a>,
        devices "blockDeviceMappings": Vec<Device<'a>>,
        kubelet: KubeletBody<'a>,
        storage "ephemeralStorage": Storage<'a>,
        max_pods "maxPods": Option<i64>,
        disk_gib "osDiskSizeGB": Option<u32>,
    }

    pub(super) struct Image<'a> {
        alias: Text<'a>,
        id: Text<'a>,
    }

    pub(super) struct Device<'a> {
        ebs: Ebs<'a>,
    }

    pub(super) struct Ebs<'a> {
        size "volumeSize": Text<'a>,
    }

    pub(super) struct Storage<'a> {
        size: Text<'a>,
    }

    pub(super) struct KubeletBody<'a> {
        max_pods "maxPods": Option<i64>,
        pods_per_core "podsPerCore": Option<i64>,
        kube_reserved "kubeReserved": Amounts<'a>,
        system_reserved "systemReserved": Amounts<'a>,
        eviction_hard "evictionHard": Map<'a>,
    }

    pub(super) struct Status<'a> {
        subnets: Vec<Subnet<'a>>,
    }

    pub(super) struct Subnet<'a> {
        zone: Text<'a>,
    }
}

impl Body<'_> {
    fn read(&self) -> (NodeClassSpec, Vec<Sym>) {
        let Self { spec, status } = self;
        let sizes = spec.devices.iter().map(|device| &device.ebs.size).chain([&spec.storage.size]);
        let sizes = sizes.filter_map(|size| size.parse().ok());
        let images =
            spec.images.iter().flat_map(|image| [&image.alias, &image.id]).chain([&spec.family, &spec.image_family]);
        let class = NodeClassSpec {
            kubelet: Kubelet {
                max_pods: spec.kubelet.max_pods.or(spec.max_pods),
                pods_per_core: spec.kubelet.pods_per_core,
                kube_reserved: spec.kubelet.kube_reserved.resources(),
                system_reserved: spec.kubelet.system_reserved.resources(),
                eviction_hard: spec.kubelet.eviction_hard.labels(),
            },
            disk: sizes.chain(spec.disk_gib.map(|gib| Quantity::from_units(i64::from(gib) << 30))).max(),
            uses_instance_store: spec.store == "RAID0",
            images: images.filter_map(Text::optional_sym).collect(),
        };
        (class, status.subnets.iter().filter_map(|subnet| subnet.zone.optional_sym()).sorted().dedup().collect())
    }
}

pub(super) fn ec2(head: &Head<'_>, body: Body<'_>) -> EC2NodeClass {
    let (spec, zones) = body.read();
    EC2NodeClass { name: head.name(), spec, zones }
}

pub(super) fn auto_mode(head: &Head<'_>, body: Body<'_>) -> NodeClass {
    let (spec, zones) = body.read();
    NodeClass { name: head.name(), spec, zones }
}

pub(super) fn aks(head: &Head<'_>, body: Body<'_>) -> AKSNodeClass {
    let (spec, zones) = body.read();
    AKSNodeClass { name: head.name(), spec, zones }
}
