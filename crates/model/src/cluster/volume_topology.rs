//! The nodes that a volume's affinity and zone labels allow.

use super::Nodes;
use crate::{NodeSet, Operator, Reach, Requirement, Sym, ZONE_LABELS, keys};

impl Reach {
    pub fn nodes(&self, nodes: &Nodes) -> NodeSet {
        if self.0.is_none() {
            return nodes.all().clone();
        }
        let mut reached = NodeSet::default();
        self.terms().iter().for_each(|term| nodes.add_meeting(term, &mut reached));
        reached
    }
}

impl Nodes {
    /// Adds the nodes that meet every requirement. One label costs only its own nodes.
    pub fn add_meeting(&self, requirements: &[Requirement], set: &mut NodeSet) {
        match requirements {
            [Requirement { key, operator: Operator::In, values }] => {
                let topology = self.topology(key);
                let domains = values.iter().filter_map(|value| topology.domain_named(value));
                domains.for_each(|domain| topology.members(domain).add_to(set));
            }
            _ => set.unite(&self.meeting(requirements)),
        }
    }

    /// The nodes that one zone or region label of a volume keeps it from. A node with no such label is never among them.
    pub fn outside_zones(&self, key: &Sym, values: &[Sym]) -> NodeSet {
        let having = |key: &Sym| {
            self.meeting(&[Requirement { key: key.clone(), operator: Operator::In, values: values.to_vec() }])
        };
        let mut outside = NodeSet::default();
        ZONE_LABELS.iter().for_each(|key| outside.unite(self.topology(&Sym::new(key)).labelled()));
        outside.subtract(&having(key));
        let successor = match key.as_str() {
            keys::BETA_ZONE => keys::ZONE,
            keys::BETA_REGION => keys::REGION,
            _ => return outside,
        };
        outside.difference(&having(&successor.into()).difference(self.topology(key).labelled()))
    }
}
