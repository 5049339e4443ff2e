//! DefaultPreemption: which pods would be evicted, from which node, to make room.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{Key, NodeId, NodeSet, Pod, PodDisruptionBudget, PodId, Timestamp};

use crate::attempt::Changes;
use crate::message::Tally;
use crate::{Attempt, Obstacles, Plugin};

const NOT_HELPFUL: &str = "Preemption is not helpful for scheduling";
const NO_VICTIMS: &str = "No preemption victims found for incoming pod";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preemption {
    pub node: NodeId,
    /// The most important first.
    pub victims: Vec<PodId>,
    /// How many of them a budget would have protected. Budgets are a preference here, never a bar.
    pub violations: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoPreemption {
    NotRun,
    PolicyNever,
    VictimsStillLeaving,
    NoCandidate(Tally),
}

/// The allowance that kube-scheduler itself reads: the budget's status.
pub fn recorded_allowance(budget: &PodDisruptionBudget) -> i64 {
    budget.status.as_ref().map_or(0, |status| status.disruptions_allowed.into())
}

impl<'a> Attempt<'a> {
    /// A quick test that spares [`Self::preempt`] its walk over the nodes when no message is needed.
    pub fn may_preempt(&self) -> bool {
        self.cluster().usage.lowest_priority().is_some_and(|lowest| lowest < self.pod().priority())
    }

    /// For a pod that no node can take. Every node is tried, where upstream samples beyond 100 candidates.
    pub fn preempt(&self, allowance: &dyn Fn(&PodDisruptionBudget) -> i64) -> Result<Preemption, NoPreemption> {
        self.search(allowance, true)
    }

    /// The same choice, much sooner, for a caller that needs no message: the tally of a failure is incomplete.
    pub fn preempt_quietly(&self, allowance: &dyn Fn(&PodDisruptionBudget) -> i64) -> Result<Preemption, NoPreemption> {
        self.search(allowance, false)
    }

    fn search(
        &self,
        allowance: &dyn Fn(&PodDisruptionBudget) -> i64,
        counts_all: bool,
    ) -> Result<Preemption, NoPreemption> {
        if self.post_filter_aborts() || !self.runs_post_filter(Plugin::DefaultPreemption) {
            return Err(NoPreemption::NotRun);
        }
        if self.pod().spec.preempts == Some(false) {
            return Err(NoPreemption::PolicyNever);
        }
        if self.victims_are_still_leaving() {
            return Err(NoPreemption::VictimsStillLeaving);
        }
        if !self.may_preempt() {
            return Err(NoPreemption::NoCandidate(self.tally_without_victims()));
        }
        let (hopeless, mut nodes) = (self.beyond_preemption(), self.cluster().nodes.all().clone());
        hopeless.iter().filter(|_| !counts_all).for_each(|(_, set)| nodes.subtract(set));
        let (allowances, tally) = Default::default();
        let mut search = Search { attempt: self, allowance, allowances, hopeless, tally };
        let candidates = nodes.iter().filter_map(|node| search.on_node(node));
        let best = candidates.min_by_key(|candidate| self.cost(candidate));
        best.ok_or(NoPreemption::NoCandidate(search.tally))
    }

    fn tally_without_victims(&self) -> Tally {
        let mut tally = Tally::default();
        for (node, alike) in self.kinds_of_node() {
            tally.add(if self.is_resolvable(&self.first_obstacles(node)) { NO_VICTIMS } else { NOT_HELPFUL }, alike);
        }
        tally
    }

    fn is_resolvable(&self, obstacles: &Obstacles) -> bool {
        !obstacles.is_empty() && obstacles.iter().all(|obstacle| obstacle.reason.is_resolvable(self.context.behaviour))
    }

    fn lower_priority_pods(&self, node: NodeId) -> impl Iterator<Item = (PodId, &'a Pod)> {
        let pods = &self.cluster().pods;
        let members = if self.may_preempt() { pods.on_node(node) } else { &[] };
        let lower =
            pods.resolve(members).filter(|(_, pod)| !pod.is_finished() && pod.priority() < self.pod().priority());
        lower.map(|(id, pod)| (id, &**pod))
    }

    fn victims_are_still_leaving(&self) -> bool {
        let is_leaving = |pod: &Pod| pod.is_terminating() && pod.rare.as_ref().is_some_and(|status| status.preempted);
        let node = self.pod().nominated_node().and_then(|name| self.cluster().nodes.id(name));
        node.is_some_and(|node| {
            self.is_resolvable(&self.first_obstacles(node))
                && self.lower_priority_pods(node).any(|(_, pod)| is_leaving(pod))
        })
    }

    /// Upstream's successive tie-breaks, then the node's name.
    fn cost(&self, candidate: &Preemption) -> impl Ord + use<> {
        let cluster = self.cluster();
        let victims = || candidate.victims.iter().map(|id| &cluster.pods[*id]);
        let priorities: i64 = victims().map(|victim| i64::from(victim.priority()) + (1 << 31)).sum();
        let top = victims().next().map(|victim| (victim.priority(), start_of(victim))).unwrap_or_default();
        (
            candidate.violations,
            top.0,
            priorities,
            candidate.victims.len(),
            Reverse(top.1),
            cluster.nodes.rank(candidate.node),
        )
    }
}

/// A pod that has not started counts as starting now, which is later than every other.
fn start_of(pod: &Pod) -> Timestamp {
    pod.started.unwrap_or(Timestamp::MAX)
}

fn importance(pod: &Pod) -> impl Ord {
    (Reverse(pod.priority()), start_of(pod), &pod.key)
}

struct Search<'s, 'a> {
    attempt: &'s Attempt<'a>,
    allowance: &'s dyn Fn(&PodDisruptionBudget) -> i64,
    allowances: FxHashMap<&'a Key, i64>,
    hopeless: Vec<(Plugin, NodeSet)>,
    tally: Tally,
}

impl<'a> Search<'_, 'a> {
    fn on_node(&mut self, node: NodeId) -> Option<Preemption> {
        let attempt = self.attempt;
        let first = attempt.first_obstacles(node);
        if !attempt.is_resolvable(&first) {
            self.tally.add(NOT_HELPFUL, 1);
            return None;
        }
        let mut lower = attempt.lower_priority_pods(node).peekable();
        if lower.peek().is_none() {
            self.tally.add(NO_VICTIMS, 1);
            return None;
        }
        // Evictions can shorten the list of resources that are lacking, but leave any other reason as it is.
        let plugin = Some(first[0].plugin).filter(|plugin| *plugin != Plugin::NodeResourcesFit);
        if self.hopeless.iter().any(|(filter, nodes)| Some(*filter) == plugin && nodes.contains(node)) {
            attempt.count(&first, 1, &mut self.tally);
            return None;
        }
        let mut lower: Vec<_> = lower.collect();
        lower.sort_by(|(_, a), (_, b)| importance(a).cmp(&importance(b)));
        let effects: Vec<_> = lower.iter().map(|(_, pod)| attempt.effect(pod, node)).collect();
        let mut changes = Changes::default();
        effects.iter().for_each(|effect| changes.apply(effect, -1));
        changes.removed.extend(lower.iter().map(|(_, pod)| *pod));
        let obstacles = attempt.examine(node, &changes, false);
        if !obstacles.is_empty() {
            attempt.count(&obstacles, 1, &mut self.tally);
            return None;
        }

        // Put back as many as possible, those that a budget protects first.
        let violating = self.violating(&lower);
        let mut victims = Vec::new();
        for i in [true, false].into_iter().flat_map(|turn| violating.iter().positions(move |v| *v == turn)) {
            let pod = lower[i].1;
            changes.apply(&effects[i], 1);
            changes.removed.retain(|removed| !std::ptr::eq(*removed, pod));
            if !attempt.examine(node, &changes, false).is_empty() {
                changes.apply(&effects[i], -1);
                changes.removed.push(pod);
                victims.push(i);
            }
        }
        victims.sort_unstable();
        let violations = victims.iter().filter(|i| violating[**i]).count();
        Some(Preemption { node, victims: victims.into_iter().map(|i| lower[i].0).collect(), violations })
    }

    /// For each pod, whether evicting it after those before it would overdraw a budget.
    fn violating(&mut self, pods: &[(PodId, &'a Pod)]) -> Vec<bool> {
        let budgets = &self.attempt.cluster().budgets;
        let mut spent: FxHashMap<&Key, i64> = FxHashMap::default();
        let mut overdraws = |pod: &Pod| {
            let mut overdrawn = false;
            for budget in budgets.selecting(pod.namespace(), &pod.labels) {
                let is_counted =
                    budget.status.as_ref().is_some_and(|status| status.disrupted_pods.contains(&pod.key.name));
                if pod.labels.is_empty() || is_counted || budget.selector.as_ref().is_none_or(|s| s.is_empty()) {
                    continue;
                }
                let spent = spent.entry(&budget.key).or_default();
                *spent += 1;
                overdrawn |= *spent > *self.allowances.entry(&budget.key).or_insert_with(|| (self.allowance)(budget));
            }
            overdrawn
        };
        pods.iter().map(|(_, pod)| overdraws(pod)).collect()
    }
}
