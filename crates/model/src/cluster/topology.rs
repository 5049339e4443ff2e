//! The nodes' values for one label key.

use super::overlay::{OverlaidMap, OverlaidSlots};
use crate::{NodeGroup, NodeId, NodeSet, Sym};

/// Each distinct value is a domain, with a dense number. A domain whose nodes have gone stays, empty.
#[derive(Clone, Debug, Default)]
pub struct Topology {
    domain_of: Vec<u32>,
    domains: OverlaidSlots<(Sym, NodeGroup)>,
    domain_slots: usize,
    numbers: OverlaidMap<Sym, u32>,
    labelled: NodeSet,
    is_shared: bool,
}

const NO_DOMAIN: u32 = u32::MAX;

impl Topology {
    #[inline]
    pub fn domain_of(&self, node: NodeId) -> Option<usize> {
        self.domain_of.get(node.index()).filter(|domain| **domain != NO_DOMAIN).map(|domain| *domain as usize)
    }

    pub fn value_of(&self, node: NodeId) -> Option<&Sym> {
        self.domain_of(node).map(|domain| self.value(domain))
    }

    pub fn value(&self, domain: usize) -> &Sym {
        &self.domain(domain).0
    }

    pub fn members(&self, domain: usize) -> &NodeGroup {
        &self.domain(domain).1
    }

    #[inline]
    fn domain(&self, domain: usize) -> &(Sym, NodeGroup) {
        self.domains.get(&domain).expect("the number of a domain of this topology")
    }

    pub fn domain_named(&self, value: &Sym) -> Option<usize> {
        self.numbers.get(value).map(|domain| *domain as usize)
    }

    /// One more than the highest domain number.
    pub fn domain_slots(&self) -> usize {
        self.domain_slots
    }

    /// Whether two nodes ever had the same value. If not, as with hostnames, a node stands for its domain.
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// The nodes that have the key.
    pub fn labelled(&self) -> &NodeSet {
        &self.labelled
    }

    /// The domains that have a node in `nodes`, in order of number.
    pub fn domains_among(&self, nodes: &NodeSet) -> Vec<usize> {
        if self.domain_slots <= 64 {
            return (0..self.domain_slots).filter(|domain| self.members(*domain).overlaps(nodes)).collect();
        }
        let mut seen = fixedbitset::FixedBitSet::with_capacity(self.domain_slots);
        nodes.iter().filter_map(|node| self.domain_of(node)).for_each(|domain| seen.insert(domain));
        seen.ones().collect()
    }

    pub(super) fn compact(&mut self) {
        self.domains.compact();
        self.numbers.compact();
    }

    pub(crate) fn set(&mut self, node: NodeId, value: Option<&Sym>) {
        if let Some((_, members)) = self.domain_of(node).and_then(|old| self.domains.get_mut(&old)) {
            members.remove(node);
        }
        let domain = value.map_or(NO_DOMAIN, |value| {
            let domain = self.domain_named(value).unwrap_or_else(|| {
                self.numbers.set(value.clone(), Some(self.domain_slots as u32));
                self.domain_slots += 1;
                self.domain_slots - 1
            });
            self.domains.edit_or(
                &domain,
                || (value.clone(), NodeGroup::default()),
                |(_, members)| {
                    self.is_shared |= !members.is_empty();
                    members.insert(node);
                },
            );
            domain as u32
        });
        if self.domain_of.len() <= node.index() {
            self.domain_of.resize(node.index() + 1, NO_DOMAIN);
        }
        self.domain_of[node.index()] = domain;
        self.labelled.set(node, value.is_some());
    }
}
