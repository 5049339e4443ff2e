//! What became of each pod, following it through its replacements.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::{Key, Owner, Pod, PodId, Seconds, Sym, WorkloadKind};

use super::{Unschedulable, WORTH_A_THREAD};
use crate::controllers::Stall;
use crate::drain::{Block, DrainedPod, Exemption, PodState};
use crate::trace::{Change, Departure};
use crate::{NotStarting, NotStopping, Unplaced, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Blocked,
    Pending,
    Refused,
    Lost,
    Preempted,
    Gated,
    Moves,
    Placed,
    Removed,
    Stays,
}

/// One pod of the input, or one new pod that replaces none.
#[derive(Clone, Debug)]
pub struct PodResult {
    /// As it was before the change, or when it was created.
    pub pod: Arc<Pod>,
    pub workload: Owner,
    pub outcome: Outcome,
    pub from: Option<Sym>,
    /// Where it, or its last replacement, ends up.
    pub to: Option<Sym>,
    /// The pod that stands for it at the end: itself, or its last replacement.
    pub successor: Option<PodId>,
    /// When and why it was deleted.
    pub departure: Option<(Seconds, Departure)>,
    /// When its successor turned Ready.
    pub ready_at: Option<Seconds>,
    /// How often it was replaced. Over 1, a replacement was disrupted in its turn.
    pub replacements: u32,
    /// The budget that made it wait its turn in a drain.
    pub waited_for: Option<Key>,
    /// Why a drain leaves it where it is.
    pub exemption: Option<Exemption>,
    /// Why it does not end as a Ready pod.
    pub problem: Option<PodProblem>,
}

#[derive(Clone, Debug)]
pub enum PodProblem {
    Blocked(Block),
    /// `None` in a [`World::verdict`].
    Unschedulable(Option<Arc<Unschedulable>>),
    Unplaced(Unplaced),
    Gated(Vec<Sym>),
    NotStarting(NotStarting),
    /// Its controller does not make the pod.
    NotCreated(Stall),
    /// Its controller waits for it to go, and it never does.
    NeverGoes(NotStopping),
    NoController,
    /// It is on a dead node, and nothing evicts it.
    Stranded(crate::node_failure::Stranded),
}

/// What the trace says of one pod.
struct Life {
    /// When first seen.
    pod: Arc<Pod>,
    departure: Option<(Seconds, Departure)>,
    ready_at: Option<Seconds>,
    replaced_by: Option<PodId>,
    is_replacement: bool,
    /// It was created, placed or deleted, rather than just carrying on as it was.
    is_touched: bool,
}

/// Pods that can stand in for each other: a workload's, but only by name or by node where those are fixed.
fn role(workload: Owner, pod: &Pod) -> (Owner, Option<Sym>) {
    let fixed = match pod.owner.as_ref().map(|owner| &owner.kind) {
        Some(WorkloadKind::StatefulSet | WorkloadKind::Other(_)) => Some(pod.key.name.clone()),
        Some(WorkloadKind::DaemonSet) => pod.daemon_node().cloned(),
        _ => None,
    };
    (workload, fixed)
}

/// A StatefulSet's shorter names come first, so that `db-2` comes before `db-10`.
pub(super) fn sort(results: &mut [PodResult]) {
    let length =
        |result: &PodResult| (result.workload.kind == WorkloadKind::StatefulSet).then_some(result.pod.key.name.len());
    results.par_sort_by(|a, b| (&a.workload, length(a), &a.pod.key).cmp(&(&b.workload, length(b), &b.pod.key)));
}

impl World {
    pub(super) fn results(&self) -> Vec<PodResult> {
        let mut lives = self.lives();
        let drained: FxHashMap<PodId, &DrainedPod> =
            self.drains().iter().flat_map(|drain| drain.pods()).map(|pod| (pod.id, pod)).collect();
        for pod in drained.values() {
            lives.entry(pod.id).or_insert_with(|| self.life(pod.id, &pod.pod)).is_touched = true;
        }
        let first = lives.iter().filter(|(_, life)| life.is_touched && !life.is_replacement);
        let first = Vec::from_iter(first).into_par_iter().with_min_len(WORTH_A_THREAD);
        let mut results: Vec<PodResult> = first.map(|(id, _)| self.follow(*id, &lives, &drained)).collect();
        self.add_pods_never_made(&mut results);
        sort(&mut results);
        results
    }

