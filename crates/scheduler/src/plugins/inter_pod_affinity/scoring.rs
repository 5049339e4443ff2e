//! Preferred affinity and anti-affinity, in both directions.

use whatif_model::TermKind;

use super::{CountsByKey, OwnTerm, terms_about};
use crate::filter::Context;
use crate::score::{Feasible, MAX_SCORE, Scored};

pub(in crate::plugins) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let (cluster, profile) = (context.cluster, context.profile);
    let own = context.pod.spec.placement.pod_terms.iter().filter_map(|term| Some((term, preference(term.kind)?)));
    if profile.ignores_preferred_terms_of_existing_pods && own.clone().next().is_none() {
        return Scored::Skipped;
    }
    let mut credits = CountsByKey::default();
    for (term, weight) in own {
        credits.add(cluster, &term.topology_key, OwnTerm::new(context, term).members(cluster), weight);
    }
    for (term, members) in terms_about(context) {
        let required = (term.kind == TermKind::RequiredAffinity).then_some(profile.hard_pod_affinity_weight.into());
        if let Some(weight) = preference(term.kind).or(required) {
            credits.add(cluster, &term.topology_key, members.iter().copied(), weight);
        }
    }
    if credits.is_empty() {
        return Scored::Skipped;
    }
    let mut scores = nodes.each(|node| credits.0.iter().filter_map(|(_, counts)| counts.at(node)).sum::<i64>());
    let (min, max) = scores.iter().fold((i64::MAX, i64::MIN), |(min, max), raw| (min.min(*raw), max.max(*raw)));
    if max <= min {
        return Scored::Same(0);
    }
    // Dividing first, as upstream does, makes 29 of 100 into 28.
    scores
        .iter_mut()
        .for_each(|score| *score = (MAX_SCORE as f64 * ((*score - min) as f64 / (max - min) as f64)) as i64);
    Scored::Each(scores)
}

fn preference(kind: TermKind) -> Option<i64> {
    match kind {
        TermKind::PreferredAffinity(weight) => Some(weight.into()),
        TermKind::PreferredAntiAffinity(weight) => Some(-i64::from(weight)),
        TermKind::RequiredAffinity | TermKind::RequiredAntiAffinity => None,
    }
}
