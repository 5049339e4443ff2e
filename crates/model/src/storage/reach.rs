//! Which nodes can reach a volume, by any topology keys.

use std::fmt;

use crate::{
    Backing, Labels, NodeSet, NodeTerm, Nodes, Operator, PersistentVolume, Requirement, Shared, Sym, ZONE_LABELS, keys,
};

/// More than a cluster has nodes. A term with many keys and values would otherwise multiply without bound.
const MAX_TOPOLOGIES: usize = 1 << 16;

/// ORed terms over node labels. The default is every node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reach(Option<Shared<Vec<Vec<Requirement>>>>);

impl Reach {
    pub fn any_of(terms: impl IntoIterator<Item = Vec<Requirement>>) -> Self {
        Self(Some(Shared::new(terms.into_iter().collect())))
    }

    /// Kubernetes tests a volume's affinity against labels alone, so `matchFields` always passes.
    pub fn of_terms(terms: Vec<NodeTerm>) -> Self {
        let is_valid = |term: &NodeTerm| {
            !(term.expressions.is_empty() && term.fields.is_empty())
                && term.expressions.iter().all(Requirement::is_well_formed)
        };
        Self::any_of(terms.into_iter().filter(is_valid).map(|term| term.expressions))
    }

    /// The nodes that have all the labels of one of these topologies; with none, every node.
    pub fn of_topologies(topologies: &[Labels]) -> Self {
        let term = |labels: &Labels| labels.iter().map(|(k, v)| Requirement::equals(k.clone(), v.clone())).collect();
        if topologies.is_empty() { Self::default() } else { Self::any_of(topologies.iter().map(term)) }
    }

    /// Empty for every node, and for none.
    pub fn terms(&self) -> &[Vec<Requirement>] {
        self.0.as_ref().map_or(&[], |terms| terms)
    }

    pub fn is_everywhere(&self) -> bool {
        self.0.as_ref().is_none_or(|terms| terms.iter().any(Vec::is_empty))
    }

    pub fn admits(&self, labels: &Labels) -> bool {
        self.0.as_ref().is_none_or(|terms| terms.iter().any(|term| term.iter().all(|r| r.matches(labels))))
    }

    pub fn nodes(&self, nodes: &Nodes) -> NodeSet {
        if self.0.is_none() {
            return nodes.all().clone();
        }
        let mut reached = NodeSet::default();
        self.terms().iter().for_each(|term| nodes.add_meeting(term, &mut reached));
        reached
    }

    /// The label keys that it tests, sorted.
    pub fn keys(&self) -> Vec<Sym> {
        let mut keys: Vec<Sym> = self.terms().iter().flatten().map(|r| r.key.clone()).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// The key and value, if it is exactly one label.
    pub fn sole_label(&self) -> Option<(&Sym, &Sym)> {
        let [term] = self.terms() else { return None };
        match term.as_slice() {
            [Requirement { key, operator: Operator::In, values }] if values.len() == 1 => Some((key, &values[0])),
            _ => None,
        }
    }

    /// Each term multiplied out into single values, as CSI wants them. Only `In` says where something is.
    pub fn topologies(&self) -> Vec<Labels> {
        let multiply = |so_far: Vec<Labels>, r: &Requirement| {
            let longer =
                so_far.iter().flat_map(|labels| r.values.iter().map(|v| labels.with(r.key.clone(), v.clone())));
            longer.take(MAX_TOPOLOGIES).collect()
        };
        let of_term = |term: &Vec<Requirement>| {
            term.iter().filter(|r| r.operator == Operator::In).fold(vec![Labels::default()], multiply)
        };
        self.terms().iter().flat_map(of_term).filter(|labels| !labels.is_empty()).collect()
    }

    #[must_use]
    fn and(&self, more: &Requirement) -> Self {
        match &self.0 {
            None => Self::any_of([vec![more.clone()]]),
            Some(terms) => Self::any_of(terms.iter().map(|term| term.iter().chain([more]).cloned().collect())),
        }
    }

    #[must_use]
    fn renaming(&self, from: &str, to: &str) -> Self {
        let rename =
            |r: &Requirement| Requirement { key: if r.key == from { to.into() } else { r.key.clone() }, ..r.clone() };
        Self(self.0.as_ref().map(|terms| Shared::new(terms.iter().map(|t| t.iter().map(rename).collect()).collect())))
    }
}

/// Completes "the volume is …": `in us-east-1a`, `on node-1`, `in network-domain fabric-a`.
impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_everywhere() {
            return f.write_str("reachable from every node");
        }
        let describe = |term: &Vec<Requirement>| {
            let mut parts: Vec<String> = term.iter().map(place).collect();
            parts.dedup();
            parts.join(" and ")
        };
        let places: Vec<String> = self.terms().iter().map(describe).collect();
        if places.is_empty() { f.write_str("reachable from no node") } else { f.write_str(&places.join(" or ")) }
    }
}

fn place(requirement: &Requirement) -> String {
    let values = requirement.values.iter().map(Sym::as_str).collect::<Vec<_>>().join(" or ");
    match requirement.key.rsplit('/').next().unwrap_or_default() {
        _ if requirement.operator != Operator::In || values.is_empty() => format!("on nodes with {requirement}"),
        "hostname" | "node" | "nodename" => format!("on {values}"),
        "zone" => format!("in {values}"),
        key => format!("in {key} {values}"),
    }
}

impl PersistentVolume {
    /// Its affinity as a node sees it on which its in-tree plugin is migrated, if that differs.
    pub fn translated_reach(&self) -> Option<Reach> {
        let Backing::Disk(disk) = &self.backing else { return None };
        let driver_key = disk.plugin.zone_key()?;
        let in_affinity = |key: &&str| self.reach.terms().iter().flatten().any(|r| r.key == *key);
        let zone_keys = [keys::ZONE, keys::BETA_ZONE].into_iter();
        let (zone_key, reach) = match zone_keys.clone().find(in_affinity) {
            Some(key) => (key, self.reach.renaming(key, driver_key)),
            None => {
                let (key, list) = zone_keys.into_iter().find_map(|key| Some((key, self.labels.value(key)?)))?;
                let values = list.split("__").map(str::trim).filter(|zone| !zone.is_empty()).map(Sym::new).collect();
                (key, self.reach.and(&Requirement { key: driver_key.into(), operator: Operator::In, values }))
            }
        };
        Some(if zone_key == keys::BETA_ZONE { reach.renaming(keys::BETA_REGION, keys::REGION) } else { reach })
    }

    /// Where it is, for people: by its affinity, or else by its zone labels.
    pub fn location(&self) -> Reach {
        if !self.reach.is_everywhere() {
            return self.reach.clone();
        }
        let labels =
            self.zone_labels().map(|(key, values)| Requirement { key: key.clone(), operator: Operator::In, values });
        labels.fold(Reach::default(), |reach, label| reach.and(&label))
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
