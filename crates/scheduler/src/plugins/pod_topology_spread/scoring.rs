//! The ScheduleAnyway constraints, and the built-in soft defaults.

use whatif_model::{Homes, NodeCounts, NodeSet, PodEntry, Sym, keys};

use super::{Constraint, constraints, fully_labelled};
use crate::domain_counts::DomainCounts;
use crate::filter::Context;
use crate::score::{MAX_SCORE, Scored};
use crate::tiers::Tiers;

/// What one constraint sees.
struct ConstraintCounts {
    /// For each node that has any, the matching pods in its domain.
    pods: Tiers<i64>,
    /// How many domains there are to choose from.
    domains: usize,
}

pub(in crate::plugins) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
    let constraints = constraints(context, false);
    if constraints.is_empty() {
        return Scored::Skipped;
    }
    // The built-in defaults must work on clusters without zones, so they ignore no node.
    let is_built_in = context.pod.spec.placement.spread.is_empty() && context.profile.default_spread.is_none();
    let labelled = (!is_built_in).then(|| fully_labelled(context, &constraints));
    let considered = labelled.as_ref().unwrap_or(context.cluster.nodes.all());
    let ranked = nodes.intersection(considered);

    let mut crowding = Tiers::same(0.0, &ranked);
    let (mut selector, mut homes) = (&None, Homes::default());
    for constraint in &constraints {
        if std::mem::replace(&mut selector, &constraint.selector) != &constraint.selector {
            homes = constraint.counted(context);
        }
        let crowds = match constraint.rule.topology_key == keys::HOSTNAME {
            true => by_node(context, constraint, &homes, &ranked),
            false => by_domain(context, constraint, &homes, considered, &ranked),
        };
        let (weight, slack) = ((crowds.domains as f64 + 2.0).ln(), f64::from(constraint.rule.max_skew.max(1) - 1));

        let mut terms = crowds.pods.map(|pods| pods as f64 * weight + slack);
        // A node without the key gets no term.
        let labelled = context.cluster.nodes.topology(&constraint.rule.topology_key).labelled();
        if !ranked.is_within(labelled) {
            terms.add(0.0, ranked.difference(labelled));
        }
        crowding = crowding.with(&terms, |sum, term| sum + term.unwrap_or(slack));
    }
    // The sums are never negative, so adding a half rounds them.
    let raw = crowding.map(|sum| (sum + 0.5) as i64);
    let (min, max) = raw.range();
    let mut scores = raw.map(|raw| if max == 0 { MAX_SCORE } else { MAX_SCORE * (max + min - raw) / max });
    if !is_built_in {
        scores.add(0, nodes.difference(&ranked));
    }
    Scored::Tiered(scores)
}

/// Upstream counts by node here, even where two have the same hostname.
fn by_node(
    context: &Context<'_>,
    constraint: &Constraint<'_>,
    homes: &Homes<'_>,
    ranked: &NodeSet,
) -> ConstraintCounts {
    let labelled = context.cluster.nodes.topology(&constraint.rule.topology_key).labelled();
    let counts = NodeCounts::of(homes.lists.iter().copied(), PodEntry::home, labelled);
    let of_large_groups = Vec::from_iter(homes.sets.iter().map(|(pods, nodes)| (*pods, nodes.intersection(labelled))));
    let pods = Tiers::summing(counts.sets().chain(of_large_groups.iter().map(|(pods, nodes)| (*pods, nodes))));
    ConstraintCounts { pods, domains: ranked.len() }
}

fn by_domain(
    context: &Context<'_>,
    constraint: &Constraint<'_>,
    homes: &Homes<'_>,
    considered: &NodeSet,
    ranked: &NodeSet,
) -> ConstraintCounts {
    let topology = context.cluster.nodes.topology(&constraint.rule.topology_key);
    // Upstream reads a missing label as the value "".
    let has_unlabelled = !considered.is_within(topology.labelled());
    let blank = has_unlabelled.then(|| topology.domain_named(&Sym::default())).flatten();
    let domains = topology.domains_among(ranked);
    let adds_blank =
        has_unlabelled && !ranked.is_within(topology.labelled()) && blank.is_none_or(|blank| !domains.contains(&blank));

    let eligible = constraint.eligible(context, considered);
    let counts = match blank {
        Some(blank) => DomainCounts::with_blank(topology, homes, &eligible, blank),
        None => {
            let mut counts = DomainCounts::new(topology);
            counts.add_homes(homes, &eligible);
            counts
        }
    };
    ConstraintCounts { pods: counts.tiers(), domains: domains.len() + usize::from(adds_blank) }
}
