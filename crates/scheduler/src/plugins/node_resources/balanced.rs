//! Prefers nodes whose resources would be equally full.

use std::hash::Hash;

use smallvec::SmallVec;
use whatif_model::{Counting, KeyBuffer, NodeId};

use super::Weighed;
use crate::Plugin;
use crate::filter::Context;
use crate::score::{Formula, MAX_SCORE, Scored};

#[derive(Hash)]
struct Balance<'a> {
    scores_change: bool,
    resources: SmallVec<[Weighed<'a>; 3]>,
}

pub(in crate::plugins) fn score<'a>(context: &Context<'a>) -> Scored<'a> {
    let counting = Counting { pod_level: context.behaviour.has_pod_level_resources, ..Counting::PLACED };
    let resources: SmallVec<[_; 3]> =
        context.profile.balanced_resources.iter().filter_map(|name| Weighed::new(context, name, counting)).collect();
    if resources.iter().all(|resource| resource.incoming == 0) && !context.behaviour.balances_pods_without_requests {
        return Scored::Skipped;
    }
    Scored::Each(Box::new(Balance { scores_change: context.behaviour.scores_change_of_balance, resources }))
}

impl Formula for Balance<'_> {
    fn at(&self, node: NodeId) -> i64 {
        let (after, half) = (balance(self.resources.iter().copied(), node), MAX_SCORE / 2);
        let without_pod = self.resources.iter().map(|resource| Weighed { incoming: 0, ..*resource });
        let score = if self.scores_change { half + (half + after - balance(without_pod, node)) / 2 } else { after };
        score.clamp(0, MAX_SCORE)
    }

    fn describe(&self, key: &mut KeyBuffer) {
        (Plugin::NodeResourcesBalancedAllocation, self).hash(key);
    }
}

#[inline]
fn balance<'a>(resources: impl Iterator<Item = Weighed<'a>>, node: NodeId) -> i64 {
    let amounts = resources.filter_map(|resource| resource.on(node));
    let fractions: SmallVec<[f64; 4]> = amounts.map(|(used, all)| used as f64 / all as f64).collect();
    ((1.0 - deviation(&fractions)) * MAX_SCORE as f64) as i64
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
