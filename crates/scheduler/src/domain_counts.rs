//! Pods counted by topology domain.

use rustc_hash::{FxBuildHasher, FxHashMap};
use whatif_model::{Homes, NodeId, NodeSet, PodEntry, Topology};

use crate::tiers::Tiers;

/// Counts start with room for this many, as growing them would cost more than the counting.
const USUAL_REPLICAS: usize = 112;
const FEW_DOMAINS: usize = 8;

/// Its cost follows the number of pods counted, not the size of the cluster.
pub(crate) struct DomainCounts<'a> {
    pub topology: &'a Topology,
    occupied: FxHashMap<usize, i64>,
}

impl<'a> DomainCounts<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let room = topology.domain_slots().min(USUAL_REPLICAS);
        Self { topology, occupied: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher) }
    }

    /// Adds `weight` for each member that holds room on one of `nodes`.
    pub fn add(&mut self, members: impl IntoIterator<Item = PodEntry>, nodes: &NodeSet, weight: i64) {
        let topology = self.topology;
        let weights = members.into_iter().filter_map(|member| Some((member.node?, weight)));
        self.add_by(weights, |node| topology.domain_of(node).filter(|_| nodes.contains(node)));
    }

    /// Adds the pods that are on one of `nodes`.
    pub fn add_homes(&mut self, homes: &Homes<'_>, nodes: &NodeSet) {
        let topology = self.topology;
        let domain_of = |node| topology.domain_of(node).filter(|_| nodes.contains(node));
        if topology.domain_slots() > FEW_DOMAINS {
            return self.add_by(homes.iter(), domain_of);
        }
        self.add_by(homes.each.iter().map(|node| (*node, 1)), domain_of);
        for (pods, set) in homes.sets.iter().map(|(pods, set)| (pods, set.intersection(nodes))) {
            let counts = (0..topology.domain_slots()).map(|domain| (domain, topology.members(domain).count_in(&set)));
            for (domain, count) in counts.filter(|(_, count)| *count > 0) {
                *self.occupied.entry(domain).or_default() += pods * count as i64;
            }
        }
    }

    /// Adds the weight of each node to which `domain_of` gives a domain.
    pub fn add_by(
        &mut self,
        weights: impl Iterator<Item = (NodeId, i64)>,
        domain_of: impl Fn(NodeId) -> Option<usize>,
    ) {
        // Zones are few and crowded, and an array counts their pods faster than the map.
        let mut first = [None::<i64>; FEW_DOMAINS];
        weights.for_each(|(node, weight)| {
            let Some(domain) = domain_of(node) else { return };
            *match first.get_mut(domain) {
                Some(slot) => slot.get_or_insert(0),
                None => self.occupied.entry(domain).or_default(),
            } += weight;
        });
        for (domain, count) in first.into_iter().enumerate() {
            count.inspect(|count| *self.occupied.entry(domain).or_default() += count);
        }
    }

    #[inline]
    pub fn in_domain(&self, domain: usize) -> i64 {
        self.occupied.get(&domain).copied().unwrap_or(0)
    }

    /// `None` if the node lacks the key.
    #[inline]
    pub fn at(&self, node: NodeId) -> Option<i64> {
        self.topology.domain_of(node).map(|domain| self.in_domain(domain))
    }

    pub fn total(&self) -> i64 {
        self.occupied.values().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    /// The count of each node in an occupied domain.
    pub fn tiers(&self) -> Tiers<i64> {
        let mut tiers = Tiers::default();
        for (domain, count) in &self.occupied {
            let members = self.topology.members(*domain);
            if !members.is_empty() {
                members.add_to(tiers.with_value(*count));
            }
        }
        tiers
    }

    /// The nodes of the occupied domains whose count passes the test.
    pub fn nodes_where(&self, test: impl Fn(i64) -> bool) -> NodeSet {
        let mut nodes = NodeSet::default();
        for (domain, _) in self.occupied.iter().filter(|(_, count)| test(**count)) {
            self.topology.members(*domain).add_to(&mut nodes);
        }
        nodes
    }
}
