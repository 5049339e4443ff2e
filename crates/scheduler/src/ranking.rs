//! Ranking the feasible nodes by the plugins' weighted scores.

use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;
use whatif_model::{NodeId, NodeSet, Run};

use crate::Plugin;
use crate::filter::Context;
use crate::score::Scored;
use crate::tiers::Tiers;

pub struct Scores {
    nodes: NodeSet,
    plugins: Vec<(Plugin, i64, Scored)>,
}

impl Scores {
    pub(crate) fn new(context: &Context<'_>, nodes: &NodeSet) -> Self {
        let plugins = context.profile.scores.iter();
        let plugins = plugins.map(|&(plugin, weight)| (plugin, weight, plugin.score(context, nodes))).collect();
        Self { nodes: nodes.clone(), plugins }
    }

    /// The weighted total, or `None` for a node that was not scored.
    pub fn total(&self, node: NodeId) -> Option<i64> {
        self.nodes.contains(node).then(|| self.by_plugin(node).map(|(_, score)| score).sum())
    }

    /// The weighted score of each plugin that was not skipped.
    pub fn by_plugin(&self, node: NodeId) -> impl Iterator<Item = (Plugin, i64)> {
        let plugins = if self.nodes.contains(node) { &self.plugins[..] } else { &[] };
        plugins.iter().filter_map(move |(plugin, weight, scored)| Some((*plugin, weight * scored.at(node)?)))
    }

    /// The nodes that tie for the highest total, in order of id.
    pub fn best(&self) -> impl Iterator<Item = NodeId> {
        let (mut tiers, mut columns) = (None::<Tiers<i64>>, SmallVec::<[_; 2]>::new());
        for (_, weight, scored) in &self.plugins {
            match scored {
                Scored::Skipped | Scored::Same(_) => {}
                Scored::Tiered(scores) => {
                    let so_far = tiers.map(|tiers| tiers.with(scores, |sum, score| sum + weight * score));
                    tiers = Some(so_far.unwrap_or_else(|| scores.clone().map(|score| weight * score)));
                }
                Scored::Each(scores) => columns.push((*weight, &**scores)),
            }
        }
        let tiers = tiers.unwrap_or_else(|| Tiers::same(0, &self.nodes));
        let sum = |node| columns.iter().map(|(weight, scores)| weight * scores.at(node)).sum();
        let most = columns.iter().map(|(weight, scores)| (*weight).max(0) * scores.highest()).sum();
        let mut best = match columns[..] {
            // The default pair is worth a loop of its own.
            [(weight, a), (other, b)] if weight == other && weight > 0 => {
                let may_reach = |run, wanted| {
                    weight * (a.bound(run) + b.bound(run)) >= wanted && weight * a.highest_sum(b, run) >= wanted
                };
                highest(&tiers, most, may_reach, |node| weight * (a.at(node) + b.at(node)))
            }
            _ => highest(&tiers, most, |_, _| true, sum),
        };
        best.sort_unstable();
        best.into_iter()
    }
}

/// The nodes with the highest sum of their tier and of `rest`, which is never over `most`. A run is only read if
/// `rest` may reach the given value in it.
fn highest(
    tiers: &Tiers<i64>,
    most: i64,
    may_reach: impl Fn(Run, i64) -> bool,
    rest: impl Fn(NodeId) -> i64,
) -> Vec<NodeId> {
    let (mut highest, mut best) = (i64::MIN / 2, Vec::new());
    for (base, nodes) in tiers.iter().sorted_unstable_by_key(|(base, _)| Reverse(*base)) {
        if base + most < highest {
            break;
        }
        // The newest nodes are often the emptiest, and once the best is found the other runs are passed over.
        for run in nodes.runs().rev() {
            if may_reach(run, highest - base) {
                run.for_each(|node| {
                    let total = base + rest(node);
                    if total > highest {
                        highest = total;
                        best.clear();
                    }
                    if total == highest {
                        best.push(node);
                    }
                });
            }
        }
    }
    best
}
