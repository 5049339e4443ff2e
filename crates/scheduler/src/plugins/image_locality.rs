//! Prefers nodes that already hold the pod's images.

use whatif_model::{NodeSet, Sym};

use crate::filter::Context;
use crate::score::{MAX_SCORE, Scored};
use crate::tiers::Tiers;

const MIB: i64 = 1 << 20;
const WORTHLESS_BELOW: i64 = 23 * MIB;
const ENOUGH_PER_CONTAINER: i64 = 1000 * MIB;

pub(super) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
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
    let sizes = Tiers::weighing(nodes, held.iter().map(|(size, holders)| ((*size).clamp(0, enough), holders)));
    let span = enough - WORTHLESS_BELOW;
    Scored::Tiered(sizes.map(|size| MAX_SCORE * (size.clamp(WORTHLESS_BELOW, enough) - WORTHLESS_BELOW) / span))
}

fn tagged(image: &Sym) -> Sym {
    if image.rfind(':') > image.rfind('/') { image.clone() } else { format!("{image}:latest").into() }
}
