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
            [a, b] if a.0 == b.0 && a.0 > 0 => {
                let bound = |first, members| a.0 * i64::from(highest_sum(a.1, b.1, first, members));
                highest(&tiers, most, bound, |node| of(a, node) + of(b, node))
            }
            _ => highest(&tiers, most, |_, _| most, |node| columns.iter().map(|column| of(*column, node)).sum()),
        };
        best.into_iter().sorted_unstable()
    }
}

/// The nodes with the highest sum of their tier and of `rest`. That is never over `most`, nor over `bound` for a run
/// of [`NodeSet::for_each_run`].
fn highest(
    tiers: &Tiers<i64>,
    most: i64,
    bound: impl Fn(usize, usize) -> i64,
    rest: impl Fn(NodeId) -> i64,
) -> Vec<NodeId> {
    let mut found = (i64::MIN, Vec::new());
    for (base, nodes) in tiers.iter().sorted_unstable_by_key(|(base, _)| Reverse(*base)) {
        if base + most < found.0 {
            break;
        }
        let may_matter = |(highest, _): &(i64, _), first, members| base + bound(first, members) >= *highest;
        nodes.for_each_run(&mut found, may_matter, |(highest, best), node| {
            let total = base + rest(node);
            if total >= *highest {
                if total > *highest {
                    *highest = total;
                    best.clear();
                }
                best.push(node);
            }
        });
    }
    found.1
}

/// Among the members of a run. It has no branch for each node, so the compiler takes many in one instruction.
#[inline]
fn highest_sum(a: &[u8], b: &[u8], first: usize, members: usize) -> u8 {
    const RUN: usize = usize::BITS as usize;
    /// For each byte, a full byte for each of its bits.
    static SPREAD: [[u8; 8]; 256] = {
        let (mut all, mut at) = ([[0; 8]; 256], 0);
        while at < 256 * 8 {
            all[at / 8][at % 8] = if (at / 8) >> (at % 8) & 1 == 1 { u8::MAX } else { 0 };
            at += 1;
        }
        all
    };
    let (Some(a), Some(b)) = (a[first..].first_chunk::<RUN>(), b[first..].first_chunk::<RUN>()) else { return u8::MAX };
    let masks = members.to_le_bytes().map(|byte| SPREAD[usize::from(byte)]);
    let masks = masks.as_flattened();
    let mut lanes = [0; 16];
    for part in (0..RUN).step_by(16) {
        for (lane, highest) in lanes.iter_mut().enumerate() {
            *highest = (a[part + lane].wrapping_add(b[part + lane]) & masks[part + lane]).max(*highest);
        }
    }
    lanes.into_iter().fold(0, u8::max)
}
