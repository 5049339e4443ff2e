//! Ranking the feasible nodes by the plugins' weighted scores.

use std::cmp::Reverse;

use itertools::Itertools;
use whatif_model::{NodeId, NodeSet};

use crate::Plugin;
use crate::filter::Context;
use crate::score::{MAX_SCORE, Scored};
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
        let (mut sets, mut columns) = (Vec::new(), Vec::new());
        for (_, weight, scored) in &self.plugins {
            match scored {
                Scored::Skipped | Scored::Same(_) => {}
                Scored::Tiered(tiers) => {
                    // Only differences count, and leaving out the lowest tier saves splitting by it.
                    let (lowest, _) = tiers.range();
                    sets.extend(tiers.iter().map(|(score, nodes)| (weight * (score - lowest), nodes)));
                }
                Scored::Each(scores) => columns.push((*weight, scores.as_slice())),
            }
        }
        let tiers = Tiers::weighing(&self.nodes, sets);
        let of = |(weight, scores): (i64, &[u8]), node: NodeId| weight * i64::from(scores[node.index()]);
        let most = columns.iter().map(|(weight, _)| (*weight).max(0) * MAX_SCORE).sum();
        let best = match columns[..] {
            // The default pair is worth a loop of its own.
            [a, b] => highest(&tiers, most, |node| of(a, node) + of(b, node)),
            _ => highest(&tiers, most, |node| columns.iter().map(|column| of(*column, node)).sum()),
        };
        best.into_iter().sorted_unstable()
    }
}

/// The nodes with the highest sum of their tier and of `rest`, which is never over `most`.
fn highest(tiers: &Tiers<i64>, most: i64, rest: impl Fn(NodeId) -> i64) -> Vec<NodeId> {
    let (mut highest, mut best) = (i64::MIN, Vec::new());
    for (base, nodes) in tiers.iter().sorted_unstable_by_key(|(base, _)| Reverse(*base)) {
        if base + most < highest {
            break;
        }
        nodes.for_each(|node| {
            let total = base + rest(node);
            if total >= highest {
                if total > highest {
                    highest = total;
                    best.clear();
                }
                best.push(node);
            }
        });
    }
    best
}
