//! Fargate and virtual-kubelet nodes report room that is not there for ordinary pods.

use std::borrow::Cow;

use crate::Reason;
use crate::filter::{Barred, Context, Prepared};

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let virtual_nodes = context.cluster.nodes.virtual_nodes();
    if virtual_nodes.is_empty() || context.selected.is_within(virtual_nodes) {
        return Prepared::Skip;
    }
    Barred::prepare(Cow::Borrowed(virtual_nodes), Reason::VirtualNode)
}
