//! Ranking the feasible nodes.

use whatif_model::{NodeId, NodeSet};

use crate::Plugin;
use crate::filter::Context;

pub(crate) const MAX_SCORE: i64 = 100;

/// The nodes to score, as a set and as the list that results follow.
pub(crate) struct Feasible<'s> {
    pub set: &'s NodeSet,
    pub list: &'s [NodeId],
}

impl Feasible<'_> {
    #[inline]
    pub fn each<T>(&self, of: impl FnMut(NodeId) -> T) -> Vec<T> {
        self.list.iter().copied().map(of).collect()
    }

    /// For each node, the total weight of the sets that hold it.
    pub fn weigh<'w>(&self, sets: impl IntoIterator<Item = (i64, &'w NodeSet)>) -> Vec<i64> {
        let mut totals = vec![0; self.list.len()];
        for (weight, set) in sets {
            totals
                .iter_mut()
                .zip(self.list)
                .for_each(|(total, node)| *total += weight * i64::from(set.contains(*node)));
        }
        totals
    }
}

/// One plugin's scores, from 0 to [`MAX_SCORE`].
#[derive(Clone, Debug)]
pub(crate) enum Scored {
    Skipped,
    Same(i64),
    Each(Vec<i64>),
}

/// Scales raw scores so that the highest is [`MAX_SCORE`].
pub(crate) fn normalize(raw: &mut [i64]) {
    if let Some(max) = raw.iter().copied().max().filter(|max| *max > 0) {
        raw.iter_mut().for_each(|score| *score = MAX_SCORE * *score / max);
    }
}

pub struct Scores {
    nodes: Vec<NodeId>,
    totals: Vec<i64>,
    plugins: Vec<(Plugin, i64, Scored)>,
}

impl Scores {
    pub(crate) fn new(context: &Context<'_>, set: &NodeSet) -> Self {
        let mut nodes = Vec::with_capacity(set.len());
        set.iter().for_each(|node| nodes.push(node));
        let feasible = Feasible { set, list: &nodes };
        let mut totals = vec![0; nodes.len()];
        let mut plugins = Vec::new();
        for &(plugin, weight) in &context.profile.scores {
            let scored = plugin.score(context, &feasible);
            match &scored {
                Scored::Skipped | Scored::Same(0) => {}
                Scored::Same(score) => totals.iter_mut().for_each(|total| *total += weight * score),
                Scored::Each(scores) => {
                    totals.iter_mut().zip(scores).for_each(|(total, score)| *total += weight * score)
                }
            }
            plugins.push((plugin, weight, scored));
        }
        Self { nodes, totals, plugins }
    }

    /// The weighted total, or `None` for a node that was not scored.
    pub fn total(&self, node: NodeId) -> Option<i64> {
        self.nodes.binary_search(&node).ok().map(|i| self.totals[i])
    }

    /// The weighted score of each plugin that was not skipped.
    pub fn by_plugin(&self, node: NodeId) -> impl Iterator<Item = (Plugin, i64)> {
        let position = self.nodes.binary_search(&node).ok();
        self.plugins.iter().filter_map(move |(plugin, weight, scored)| {
            let position = position?;
            match scored {
                Scored::Skipped => None,
                Scored::Same(score) => Some((*plugin, weight * score)),
                Scored::Each(scores) => Some((*plugin, weight * scores[position])),
            }
        })
    }

    /// The nodes that tie for the highest total, in order of id.
    pub fn best(&self) -> impl Iterator<Item = NodeId> {
        let highest = self.totals.iter().copied().max().unwrap_or_default();
        self.nodes.iter().zip(&self.totals).filter(move |(_, total)| **total == highest).map(|(node, _)| *node)
    }
}
