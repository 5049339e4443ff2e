//! Cordoned nodes.

use std::borrow::Cow;
use std::sync::LazyLock;

use whatif_model::{Effect, Taint, keys};

use crate::Reason;
use crate::filter::{Barred, Context, Prepared};

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    static CORDON: LazyLock<Taint> = LazyLock::new(|| Taint::new(keys::UNSCHEDULABLE, "", Effect::NoSchedule));
    if CORDON.is_tolerated_by(&context.pod.spec.tolerations) {
        return Prepared::Skip;
    }
    Barred::prepare(Cow::Borrowed(context.cluster.nodes.cordoned()), Reason::Cordoned)
}
