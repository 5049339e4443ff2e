//! `kubectl drain`, which carries out each [`Drain`] of the world.

mod unknowns;

use unknowns::note_eviction_unknowns;
use whatif_model::{Labels, NodeId, Owner, Phase, Pod, PodId, Seconds, WorkloadKind};

use crate::drain::{Block, Drain, DrainOptions, DrainedPod, Ending, NodeDrain, PodState};
use crate::kernel::{Controller, TimerId, WatchEvent, World};
use crate::operators::{self, Interception};
use crate::trace::Departure;
use crate::{Denial, Halt};

/// kubectl's pause after a budget has turned an eviction down.
const RETRY_PERIOD: Seconds = 5;

#[derive(Clone, Debug, Default)]
pub struct Drainer {
    /// How many of the world's drains it has picked up.
    seen: usize,
    running: Vec<Process>,
}

/// One kubectl command, at its present node.
#[derive(Clone, Debug, Default)]
struct Process {
    /// Its position among the world's drains.
    drain: usize,
    timeout: Option<(Seconds, TimerId)>,
    /// The number of changes at the last round of evictions. Until that grows, another round would change nothing.
    events_seen: Option<usize>,
    next_round: Seconds,
}

impl Controller for Drainer {
    type Timer = ();

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        let new = self.seen..world.status.drains.len();
        self.seen = new.end;
        self.running.extend(new.map(|drain| Process { drain, ..Process::default() }));
        Ok(self.step_each(world, Process::advance))
    }

    /// What a drain still waits for will never come.
    fn give_up(&mut self, world: &mut World) -> bool {
        self.step_each(world, |_, world, drain| {
            drain.nodes.last_mut().map(|it| end(world, it, Ending::Hangs)).is_some()
        })
    }

    fn rebase(&mut self) {
        *self = Self::default();
    }
}

impl Drainer {
    fn step_each(&mut self, world: &mut World, step: impl Fn(&mut Process, &mut World, &mut Drain) -> bool) -> bool {
        let mut acted = false;
        self.running.retain_mut(|process| {
            let mut drain = std::mem::take(&mut world.status.drains[process.drain]);
            acted |= step(process, world, &mut drain);
            let is_over = drain.is_over();
            world.status.drains[process.drain] = drain;
            !is_over
        });
        acted
    }
}

impl Process {
    fn advance(&mut self, world: &mut World, drain: &mut Drain) -> bool {
        let Some(node) = drain.nodes.last_mut().filter(|node| node.ending.is_none()) else {
            let Some(next) = drain.remaining.pop() else { return false };
            drain.nodes.push(reach(world, next, &drain.options));
            let timeout = drain.options.timeout.filter(|timeout| *timeout > 0).map(|it| it.min(i32::MAX.into()));
            self.timeout = timeout.map(|timeout| (world.elapsed() + timeout, world.wake_in(timeout)));
            (self.events_seen, self.next_round) = (None, world.elapsed());
            return true;
        };
        let events = world.trace().len();
        self.retry_when_due(world, node, &drain.options);
        let is_awaited = |drained: &DrainedPod| matches!(drained.state, PodState::Leaving | PodState::Waiting(_));
        for drained in node.pods.iter_mut().filter(|drained| is_awaited(drained)) {
            if world.cluster.pods.get(drained.id).is_none_or(|pod| drain.options.skips_wait_for(pod, world.now())) {
                drained.state = PodState::Gone;
            }
        }
        if !node.pods.iter().any(is_awaited) {
            let failed = node.pods.iter().any(|drained| matches!(drained.state, PodState::Blocked(_)));
            end(world, node, if failed { Ending::Failed } else { Ending::Drained });
            self.timeout.into_iter().for_each(|(_, timer)| world.cancel_timer(timer));
        } else if self.timeout.is_some_and(|(deadline, _)| world.elapsed() >= deadline) {
            end(world, node, Ending::TimedOut);
        }
        node.ending.is_some() || world.trace().len() > events
    }

    /// kubectl retries every few seconds. Only the retries that follow some change are simulated, so waiting is free.
    fn retry_when_due(&mut self, world: &mut World, node: &mut NodeDrain, options: &DrainOptions) {
        let is_waiting = |drained: &DrainedPod| matches!(drained.state, PodState::Waiting(_));
        if self.events_seen == Some(changes(world)) || !node.pods.iter().any(is_waiting) {
            return;
        }
        let (now, phase) = (world.elapsed(), (world.elapsed() - node.started) % RETRY_PERIOD);
        if now < self.next_round || phase != 0 {
            let round = now + RETRY_PERIOD - phase;
            if self.next_round != round {
                self.next_round = round;
                world.wake_in(round - now);
            }
            return;
        }
        let mut last: Option<(usize, &DrainedPod)> = None;
        for drained in node.pods.iter_mut().filter(|drained| is_waiting(drained)) {
            // A large workload has many pods in line. One that was refused before is so again, if its like just was.
            let is_alike =
                |other| replica_in_line(world, drained).is_some_and(|it| Some(it) == replica_in_line(world, other));
            match last.filter(|(then, other)| *then == changes(world) && is_alike(other)) {
                Some((_, like)) if like.state == drained.state => {}
                Some((_, like)) => (drained.state, drained.waited_for) = (like.state.clone(), like.waited_for.clone()),
                None => {
                    try_eviction(world, drained, options);
                    last = Some((changes(world), &*drained));
                }
            }
        }
        // One round a moment: the next comes no sooner than a period from now.
        (self.events_seen, self.next_round) = (Some(changes(world)), now + 1);
    }
}

