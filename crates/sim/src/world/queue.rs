//! The scheduler's queue: which waiting pods are tried, when, and what comes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use whatif_model::{
    Kind, Labels, NodeId, Owner, Pod, PodDisruptionBudget, PodId, PodSpec, Shared, Sym, TermKind, Warning,
};
use whatif_scheduler::{Attempt, NoPreemption, Preemption};

use super::World;
use crate::report::{Depth, Unschedulable};
use crate::trace::{Change, Departure};
use crate::{Halt, devices, storage};

/// Each costs a diagnosis and a fork.
const MAX_PREEMPTORS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    waiting: BTreeMap<PodId, Waiting>,
    /// Counts what could make room for any pod: a departure, or a change to a node.
    room: u64,
    /// Counts placements, which can help only a pod with required affinity or spread.
    placements: u64,
    /// The controllers of the pods that the real scheduler holds.
    held_owners: BTreeSet<Owner>,
    never_preempts: bool,
    /// In a world that keeps scenes, the first pod of each workload that preempted, and why no node took it.
    pub preemptors: BTreeMap<Owner, (Arc<Pod>, Arc<Unschedulable>)>,
    /// The fewest nodes that any pod had to choose from, DaemonSet pods aside.
    fewest_choices: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct Waiting {
    /// The two counts at its last attempt. `None` for the second if placements cannot help it.
    tried: Option<(u64, Option<u64>)>,
    why: Option<Unplaced>,
}

/// Why a pod stays Pending, where the scheduler's filters are not the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unplaced {
    /// It fits here, yet the real scheduler turned it away, so something that we cannot see holds it.
    Held,
    /// A node would take it, but its volume cannot be made there.
    Provisioning(String),
}

/// Pods with the same shape get the same answer from the scheduler.
pub(crate) type Shape = (Sym, Labels, Shared<PodSpec>, Option<Owner>);

/// `None` for a pod with something of its own: a nomination, or claims that are named after it.
pub(crate) fn shape_of(pod: &Pod) -> Option<Shape> {
    let is_plain = pod.nominated_node().is_none() && pod.claims().next().is_none() && pod.spec.devices.is_empty();
    is_plain.then(|| (pod.namespace().clone(), pod.labels.clone(), pod.spec.clone(), pod.owner.clone()))
}

impl Queue {
    pub fn add(&mut self, pod: PodId) {
        self.waiting.insert(pod, Waiting::default());
    }

    pub fn remove(&mut self, pod: PodId) {
        self.waiting.remove(&pod);
    }

    /// Keeps every waiting pod from being placed, and returns those that were not held already.
    pub fn hold_all(&mut self) -> Vec<PodId> {
        let free = self.waiting.iter_mut().filter(|(_, waiting)| waiting.why != Some(Unplaced::Held));
        let hold = |(id, waiting): (&PodId, &mut Waiting)| {
            waiting.why = Some(Unplaced::Held);
            *id
        };
        free.map(hold).collect()
    }

    pub fn rebase(&mut self) {
        self.preemptors.clear();
        self.fewest_choices = None;
    }

    pub fn room_changed(&mut self) {
        self.room += 1;
    }

    pub fn pod_was_placed(&mut self) {
        self.placements += 1;
    }

    fn is_due(&self, waiting: &Waiting) -> bool {
        waiting.why != Some(Unplaced::Held)
            && waiting
                .tried
                .is_none_or(|(room, placements)| room != self.room || placements.is_some_and(|n| n != self.placements))
    }

    fn mark_tried(&mut self, id: PodId, pod: &Pod, placements: u64) {
        let placement = &pod.spec.placement;
        let seeks_company = placement.pod_terms.iter().any(|term| term.kind == TermKind::RequiredAffinity);
        // With no constraints of its own, a profile's default ones may apply.
        let spreads = placement.spread.is_empty() || placement.spread.iter().any(|rule| rule.required);
        if let Some(waiting) = self.waiting.get_mut(&id) {
            waiting.tried = Some((self.room, (seeks_company || spreads).then_some(placements)));
        }
    }
}

impl World {
    pub fn unplaced(&self, pod: PodId) -> Option<&Unplaced> {
        self.queue.waiting.get(&pod)?.why.as_ref()
    }

    /// Lets the pods that are [`Unplaced::Held`] be placed after all, and returns them.
    pub fn release_held_pods(&mut self) -> Vec<PodId> {
        let held = self.queue.waiting.iter().filter(|(_, waiting)| waiting.why == Some(Unplaced::Held));
        let held: Vec<PodId> = held.map(|(id, _)| *id).collect();
        held.iter().for_each(|id| self.queue.add(*id));
        self.queue.held_owners.clear();
        held
    }

