//! Drift: a node that its NodePool would no longer make is replaced, within the pool's disruption budgets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_load::vendors::karpenter::NodePool;
use whatif_model::{CustomResources, Key, Node, NodeId, PodId, Seconds, Sym, Warning};

use super::Karpenter;
use super::queue::Queue;
use crate::autoscalers::karpenter::{Allowance, Pools, class, disruption};
use crate::autoscalers::{Hold, Rule};
use crate::drain::{DrainId, DrainOptions, PodState};
use crate::growth::NoNode;
use crate::kernel::{WatchEvent, World};
use crate::replacement::{NodeResult, NodeUpgrade};
use crate::timing::job_end;
use crate::trace::Change;

/// How often it looks for a node to disrupt.
const PERIOD: Seconds = 10;
/// A budget with a schedule is asked again this often, for a little over a week.
const WINDOW_STEP: Seconds = 10 * 60;
const MAX_WINDOW_STEPS: u32 = 8 * 24 * 6;
/// A node whose pods had no room lets the others go first, for this many times as long after each refusal. Karpenter
/// plans for it at every poll, which would take us quadratic time.
const BACK_OFF: Seconds = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    /// The pools and classes from which the nodes were made.
    pub compare_with: CustomResources,
    entries: BTreeMap<NodeId, Entry>,
    // The entries by stage, so that no poll reads them all.
    queue: Queue,
    under_way: BTreeSet<NodeId>,
    hanging: Vec<NodeId>,
    is_poll_set: bool,
    is_poll_due: bool,
    window_steps: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    stage: Stage,
    outcome: NodeUpgrade,
    /// How often its pods have had no room, and until when the others therefore go first.
    refusals: u32,
    retry_at: Seconds,
    /// The pod of its first hold.
    holder: Option<PodId>,
}

