//! Fargate and virtual-kubelet nodes report room that is not there for ordinary pods.

use crate::Reason;
use crate::filter::{Barred, Context, Prepared};

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let virtual_nodes = context.cluster.nodes.virtual_nodes();
    if virtual_nodes.is_empty() || context.selected.difference(virtual_nodes).is_empty() {
        return Prepared::Skip;
    }
    Barred::prepare(virtual_nodes.clone(), Reason::VirtualNode)
}