    /// Whether pods had so few nodes to choose from that another order of arrival might leave one out.
    pub fn was_tight(&self) -> bool {
        const PLENTY: usize = 32;
        let arrivals =
            self.trace.iter().filter(|event| event.change == Change::Created && !event.pod.is_daemon()).count();
        arrivals > 1 && self.queue.fewest_choices.is_some_and(|fewest| fewest < arrivals.min(PLENTY))
    }

    /// From now on a pod that does not fit stays Pending, whatever its priority.
    pub fn forbid_preemption(&mut self) {
        self.queue.never_preempts = true;
    }

    /// What preemption would do for a pod that does not fit, given the budgets as they now stand.
    pub fn preemption(&self, attempt: &Attempt<'_>) -> Result<Preemption, NoPreemption> {
        attempt.preempt(&|budget: &PodDisruptionBudget| self.disruption_status(budget).allowed.into())
    }

    pub(super) fn adopt_waiting_pods(&mut self) {
        let start = self.start.clone();
        let mut verdicts: FxHashMap<Shape, bool> = FxHashMap::default();
        for (id, pod) in start.pods.unplaced().filter(|(_, pod)| pod.is_active()) {
            let would_be_placed = || {
                let attempt = self.scheduler.attempt(&start, pod);
                !attempt.feasible().is_empty() || (attempt.may_preempt() && self.preemption(&attempt).is_ok())
            };
            let was_turned_away = pod.unscheduled().is_some() && !pod.is_gated() && pod.nominated_node().is_none();
            let is_held = was_turned_away
                && shape_of(pod)
                    .map_or_else(would_be_placed, |shape| *verdicts.entry(shape).or_insert_with(would_be_placed));
            self.queue.held_owners.extend(pod.owner.clone().filter(|_| is_held));
            self.queue.waiting.insert(id, Waiting { tried: None, why: is_held.then_some(Unplaced::Held) });
        }
    }

    /// One pass over the pods that are worth another try. False if there were none.
    pub(super) fn schedule_waiting_pods(&mut self) -> Result<bool, Halt> {
        let due = self.queue.waiting.iter().filter(|(_, waiting)| self.queue.is_due(waiting));
        let mut due: Vec<PodId> = due.map(|(id, _)| *id).collect();
        self.luck.order(&self.cluster.pods, &mut due);
        let mut hopeless: FxHashSet<Shape> = FxHashSet::default();
        let placements = self.queue.placements;
        for &id in &due {
            self.progress.check()?;
            let pod = self.cluster.pods[id].clone();
            let shape = shape_of(&pod);
            let is_hopeless = pod.is_gated() || shape.as_ref().is_some_and(|shape| hopeless.contains(shape));
            if is_hopeless || !self.try_to_place(id, &pod) {
                // A pod that was skipped is judged as of the start of the pass, so the next pass looks again.
                self.queue.mark_tried(id, &pod, placements);
                let is_nominated = self.cluster.pods[id].nominated_node().is_some();
                hopeless.extend(shape.filter(|_| !is_nominated));
            }
        }
        Ok(!due.is_empty())
    }

    fn try_to_place(&mut self, id: PodId, pod: &Pod) -> bool {
        let scheduler = self.scheduler.clone();
        let attempt = scheduler.attempt(&self.cluster, pod);
        let ((best, choices), warnings) = (attempt.best_and_choices(), attempt.warnings());
        self.progress.spend(self.cluster.nodes.len());
        let tries_preemption =
            best.is_empty() && !self.queue.never_preempts && (attempt.may_preempt() || pod.nominated_node().is_some());
        let preemption =
            tries_preemption.then(|| attempt.preempt_quietly(&|budget| self.disruption_status(budget).allowed.into()));
        let idle_claim = best.is_empty().then(|| attempt.idle_claim().cloned()).flatten();
        drop(attempt);
        if !pod.is_daemon() && self.start.pods.get(id).is_none() {
            self.queue.fewest_choices = Some(self.queue.fewest_choices.map_or(choices, |fewest| fewest.min(choices)));
        }
        self.warn(warnings);
        if let Some(claim) = idle_claim {
            devices::deallocate(&mut self.cluster, &claim);
            return self.try_to_place(id, pod);
        }
        if let Some(node) = self.luck.pick(&self.cluster.nodes, best) {
            return self.bind(id, pod, node);
        }
        self.explain(id, None);
        match preemption {
            Some(Ok(preemption)) if let Some(pinned) = self.comes_straight_back(&preemption) => {
                self.give_up_preempting(id, pod, &pinned);
            }
            Some(Ok(preemption)) => self.preempt(id, pod, &preemption),
            Some(Err(NoPreemption::NoCandidate(_))) if pod.nominated_node().is_some() => self.withdraw_nomination(id),
            _ => {}
        }
        false
    }

