//! PersistentVolumes and StorageClasses.

use whatif_model::{
    AccessMode, Backing, ClaimRef, Disk, InTree, Key, NodeTerm, Operator, PersistentVolume, Reach, Requirement,
    StorageClass,
};

use super::claim::{Status, VolumeMode, access_modes};
use super::{DiskSource, with_disks};
use crate::convert::annotations::{BETA_CLASS, BETA_IS_DEFAULT, IS_DEFAULT, PROVISIONED_BY};
use crate::convert::meta::Head;
use crate::convert::scalars::{Amounts, Word, words};
use crate::convert::selectors::NodeSelector;
use crate::convert::wire::{Map, Text, syms, wire};

/// The parameters that bear on placement. Others may hold credentials, and are never kept.
const PARAMETERS: [&str; 3] = ["pool", "type", "blocksize"];

with_disks! {
    VolumeSpec {
        class "storageClassName": Text<'a>,
        capacity: Amounts<'a>,
        modes "accessModes": Vec<Word<AccessMode>>,
        volume_mode "volumeMode": Word<VolumeMode>,
        attributes_class "volumeAttributesClassName": Text<'a>,
        affinity "nodeAffinity": Affinity<'a>,
        claim "claimRef": Option<Reference<'a>>,
        reclaim "persistentVolumeReclaimPolicy": Text<'a>,
        csi: Option<Csi<'a>>,
    }
}

wire! {
    pub(crate) struct VolumeBody<'a> {
        spec: VolumeSpec<'a>,
        status: Status<'a>,
    }

    pub(crate) struct Affinity<'a> {
        required: Option<NodeSelector<'a>>,
    }

    pub(crate) struct Reference<'a> {
        namespace: Text<'a>,
        name: Text<'a>,
        uid: Text<'a>,
    }

    pub(crate) struct Csi<'a> {
        driver: Text<'a>,
        handle "volumeHandle": Text<'a>,
    }

    pub(crate) struct ClassBody<'a> {
        provisioner: Text<'a>,
        binding "volumeBindingMode": Word<Binding>,
        allowed "allowedTopologies": Vec<TopologyTerm<'a>>,
        parameters: Map<'a>,
        reclaim "reclaimPolicy": Text<'a>,
    }

    pub(crate) struct TopologyTerm<'a> {
        expressions "matchLabelExpressions": Vec<TopologyLabel<'a>>,
    }

    pub(crate) struct TopologyLabel<'a> {
        key: Text<'a>,
        values: Vec<Text<'a>>,
    }
}

words! {
    pub(crate) enum Binding { Immediate, WaitForFirstConsumer }
}

pub(crate) fn volume(head: &Head<'_>, VolumeBody { spec, status }: VolumeBody<'_>) -> PersistentVolume {
    let annotations = &head.metadata.annotations.kept;
    let csi = spec.csi.as_ref().map(|csi| Backing::Csi { driver: csi.driver.sym(), handle: csi.handle.sym() });
    let claim = |to: &Reference<'_>| ClaimRef { key: Key::new(&*to.namespace, &*to.name), uid: to.uid.optional_sym() };
    PersistentVolume {
        name: head.name(),
        labels: head.metadata.labels.labels(),
        class: annotations.get(BETA_CLASS).unwrap_or(&spec.class).sym(),
        size: spec.capacity.get("storage").copied().unwrap_or_default().0,
        modes: access_modes(&spec.modes),
        raw_block: spec.volume_mode.is(VolumeMode::Block),
        attributes_class: spec.attributes_class.optional_sym(),
        reach: spec.affinity.required.as_ref().map(|nodes| Reach::of_terms(nodes.terms())).unwrap_or_default(),
        backing: csi.or_else(|| spec.disk().map(Backing::Disk)).unwrap_or_default(),
        claim: spec.claim.as_ref().map(claim),
        // A manifest has no status; the volume controller makes it Available at once.
        available: matches!(&*status.phase, "" | "Available"),
        deleting: head.metadata.deleted.0.is_some(),
        retained: spec.reclaim != "Delete",
        provisioned: annotations.get(PROVISIONED_BY).is_some(),
    }
}

pub(crate) fn class(head: &Head<'_>, body: ClassBody<'_>) -> StorageClass {
    let annotations = &head.metadata.annotations.kept;
    let requirement = |label: &TopologyLabel<'_>| Requirement {
        key: label.key.sym(),
        operator: Operator::In,
        values: syms(&label.values),
    };
    let term = |term: &TopologyTerm<'_>| NodeTerm {
        expressions: term.expressions.iter().map(requirement).collect(),
        fields: Vec::new(),
    };
    let allowed = (!body.allowed.is_empty()).then(|| Reach::of_terms(body.allowed.iter().map(term).collect()));
    let parameters = body.parameters.0.iter().map(|(key, value)| (key.to_ascii_lowercase(), value.sym()));
    StorageClass {
        name: head.name(),
        provisioner: body.provisioner.sym(),
        waits_for_consumer: body.binding.is(Binding::WaitForFirstConsumer),
        allowed: allowed.unwrap_or_default(),
        parameters: parameters.filter(|(key, _)| PARAMETERS.contains(&key.as_str())).collect(),
        retains: body.reclaim == "Retain",
        is_default: [IS_DEFAULT, BETA_IS_DEFAULT].iter().any(|key| annotations.get(key).is_some_and(|v| *v == "true")),
        created: head.metadata.created.0,
    }
}
