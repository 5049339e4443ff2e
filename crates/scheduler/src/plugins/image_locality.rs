//! Prefers nodes that already hold the pod's images.

use whatif_model::{NodeSet, Sym};

use crate::filter::Context;
use crate::score::{Feasible, MAX_SCORE, Scored};

const MIB: i64 = 1 << 20;
const WORTHLESS_BELOW: i64 = 23 * MIB;
const ENOUGH_PER_CONTAINER: i64 = 1000 * MIB;

pub(super) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let (all, containers) = (&context.cluster.nodes, &context.pod.spec.containers);
    let held: Vec<(i64, NodeSet)> = (containers.iter())
        .filter_map(|container| all.image(&tagged(&container.image)))
        .map(|image| {
            let holders = image.nodes.to_set();
            // An image that few nodes hold counts for less, so that its pods do not all land on those.
            ((image.size as f64 * (holders.len() as f64 / all.len() as f64)) as i64, holders)
        })
        .collect();
    if held.is_empty() {
        return Scored::Same(0);
    }
    let enough = ENOUGH_PER_CONTAINER * containers.len() as i64;
    let mut scores = nodes.weigh(held.iter().map(|(size, holders)| ((*size).clamp(0, enough), holders)));
    for score in &mut scores {
        *score = MAX_SCORE * ((*score).clamp(WORTHLESS_BELOW, enough) - WORTHLESS_BELOW) / (enough - WORTHLESS_BELOW);
    }
    Scored::Each(scores)
}

fn tagged(image: &Sym) -> Sym {
    if image.rfind(':') > image.rfind('/') { image.clone() } else { format!("{image}:latest").into() }
}
