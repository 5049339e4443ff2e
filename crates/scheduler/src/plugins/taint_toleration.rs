//! Taints, as a filter and as a score.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;
use whatif_model::{NodeId, NodeSet, Nodes, Taint, Toleration};

use crate::Reason;
use crate::filter::{Context, Filter, Findings, Prepared, Trial, barred_despite};
use crate::score::{MAX_SCORE, Scored, normalized};
use crate::tiers::Tiers;

const FEW_TAINTS: usize = 16;

struct Taints<'a> {
    nodes: &'a Nodes,
    tolerations: &'a [Toleration],
    repelling: Rc<NodeSet>,
    untolerated: OnceCell<Vec<(&'a Taint, &'a NodeSet)>>,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let (nodes, tolerations) = (&context.cluster.nodes, &context.pod.spec.tolerations);
    Prepared::ready(Taints { nodes, tolerations, repelling: context.repelling.clone(), untolerated: OnceCell::new() })
}

impl<'a> Taints<'a> {
    fn is_repelled_by(&self, taint: &Taint) -> bool {
        taint.forbids_scheduling() && !taint.is_tolerated_by(self.tolerations)
    }

    /// For each `sort` of untolerated taint, the nodes that have no other. Only a node knows the order of several.
    fn with_only_one<K: PartialEq>(&self, barred: &NodeSet, sort: impl Fn(&'a Taint) -> K) -> Vec<NodeSet> {
        let untolerated = self.nodes.taints().filter(|(taint, _)| self.is_repelled_by(taint));
        let (mut sets, mut seen, mut several) = (Vec::new(), NodeSet::default(), NodeSet::default());
        for (_, taints) in &untolerated.chunk_by(|(taint, _)| sort(taint)) {
            let mut tainted = NodeSet::default();
            taints.for_each(|(_, nodes)| tainted.unite(nodes));
            several.unite(&seen.intersection(&tainted));
            seen.unite(&tainted);
            sets.push(tainted.intersection(barred));
        }
        sets.iter().map(|nodes| nodes.difference(&several)).collect()
    }
}

impl Filter for Taints<'_> {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        if !self.repelling.contains(node) {
            return;
        }
        // The index is at hand where the node is not, but only the node has the order of several.
        let untolerated =
            self.untolerated.get_or_init(|| self.nodes.taints().filter(|(it, _)| self.is_repelled_by(it)).collect());
        let own = untolerated.iter().filter(|(_, nodes)| nodes.contains(node));
        if untolerated.len() <= FEW_TAINTS
            && let Ok((taint, _)) = own.exactly_one()
        {
            return found.add(Reason::Taint(Taint::clone(taint)));
        }
        for taint in self.nodes[node].taints.iter().filter(|taint| self.is_repelled_by(taint)) {
            found.add(Reason::Taint(taint.clone()));
        }
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        barred_despite(self, context, std::iter::empty())
    }

    fn same_obstacles(&self, barred: NodeSet) -> Vec<NodeSet> {
        self.with_only_one(&barred, |taint| taint)
    }

    fn alike(&self, barred: NodeSet, context: &Context<'_>) -> Vec<NodeSet> {
        match context.behaviour.names_taints {
            true => self.with_only_one(&barred, |taint| (&taint.key, &taint.value)),
            false => vec![barred],
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        nodes.subtract(&self.repelling);
    }
}

pub(super) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
    let discouraging: Vec<_> = (context.cluster.nodes.taints())
        .filter(|(taint, _)| !taint.forbids_scheduling() && !taint.is_tolerated_by(&context.pod.spec.tolerations))
        .map(|(_, tainted)| (1, tainted))
        .collect();
    if discouraging.is_empty() {
        return Scored::Same(MAX_SCORE);
    }
    Scored::Tiered(normalized(Tiers::weighing(nodes, discouraging)).map(|score| MAX_SCORE - score))
}