    fn bind(&mut self, id: PodId, pod: &Pod, best: NodeId) -> bool {
        let node = match storage::bind(&mut self.cluster, &self.scheduler, pod, best) {
            Ok((node, assumed)) => {
                self.warn(assumed);
                node
            }
            Err(failure) => {
                self.explain(id, Some(Unplaced::Provisioning(failure)));
                return false;
            }
        };
        devices::bind(&mut self.cluster, &self.scheduler, pod, node);
        let (name, now) = (self.cluster.nodes.name(node).clone(), self.now());
        self.queue.remove(id);
        self.change_pod(id, Change::Scheduled, |pod| {
            (pod.node, pod.scheduled, pod.started, pod.rare) = (Some(name), Some(now), Some(now), None);
        });
        self.queue.pod_was_placed();
        if pod.nominated_node().is_some() {
            self.queue.room_changed();
        }
        self.doubt_if_sibling_is_held(pod);
        self.begin_starting(id);
        true
    }

    fn doubt_if_sibling_is_held(&mut self, pod: &Pod) {
        if pod.owner.as_ref().is_some_and(|owner| self.queue.held_owners.contains(owner)) {
            self.warn([Warning::SiblingPendingThere { workload: self.cluster.workloads.of_pod(pod) }]);
        }
    }

    fn explain(&mut self, id: PodId, why: Option<Unplaced>) {
        self.queue.waiting.entry(id).and_modify(|waiting| waiting.why = why);
    }

    fn preempt(&mut self, id: PodId, pod: &Pod, preemption: &Preemption) {
        self.rely_on(Kind::PodDisruptionBudget);
        let workload = self.cluster.workloads.of_pod(pod);
        if self.keeps_scenes
            && self.queue.preemptors.len() < MAX_PREEMPTORS
            && !self.queue.preemptors.contains_key(&workload)
        {
            let pod = self.cluster.pods[id].clone();
            let why = self.unschedulable(&pod, Some(Arc::new(self.cluster.clone())), Depth::Full);
            self.queue.preemptors.insert(workload, (pod, Arc::new(why)));
        }
        let node = self.cluster.nodes.name(preemption.node).clone();
        for &victim in &preemption.victims {
            self.cluster.edit_pod(victim, |victim| victim.rare_mut().preempted = true);
            self.delete_pod(victim, Departure::PreemptedBy(pod.key.clone()), None);
        }
        let is_outranked = |other: &Pod| other.nominated_node() == Some(&node) && other.priority() < pod.priority();
        let outranked: Vec<PodId> =
            self.cluster.pods.nominated().filter(|(_, other)| is_outranked(other)).map(|(id, _)| id).collect();
        outranked.into_iter().for_each(|other| self.withdraw_nomination(other));
        if pod.nominated_node() != Some(&node) {
            self.change_pod(id, Change::Nominated, |pod| pod.rare_mut().nominated_node = Some(node));
        }
        if self.cluster.nodes.len() > 100 {
            self.warn([Warning::PreemptionSampled]);
        }
    }

    /// A controller that made one of the victims during the simulation, and puts its pods on their node itself.
    fn comes_straight_back(&self, preemption: &Preemption) -> Option<Owner> {
        let new = preemption.victims.iter().filter(|victim| self.start.pods.get(**victim).is_none());
        let mut controllers = new.filter_map(|id| self.cluster.workloads.get(self.cluster.pods[*id].owner.as_ref()?));
        let pinning = controllers.find(|controller| controller.template.node.is_some())?;
        Some(self.cluster.workloads.top(&pinning.key))
    }

    /// In Kubernetes the two would race for the room, again and again.
    fn give_up_preempting(&mut self, id: PodId, pod: &Pod, pinned: &Owner) {
        self.warn([Warning::ComesStraightBack {
            workload: self.cluster.workloads.of_pod(pod),
            victim: pinned.clone(),
        }]);
        if pod.nominated_node().is_some() {
            self.withdraw_nomination(id);
        }
    }

    fn withdraw_nomination(&mut self, id: PodId) {
        self.cluster.edit_pod(id, |pod| pod.rare_mut().nominated_node = None);
        self.queue.room_changed();
    }
}
