//! Ranking the feasible nodes by the plugins' weighted scores.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use smallvec::SmallVec;
use whatif_model::{KeyBuffer, NodeCounts, NodeId, NodeSet};

use crate::filter::Context;
use crate::score::Scored;
use crate::tiers::Tiers;
use crate::{Plugin, remembered};

pub struct Scores<'a> {
    nodes: NodeSet,
    plugins: Vec<(Plugin, i64, Scored<'a>)>,
    /// The weighted sum of those that are [`Scored::Each`].
    by_amounts: Arc<NodeCounts>,
}

impl<'a> Scores<'a> {
    pub(crate) fn new(context: &Context<'a>, nodes: &NodeSet) -> Self {
        let plugins = context.profile.scores.iter();
        let plugins = Vec::from_iter(plugins.map(|&(plugin, weight)| (plugin, weight, plugin.score(context, nodes))));
        let formulas: SmallVec<[_; 2]> = (plugins.iter())
            .filter_map(|(_, weight, scored)| if let Scored::Each(it) = scored { Some((*weight, &**it)) } else { None })
            .collect();
        let describe = |key: &mut KeyBuffer| {
            for (weight, formula) in &formulas {
                weight.hash(key);
                formula.describe(key);
            }
        };
        let sum = |node| formulas.iter().map(|(weight, formula)| weight * formula.at(node)).sum::<i64>();
        let by_amounts = remembered::scores(&context.cluster.usage, describe, nodes, sum);
        drop(formulas);
        Self { nodes: nodes.clone(), plugins, by_amounts }
    }

    /// The weighted total, or `None` for a node that was not scored.
    pub fn total(&self, node: NodeId) -> Option<i64> {
        let others = self.plugins.iter().filter(|(_, _, scored)| !matches!(scored, Scored::Each(_)));
        let others = others.filter_map(|(_, weight, scored)| Some(weight * scored.at(node)?));
        self.nodes.contains(node).then(|| self.by_amounts.at(node) + others.sum::<i64>())
    }

    /// The weighted score of each plugin that was not skipped.
    pub fn by_plugin(&self, node: NodeId) -> impl Iterator<Item = (Plugin, i64)> {
        let plugins = if self.nodes.contains(node) { &self.plugins[..] } else { &[] };
        plugins.iter().filter_map(move |(plugin, weight, scored)| Some((*plugin, weight * scored.at(node)?)))
    }

    /// The nodes that tie for the highest total, in order of id.
    pub fn best(&self) -> impl Iterator<Item = NodeId> + use<> {
        let tiered: SmallVec<[_; 4]> = (self.plugins.iter())
            .filter_map(|(_, weight, scored)| if let Scored::Tiered(it) = scored { Some((*weight, it)) } else { None })
            .collect();
        let best = match tiered[..] {
            [(weight, only)] => highest(only, weight, &self.by_amounts),
            _ => {
                let sums = tiered.iter().fold(Tiers::same(0, &self.nodes), |sums, (weight, scores)| {
                    sums.with(scores, |sum, score| sum + weight * score.unwrap_or(0))
                });
                highest(&sums, 1, &self.by_amounts)
            }
        };
        best.to_vec().into_iter()
    }
}

/// The nodes with the highest sum of their tier, times `weight`, and of `rest`.
fn highest(tiers: &Tiers<i64>, weight: i64, rest: &NodeCounts) -> NodeSet {
    let mut tiers: SmallVec<[_; 8]> = tiers.iter().map(|(score, nodes)| (weight * score, nodes)).collect();
    tiers.sort_unstable_by_key(|(base, _)| Reverse(*base));
    let (mut highest, mut best) = (i64::MIN, NodeSet::default());
    for (base, nodes) in tiers {
        match rest.highest(nodes, highest.saturating_sub(base)) {
            Some((own, nodes)) if base + own > highest => (highest, best) = (base + own, nodes),
            Some((_, nodes)) => best.unite(&nodes),
            None => {}
        }
    }
    best
}
