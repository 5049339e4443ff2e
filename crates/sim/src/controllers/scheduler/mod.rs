//! kube-scheduler: it tries the waiting pods, and binds them or preempts for them.

mod preemption;
mod queue;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use whatif_model::{NodeId, Owner, Pod, PodId, Warning, prefetch};
use whatif_scheduler::NoPreemption;

use self::preemption::comes_straight_back;
pub use self::queue::Unplaced;
use self::queue::{Due, Place, Queue};
use crate::kernel::{Controller, WatchEvent, World, ties};
use crate::trace::{Change, Event};
use crate::unschedulable::{self, Shape, Unschedulable, shape_of};
use crate::{Halt, devices, storage};

#[derive(Clone, Debug, Default)]
pub struct KubeScheduler {
    queue: Queue,
    /// The controllers of the pods that are [`Unplaced::Held`].
    held_owners: BTreeSet<Owner>,
    never_preempts: bool,
    /// In a world that keeps scenes, the first pod of each workload that preempted, and why no node took it.
    pub(crate) preemptors: BTreeMap<Owner, (Arc<Pod>, Arc<Unschedulable>)>,
    /// The fewest nodes that any pod had to choose from, DaemonSet pods aside, and that pod.
    fewest_choices: Option<(usize, PodId)>,
}

pub(crate) fn unplaced(world: &World, pod: PodId) -> Option<&Unplaced> {
    world.controller::<KubeScheduler>()?.queue.why(pod)
}

/// Whether pods had so few nodes to choose from that another order of arrival might leave one out.
pub fn was_tight(world: &World) -> bool {
    const PLENTY: usize = 32;
    let arrivals =
        world.trace().iter().filter(|event| event.change == Change::Created && !event.pod.is_daemon()).count();
    arrivals > 1
        && world
            .controller::<KubeScheduler>()
            .and_then(|it| it.fewest_choices)
            .is_some_and(|(fewest, _)| fewest < arrivals.min(PLENTY))
}

/// The new pod that had the fewest nodes to choose from.
pub(crate) fn hardest_to_place(world: &World) -> Option<&Arc<Pod>> {
    world.cluster.pods.get(world.controller::<KubeScheduler>()?.fewest_choices?.1)
}

/// From now on a pod that does not fit stays Pending, whatever its priority.
pub fn forbid_preemption(world: &mut World) {
    world.with(|scheduler: &mut KubeScheduler, _| scheduler.never_preempts = true);
}

impl Controller for KubeScheduler {
    type Timer = ();

    fn start(&mut self, world: &mut World) {
        let start = world.start.clone();
        let mut verdicts: FxHashMap<Shape, bool> = FxHashMap::default();
        for (id, pod) in start.pods.unplaced().filter(|(_, pod)| pod.is_active()) {
            let would_be_placed = || {
                let attempt = world.scheduler.attempt(&start, pod);
                !attempt.feasible().is_empty()
                    || (attempt.may_preempt() && unschedulable::preemption(world, &attempt).is_ok())
            };
            let was_turned_away = pod.unscheduled().is_some() && !pod.is_gated() && pod.nominated_node().is_none();
            let is_held = was_turned_away
                && shape_of(pod)
                    .map_or_else(would_be_placed, |shape| *verdicts.entry(shape).or_insert_with(would_be_placed));
            self.held_owners.extend(pod.owner.clone().filter(|_| is_held));
            self.queue.add(id, is_held.then_some(Unplaced::Held));
        }
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        let growth = &mut world.status.growth;
        if let WatchEvent::Pod(event) = event {
            growth.unschedulable.remove(&event.id);
        }
        match event {
            WatchEvent::Pod(Event { id, pod, change, .. }) => match change {
                Change::Created if pod.node.is_none() => return self.queue.add(*id, None),
                Change::Scheduled | Change::Leaving(_) => {
                    self.queue.remove(*id);
                    self.queue.note_move(pod);
                }
                Change::Stopped | Change::Gone => {
                    self.queue.remove(*id);
                    self.queue.note_room();
                }
                _ => return,
            },
            WatchEvent::Workload { .. } | WatchEvent::MachinesDown(_) | WatchEvent::Awaited(_) => return,
            WatchEvent::NodeTainted => self.queue.note_taint(),
            _ => self.queue.note_room(),
        }
        growth.news += u64::from(!growth.unschedulable.is_empty());
    }

