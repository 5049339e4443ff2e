//! Pods counted by topology domain.

use rustc_hash::{FxBuildHasher, FxHashMap};
use whatif_model::{NodeId, NodeSet, PodEntry, PodId, Topology};

use crate::tiers::Tiers;

/// Counts start with room for this many, as growing them would cost more than the counting.
pub(crate) const USUAL_REPLICAS: usize = 112;

/// Its cost follows the number of pods counted, not the size of the cluster.
pub(crate) struct DomainCounts<'a> {
    pub topology: &'a Topology,
    occupied: FxHashMap<usize, Occupied>,
}

#[derive(Clone, Copy)]
struct Occupied {
    count: i64,
    witness: PodId,
}

impl Occupied {
    fn add(&mut self, pod: PodId, weight: i64) {
        (self.count, self.witness) = (self.count + weight, self.witness.min(pod));
    }
}

impl<'a> DomainCounts<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let room = topology.domain_slots().min(USUAL_REPLICAS);
        Self { topology, occupied: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher) }
    }

    /// Adds `weight` for each member that holds room on one of `nodes`.
    pub fn add(&mut self, members: impl IntoIterator<Item = PodEntry>, nodes: &NodeSet, weight: i64) {
        let topology = self.topology;
        self.add_by(members, |node| topology.domain_of(node).filter(|_| nodes.contains(node)), weight);
    }

    /// Adds `weight` for each member that holds room on a node to which `domain_of` gives a domain.
    pub fn add_by(
        &mut self,
        members: impl IntoIterator<Item = PodEntry>,
        domain_of: impl Fn(NodeId) -> Option<usize>,
        weight: i64,
    ) {
        // Zones are few and crowded, and an array counts their pods faster than the map.
        let mut first = [None::<Occupied>; 8];
        members.into_iter().for_each(|member| {
            let Some(domain) = member.node.and_then(&domain_of) else { return };
            let nobody = Occupied { count: 0, witness: member.pod };
            let entry = match first.get_mut(domain) {
                Some(slot) => slot.get_or_insert(nobody),
                None => self.occupied.entry(domain).or_insert(nobody),
            };
            entry.add(member.pod, weight);
        });
        for (domain, found) in first.into_iter().enumerate() {
            found.inspect(|found| self.add_to(domain, found.witness, found.count));
        }
    }

    #[inline]
    fn add_to(&mut self, domain: usize, pod: PodId, weight: i64) {
        self.occupied.entry(domain).or_insert(Occupied { count: 0, witness: pod }).add(pod, weight);
    }

    #[inline]
    pub fn in_domain(&self, domain: usize) -> i64 {
        self.occupied.get(&domain).map_or(0, |entry| entry.count)
    }

    /// `None` if the node lacks the key.
    #[inline]
    pub fn at(&self, node: NodeId) -> Option<i64> {
        self.topology.domain_of(node).map(|domain| self.in_domain(domain))
    }

    /// One of the pods counted in the node's domain: always the same one.
    pub fn witness(&self, node: NodeId) -> Option<PodId> {
        Some(self.occupied.get(&self.topology.domain_of(node)?)?.witness)
    }

    pub fn total(&self) -> i64 {
        self.occupied.values().map(|entry| entry.count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    /// The count of each node in an occupied domain.
    pub fn tiers(&self) -> Tiers<i64> {
        let mut tiers = Tiers::default();
        for (domain, entry) in &self.occupied {
            let members = self.topology.members(*domain);
            if !members.is_empty() {
                members.add_to(tiers.with_value(entry.count));
            }
        }
        tiers
    }

    /// The nodes of the occupied domains whose count passes the test.
    pub fn nodes_where(&self, test: impl Fn(i64) -> bool) -> NodeSet {
        let mut nodes = NodeSet::default();
        for (domain, _) in self.occupied.iter().filter(|(_, entry)| test(entry.count)) {
            self.topology.members(*domain).add_to(&mut nodes);
        }
        nodes
    }
}
