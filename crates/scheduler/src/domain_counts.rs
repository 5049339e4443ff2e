//! Pods counted by topology domain.

use rustc_hash::FxHashMap;
use whatif_model::{Homes, NodeCounts, NodeId, NodeSet, PodEntry, Topology};

use crate::tiers::Tiers;

pub(crate) const FEW_DOMAINS: usize = 8;

/// Its cost follows the number of pods counted, not the size of the cluster.
pub(crate) struct DomainCounts<'a> {
    pub topology: &'a Topology,
    counts: Counts,
}

enum Counts {
    /// For zones.
    Few([Option<i64>; FEW_DOMAINS]),
    /// For racks.
    Many(FxHashMap<usize, i64>),
    /// For hostnames, where a node stands for its domain. Its count is the sum over the sets that hold it.
    ByNode(Vec<(i64, NodeSet)>),
}

impl<'a> DomainCounts<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        match topology.domain_slots() > FEW_DOMAINS && !topology.is_shared() {
            true => Self { topology, counts: Counts::ByNode(Vec::new()) },
            false => Self::by_domain(topology),
        }
    }

    /// Counts the pods that are on one of `nodes`, and a node without the key as one of the domain `blank`.
    pub fn with_blank(topology: &'a Topology, homes: &Homes<'_>, nodes: &NodeSet, blank: usize) -> Self {
        let mut counts = Self::by_domain(topology);
        for (node, pods) in homes.iter().filter(|(node, _)| nodes.contains(*node)) {
            counts.add_to(topology.domain_of(node).unwrap_or(blank), pods);
        }
        counts
    }

    fn by_domain(topology: &'a Topology) -> Self {
        let are_few = topology.domain_slots() <= FEW_DOMAINS;
        Self {
            topology,
            counts: if are_few { Counts::Few(Default::default()) } else { Counts::Many(FxHashMap::default()) },
        }
    }

    /// Adds `weight` for each member that holds room on one of `nodes`.
    pub fn add<'m>(&mut self, lists: impl IntoIterator<Item = &'m [PodEntry]>, nodes: &NodeSet, weight: i64) {
        self.add_each(lists, |member| member.node, nodes, weight);
    }

    /// Adds the pods that are on one of `nodes`.
    pub fn add_homes(&mut self, homes: &Homes<'_>, nodes: &NodeSet) {
        let topology = self.topology;
        self.add_each(homes.lists.iter().copied(), PodEntry::home, nodes, 1);
        for (pods, set) in homes.sets.iter().map(|(pods, set)| (*pods, set.intersection(nodes))) {
            match &mut self.counts {
                Counts::Few(_) => {
                    let counts = (0..topology.domain_slots()).map(|it| (it, topology.members(it).count_in(&set)));
                    counts.filter(|(_, count)| *count > 0).for_each(|(it, count)| self.add_to(it, pods * count as i64));
                }
                Counts::Many(_) => {
                    set.iter().filter_map(|node| topology.domain_of(node)).for_each(|it| self.add_to(it, pods))
                }
                Counts::ByNode(layers) => layers.push((pods, set.intersection(topology.labelled()))),
            }
        }
    }

    fn add_each<'m>(
        &mut self,
        lists: impl IntoIterator<Item = &'m [PodEntry]>,
        home: impl Fn(PodEntry) -> Option<NodeId>,
        nodes: &NodeSet,
        weight: i64,
    ) {
        let topology = self.topology;
        let domain_of = |member: &PodEntry| topology.domain_of(home(*member).filter(|node| nodes.contains(*node))?);
        match &mut self.counts {
            Counts::ByNode(layers) => {
                let counts = NodeCounts::of(lists, &home, &nodes.intersection(topology.labelled()));
                layers.extend(counts.into_sets().map(|(pods, nodes)| (weight * pods, nodes)));
            }
            Counts::Few(_) => {
                let mut pods = [0; FEW_DOMAINS];
                for list in lists {
                    for member in list {
                        domain_of(member).inspect(|domain| pods[*domain] += 1);
                    }
                }
                (0..FEW_DOMAINS).filter(|it| pods[*it] > 0).for_each(|it| self.add_to(it, weight * pods[it]));
            }
            Counts::Many(_) => lists.into_iter().flatten().filter_map(domain_of).for_each(|it| self.add_to(it, weight)),
        }
    }

    #[inline]
    fn add_to(&mut self, domain: usize, weight: i64) {
        match &mut self.counts {
            Counts::Few(counts) => *counts[domain].get_or_insert(0) += weight,
            Counts::Many(counts) => *counts.entry(domain).or_default() += weight,
            Counts::ByNode(_) => unreachable!("these are counted by node"),
        }
    }

    #[inline]
    pub fn in_domain(&self, domain: usize) -> i64 {
        match &self.counts {
            Counts::Few(counts) => counts[domain].unwrap_or(0),
            Counts::Many(counts) => counts.get(&domain).copied().unwrap_or(0),
            Counts::ByNode(_) => {
                let members = self.topology.members(domain);
                self.layers().filter(|(_, nodes)| members.overlaps(nodes)).map(|(weight, _)| weight).sum()
            }
        }
    }

    /// `None` if the node lacks the key.
    #[inline]
    pub fn at(&self, node: NodeId) -> Option<i64> {
        self.topology.domain_of(node).map(|domain| self.in_domain(domain))
    }

    pub fn total(&self) -> i64 {
        let by_node = self.layers().map(|(weight, nodes)| weight * nodes.len() as i64);
        self.occupied().map(|(_, count)| count).chain(by_node).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied().next().is_none() && self.layers().all(|(_, nodes)| nodes.is_empty())
    }

    /// The count of each node in an occupied domain.
    pub fn tiers(&self) -> Tiers<i64> {
        let mut tiers = Tiers::summing(self.layers());
        for (domain, count) in self.occupied() {
            let members = self.topology.members(domain);
            if !members.is_empty() {
                members.add_to(tiers.with_value(count));
            }
        }
        tiers
    }

    /// The nodes of the occupied domains whose count is over `most`. No weight may be negative.
    pub fn nodes_over(&self, most: i64) -> NodeSet {
        let mut nodes = NodeSet::default();
        for (domain, _) in self.occupied().filter(|(_, count)| *count > most) {
            self.topology.members(domain).add_to(&mut nodes);
        }
        if most <= 0 {
            self.layers().for_each(|(_, layer)| nodes.unite(layer));
        } else {
            Tiers::summing(self.layers())
                .iter()
                .filter(|(count, _)| *count > most)
                .for_each(|(_, tier)| nodes.unite(tier));
        }
        nodes
    }

    /// What is counted by domain.
    fn occupied(&self) -> impl Iterator<Item = (usize, i64)> {
        let (few, many) = match &self.counts {
            Counts::Few(counts) => (&counts[..], None),
            Counts::Many(counts) => (&[][..], Some(counts)),
            Counts::ByNode(_) => (&[][..], None),
        };
        let few = few.iter().enumerate().filter_map(|(domain, count)| Some((domain, (*count)?)));
        few.chain(many.into_iter().flatten().map(|(domain, count)| (*domain, *count)))
    }

    /// What is counted by node.
    fn layers(&self) -> impl Iterator<Item = (i64, &NodeSet)> {
        let layers = if let Counts::ByNode(layers) = &self.counts { &layers[..] } else { &[] };
        layers.iter().map(|(weight, nodes)| (*weight, nodes))
    }
}
