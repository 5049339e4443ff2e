//! Nodes.

use whatif_model::{Node, NodeCondition, Shared, Sym};

use super::meta::{Condition, Head, condition};
use super::placement::{Taint, taints};
use super::scalars::Amounts;
use super::wire::{Text, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Spec<'a> {
        taints: Vec<Taint<'a>>,
        unschedulable: bool,
    }

    pub(super) struct Status<'a> {
        allocatable: Amounts<'a>,
        capacity: Amounts<'a>,
        conditions: Vec<Condition<'a>>,
        images: Vec<Image<'a>>,
        info "nodeInfo": Info<'a>,
    }

    pub(super) struct Image<'a> {
        names: Vec<Text<'a>>,
        size "sizeBytes": i64,
    }

    pub(super) struct Info<'a> {
        kubelet_version "kubeletVersion": Text<'a>,
    }
}

pub(super) fn node(head: &Head<'_>, Body { spec, status }: Body<'_>) -> Node {
    let ready = condition(&status.conditions, "Ready");
    let images = status.images.iter().flat_map(|image| image.names.iter().map(|name| (name.sym(), image.size.max(0))));
    Node {
        name: head.name(),
        labels: head.metadata.labels.labels(),
        annotations: head.metadata.annotations.labels(),
        taints: taints(&spec.taints),
        unschedulable: spec.unschedulable,
        allocatable: if status.allocatable.is_empty() { &status.capacity } else { &status.allocatable }.resources(),
        capacity: status.capacity.resources(),
        images: Shared::new(images.collect::<Vec<(Sym, i64)>>()),
        condition: match ready.map(|ready| &*ready.status) {
            None | Some("True") => NodeCondition::Ready,
            Some("False") => NodeCondition::NotReady,
            Some(_) => NodeCondition::Unknown,
        },
        kubelet_version: status.info.kubelet_version.optional_sym(),
        created: head.metadata.created.0,
        last_report: ready.and_then(|ready| ready.heartbeat.0.max(ready.changed.0)),
        ready_changed: ready.and_then(|ready| ready.changed.0),
        deleting: head.metadata.deleted.0.is_some(),
        hypothetical: false,
    }
}
