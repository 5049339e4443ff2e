//! The node selector and node affinity, as a filter and as a score.

use std::rc::Rc;

use whatif_model::{NodeId, NodeSet, NodeTerm, Operator, Sym};

use crate::Reason;
use crate::filter::{Context, Filter, Findings, Prepared, Trial, barred_despite};
use crate::score::{Scored, normalized};
use crate::tiers::Tiers;

struct Selection {
    selected: Rc<NodeSet>,
    enforced: Option<NodeSet>,
    named: Option<NodeSet>,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let nodes = &context.cluster.nodes;
    let names = context.pod.spec.placement.required_nodes.as_deref().and_then(names_required);
    if names.as_ref().is_some_and(Vec::is_empty) {
        return Prepared::Reject(Reason::ConflictingNodeNames);
    }
    Prepared::ready(Selection {
        selected: context.selected.clone(),
        enforced: context.profile.added_required_nodes.as_ref().map(|terms| nodes.matching_any(terms)),
        named: names.map(|names| names.into_iter().filter_map(|name| nodes.id(name)).collect()),
    })
}

/// The node names that the terms allow, if every term names some.
fn names_required(terms: &[NodeTerm]) -> Option<Vec<&Sym>> {
    let mut names = Vec::new();
    for term in terms {
        let mut fields = term.fields.iter().filter(|r| r.key == NodeTerm::NAME_FIELD && r.operator == Operator::In);
        let first = fields.next()?;
        names.extend(first.values.iter().filter(|name| fields.clone().all(|other| other.values.contains(name))));
    }
    (!terms.is_empty()).then_some(names)
}

impl Filter for Selection {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        if self.enforced.as_ref().is_some_and(|enforced| !enforced.contains(node)) {
            found.add(Reason::EnforcedNodeSelection);
        }
        // A node that is not named has been given that reason already.
        if !self.selected.contains(node) && self.named.as_ref().is_none_or(|named| named.contains(node)) {
            found.add(Reason::NodeSelection);
        }
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        barred_despite(self, context, std::iter::empty())
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        nodes.intersect(&self.selected);
        self.enforced.as_ref().inspect(|enforced| nodes.intersect(enforced));
    }

    fn same_obstacles(&self, barred: NodeSet) -> Vec<NodeSet> {
        if self.enforced.is_none() { vec![barred] } else { Vec::new() }
    }

    fn candidates(&self) -> Option<&NodeSet> {
        self.named.as_ref()
    }
}

pub(super) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
    let terms = context.pod.spec.placement.preferred_nodes.iter().chain(&context.profile.added_preferred_nodes);
    let preferred: Vec<_> = terms.map(|(weight, term)| (*weight, context.cluster.nodes.matching_term(term))).collect();
    if preferred.is_empty() {
        return Scored::Skipped;
    }
    Scored::Tiered(normalized(Tiers::weighing(nodes, preferred.iter().map(|(weight, set)| (i64::from(*weight), set)))))
}
