//! `kubectl drain`, as a process inside the world.

mod filters;

use std::sync::Arc;

pub use filters::{DrainOptions, Exemption, Flag};
use whatif_model::{Key, Node, NodeId, Pod, PodId, Seconds, Sym};

use crate::eviction::Denial;
use crate::trace::Departure;
use crate::{NotStopping, World};

/// kubectl's pause after a budget has turned an eviction down.
const RETRY_PERIOD: Seconds = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrainId(usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Drains {
    all: Vec<Drain>,
    running: Vec<usize>,
}

/// One kubectl command.
#[derive(Clone, Debug)]
pub struct Drain {
    pub options: DrainOptions,
    /// The nodes that it has reached, in order.
    pub nodes: Vec<NodeDrain>,
    /// The rest, last first.
    remaining: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub struct NodeDrain {
    pub node: NodeId,
    pub name: Sym,
    pub started: Seconds,
    pub ending: Option<(Ending, Seconds)>,
    pub pods: Vec<DrainedPod>,
    /// The length of the trace at the last round of evictions. Until that grows, another round would change nothing.
    events_seen: Option<usize>,
    next_round: Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Drained,
    /// kubectl would wait for ever. The simulation goes on to the next node, to find every sticking point.
    Hangs,
    TimedOut,
    /// kubectl reports an error: a flag is missing, or an eviction failed for good.
    Failed,
}

#[derive(Clone, Debug)]
pub struct DrainedPod {
    pub id: PodId,
    /// As it was when the drain reached its node.
    pub pod: Arc<Pod>,
    pub needs: Vec<Flag>,
    pub state: PodState,
    /// The budget that made it wait its turn.
    pub waited_for: Option<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PodState {
    Stays(Exemption),
    /// Not yet evicted, and why not.
    Waiting(Option<Denial>),
    Leaving,
    Gone,
    Blocked(Block),
}

/// Why a pod was still on its node when the drain of that node ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    Denied(Denial),
    NeverGoes(NotStopping),
    /// It was still shutting down at the timeout.
    TooSlow,
    /// For want of this flag kubectl evicts nothing on the node.
    MissingFlag(Flag),
}

impl Drain {
    pub fn is_over(&self) -> bool {
        self.remaining.is_empty() && self.nodes.last().is_none_or(|node| node.ending.is_some())
    }

    pub fn completes(&self) -> bool {
        self.is_over() && self.nodes.iter().all(|node| matches!(node.ending, Some((Ending::Drained, _))))
    }

    pub fn pods(&self) -> impl Iterator<Item = &DrainedPod> {
        self.nodes.iter().flat_map(|node| &node.pods)
    }

    fn deadline(&self) -> Option<Seconds> {
        let timeout = self.options.timeout.filter(|timeout| *timeout > 0)?;
        Some(self.nodes.last()?.started + timeout.min(i32::MAX.into()))
    }
}

impl Drains {
    pub fn next_deadline(&self) -> Option<Seconds> {
        self.running.iter().filter_map(|i| self.all[*i].deadline()).min()
    }
}

impl World {
    /// Cordons all the nodes now. They are drained one by one, in this order, as the world runs.
    pub fn start_drain(&mut self, nodes: &[NodeId], options: DrainOptions) -> DrainId {
        nodes.iter().for_each(|node| self.edit_node(*node, Node::cordon));
        let id = self.drains.all.len();
        self.drains.all.push(Drain { options, nodes: Vec::new(), remaining: nodes.iter().rev().copied().collect() });
        self.drains.running.push(id);
        DrainId(id)
    }

    pub fn drain(&self, id: DrainId) -> &Drain {
        &self.drains.all[id.0]
    }

    /// Kills the pods that a drain could not move, as a provider does that will not wait.
    pub fn force_drain(&mut self, id: DrainId) {
        let pods = self.drains.all[id.0].nodes.iter_mut().flat_map(|node| &mut node.pods);
        let mut killed = Vec::new();
        for drained in
            pods.filter(|pod| matches!(pod.state, PodState::Blocked(_) | PodState::Stays(Exemption::NotSelected)))
        {
            (drained.state, drained.waited_for) = (PodState::Gone, None);
            killed.push(drained.id);
        }
        for pod in killed {
            self.delete_pod(pod, Departure::Evicted, Some(0));
            self.remove_pod(pod);
        }
    }

    /// Every drain since the start.
    pub fn drains(&self) -> &[Drain] {
        &self.drains.all
    }

    /// True if any drain did something.
    pub(crate) fn advance_drains(&mut self) -> bool {
        self.step_drains(Self::advance_drain)
    }

    /// Called when nothing else can happen: what a drain still waits for will never come.
    pub(crate) fn abandon_stuck_drains(&mut self) -> bool {
        self.step_drains(|world, drain| drain.nodes.last_mut().map(|node| world.end(node, Ending::Hangs)).is_some())
    }

    fn step_drains(&mut self, step: impl Fn(&mut Self, &mut Drain) -> bool) -> bool {
        let Drains { mut all, mut running } = std::mem::take(&mut self.drains);
        let mut acted = false;
        running.iter().for_each(|i| acted |= step(self, &mut all[*i]));
        running.retain(|i| !all[*i].is_over());
        self.drains = Drains { all, running };
        acted
    }

    fn advance_drain(&mut self, drain: &mut Drain) -> bool {
        let deadline = drain.deadline();
        let Some(node) = drain.nodes.last_mut().filter(|node| node.ending.is_none()) else {
            let Some(next) = drain.remaining.pop() else { return false };
            drain.nodes.push(self.reach(next, &drain.options));
            return true;
        };
        let events = self.trace.len();
        self.retry_when_due(node, &drain.options);
        for drained in
            node.pods.iter_mut().filter(|drained| matches!(drained.state, PodState::Leaving | PodState::Waiting(_)))
        {
            if self.cluster.pods.get(drained.id).is_none_or(|pod| drain.options.skips_wait_for(pod, self.now())) {
                drained.state = PodState::Gone;
            }
        }
        if !node.pods.iter().any(|drained| matches!(drained.state, PodState::Leaving | PodState::Waiting(_))) {
            let failed = node.pods.iter().any(|drained| matches!(drained.state, PodState::Blocked(_)));
            self.end(node, if failed { Ending::Failed } else { Ending::Drained });
        } else if deadline.is_some_and(|deadline| self.elapsed() >= deadline) {
            self.end(node, Ending::TimedOut);
        }
        node.ending.is_some() || self.trace.len() > events
    }

    /// kubectl lists a node's pods once, so a pod that lands there later is left alone.
    fn reach(&mut self, node: NodeId, options: &DrainOptions) -> NodeDrain {
        let mut ids: Vec<PodId> = self.cluster.pods.on_node(node).iter().map(|member| member.pod).collect();
        self.luck.order(&self.cluster.pods, &mut ids);
        let listed = ids.into_iter().map(|id| {
            let pod = self.cluster.pods[id].clone();
            let (exemption, needs) = options.filter(&self.cluster, &pod, self.now());
            DrainedPod {
                id,
                pod,
                needs,
                state: exemption.map_or(PodState::Waiting(None), PodState::Stays),
                waited_for: None,
            }
        });
        let mut pods: Vec<DrainedPod> = listed.collect();
        let lacks = |drained: &DrainedPod| drained.needs.iter().copied().find(|flag| options.withheld.contains(flag));
        let missing = pods.iter().filter_map(lacks).min();
        for drained in &mut pods {
            let to_evict = drained.state == PodState::Waiting(None);
            match lacks(drained).or(missing.filter(|_| to_evict)) {
                Some(flag) => drained.state = PodState::Blocked(Block::MissingFlag(flag)),
                None if to_evict && !options.disable_eviction => self.note_eviction_unknowns(drained.id),
                None => {}
            }
        }
        let (name, now) = (self.cluster.nodes.name(node).clone(), self.elapsed());
        NodeDrain { node, name, started: now, ending: None, pods, events_seen: None, next_round: now }
    }

    /// kubectl retries every few seconds. Only the retries that follow some change are simulated, so waiting is free.
    fn retry_when_due(&mut self, node: &mut NodeDrain, options: &DrainOptions) {
        let is_waiting = |drained: &DrainedPod| matches!(drained.state, PodState::Waiting(_));
        if node.events_seen == Some(self.trace.len()) || !node.pods.iter().any(is_waiting) {
            return;
        }
        let (now, phase) = (self.elapsed(), (self.elapsed() - node.started) % RETRY_PERIOD);
        if now < node.next_round || phase != 0 {
            let round = now + RETRY_PERIOD - phase;
            if node.next_round != round {
                node.next_round = round;
                self.wake_in(round - now);
            }
            return;
        }
        node.pods
            .iter_mut()
            .filter(|drained| is_waiting(drained))
            .for_each(|drained| self.try_eviction(drained, options));
        // One round a moment: the next comes no sooner than a period from now.
        (node.events_seen, node.next_round) = (Some(self.trace.len()), now + 1);
    }

    fn try_eviction(&mut self, drained: &mut DrainedPod, options: &DrainOptions) {
        let result = if options.disable_eviction {
            self.delete_pod(drained.id, Departure::Evicted, options.grace_period);
            Ok(())
        } else {
            self.evict(drained.id, options.grace_period)
        };
        drained.state = match result {
            Ok(()) => PodState::Leaving,
            Err(denial @ Denial::SeveralBudgets(_)) => PodState::Blocked(Block::Denied(denial)),
            Err(ref denial @ Denial::DisruptionBudget { ref budget, .. }) => {
                drained.waited_for = Some(budget.clone());
                PodState::Waiting(Some(denial.clone()))
            }
        };
        let deleted = self.cluster.pods.get(drained.id).and_then(|pod| pod.deleted);
        if let Some((deleted, limit)) = deleted.zip(options.skip_wait_for_delete_timeout.filter(|limit| *limit > 0)) {
            self.wake_in(deleted.saturating_add(limit).saturating_sub(self.now()).saturating_add(1));
        }
    }

    fn end(&self, node: &mut NodeDrain, ending: Ending) {
        for drained in &mut node.pods {
            let block = match &drained.state {
                PodState::Waiting(last) => {
                    self.eviction_denial(drained.id).or_else(|| last.clone()).map_or(Block::TooSlow, Block::Denied)
                }
                PodState::Leaving => {
                    let cause = self.cluster.pods.get(drained.id).and_then(|pod| self.not_stopping(pod));
                    cause.map_or(Block::TooSlow, Block::NeverGoes)
                }
                _ => continue,
            };
            drained.state = PodState::Blocked(block);
        }
        node.ending = Some((ending, self.elapsed()));
    }
}
