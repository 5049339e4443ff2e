//! Workloads that a change leaves bunched together. No controller spreads them again.

use std::collections::BTreeMap;

use whatif_model::{Cluster, NodeSet, Owner, Pod, PodEntry, Sym, keys};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imbalance {
    pub workload: Owner,
    pub topology_key: Sym,
    /// The constraint that it now breaks. `None` if it has none, was in several domains, and is now in one.
    pub max_skew: Option<i32>,
    pub before: Skew,
    pub after: Skew,
}

/// The counts of pods in the domains that the workload could use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skew {
    pub most: i32,
    pub fewest: i32,
    pub occupied: usize,
}

pub fn imbalance(before: &Cluster, after: &Cluster, workload: &Owner) -> Option<Imbalance> {
    let members = |cluster: &Cluster| -> Vec<PodEntry> {
        let family = cluster.workloads.family(workload);
        let members = family.iter().flat_map(|owner| cluster.pods.owned_by(owner));
        members.filter(|member| member.is_active() && member.node.is_some()).copied().collect()
    };
    let (earlier, later) = (members(before), members(after));
    let pod = *after.sample(later.iter(), 2).get(1)?;
    if pod.is_daemon() {
        return None;
    }
    let own = pod.spec.placement.spread.iter().map(|rule| (rule.topology_key.clone(), Some(rule.max_skew)));
    own.chain([keys::HOSTNAME, keys::ZONE].map(|key| (key.into(), None))).find_map(|(topology_key, max_skew)| {
        let (before, after) = (skew(before, pod, &earlier, &topology_key), skew(after, pod, &later, &topology_key));
        let is_worse = match max_skew {
            Some(limit) => after.most - after.fewest > limit.max(before.most - before.fewest),
            None => after.occupied == 1 && before.occupied > 1,
        };
        is_worse.then(|| Imbalance { workload: workload.clone(), topology_key, max_skew, before, after })
    })
}

fn skew(cluster: &Cluster, pod: &Pod, members: &[PodEntry], key: &Sym) -> Skew {
    let topology = cluster.nodes.topology(key);
    let mut counts: BTreeMap<usize, i32> = BTreeMap::new();
    let domains = members.iter().filter_map(|member| topology.domain_of(member.node?));
    domains.for_each(|domain| *counts.entry(domain).or_default() += 1);
    let usable = cluster.nodes.open_to(&pod.spec);
    let mut occupied = NodeSet::default();
    counts.keys().for_each(|domain| topology.members(*domain).add_to(&mut occupied));
    let has_empty_domain = !usable.intersection(topology.labelled()).is_within(&occupied);
    Skew {
        most: counts.values().copied().max().unwrap_or(0),
        fewest: counts.values().copied().min().filter(|_| !has_empty_domain).unwrap_or(0),
        occupied: counts.len(),
    }
}
