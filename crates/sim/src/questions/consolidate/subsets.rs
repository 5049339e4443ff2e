//! Where nodes are few, every set of them that the cluster could do without by arithmetic.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId};

use super::margin::Survive;
use super::room::{Reserve, Room};

/// The sets of so many are 65,536.
const MAX_CANDIDATES: usize = 16;

/// Those that are worth more than `least`. Each amount gets its turn before any gets another, the lowest first, since
/// sets of the same machines tend to fail alike. `candidates` have the least requested first, and so have the sets.
pub(super) fn worth_trying(
    cluster: &Cluster,
    candidates: &[NodeId],
    survive: Survive,
    worth: impl Fn(NodeId) -> f64,
    least: f64,
) -> Vec<Vec<NodeId>> {
    if candidates.len() > MAX_CANDIDATES {
        return Vec::new();
    }
    let reserve = Reserve::of(cluster, cluster.nodes.ids(), survive);
    let rooms = cluster.nodes.iter().map(|(id, node)| (id, node.zone(), Room::usable_on(cluster, id)));
    let rooms = rooms.sorted_by_key(|(_, zone, _)| *zone).collect_vec();
    let is_spare = |set: &[NodeId]| {
        let kept = || rooms.iter().filter(|(id, ..)| !set.contains(id));
        let zones = kept().chunk_by(|it| it.1).into_iter().map(|(_, zone)| zone.map(|it| it.2).sum()).collect_vec();
        let largest = kept().fold(Room::default(), |most, it| most.with(it.2, f64::max));
        reserve.after_the_worst_loss(zones.into_iter(), largest).holds(reserve.load)
    };
    // What cannot be spared is in no larger set that can.
    let mut sets = vec![(0.0, Vec::new())];
    for id in candidates {
        let more = worth(*id);
        let larger =
            sets.iter().map(|(sum, set)| (sum + more, [&set[..], &[*id]].concat())).filter(|it| is_spare(&it.1));
        sets.extend(larger.collect_vec());
    }
    let mut turns = BTreeMap::<u32, usize>::new();
    let ranked = sets.into_iter().filter(|(sum, _)| *sum > least).map(|(sum, set)| {
        // Fewer digits hide the rounding of sums, and the bits of positive numbers sort as they do.
        let amount = (sum as f32).to_bits();
        let turn = turns.entry(amount).and_modify(|turn| *turn += 1).or_default();
        ((*turn, amount), set)
    });
    ranked.collect_vec().into_iter().sorted_by_key(|(rank, _)| *rank).map(|(_, set)| set).collect()
}