    /// One pass over the pods that are worth another try. False if there were none.
    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        let Some(Due { mut pods, mut followers }) = self.queue.due() else { return Ok(false) };
        if world.ties.is_seeded() {
            pods.extend(followers.drain().flat_map(|(_, ids)| ids));
        }
        world.ties.order(&world.start, &world.cluster, &mut pods);
        pods.reverse();
        // A pod that fails by its like is judged as of that one's turn. The next pass sees what has happened since.
        let mut failed = FxHashMap::<Shape, Place>::default();
        // A short pass usually follows a drain or a loss that has just read the same workloads.
        let is_long = pods.len() > 2 * prefetch::BATCH;
        while let Some(id) = pods.pop() {
            world.progress.check()?;
            if is_long && pods.len() % prefetch::BATCH == 0 {
                let next = world.cluster.prefetch_edits(pods.iter().rev().take(prefetch::BATCH).copied());
                world.cluster.prefetch_placements(&next);
            }
            let pod = world.cluster.pods[id].clone();
            let is_ours = !pod.is_gated() && !world.status.growth.bound_elsewhere.contains(&id);
            let like = (is_ours && !failed.is_empty()).then(|| failed.get(&shape_of(&pod)?).copied()).flatten();
            let is_placed = is_ours && like.is_none() && self.try_to_place(world, id, &pod);
            world.catch_up(self);
            let mut followers = followers.remove(&id).unwrap_or_default();
            if !is_placed {
                let is_refused = is_ours && world.cluster.pods[id].nominated_node().is_none();
                if let Some(place) = like {
                    self.queue.refuse_with(place, followers.drain(..).chain([id]));
                } else {
                    let place =
                        self.queue.refuse(id, &pod, world.scheduler.queueing_hints(&pod).filter(|_| is_refused));
                    if let Some(shape) = shape_of(&pod).filter(|_| is_refused) {
                        self.queue.refuse_with(place, followers.drain(..));
                        failed.insert(shape, place);
                    }
                }
                if is_refused && self.queue.is_unschedulable(id) {
                    world.status.growth.unschedulable.insert(id);
                    world.status.growth.news += 1;
                }
            }
            // The others now take their own turns. The next to go is last.
            let rank = |id: &PodId| ties::rank(&world.start, &world.cluster, *id);
            for follower in followers.iter().sorted_by_cached_key(|id| Reverse(rank(id))) {
                let own = rank(follower);
                pods.insert(pods.partition_point(|other| rank(other) > own), *follower);
            }
        }
        Ok(true)
    }

    fn rebase(&mut self) {
        self.preemptors.clear();
        self.fewest_choices = None;
    }
}

impl KubeScheduler {
    /// Lets the pods that are [`Unplaced::Held`] be placed after all, and returns them.
    pub(crate) fn release_held_pods(&mut self) -> Vec<PodId> {
        self.held_owners.clear();
        self.queue.set_held(false)
    }

    /// Keeps every waiting pod from being placed, and returns those that were not held already.
    pub(crate) fn hold_all(&mut self) -> Vec<PodId> {
        self.queue.set_held(true)
    }

    fn warn(&self, world: &mut World, id: PodId, warnings: impl IntoIterator<Item = Warning>) {
        if world.start.pods.get(id).is_none() || world.status.growth.asked_about.contains(&id) {
            world.warn(warnings);
        }
    }

    fn try_to_place(&mut self, world: &mut World, id: PodId, pod: &Pod) -> bool {
        let scheduler = world.scheduler.clone();
        let attempt = scheduler.attempt(&world.cluster, pod);
        let ((best, choices), warnings) = (attempt.best_and_choices(), attempt.warnings());
        world.progress.spend(world.cluster.nodes.len());
        let tries_preemption =
            best.is_empty() && !self.never_preempts && (attempt.may_preempt() || pod.nominated_node().is_some());
        let preemption =
            tries_preemption.then(|| attempt.preempt_quietly(&|budget| world.disruption_status(budget).allowed.into()));
        let idle_claim = best.is_empty().then(|| attempt.idle_claim().cloned()).flatten();
        drop(attempt);
        if !pod.is_daemon() && world.start.pods.get(id).is_none() {
            self.fewest_choices = self.fewest_choices.into_iter().chain([(choices, id)]).min();
        }
        self.warn(world, id, warnings);
        if let Some(claim) = idle_claim {
            devices::deallocate(&mut world.cluster, &claim);
            return self.try_to_place(world, id, pod);
        }
        if let Some(node) = world.ties.pick(&world.cluster.nodes, best) {
            return self.bind(world, id, pod, node);
        }
        self.queue.explain(id, None);
        match preemption {
            Some(Ok(preemption)) if let Some(pinned) = comes_straight_back(world, &preemption) => {
                self.give_up_preempting(world, id, pod, &pinned);
            }
            Some(Ok(preemption)) => self.preempt(world, id, pod, &preemption),
            Some(Err(NoPreemption::NoCandidate(_))) if pod.nominated_node().is_some() => {
                self.withdraw_nomination(world, id)
            }
            _ => {}
        }
        false
    }

    fn bind(&mut self, world: &mut World, id: PodId, pod: &Pod, best: NodeId) -> bool {
        let node = match storage::bind(&mut world.cluster, &world.scheduler, pod, best) {
            Ok((node, assumed)) => {
                self.warn(world, id, assumed);
                node
            }
            Err(failure) => {
                self.queue.explain(id, Some(Unplaced::Provisioning(failure)));
                return false;
            }
        };
        devices::bind(&mut world.cluster, &world.scheduler, pod, node);
        let (name, now) = (world.cluster.nodes.name(node).clone(), world.now());
        world.change_pod(id, Change::Scheduled, |pod| {
            (pod.node, pod.scheduled, pod.started, pod.rare) = (Some(name), Some(now), Some(now), None);
        });
        if pod.nominated_node().is_some() {
            self.queue.note_room();
        }
        self.warn_if_sibling_is_held(world, pod);
        true
    }

    fn warn_if_sibling_is_held(&self, world: &mut World, pod: &Pod) {
        if pod.owner.as_ref().is_some_and(|owner| self.held_owners.contains(owner)) {
            world.warn([Warning::SiblingPendingThere { workload: world.cluster.workloads.of_pod(pod) }]);
        }
    }
}