impl Entry {
    /// `spent` remembers of each PDB whether it allows nothing, as one may hold hundreds of nodes.
    fn seems_held(&self, world: &World, spent: &mut FxHashMap<Key, bool>) -> bool {
        let holder = self.holder.and_then(|id| world.cluster.pods.get(id)).filter(|pod| pod.is_active());
        let allows_nothing =
            |key| world.cluster.budgets.get(key).is_some_and(|it| world.disruption_status(it).allowed == 0);
        world.elapsed() < self.retry_at
            || holder.is_some_and(|pod| match &self.outcome.holds[0].rule {
                Rule::BudgetAllowsNothing { budget, .. } if pod.ready => {
                    *spent.entry(budget.clone()).or_insert_with(|| allows_nothing(budget))
                }
                _ => disruption::holds_its_node(world, pod),
            })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Stage {
    Waiting,
    /// For these launches to join: its own, and then those of others that its pods are meant for.
    Replacing(Vec<usize>),
    Draining(DrainId),
    /// Its drain has done what it can, and its `terminationGracePeriod` runs.
    Lingering(DrainId),
    Overdue(DrainId),
    /// Its drain never ends, and so it uses up some of the budget for ever.
    Hanging,
    Gone,
}

#[derive(Clone, Debug)]
pub enum Timer {
    Poll,
    Deadline(NodeId),
}

impl Drift {
    pub fn comparing_with(compare_with: CustomResources) -> Self {
        Self { compare_with, ..Self::default() }
    }

    pub fn add(&mut self, world: &mut World, nodes: impl Iterator<Item = NodeId>) {
        for id in nodes {
            let outcome = NodeUpgrade::not_begun(world.cluster.nodes.name(id).clone());
            self.entries.entry(id).or_insert_with(|| {
                if world.cluster.nodes.get(id).is_some() {
                    self.queue.insert(&world.cluster, id);
                }
                Entry { stage: Stage::Waiting, outcome, refusals: 0, retry_at: 0, holder: None }
            });
        }
        self.poll_in(world, 0);
    }

    pub fn results(&self) -> Vec<NodeUpgrade> {
        let by_start = |it: &&Entry| (it.stage == Stage::Waiting, it.outcome.started, it.outcome.name.clone());
        self.entries.values().sorted_by_key(by_start).map(|it| it.outcome.clone()).collect()
    }

    pub fn has_work(&self) -> bool {
        !self.entries.is_empty()
    }

    pub fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        match event {
            WatchEvent::Object => self.find_drifted(world),
            WatchEvent::NodeDeleted(_, node) => _ = self.queue.remove(&node.name),
            WatchEvent::Pod(event) if !self.queue.is_empty() => {
                let home = event.pod.node.as_ref().filter(|_| event.change != Change::Ready);
                if let Some(id) = home.and_then(|name| self.queue.remove(name)) {
                    self.queue.insert(&world.cluster, id);
                }
                if event.change == Change::Ready || event.change.frees_room() {
                    self.poll_in(world, PERIOD);
                }
            }
            _ => {}
        }
    }

    pub fn on_timer(&mut self, timer: Timer) {
        match timer {
            Timer::Poll => (self.is_poll_set, self.is_poll_due) = (false, true),
            Timer::Deadline(node) => {
                if let Some(Entry { stage, .. }) = self.entries.get_mut(&node)
                    && let Stage::Lingering(drain) = *stage
                {
                    *stage = Stage::Overdue(drain);
                }
            }
        }
    }

    fn poll_in(&mut self, world: &mut World, delay: Seconds) {
        if !self.queue.is_empty() {
            self.set_poll(world, delay);
        }
    }

    fn set_poll(&mut self, world: &mut World, delay: Seconds) {
        if !std::mem::replace(&mut self.is_poll_set, true) {
            world.set_timer::<Karpenter>(delay, Timer::Poll.into());
        }
    }

    fn find_drifted(&mut self, world: &mut World) {
        let (before, now) =
            (std::mem::replace(&mut self.compare_with, world.cluster.custom.clone()), world.cluster.custom.clone());
        for (pool, old) in now.iter::<NodePool>().filter_map(|pool| Some((pool, before.get::<NodePool>(&pool.name)?))) {
            let [old_class, class] = [&before, &now].map(|it| Some(class(it, &pool.template.class)?.found?.0));
            let is_same_class = old_class.zip(class).is_none_or(|(old, new)| old == new);
            if old_class.zip(class).is_some_and(|(old, new)| old == new && !std::ptr::eq(old, new)) {
                world.warn([Warning::MayDrift { class: pool.template.class.1.clone() }]);
            }
            if is_same_class && (&old.template, &old.requirements) == (&pool.template, &pool.requirements) {
                continue;
            }
            world.warn(old.requirements.is_none().then(|| Warning::PoolUnread { pool: pool.name.clone() }));
            let has_drifted = |node: &Node| {
                let mut requirements = pool.requirements.iter().flatten().map(|it| &it.requirement);
                !is_same_class || old.template != pool.template || requirements.any(|it| !it.matches(&node.labels))
            };
            let members =
                world.cluster.nodes.iter().filter(|(_, node)| node.labels.value(NodePool::LABEL) == Some(&pool.name));
            let drifted = members.filter(|(_, node)| has_drifted(node)).map(|(id, _)| id).collect_vec();
            self.add(world, drifted.into_iter());
        }
    }

    /// Of those that are under way.
    fn nodes_at(&self, is_at: impl Fn(&Stage) -> bool) -> Vec<NodeId> {
        self.under_way.iter().copied().filter(|id| is_at(&self.entries[id].stage)).collect()
    }
}

/// What is the same for all the nodes that one poll looks at.
struct Poll {
    pools: Arc<Pools>,
    /// The hold on every node while Karpenter is down.
    down: Option<Hold>,
    /// Each NodePool, with the hold of its budget if that is spent.
    by_pool: BTreeMap<Sym, Option<(NodePool, Option<Hold>)>>,
}

fn pool_of(world: &World, node: NodeId) -> Option<NodePool> {
    disruption::pool_named(&world.cluster, world.cluster.nodes.get(node)?.labels.value(NodePool::LABEL)?)
}

impl Karpenter {
    /// Takes each drifted node one step further. False if none could go on.
    pub(super) fn disrupt(&mut self, world: &mut World) -> bool {
        let under_way =
            self.drift.nodes_at(|stage| matches!(stage, Stage::Replacing(_) | Stage::Draining(_) | Stage::Overdue(_)));
        let advanced = under_way.into_iter().filter(|node| self.advance(world, *node)).count();
        if std::mem::take(&mut self.drift.is_poll_due) && self.begin_next(world) {
            self.drift.poll_in(world, PERIOD);
            return true;
        }
        advanced > 0
    }