    /// The fate of a pod that may have been left as it was, such as one that is still waiting.
    pub fn result_of_untouched(&self, id: PodId) -> PodResult {
        let lives = BTreeMap::from([(id, self.life(id, &self.cluster.pods[id]))]);
        self.follow(id, &lives, &FxHashMap::default())
    }

    fn life(&self, id: PodId, pod: &Arc<Pod>) -> Life {
        let pod = self.start.pods.get(id).unwrap_or(pod).clone();
        Life { pod, departure: None, ready_at: None, replaced_by: None, is_replacement: false, is_touched: false }
    }

    fn lives(&self) -> BTreeMap<PodId, Life> {
        let mut lives: BTreeMap<PodId, Life> = BTreeMap::new();
        let mut vacancies: FxHashMap<(Owner, Option<Sym>), VecDeque<PodId>> = FxHashMap::default();
        for event in &self.trace {
            let life = lives.entry(event.id).or_insert_with(|| self.life(event.id, &event.pod));
            let role = || role(self.cluster.workloads.of_pod(&event.pod), &event.pod);
            life.is_touched |=
                matches!(event.change, Change::Created | Change::Scheduled | Change::NotReady | Change::Leaving(_));
            match &event.change {
                Change::Ready => life.ready_at = Some(event.at),
                Change::Leaving(why) => {
                    life.departure = Some((event.at, why.clone()));
                    if why.is_disruption() && !event.pod.is_finished() {
                        vacancies.entry(role()).or_default().push_back(event.id);
                    }
                }
                Change::Created => {
                    if let Some(predecessor) = vacancies.get_mut(&role()).and_then(VecDeque::pop_front) {
                        life.is_replacement = true;
                        lives.entry(predecessor).and_modify(|life| life.replaced_by = Some(event.id));
                    }
                }
                _ => {}
            }
        }
        lives
    }

    fn follow(
        &self,
        first: PodId,
        lives: &BTreeMap<PodId, Life>,
        drained: &FxHashMap<PodId, &DrainedPod>,
    ) -> PodResult {
        let chain: Vec<PodId> = std::iter::successors(Some(first), |id| lives[id].replaced_by).collect();
        let (origin, last) = (&lives[&first], chain[chain.len() - 1]);
        let drains = || chain.iter().filter_map(|id| drained.get(id));
        let successor = self.cluster.pods.get(last).filter(|pod| !pod.is_terminating());
        let (mut outcome, mut problem) = match successor {
            Some(pod) if pod.node.is_none() => self.why_waiting(last, pod),
            Some(_) if chain.len() == 1 && origin.pod.node.is_some() && self.start.pods.get(first).is_some() => {
                (Outcome::Stays, None)
            }
            Some(_) => {
                let has_moved = self.start.pods.get(first).is_some_and(|pod| pod.node.is_some());
                let problem = self.not_starting(last).cloned().map(PodProblem::NotStarting);
                (if has_moved { Outcome::Moves } else { Outcome::Placed }, problem)
            }
            None => self.why_unreplaced(last, &lives[&last]),
        };
        if matches!(origin.departure, Some((_, Departure::PreemptedBy(_)))) && outcome != Outcome::Lost {
            outcome = Outcome::Preempted;
        }
        if let Some(PodState::Blocked(block)) =
            drains().map(|pod| &pod.state).find(|state| matches!(state, PodState::Blocked(_)))
        {
            (outcome, problem) = (Outcome::Blocked, Some(PodProblem::Blocked(block.clone())));
        }
        let is_unmoved = matches!(outcome, Outcome::Stays | Outcome::Blocked) && chain.len() == 1;
        PodResult {
            pod: origin.pod.clone(),
            workload: self.cluster.workloads.of_pod(&origin.pod),
            outcome,
            from: self.start.pods.get(first).and_then(|pod| pod.node.clone()),
            to: successor.filter(|_| !is_unmoved).and_then(|pod| pod.node.clone()),
            successor: successor.map(|_| last),
            departure: origin.departure.clone(),
            ready_at: lives[&last].ready_at.filter(|_| successor.is_some()),
            replacements: chain.len() as u32 - 1,
            waited_for: drains().find_map(|pod| pod.waited_for.clone()),
            exemption: drains().find_map(|pod| if let PodState::Stays(why) = pod.state { Some(why) } else { None }),
            problem,
        }
    }

