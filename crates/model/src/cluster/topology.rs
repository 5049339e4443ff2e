//! The nodes' values for one label key.

use rustc_hash::FxHashMap;

use crate::{NodeGroup, NodeId, NodeSet, Sym};

/// Each distinct value is a domain, with a dense number. A domain whose nodes have gone stays, empty.
#[derive(Clone, Debug, Default)]
pub struct Topology {
    domain_of: Vec<u32>,
    domains: Vec<(Sym, NodeGroup)>,
    numbers: FxHashMap<Sym, u32>,
    labelled: NodeSet,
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
        &self.domains[domain].0
    }

    pub fn members(&self, domain: usize) -> &NodeGroup {
        &self.domains[domain].1
    }

    pub fn domain_named(&self, value: &Sym) -> Option<usize> {
        self.numbers.get(value).map(|domain| *domain as usize)
    }

    /// One more than the highest domain number.
    pub fn domain_slots(&self) -> usize {
        self.domains.len()
    }

    /// The nodes that have the key.
    pub fn labelled(&self) -> &NodeSet {
        &self.labelled
    }

    /// The domains that have a node in `nodes`, in order of number.
    pub fn domains_among(&self, nodes: &NodeSet) -> Vec<usize> {
        if self.domains.len() <= 64 {
            return (0..self.domains.len()).filter(|domain| self.members(*domain).overlaps(nodes)).collect();
        }
        let mut seen = fixedbitset::FixedBitSet::with_capacity(self.domains.len());
        nodes.iter().filter_map(|node| self.domain_of(node)).for_each(|domain| seen.insert(domain));
        seen.ones().collect()
    }

    pub(crate) fn set(&mut self, node: NodeId, value: Option<&Sym>) {
        if let Some(old) = self.domain_of(node) {
            self.domains[old].1.remove(node);
        }
        let domain = value.map_or(NO_DOMAIN, |value| {
            let domain = *self.numbers.entry(value.clone()).or_insert_with(|| {
                self.domains.push((value.clone(), NodeGroup::default()));
                self.domains.len() as u32 - 1
            });
            self.domains[domain as usize].1.insert(node);
            domain
        });
        if self.domain_of.len() <= node.index() {
            self.domain_of.resize(node.index() + 1, NO_DOMAIN);
        }
        self.domain_of[node.index()] = domain;
        self.labelled.set(node, value.is_some());
    }
}