    /// One node at a time.
    fn begin_next(&mut self, world: &mut World) -> bool {
        let queue = std::mem::take(&mut self.drift.queue);
        let begun = if world.ties.is_seeded() {
            let mut waiting = queue.iter().collect_vec();
            world.ties.reorder(&mut waiting);
            self.begin_one_of(world, waiting)
        } else {
            self.begin_one_of(world, queue.iter())
        };
        self.drift.queue = queue;
        begun.and_then(|id| self.drift.queue.remove(world.cluster.nodes.name(id))).is_some()
    }

    /// Those that are likely to be held as before are left until no other can go.
    fn begin_one_of(&mut self, world: &mut World, waiting: impl IntoIterator<Item = NodeId>) -> Option<NodeId> {
        let pools = self.pools(world);
        let outage = self.launcher.outage(world, pools.installed.as_ref());
        let down = outage.map(|obstacle| Rule::NoRoom(NoNode::at_all(super::BY, obstacle)).on_node());
        let mut poll = Poll { pools, down, by_pool: BTreeMap::new() };
        let (mut later, mut spent) = (Vec::new(), FxHashMap::default());
        for id in waiting {
            if self.drift.entries[&id].seems_held(world, &mut spent) {
                later.push(id);
            } else if self.begin(world, id, &mut poll) {
                return Some(id);
            }
        }
        later.sort_by_key(|id| self.drift.entries[id].outcome.ended);
        later.into_iter().find(|id| self.begin(world, *id, &mut poll))
    }

    /// False if something holds the node, which is then recorded.
    fn begin(&mut self, world: &mut World, id: NodeId, poll: &mut Poll) -> bool {
        let Some(name) = world.cluster.nodes[id].labels.value(NodePool::LABEL).cloned() else { return false };
        let standing = poll.by_pool.entry(name).or_insert_with(|| {
            let pool = pool_of(world, id)?;
            let spent = self.drift.spent_budget(world, &pool);
            Some((pool, spent))
        });
        let Some((pool, spent)) = standing else { return false };
        let mut holds = Vec::from_iter(poll.down.clone().or_else(|| spent.clone()));
        if holds.is_empty() {
            world.prefetch_node(id);
            holds = blockers(world, id, pool);
        }
        let (mut launches, mut awaited) = (Vec::new(), Vec::new());
        if holds.is_empty() {
            let leaving = self.drift.nodes_at(|stage| matches!(stage, Stage::Replacing(_)));
            let emptying = poll.pools.plan_without(world, id, &leaving, &self.launcher.booting);
            world.warn(emptying.plan.warnings);
            (holds, launches, awaited) = (emptying.holds, emptying.plan.launches, emptying.awaited);
        }
        let Some(entry) = self.drift.entries.get_mut(&id) else { return false };
        (entry.outcome.started, entry.outcome.ended) = (world.elapsed(), world.elapsed());
        if matches!(holds.first(), Some(Hold { rule: Rule::NoRoom(_), pod: Some(_) })) {
            entry.retry_at =
                world.elapsed().saturating_add(PERIOD.saturating_mul(BACK_OFF.saturating_pow(entry.refusals)));
            entry.refusals += 1;
        }
        entry.holder = holds.first().and_then(|hold| world.cluster.pods.id(&hold.pod.as_ref()?.key));
        entry.outcome.holds = holds;
        if !entry.outcome.holds.is_empty() {
            return false;
        }
        world.edit_node(id, Node::cordon);
        awaited
            .splice(0..0, launches.into_iter().map(|it| self.launcher.launch::<Self>(world, it, poll.pools.boot_time)));
        entry.stage = Stage::Replacing(awaited);
        self.drift.under_way.insert(id);
        true
    }

