//! Workloads that a change leaves bunched together.

use whatif_model::{Owner, keys};
use whatif_sim::World;
use whatif_sim::report::{Imbalance, imbalance};

use super::{Finding, Topic};
use crate::words::{count, short};

/// For each of these that a rollout or a scale-down leaves beyond its `maxSkew`.
pub(crate) fn over_max_skew<'a>(world: &World, workloads: impl Iterator<Item = &'a Owner>) -> Vec<Finding> {
    let found = workloads.filter_map(|workload| imbalance(world.start(), world.cluster(), workload));
    found.filter(|it| it.max_skew.is_some()).map(|it| finding(&it)).collect()
}

pub(crate) fn finding(it: &Imbalance) -> Finding {
    let domain = match it.topology_key.as_str() {
        keys::HOSTNAME => "node",
        keys::ZONE | keys::BETA_ZONE => "zone",
        key => key,
    };
    let (most, fewest) = (count(it.after.most as usize, "pod"), it.after.fewest);
    let text = match it.max_skew {
        Some(skew) => format!("ends with {most} in one {domain} and {fewest} in another, where maxSkew is {skew}"),
        None => format!("ends with all {most} in one {domain}; they were in {}", it.before.occupied),
    };
    Finding::new(Topic::Lopsided, short(&it.workload), text)
}
