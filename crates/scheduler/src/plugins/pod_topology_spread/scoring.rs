//! The ScheduleAnyway constraints, and the built-in soft defaults.

use whatif_model::{NodeId, NodeSet, Sym, keys};

use super::{Constraint, constraints, fully_labelled};
use crate::filter::Context;
use crate::score::{Feasible, MAX_SCORE, Scored};

pub(in crate::plugins) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let constraints = constraints(context, false);
    if constraints.is_empty() {
        return Scored::Skipped;
    }
    // The built-in defaults must work on clusters without zones, so they ignore no node.
    let is_built_in = context.pod.spec.placement.spread.is_empty() && context.profile.default_spread.is_none();
    let considered =
        if is_built_in { context.cluster.nodes.all().clone() } else { fully_labelled(context, &constraints) };
    let ranked = nodes.set.intersection(&considered);

    let mut crowding = vec![0.0; nodes.list.len()];
    for constraint in &constraints {
        let sums = crowding.iter_mut().zip(nodes.list.iter().copied());
        if constraint.rule.topology_key == keys::HOSTNAME {
            add_by_node(context, constraint, &ranked, sums);
        } else {
            add_by_domain(context, constraint, &considered, &ranked, sums);
        }
    }

    // The sums are never negative, so adding a half rounds them.
    let mut scores: Vec<i64> = crowding.into_iter().map(|sum| (sum + 0.5) as i64).collect();
    let (mut min, mut max) = (i64::MAX, 0);
    for (raw, _) in scores.iter().zip(nodes.list).filter(|(_, node)| ranked.contains(**node)) {
        (min, max) = (min.min(*raw), max.max(*raw));
    }
    for (score, node) in scores.iter_mut().zip(nodes.list) {
        *score = match (ranked.contains(*node), max) {
            (false, _) => 0,
            (true, 0) => MAX_SCORE,
            (true, _) => MAX_SCORE * (max + min - *score) / max,
        };
    }
    Scored::Each(scores)
}

fn add_by_node<'s>(
    context: &Context<'_>,
    constraint: &Constraint<'_>,
    ranked: &NodeSet,
    sums: impl Iterator<Item = (&'s mut f64, NodeId)>,
) {
    let nodes = &context.cluster.nodes;
    let mut counts = vec![0_u32; nodes.slot_count()];
    constraint.counted(context).filter_map(|member| member.node).for_each(|node| counts[node.index()] += 1);
    let (labelled, cost) = (nodes.topology(&constraint.rule.topology_key).labelled(), cost(constraint, ranked.len()));
    sums.filter(|(_, node)| labelled.contains(*node)).for_each(|(sum, node)| *sum += cost(counts[node.index()]));
}

fn add_by_domain<'s>(
    context: &Context<'_>,
    constraint: &Constraint<'_>,
    considered: &NodeSet,
    ranked: &NodeSet,
    sums: impl Iterator<Item = (&'s mut f64, NodeId)>,
) {
    let topology = context.cluster.nodes.topology(&constraint.rule.topology_key);
    // Upstream reads a missing label as the value "".
    let has_unlabelled = !considered.difference(topology.labelled()).is_empty();
    let blank = has_unlabelled.then(|| topology.domain_named(&Sym::default())).flatten();
    let domains = topology.domains_among(ranked);
    let adds_blank =
        !ranked.difference(topology.labelled()).is_empty() && blank.is_none_or(|blank| !domains.contains(&blank));

    let eligible = constraint.eligible(context, considered);
    let mut counts = vec![0_u32; topology.domain_slots()];
    let homes = constraint.counted(context).filter_map(|member| member.node).filter(|node| eligible.contains(*node));
    homes.filter_map(|node| topology.domain_of(node).or(blank)).for_each(|domain| counts[domain] += 1);
    let cost = cost(constraint, domains.len() + usize::from(adds_blank));
    for (sum, node) in sums {
        if let Some(domain) = topology.domain_of(node) {
            *sum += cost(counts[domain]);
        }
    }
}

/// What a domain's matching pods count against it, when there are this many domains to choose from.
fn cost(constraint: &Constraint<'_>, domains: usize) -> impl Fn(u32) -> f64 + use<> {
    let (weight, slack) = ((domains as f64 + 2.0).ln(), f64::from(constraint.rule.max_skew.max(1) - 1));
    move |pods| f64::from(pods) * weight + slack
}
