//! Reads the trace to follow each pod through its replacements.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use whatif_model::{Key, Owner, Pod, PodId, Seconds, Sym, WorkloadKind};

use super::part::Part;
use super::workloads::{active_pods, desired_pods};
use super::{Outcome, PodProblem, PodResult, WORTH_A_THREAD};
use crate::controllers::kubelet::not_starting;
use crate::controllers::scheduler::unplaced;
use crate::drain::{DrainedPod, PodState};
use crate::operators::{can_spare, follows_node};
use crate::trace::{Change, Departure, Event};
use crate::{Stall, World};

/// What the trace says of one pod.
struct History<'a> {
    /// When first seen.
    pod: &'a Arc<Pod>,
    departure: Option<Departure>,
    leaves_at: Option<Seconds>,
    ready_at: Option<Seconds>,
    replaced_by: Option<PodId>,
    is_replacement: bool,
    /// It was created, placed or deleted, rather than just carrying on as it was.
    is_touched: bool,
}

type Histories<'a> = FxHashMap<PodId, History<'a>>;

impl<'a> History<'a> {
    fn new(world: &'a World, id: PodId, pod: &'a Arc<Pod>) -> Self {
        let pod = world.start.pods.get(id).unwrap_or(pod);
        let (departure, leaves_at, ready_at, replaced_by, is_replacement, is_touched) = Default::default();
        Self { pod, departure, leaves_at, ready_at, replaced_by, is_replacement, is_touched }
    }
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

/// A StatefulSet's shorter names come first, so that `db-2` comes before `db-10`. Elsewhere running pods do.
pub(super) fn sort(results: &mut [PodResult]) {
    let rank = |result: &PodResult| match result.workload.kind {
        WorkloadKind::StatefulSet => result.pod.key.name.len(),
        _ => usize::from(result.from.is_none()),
    };
    // Results are large, and this moves each once.
    results.par_sort_by_cached_key(|it| (it.workload.clone(), rank(it), it.pod.key.clone()));
}

/// Of results that are sorted.
pub(super) fn of_workload<'a>(results: &'a [PodResult], workload: &Owner) -> &'a [PodResult] {
    let from_it = &results[results.partition_point(|it| it.workload < *workload)..];
    &from_it[..from_it.iter().take_while(|it| it.workload == *workload).count()]
}

pub(super) fn results(world: &World, part: &Part<'_>) -> Vec<PodResult> {
    let mut histories = histories(world, &part.events);
    let drained: FxHashMap<PodId, &DrainedPod> = part.drained.iter().map(|pod| (pod.id, *pod)).collect();
    for pod in drained.values() {
        histories.entry(pod.id).or_insert_with(|| History::new(world, pod.id, &pod.pod)).is_touched = true;
    }
    // What an operator runs on each new node comes with that.
    let is_routine =
        |id: PodId, pod: &Pod| world.start.pods.get(id).is_none() && follows_node(pod) && !drained.contains_key(&id);
    let first = histories.iter().filter(|(id, it)| it.is_touched && !it.is_replacement && !is_routine(**id, it.pod));
    let mut first = Vec::from_iter(first.map(|(id, _)| *id));
    first.sort_unstable();
    let first = first.into_par_iter().with_min_len(WORTH_A_THREAD);
    let mut results: Vec<PodResult> = first.map(|id| follow(world, id, &histories, &drained)).collect();
    drop(histories);
    add_pods_never_made(world, &part.goals, &mut results);
    sort(&mut results);
    results
}

/// The result for a pod that may have been left as it was, such as one that is still waiting.
pub fn result_of_untouched(world: &World, id: PodId) -> PodResult {
    let histories = FxHashMap::from_iter([(id, History::new(world, id, &world.cluster.pods[id]))]);
    follow(world, id, &histories, &FxHashMap::default())
}

