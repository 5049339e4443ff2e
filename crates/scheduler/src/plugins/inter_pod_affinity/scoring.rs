//! Preferred affinity and anti-affinity, in both directions.

use whatif_model::{NodeSet, TermKind};

use super::{CountsByKey, OwnTerm, terms_about};
use crate::filter::Context;
use crate::score::{MAX_SCORE, Scored};
use crate::tiers::Tiers;

pub(in crate::plugins) fn score<'a>(context: &Context<'a>, nodes: &NodeSet) -> Scored<'a> {
    let (cluster, profile) = (context.cluster, context.profile);
    let own = context.pod.spec.placement.pod_terms.iter().filter_map(|term| Some((term, preference(term.kind)?)));
    if profile.ignores_preferred_terms_of_existing_pods && own.clone().next().is_none() {
        return Scored::Skipped;
    }
    let mut credits = CountsByKey::default();
    for (term, weight) in own {
        credits.add(cluster, &term.topology_key, OwnTerm::new(context, term).lists(cluster), weight);
    }
    for (term, members) in terms_about(context) {
        let required = (term.kind == TermKind::RequiredAffinity).then_some(profile.hard_pod_affinity_weight.into());
        if let Some(weight) = preference(term.kind).or(required) {
            credits.add(cluster, &term.topology_key, [members], weight);
        }
    }
    if credits.is_empty() {
        return Scored::Skipped;
    }
    let by_key: Vec<_> = credits.0.iter().map(|(_, counts)| counts.tiers()).collect();
    let sums = Tiers::weighing(nodes, by_key.iter().flat_map(Tiers::iter));
    let (min, max) = sums.range();
    if max <= min {
        return Scored::Same(0);
    }
    // Dividing first, as upstream does, makes 29 of 100 into 28.
    Scored::Tiered(sums.map(|sum| (MAX_SCORE as f64 * ((sum - min) as f64 / (max - min) as f64)) as i64))
}

fn preference(kind: TermKind) -> Option<i64> {
    match kind {
        TermKind::PreferredAffinity(weight) => Some(weight.into()),
        TermKind::PreferredAntiAffinity(weight) => Some(-i64::from(weight)),
        TermKind::RequiredAffinity | TermKind::RequiredAntiAffinity => None,
    }
}