    fn advance(&mut self, world: &mut World, id: NodeId) -> bool {
        let patience = |world: &World| pool_of(world, id).and_then(|pool| pool.template.termination_grace);
        let Some(Entry { stage, outcome, .. }) = self.drift.entries.get_mut(&id) else { return false };
        let drain = match stage {
            Stage::Replacing(launches) if launches.iter().all(|it| self.launcher.joined.contains_key(it)) => {
                let successor = launches.first().and_then(|it| world.cluster.nodes.get(self.launcher.joined[it].0));
                outcome.successor = successor.map(|node| node.name.clone());
                outcome.holds = disruption::annotations(world, id);
                let spared = outcome.holds.iter().filter_map(|hold| hold.pod.as_ref().map(|pod| pod.key.clone()));
                let spared = spared.chain(disruption::left_alone(&world.cluster, id)).collect();
                outcome.started = world.elapsed();
                let options = DrainOptions { timeout: patience(world), spared, ..DrainOptions::default() };
                *stage = Stage::Draining(world.start_drain(&[id], options));
                return true;
            }
            Stage::Draining(drain) if world.drain(*drain).is_over() => {
                let blocked = world.drain(*drain).pods().filter(|pod| matches!(pod.state, PodState::Blocked(_)));
                (outcome.blocked, outcome.ended) = (blocked.cloned().collect(), world.elapsed());
                if !outcome.blocked.is_empty() || !outcome.holds.is_empty() {
                    let left = patience(world).map(|seconds| outcome.started + seconds - world.elapsed());
                    left.into_iter().for_each(|left| _ = world.set_timer::<Self>(left, Timer::Deadline(id).into()));
                    *stage = if left.is_some() { Stage::Lingering(*drain) } else { Stage::Hanging };
                    self.drift.hanging.extend(self.drift.under_way.extract_if(id..=id, |_| left.is_none()));
                    return true;
                }
                outcome.result = NodeResult::Upgraded;
                *drain
            }
            Stage::Overdue(drain) => {
                outcome.result = NodeResult::Forced;
                *drain
            }
            _ => return false,
        };
        (*stage, outcome.ended) = (Stage::Gone, world.elapsed());
        self.drift.under_way.remove(&id);
        world.force_drain(drain);
        world.remove_node(id);
        world.forget_routine_evictions(drain);
        self.drift.poll_in(world, PERIOD);
        true
    }
}

impl Drift {
    /// The hold of a budget that allows no more nodes now.
    fn spent_budget(&mut self, world: &mut World, pool: &NodePool) -> Option<Hold> {
        let Allowance { nodes, budget, unavailable } =
            disruption::allowance(&world.cluster, pool, "Drifted", world.now())?;
        let is_own = |id: &&NodeId| {
            world.cluster.nodes.get(**id).is_some_and(|it| it.labels.value(NodePool::LABEL) == Some(&pool.name))
        };
        let busy = self.under_way.iter().chain(&self.hanging).filter(is_own).count() as u32;
        if busy < nodes {
            return None;
        } else if busy == 0 && budget.window.is_some() && self.window_steps < MAX_WINDOW_STEPS {
            self.window_steps += 1;
            self.set_poll(world, WINDOW_STEP);
        }
        Some(Rule::PoolBudget { pool: pool.name.clone(), budget, unavailable: unavailable + busy }.on_node())
    }
}

/// With a `terminationGracePeriod`, no pod keeps its node from being begun.
fn blockers(world: &mut World, node: NodeId, pool: &NodePool) -> Vec<Hold> {
    let mut holds = disruption::annotations(world, node);
    holds.extend(disruption::budget_holds(world, node));
    holds.retain(|hold| hold.pod.is_none() || pool.template.termination_grace.is_none());
    for pod in holds.iter().filter_map(|hold| hold.pod.as_ref()) {
        let id = job_end(&world.start, pod, world.now()).and(world.cluster.pods.id(&pod.key));
        id.into_iter().for_each(|id| world.publish(WatchEvent::Awaited(id)));
    }
    holds
}