fn histories<'a>(world: &'a World, events: &[&'a Event]) -> Histories<'a> {
    // A pod has about three events, and a map that grows holds two tables for a moment.
    let mut histories = Histories::with_capacity_and_hasher(events.len() / 3, FxBuildHasher);
    let mut vacancies: FxHashMap<(Owner, Option<Sym>), VecDeque<PodId>> = FxHashMap::default();
    for &event in events {
        let history = histories.entry(event.id).or_insert_with(|| History::new(world, event.id, &event.pod));
        let role = || role(world.cluster.workloads.of_pod(&event.pod), &event.pod);
        history.is_touched |=
            matches!(event.change, Change::Created | Change::Scheduled | Change::NotReady | Change::Leaving(_));
        match event.change {
            Change::Ready => history.ready_at = Some(event.at),
            Change::Leaving(why) => {
                (history.departure, history.leaves_at) = (Some(why), Some(event.at));
                if why.is_disruption() && !event.pod.is_finished() {
                    vacancies.entry(role()).or_default().push_back(event.id);
                }
            }
            Change::Created => {
                if let Some(predecessor) = vacancies.get_mut(&role()).and_then(VecDeque::pop_front) {
                    history.is_replacement = true;
                    histories.entry(predecessor).and_modify(|history| history.replaced_by = Some(event.id));
                }
            }
            _ => {}
        }
    }
    histories
}

fn follow(
    world: &World,
    first: PodId,
    histories: &Histories<'_>,
    drained: &FxHashMap<PodId, &DrainedPod>,
) -> PodResult {
    let chain: SmallVec<[PodId; 4]> = std::iter::successors(Some(first), |id| histories[id].replaced_by).collect();
    let (origin, last) = (&histories[&first], chain[chain.len() - 1]);
    let drains = || chain.iter().filter_map(|id| drained.get(id));
    let successor = world.cluster.pods.get(last).filter(|pod| !pod.is_terminating());
    let (mut outcome, mut problem) = match successor {
        Some(pod) if pod.node.is_none() => why_waiting(world, last, pod),
        Some(_) if chain.len() == 1 && origin.pod.node.is_some() && world.start.pods.get(first).is_some() => {
            (Outcome::Stays, None)
        }
        Some(_) => {
            let has_moved = world.start.pods.get(first).is_some_and(|pod| pod.node.is_some());
            let problem = not_starting(world, last).cloned().map(PodProblem::NotStarting);
            (if has_moved { Outcome::Moves } else { Outcome::Placed }, problem)
        }
        None => why_unreplaced(world, last, &histories[&last]),
    };
    let is_spared = is_spared(world, first, successor.is_some_and(|pod| pod.is_healthy()));
    let is_back = successor.is_some_and(|pod| pod.is_healthy()) && (chain.len() == 1 || !follows_node(origin.pod));
    if is_spared && !is_back {
        (outcome, problem) = (Outcome::Removed, None);
    }
    if origin.departure == Some(Departure::Preempted) && outcome != Outcome::Lost {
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
        workload: world.cluster.workloads.of_pod(origin.pod),
        outcome,
        from: world.start.pods.get(first).and_then(|pod| pod.node.clone()),
        to: successor.filter(|_| !is_unmoved).and_then(|pod| pod.node.clone()),
        successor: successor.map(|_| last),
        leaves_at: origin.leaves_at,
        preempted_by: world.status.preempted.get(&first).cloned(),
        ready_at: histories[&last].ready_at.filter(|_| successor.is_some()),
        replacements: chain.len() as u32 - 1,
        waited_for: drains().find_map(|pod| pod.waited_for.clone()),
        exemption: drains().find_map(|pod| if let PodState::Stays(why) = pod.state { Some(why) } else { None }),
        is_spared: is_spared && outcome != Outcome::Blocked,
        problem: problem.map(Box::new),
    }
}

/// Whether its operator expects a pod of the start to be away with its node. `is_back` if it is Ready at the end.
fn is_spared(world: &World, id: PodId, is_back: bool) -> bool {
    let Some(pod) = world.start.pods.get(id) else { return false };
    let home = world.cluster.node_of(pod).map(|node| &world.cluster.nodes[node]);
    follows_node(pod)
        || (home.is_some_and(|it| is_back || it.unschedulable || !it.is_ready()) && can_spare(world.view(), pod))
}

fn why_waiting(world: &World, id: PodId, pod: &Pod) -> (Outcome, Option<PodProblem>) {
    match unplaced(world, id) {
        _ if pod.is_gated() => (Outcome::Gated, Some(PodProblem::Gated(pod.spec.scheduling_gates.clone()))),
        Some(why) => (Outcome::Pending, Some(PodProblem::Unplaced(why.clone()))),
        None => (Outcome::Pending, Some(PodProblem::Unschedulable(None))),
    }
}

fn why_unreplaced(world: &World, id: PodId, history: &History<'_>) -> (Outcome, Option<PodProblem>) {
    let pod = history.pod;
    let goes_with_node =
        follows_node(pod) || (pod.is_daemon() || pod.is_static()) && history.departure == Some(Departure::NodeLost);
    let is_wanted = history.departure.is_some_and(|why| why != Departure::Retired);
    if !is_wanted || pod.is_finished() || goes_with_node {
        return (Outcome::Removed, None);
    }
    let Some(owner) = &pod.owner else { return (Outcome::Lost, Some(PodProblem::NoController)) };
    let workload = world.cluster.workloads.of_pod(pod);
    let never_goes = world.cluster.pods.get(id).and_then(|pod| world.not_stopping(pod));
    match (world.status.stalls.get(owner).or_else(|| world.stall_of_workload(&workload)), never_goes) {
        (Some(Stall::JobFailed), _) => (Outcome::Lost, Some(PodProblem::NotCreated(Stall::JobFailed))),
        (Some(stall), _) if stall.is_refusal() => (Outcome::Refused, Some(PodProblem::NotCreated(stall.clone()))),
        (_, Some(why)) => (Outcome::Pending, Some(PodProblem::NeverGoes(why))),
        (Some(stall), None) => (Outcome::Pending, Some(PodProblem::NotCreated(stall.clone()))),
        (None, None) if active_pods(&world.cluster, &workload) >= desired_pods(world, &workload) => {
            (Outcome::Removed, None)
        }
        (None, None) => (Outcome::Lost, Some(PodProblem::NoController)),
    }
}

/// A scaled or changed workload can be short of pods that never existed. Each gets an entry.
fn add_pods_never_made(world: &World, goals: &[&Owner], results: &mut Vec<PodResult>) {
    for &workload in goals {
        let family = world.cluster.workloads.family(workload);
        let stalled = family
            .iter()
            .find_map(|owner| Some((world.cluster.workloads.get(owner)?, world.status.stalls.get(owner)?)));
        let Some((controller, stall)) = stalled.filter(|(_, stall)| **stall != Stall::JobFailed) else { continue };
        let is_unmade = |result: &&PodResult| {
            result.workload == *workload
                && matches!(result.problem.as_deref(), Some(PodProblem::NotCreated(_) | PodProblem::NeverGoes(_)))
        };
        let missing = desired_pods(world, &controller.key).saturating_sub(active_pods(&world.cluster, &controller.key));
        let missing = (missing as usize).saturating_sub(results.iter().filter(is_unmade).count());
        let first = if let whatif_model::ControllerSpec::StatefulSet(spec) = &controller.controller {
            Some(spec.first_ordinal)
        } else {
            None
        };
        let names = (first.unwrap_or(1)..u32::MAX)
            .map(|n| format!("{}-{}{n}", controller.key.name, if first.is_some() { "" } else { "new-" }));
        let keys = names.map(|name| Key::new(workload.namespace.clone(), name));
        let keys = keys.filter(|key| world.cluster.pods.id(key).is_none() && world.start.pods.id(key).is_none());
        results.extend(keys.take(missing).map(|key| PodResult {
            pod: Arc::new(Pod::from_template(key, Some(controller.key.clone()), &controller.template)),
            workload: workload.clone(),
            outcome: if stall.is_refusal() { Outcome::Refused } else { Outcome::Pending },
            from: None,
            to: None,
            successor: None,
            leaves_at: None,
            preempted_by: None,
            ready_at: None,
            replacements: 0,
            waited_for: None,
            exemption: None,
            is_spared: false,
            problem: Some(Box::new(PodProblem::NotCreated(stall.clone()))),
        }));
    }
}
