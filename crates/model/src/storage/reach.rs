//! Which nodes can reach a volume, by any topology keys.

use std::fmt;

use crate::{Labels, NodeTerm, Operator, Requirement, Shared, Sym};

/// More than a cluster has nodes. A term with many keys and values would otherwise multiply without bound.
const MAX_TOPOLOGIES: usize = 1 << 16;

/// ORed terms over node labels. The default is every node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reach(pub(crate) Option<Shared<Vec<Vec<Requirement>>>>);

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
    pub(super) fn and(&self, more: &Requirement) -> Self {
        match &self.0 {
            None => Self::any_of([vec![more.clone()]]),
            Some(terms) => Self::any_of(terms.iter().map(|term| term.iter().chain([more]).cloned().collect())),
        }
    }

    #[must_use]
    pub(super) fn renaming(&self, from: &str, to: &str) -> Self {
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
