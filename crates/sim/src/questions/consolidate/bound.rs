//! A price below which no plan can go, by which to judge one.
//!
//! It is the linear relaxation: any fraction of any machine, with no placement rule and no margin. By duality, each
//! weighting of the resources gives a bound, so trying only some of them can never give one that is too high.

use itertools::Itertools;
use whatif_load::instance_types::Micros;
use whatif_model::{Cluster, NodeSet};

use super::retype::Offer;
use super::room::Room;
use crate::autoscalers::movable_pods;
use crate::cost::price_of;

const STEPS: usize = 24;

/// For an hour, of the nodes that have a price. The nodes that are not `replaceable` stay, with their pods.
pub(super) fn lower_bound<'a>(
    cluster: &Cluster,
    replaceable: &NodeSet,
    offers: impl Iterator<Item = &'a Offer>,
) -> Micros {
    let hourly = |id| price_of(cluster, &cluster.nodes[id]).map_or(0, |it| it.hourly);
    let fixed = cluster.nodes.all().difference(replaceable);
    let pods = cluster.nodes.sorted(replaceable).flat_map(|id| movable_pods(cluster, id)).map(|(_, pod)| pod);
    let mut reachable = NodeSet::default();
    for spec in pods.map(|pod| &pod.spec).unique_by(|spec| (&spec.placement, &spec.tolerations)) {
        reachable.unite(&cluster.nodes.open_to(spec));
    }
    let reachable = fixed.intersection(&reachable);
    let spare = cluster.nodes.sorted(&reachable).map(|id| Room::usable_on(cluster, id).less(Room::load(cluster, id)));
    let load = cluster.nodes.sorted(replaceable).map(|id| Room::load(cluster, id)).sum::<Room>().less(spare.sum());

    let own = replaceable.iter().map(|id| (Room::on(cluster, id), hourly(id)));
    let machines =
        own.chain(offers.map(|it| (it.room, it.hourly))).unique_by(|(room, price)| (room.0.map(f64::to_bits), *price));
    // What share of each resource's load a machine holds, for its price.
    let shares = machines
        .map(|(room, price)| {
            room.with(load, |room, load| if load > 0.0 { room / load } else { 0.0 })
                .times(1.0 / (price as f64).max(1e-9))
        })
        .collect_vec();
    let needed = (0..load.0.len()).filter(|at| load.0[*at] > 0.0).collect_vec();
    let bound = |weights: Vec<&usize>| {
        let best = shares.iter().map(|share| weights.iter().map(|at| share.0[**at]).sum::<f64>()).fold(0.0, f64::max);
        if best > 0.0 { STEPS as f64 / best } else { 0.0 }
    };
    let least = needed.iter().combinations_with_replacement(STEPS).map(bound).fold(0.0, f64::max);
    fixed.iter().map(hourly).sum::<Micros>() + least as Micros
}
