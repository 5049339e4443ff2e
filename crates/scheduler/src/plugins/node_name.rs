//! `spec.nodeName`.

use std::borrow::Cow;

use crate::Reason;
use crate::filter::{Barred, Context, Prepared};

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    if context.pod.node.is_none() {
        return Prepared::Skip;
    }
    let named = context.cluster.node_of(context.pod).into_iter().collect();
    Barred::prepare(Cow::Owned(context.cluster.nodes.all().difference(&named)), Reason::OtherNodeNamed)
}
