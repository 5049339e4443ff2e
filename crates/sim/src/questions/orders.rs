//! Whether a yes holds in other orders of eviction.

use rayon::prelude::*;
use whatif_model::{Sym, Warning};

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

/// For the nodes whose drain passes by our fixed choices, and fails in some other order.
pub(crate) fn depends_on_order(nodes: &[Sym]) -> Option<Warning> {
    (!nodes.is_empty()).then(|| Warning::DependsOnOrder { nodes: nodes.to_vec() })
}
