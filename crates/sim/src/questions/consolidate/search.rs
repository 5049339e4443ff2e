//! The search for the cheapest set of nodes that keeps the margin.
//!
//! A small cluster is checked at every step, in several orders. A large one would take quadratic time so, and is cut
//! [in bulk](super::bulk). Either way, the plan that results has passed a check.

use std::cmp::Reverse;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId};

use super::judge::Judge;
use super::margin::{Breach, Check, Guard, Test};
use super::subsets;
use super::walk::{Step, Walk, utilisation};
use crate::cost::{self, Machine};
use crate::growth::Stated;
use crate::questions::audit::Harm;
use crate::questions::peak::starved;
use crate::report::Report;
use crate::{Halt, World};

/// Bounds on work, in pods moved. Up to this much, every step is checked.
const SMALL: usize = 120_000;
/// For other orders and swaps, on a small cluster.
const IMPROVING: usize = 25_000;
/// For other sets of nodes altogether, where there are few.
const CHOOSING: usize = 50_000;

pub(super) struct Search<'a, 'g> {
    pub start: &'a World,
    pub judge: &'a Judge,
    pub guard: &'g mut Guard,
    /// Any nodes will do, so the dearest are looked for. Otherwise all are wanted, or an autoscaler has its own order.
    pub chooses: bool,
}

/// What it is worth to be rid of each node: its price, or else what its size would cost on the others.
pub(super) struct Worth<'a> {
    stated: &'a Stated,
    rate: f64,
}

impl<'a> Worth<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let unrated = Self { stated: Stated::of(cluster), rate: 0.0 };
        let priced = cluster
            .nodes
            .iter()
            .map(|(_, node)| (unrated.of(node), cost::size_of(&node.allocatable)))
            .filter(|it| it.0 > 0.0);
        let (price, size) = priced.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        Self { rate: if size > 0.0 { price / size } else { 1.0 }, ..unrated }
    }

    fn of(&self, node: &whatif_model::Node) -> f64 {
        let machine = Machine::of(node);
        let price = machine.price(self.stated).or_else(|| machine.price_on_demand(self.stated));
        price.map_or(self.rate * cost::size_of(&node.allocatable), |it| it.hourly as f64)
    }

    /// Whether one plan saves more than another.
    pub fn is_better(&self, plan: &[Step], other: &[Step]) -> bool {
        let net = |step: &Step| self.of(&step.node) - step.replacement.as_ref().map_or(0.0, |it| self.of(&it.node));
        exceeds(plan.iter().map(net).sum(), other.iter().map(net).sum())
    }
}

/// Whether a careful search is affordable.
pub(super) fn is_small(start: &World, guard: &Guard, candidates: &[NodeId]) -> bool {
    candidates.len() * guard.price().max(3 * start.cluster.pods.len()) <= SMALL
}

/// By more than rounding.
fn exceeds(worth: f64, other: f64) -> bool {
    worth > other * (1.0 + 1e-9)
}