    fn why_waiting(&self, id: PodId, pod: &Pod) -> (Outcome, Option<PodProblem>) {
        match self.unplaced(id) {
            _ if pod.is_gated() => (Outcome::Gated, Some(PodProblem::Gated(pod.spec.scheduling_gates.clone()))),
            Some(why) => (Outcome::Pending, Some(PodProblem::Unplaced(why.clone()))),
            None => (Outcome::Pending, Some(PodProblem::Unschedulable(None))),
        }
    }

    fn why_unreplaced(&self, id: PodId, life: &Life) -> (Outcome, Option<PodProblem>) {
        let pod = &life.pod;
        let goes_with_node =
            (pod.is_daemon() || pod.is_static()) && matches!(life.departure, Some((_, Departure::NodeLost)));
        let is_wanted = life.departure.as_ref().is_some_and(|(_, why)| *why != Departure::Retired);
        if !is_wanted || pod.is_finished() || goes_with_node {
            return (Outcome::Removed, None);
        }
        let Some(owner) = &pod.owner else { return (Outcome::Lost, Some(PodProblem::NoController)) };
        let workload = self.cluster.workloads.of_pod(pod);
        let never_goes = self.cluster.pods.get(id).and_then(|pod| self.not_stopping(pod));
        match (self.stall(owner).or_else(|| self.stall_of_workload(&workload)), never_goes) {
            (Some(Stall::JobFailed), _) => (Outcome::Lost, Some(PodProblem::NotCreated(Stall::JobFailed))),
            (Some(stall), _) if stall.is_refusal() => (Outcome::Refused, Some(PodProblem::NotCreated(stall.clone()))),
            (_, Some(why)) => (Outcome::Pending, Some(PodProblem::NeverGoes(why))),
            (Some(stall), None) => (Outcome::Pending, Some(PodProblem::NotCreated(stall.clone()))),
            (None, None) if self.active_pods_of(&workload) >= self.desired_pods(&workload) => (Outcome::Removed, None),
            (None, None) => (Outcome::Lost, Some(PodProblem::NoController)),
        }
    }

    fn active_pods_of(&self, workload: &Owner) -> u32 {
        let family = self.cluster.workloads.family(workload);
        family.iter().flat_map(|owner| self.cluster.pods.owned_by(owner)).filter(|member| member.is_active()).count()
            as u32
    }

    /// A scaled or changed workload can be short of pods that never existed. Each gets an entry.
    fn add_pods_never_made(&self, results: &mut Vec<PodResult>) {
        for workload in self.controllers.goals() {
            let family = self.cluster.workloads.family(workload);
            let stalled =
                family.iter().find_map(|owner| Some((self.cluster.workloads.get(owner)?, self.stall(owner)?)));
            let Some((controller, stall)) = stalled.filter(|(_, stall)| **stall != Stall::JobFailed) else { continue };
            let is_unmade = |result: &&PodResult| {
                result.workload == *workload
                    && matches!(result.problem, Some(PodProblem::NotCreated(_) | PodProblem::NeverGoes(_)))
            };
            let missing = self.desired_pods(&controller.key).saturating_sub(self.active_pods_of(&controller.key));
            let missing = (missing as usize).saturating_sub(results.iter().filter(is_unmade).count());
            let first = if let whatif_model::ControllerSpec::StatefulSet(spec) = &controller.controller {
                Some(spec.first_ordinal)
            } else {
                None
            };
            let names = (first.unwrap_or(1)..u32::MAX)
                .map(|n| format!("{}-{}{n}", controller.key.name, if first.is_some() { "" } else { "new-" }));
            let keys = names.map(|name| Key::new(workload.namespace.clone(), name));
            let keys = keys.filter(|key| self.cluster.pods.id(key).is_none() && self.start.pods.id(key).is_none());
            results.extend(keys.take(missing).map(|key| PodResult {
                pod: Arc::new(Pod::from_template(key, Some(controller.key.clone()), &controller.template)),
                workload: workload.clone(),
                outcome: if stall.is_refusal() { Outcome::Refused } else { Outcome::Pending },
                from: None,
                to: None,
                successor: None,
                departure: None,
                ready_at: None,
                replacements: 0,
                waited_for: None,
                exemption: None,
                problem: Some(PodProblem::NotCreated(stall.clone())),
            }));
        }
    }
}
