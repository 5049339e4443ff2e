//! Pods counted by topology domain.

use whatif_model::{Member, NodeId, NodeSet, PodId, Topology};

/// Its cost follows the number of pods counted, not the size of the cluster.
pub(crate) struct DomainCounts<'a> {
    pub topology: &'a Topology,
    /// For each domain, its position in `occupied`. Position 0 stands for every empty domain.
    positions: Vec<u32>,
    occupied: Vec<Occupied>,
}

#[derive(Clone, Copy)]
struct Occupied {
    domain: usize,
    count: i64,
    witness: Option<PodId>,
}

impl<'a> DomainCounts<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let empty = Occupied { domain: 0, count: 0, witness: None };
        Self { topology, positions: vec![0; topology.domain_slots()], occupied: vec![empty] }
    }

    /// Adds `weight` for each member that holds room on one of `nodes`.
    pub fn add(&mut self, members: impl IntoIterator<Item = Member>, nodes: &NodeSet, weight: i64) {
        members.into_iter().for_each(|member| {
            if let Some(domain) =
                member.node.filter(|node| nodes.contains(*node)).and_then(|node| self.topology.domain_of(node))
            {
                self.add_to(domain, member.pod, weight);
            }
        });
    }

    #[inline]
    pub fn add_to(&mut self, domain: usize, pod: PodId, weight: i64) {
        if self.positions[domain] == 0 {
            self.positions[domain] = self.occupied.len() as u32;
            self.occupied.push(Occupied { domain, count: 0, witness: Some(pod) });
        }
        let entry = &mut self.occupied[self.positions[domain] as usize];
        entry.count += weight;
        entry.witness = entry.witness.min(Some(pod));
    }

    #[inline]
    pub fn in_domain(&self, domain: usize) -> i64 {
        self.occupied[self.positions[domain] as usize].count
    }

    /// `None` if the node lacks the key.
    #[inline]
    pub fn at(&self, node: NodeId) -> Option<i64> {
        self.topology.domain_of(node).map(|domain| self.in_domain(domain))
    }

    /// One of the pods counted in the node's domain: always the same one.
    pub fn witness(&self, node: NodeId) -> Option<PodId> {
        self.occupied[self.positions[self.topology.domain_of(node)?] as usize].witness
    }

    pub fn total(&self) -> i64 {
        self.occupied.iter().map(|entry| entry.count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.len() == 1
    }

    /// The nodes of the occupied domains whose count passes the test.
    pub fn nodes_where(&self, test: impl Fn(i64) -> bool) -> NodeSet {
        let mut nodes = NodeSet::default();
        for entry in self.occupied[1..].iter().filter(|entry| test(entry.count)) {
            self.topology.members(entry.domain).add_to(&mut nodes);
        }
        nodes
    }
}
