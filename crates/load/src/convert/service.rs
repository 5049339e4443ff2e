//! Services.

use whatif_model::Service;

use super::meta::Head;
use super::selectors::plain_selector;
use super::wire::{Map, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
    }

    pub(super) struct Spec<'a> {
        selector: Map<'a>,
    }
}

pub(super) fn service(head: &Head<'_>, Body { spec }: Body<'_>) -> Service {
    Service { key: head.key(), selector: plain_selector(&spec.selector) }
}
