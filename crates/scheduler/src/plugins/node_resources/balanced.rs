//! Prefers nodes whose resources would be equally full.

use smallvec::SmallVec;
use whatif_model::{Counting, NodeId};

use super::Weighed;
use crate::filter::Context;
use crate::score::{Feasible, MAX_SCORE, Scored};

pub(in crate::plugins) fn score(context: &Context<'_>, nodes: &Feasible<'_>) -> Scored {
    let counting = Counting { pod_level: context.behaviour.has_pod_level_resources, ..Counting::PLACED };
    let resources: Vec<_> =
        context.profile.balanced_resources.iter().filter_map(|name| Weighed::new(context, name, counting)).collect();
    if resources.iter().all(|resource| resource.incoming == 0) && !context.behaviour.balances_pods_without_requests {
        return Scored::Skipped;
    }
    let mut scores = balances(&resources, nodes);
    if context.behaviour.scores_change_of_balance {
        let without_pod: Vec<_> = resources.iter().map(|resource| Weighed { incoming: 0, ..*resource }).collect();
        let half = MAX_SCORE / 2;
        let before = balances(&without_pod, nodes);
        scores.iter_mut().zip(before).for_each(|(after, before)| *after = half + (half + *after - before) / 2);
    }
    Scored::Each(scores)
}

fn balances(resources: &[Weighed<'_>], nodes: &Feasible<'_>) -> Vec<i64> {
    let score = |deviation: f64| ((1.0 - deviation) * MAX_SCORE as f64) as i64;
    match resources {
        // The default pair is worth a loop of its own.
        [a, b] => {
            nodes.each(|node| score(fraction(a, node).zip(fraction(b, node)).map_or(0.0, |(a, b)| deviation(&[a, b]))))
        }
        _ => nodes.each(|node| {
            score(deviation(
                &resources.iter().filter_map(|resource| fraction(resource, node)).collect::<SmallVec<[_; 4]>>(),
            ))
        }),
    }
}

#[inline]
fn fraction(resource: &Weighed<'_>, node: NodeId) -> Option<f64> {
    resource.on(node).map(|(used, all)| used as f64 / all as f64)
}

#[inline]
fn deviation(fractions: &[f64]) -> f64 {
    match fractions {
        [] | [_] => 0.0,
        [a, b] => ((a - b) / 2.0).abs(),
        _ => {
            let count = fractions.len() as f64;
            let mean = fractions.iter().sum::<f64>() / count;
            (fractions.iter().map(|fraction| (fraction - mean) * (fraction - mean)).sum::<f64>() / count).sqrt()
        }
    }
}
