//! Whether a verdict holds in other orders of eviction.

use rayon::prelude::*;
use whatif_model::{Pod, Sym, Warning};
use whatif_scheduler::Plugin;

use crate::{Halt, Reporting, World};

pub(super) const ORDERS: u64 = 10;

/// Whether a change that passed by our fixed choices fails in one of a few random orders.
pub(crate) fn fails_in_some_order(
    world: &World,
    passes: impl Fn(World) -> Result<bool, Halt> + Sync,
) -> Result<bool, Halt> {
    let orders = if world.ties.is_seeded() { 0 } else { ORDERS };
    let tried =
        (1..=orders).into_par_iter().map(|seed| passes(world.clone().reporting(Reporting::Verdict).seeded(seed)));
    Ok(tried.collect::<Result<Vec<bool>, Halt>>()?.contains(&false))
}

/// Whether no node that is open to the pod had the room for it, even before others took some, and it has no way to more:
/// no pod to preempt, no new node, and no room that came free since.
pub fn is_left_out_in_any_order(world: &World, pod: &Pod) -> bool {
    let (start, open) = (world.start(), world.cluster.nodes.open_to(&pod.spec));
    let mut freed = world.trace().iter().filter(|event| event.change.frees_room());
    world.cluster.nodes.all().is_within(start.nodes.all())
        && start.usage.lowest_priority().is_none_or(|lowest| lowest >= pod.priority())
        && !freed.any(|event| world.cluster.node_of(&event.pod).is_some_and(|node| open.contains(node)))
        && !world.scheduler.passing(start, pod, |plugin| plugin == Plugin::NodeResourcesFit).overlaps(&open)
}

/// For the nodes whose drain passes by our fixed choices, and fails in some other order.
pub(crate) fn depends_on_order(nodes: &[Sym]) -> Option<Warning> {
    (!nodes.is_empty()).then(|| Warning::DependsOnOrder { nodes: nodes.to_vec() })
}
