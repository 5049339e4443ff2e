//! Taints, as a filter and as a score.

use whatif_model::{NodeId, NodeSet, Nodes, Toleration};

use crate::Reason;
use crate::filter::{Context, Filter, Findings, Prepared, Trial, barred_despite};
use crate::score::{Feasible, MAX_SCORE, Scored, normalize};

struct Taints<'a> {
    nodes: &'a Nodes,
    tolerations: &'a [Toleration],
    repelling: NodeSet,
}

pub(super) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let (nodes, tolerations) = (&context.cluster.nodes, &context.pod.spec.tolerations);
    Prepared::ready(Taints { nodes, tolerations, repelling: context.repelling.clone() })
}

impl Filter for Taints<'_> {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        if self.repelling.contains(node) {
            for taint in &self.nodes[node].taints {
                if taint.forbids_scheduling() && !taint.is_tolerated_by(self.tolerations) {
                    found.add(Reason::Taint(taint.clone()));
                }
            }
        }
    }

    fn beyond_preemption(&self, context: &Context<'_>) -> NodeSet {
        barred_despite(self, context, std::iter::empty())
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        nodes.subtract(&self.repelling);
    }
}

pub(super) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let discouraging: Vec<_> = (context.cluster.nodes.taints())
        .filter(|(taint, _)| !taint.forbids_scheduling() && !taint.is_tolerated_by(&context.pod.spec.tolerations))
        .map(|(_, tainted)| (1, tainted))
        .collect();
    if discouraging.is_empty() {
        return Scored::Same(MAX_SCORE);
    }
    let mut scores = nodes.weigh(discouraging);
    normalize(&mut scores);
    scores.iter_mut().for_each(|score| *score = MAX_SCORE - *score);
    Scored::Each(scores)
}