/// For a ReplicaSet's pod that a budget has refused, all of it that an eviction reads.
fn replica_in_line<'a>(world: &'a World, drained: &DrainedPod) -> Option<(&'a Owner, &'a Labels, Phase, bool, bool)> {
    let is_in_line = matches!(drained.state, PodState::Waiting(Some(Denial::DisruptionBudget { .. })));
    let pod =
        world.cluster.pods.get(drained.id).filter(|pod| is_in_line && pod.is_owned_by(&WorkloadKind::ReplicaSet))?;
    Some((pod.owner.as_ref()?, &pod.labels, pod.phase, pod.ready, pod.is_terminating()))
}

/// An operator may change a budget, or what it selects, and no pod.
fn changes(world: &World) -> usize {
    world.trace().len() + world.status.operating.acts
}

/// An eviction, as an operator's webhook sees it first.
fn evict(world: &mut World, id: PodId, grace: Option<Seconds>) -> Result<(), Denial> {
    let pod = world.cluster.pods.get(id).filter(|pod| pod.is_active());
    let seen = pod.and_then(|pod| operators::intercept(world.view(), pod));
    world.status.operating.intercepted.extend(seen.as_ref().map(|_| id));
    let result = match seen {
        Some((Interception::Refuses, group)) => {
            Err(Denial::Intercepted { operator: group.operator_name(), waits: None })
        }
        _ => world.evict(id, grace),
    };
    if result.is_err() && world.status.operating.asked.insert(id) {
        world.publish(WatchEvent::Refused(id));
    }
    result
}

/// Adds what an operator has to do with it.
fn explain(world: &World, pod: &Pod, mut denial: Denial) -> Denial {
    match &mut denial {
        Denial::DisruptionBudget { budget, pdb_status, .. } => pdb_status.keeper = world.keeper(budget, pod),
        Denial::Intercepted { waits, .. } => *waits = operators::hold_up(world.view(), pod).map(Box::new),
        _ => {}
    }
    denial
}

/// kubectl lists a node's pods once, so a pod that lands there later is left alone.
fn reach(world: &mut World, node: NodeId, options: &DrainOptions) -> NodeDrain {
    let mut ids: Vec<PodId> = world.cluster.pods.on_node(node).iter().map(|member| member.pod).collect();
    world.prefetch_node(node);
    world.ties.order(&world.start, &world.cluster, &mut ids);
    let listed = ids.into_iter().map(|id| {
        let pod = world.cluster.pods[id].clone();
        let (exemption, needs) = options.filter(&world.cluster, &pod, world.now());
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
            None if to_evict && !options.disable_eviction => note_eviction_unknowns(world, drained.id),
            None => {}
        }
    }
    let (name, now) = (world.cluster.nodes.name(node).clone(), world.elapsed());
    NodeDrain { node, name, started: now, ending: None, pods }
}

fn try_eviction(world: &mut World, drained: &mut DrainedPod, options: &DrainOptions) {
    let result = if options.disable_eviction {
        world.delete_pod(drained.id, Departure::Evicted, options.grace_period);
        Ok(())
    } else {
        evict(world, drained.id, options.grace_period)
    };
    drained.state = match result {
        Ok(()) => PodState::Leaving,
        Err(denial @ (Denial::SeveralBudgets(_) | Denial::WebhookDown { .. })) => {
            PodState::Blocked(Block::Denied(denial))
        }
        // kubectl gives up, and is run again.
        Err(denial @ Denial::Intercepted { .. }) => PodState::Waiting(Some(denial)),
        Err(ref denial @ Denial::DisruptionBudget { ref budget, .. }) => {
            if drained.waited_for.replace(budget.clone()).is_none() && drained.pod.is_owned_by(&WorkloadKind::Job) {
                world.publish(WatchEvent::Awaited(drained.id));
            }
            PodState::Waiting(Some(denial.clone()))
        }
    };
    let deleted = world.cluster.pods.get(drained.id).and_then(|pod| pod.deleted);
    if let Some((deleted, limit)) = deleted.zip(options.skip_wait_for_delete_timeout.filter(|limit| *limit > 0)) {
        world.wake_in(deleted.saturating_add(limit).saturating_sub(world.now()).saturating_add(1));
    }
}

fn end(world: &World, node: &mut NodeDrain, ending: Ending) {
    for drained in &mut node.pods {
        let block = match &drained.state {
            PodState::Waiting(last) => {
                let intercepted = last.clone().filter(|it| matches!(it, Denial::Intercepted { .. }));
                let denial = intercepted.or_else(|| world.eviction_denial(drained.id)).or_else(|| last.clone());
                let pod = world.cluster.pods.get(drained.id).unwrap_or(&drained.pod);
                denial.map_or(Block::TooSlow, |denial| Block::Denied(explain(world, pod, denial)))
            }
            PodState::Leaving => {
                let cause = world.cluster.pods.get(drained.id).and_then(|pod| world.not_stopping(pod));
                cause.map_or(Block::TooSlow, Block::NeverGoes)
            }
            _ => continue,
        };
        drained.state = PodState::Blocked(block);
    }
    node.ending = Some((ending, world.elapsed()));
}