impl<'a> Search<'a, '_> {
    /// `candidates` can each go alone, and the least requested is first. A large cluster with no margin needs no
    /// search, and is only walked.
    pub fn plan(&mut self, candidates: &[NodeId]) -> Result<Walk<'a>, Halt> {
        if is_small(self.start, self.guard, candidates) { self.carefully(candidates) } else { self.in_bulk(candidates) }
    }

    fn carefully(&mut self, candidates: &[NodeId]) -> Result<Walk<'a>, Halt> {
        let (cluster, fresh) = (&self.start.cluster, Walk::new(self.start, self.judge, false));
        let (worth, mut best) = (Worth::new(cluster), fresh.clone());
        self.step_by_step(&mut best, candidates, usize::MAX, true)?;

        let (limit, mut walked) = (self.guard.work + IMPROVING, 0);
        let dearest = sorted_by(candidates, |id| -worth.of(&cluster.nodes[id]));
        let emptiest = sorted_by(candidates, |id| {
            utilisation(cluster, id) * cost::size_of(&cluster.nodes[id].allocatable) / worth.of(&cluster.nodes[id])
        });
        let mut tries = vec![emptiest, levelled(cluster, candidates), dearest.clone()];
        tries.retain(|order| order != candidates);
        tries.dedup();
        let mut swaps = best.gone.clone();
        while self.chooses && best.gone.len() < candidates.len() && self.guard.work + walked < limit {
            // Other orders first. Then each node of the best plan stays in turn, so that others may go in its place.
            let (kept, rest) = match (tries.pop(), &mut swaps) {
                (Some(order), _) => (Vec::new(), order),
                (None, swaps) => {
                    let Some(stays) = swaps.pop() else { break };
                    let others = dearest.iter().filter(|id| !best.gone.contains(id));
                    (
                        best.gone.iter().copied().filter(|id| *id != stays).collect(),
                        others.copied().chain([stays]).collect(),
                    )
                }
            };
            let mut walk = fresh.clone().through(&kept)?;
            let (base, checked) = (walk.gone.len(), rest.len() - usize::from(!kept.is_empty()));
            self.step_by_step(&mut walk, &rest[..checked], usize::MAX, true)?;
            walked += walk.work;
            // Only a step after those that were taken over has been checked.
            if walk.gone.len() > base && worth.is_better(&walk.steps, &best.steps) {
                self.step_by_step(&mut walk, &rest[checked..], usize::MAX, true)?;
                (swaps, best) = (walk.gone.clone(), walk);
            }
        }
        if self.chooses {
            best = self.other_sets(best, &fresh, candidates)?;
        }
        let mut replayed = Walk::new(self.start, self.judge, true).through(&best.gone)?;
        (replayed.kept, replayed.doubts) = (best.kept, best.doubts);
        Ok(replayed)
    }

    /// Tries whole sets that would save more, which finds what takes several swaps at once.
    fn other_sets(&mut self, mut best: Walk<'a>, fresh: &Walk<'a>, candidates: &[NodeId]) -> Result<Walk<'a>, Halt> {
        let (cluster, limit, mut walked) = (&self.start.cluster, self.guard.work + CHOOSING, 0);
        let worth = Worth::new(cluster);
        let of = |id: NodeId| worth.of(&cluster.nodes[id]);
        let is_dearer = |set: &[NodeId], best: &Walk<'_>| {
            exceeds(set.iter().copied().map(of).sum(), best.gone.iter().copied().map(of).sum())
        };
        let loaded = &self.guard.loaded().unwrap_or(self.start).cluster;
        let least = best.gone.iter().copied().map(of).sum();
        for set in subsets::worth_trying(loaded, candidates, self.guard.survive(), of, least) {
            let Some((last, others)) = set.split_last().filter(|_| is_dearer(&set, &best)) else { continue };
            if self.guard.work + walked >= limit {
                break;
            }
            let mut walk = fresh.clone().through(others)?;
            if walk.gone.len() == others.len() {
                self.step_by_step(&mut walk, &[*last], usize::MAX, true)?;
            }
            walked += walk.work;
            if walk.gone.len() == set.len() {
                let rest = candidates.iter().copied().filter(|id| !set.contains(id)).collect_vec();
                self.step_by_step(&mut walk, &rest, usize::MAX, true)?;
                best = walk;
            }
        }
        Ok(best)
    }

    /// Takes each step that keeps the margin, until the guard's work would pass `limit`.
    pub fn step_by_step(
        &mut self,
        walk: &mut Walk<'a>,
        candidates: &[NodeId],
        limit: usize,
        also_together: bool,
    ) -> Result<(), Halt> {
        walk.extend(candidates, |walk, id, after| {
            if self.guard.work.saturating_add(self.guard.price()) > limit {
                walk.kept.push((id, None));
                return Ok(false);
            }
            let mut check = self.guard.check(after)?;
            let only_removes = after.cluster.nodes.len() + walk.gone.len() + 1 == self.start.cluster.nodes.len();
            if check.breaches.is_empty() && also_together && only_removes && !self.guard.is_idle() {
                check.breaches = self.together(walk.gone.iter().copied().chain([id]))?.breaches;
            }
            let Some(breach) = check.breaches.into_iter().next() else {
                walk.doubts = check.doubts;
                return Ok(true);
            };
            walk.kept.push((id, Some(breach)));
            Ok(false)
        })
    }

    /// Pods end up elsewhere if the nodes go all at once. A margin that rests on one lucky placement is none.
    fn together(&mut self, nodes: impl Iterator<Item = NodeId> + Clone) -> Result<Check, Halt> {
        let mut world = self.start.clone();
        nodes.clone().for_each(|id| world.delete_node(id));
        nodes.for_each(|id| world.remove_node(id));
        world.settle()?;
        let report = Report::undiagnosed(&world);
        // An autoscaler may have its own reasons to give up a pod.
        let Some(result) = starved(&report).find(|it| it.from.is_some() && it.successor.is_some()) else {
            return self.guard.check(&world);
        };
        let victim = Some((result.workload.clone(), Harm::Degraded));
        let breach = Breach { test: Test::Together, is_at_peak: false, victim, unplaced: Vec::new() };
        Ok(Check { breaches: vec![breach], doubts: Vec::new() })
    }
}

fn sorted_by(nodes: &[NodeId], key: impl Fn(NodeId) -> f64) -> Vec<NodeId> {
    nodes.iter().copied().sorted_by(|a, b| key(*a).total_cmp(&key(*b))).collect()
}

/// Each goes from the zone in which its pool then has most, since the largest zone is the worst to lose.
pub(super) fn levelled(cluster: &Cluster, candidates: &[NodeId]) -> Vec<NodeId> {
    let group = |id: NodeId| (cluster.nodes[id].pool(), cluster.nodes[id].zone());
    let mut sizes = cluster.nodes.ids().map(group).counts();
    let turns = candidates.iter().map(|id| {
        let size = sizes.entry(group(*id)).or_default();
        (Reverse(std::mem::replace(size, size.saturating_sub(1))), *id)
    });
    turns.collect_vec().into_iter().sorted_by_key(|(turn, _)| *turn).map(|(_, id)| id).collect()
}
