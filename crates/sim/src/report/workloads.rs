//! How each workload fared.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::resource::PODS;
use whatif_model::{Cluster, ControllerSpec, NodeSet, Owner, PodEntry, Roster, Seconds, WorkloadKind};

use super::part::Part;
use super::quorum::{LostQuorum, lost_quorums};
use super::{Outcome, PodResult, WORTH_A_THREAD};
use crate::World;
use crate::operators::{Operation, follows_node};
use crate::status::Stall;
use crate::templates::{daemon_nodes, wanted_by_job};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Health {
    pub workload: Owner,
    pub manager: Option<whatif_model::Manager>,
    pub desired: u32,
    pub ready_before: u32,
    /// At the end: of every revision, and not terminating.
    pub ready: u32,
    /// At the end: pods that exist and have no node.
    pub pending: u32,
    pub lowest_ready: u32,
    /// The time that it spent with no Ready pod before one came back.
    pub seconds_at_zero: Seconds,
    /// Each moment at which the number of Ready pods changed, with the new number.
    pub history: Vec<(Seconds, u32)>,
    /// The question scaled or changed it, so it must reach `desired`.
    pub is_goal: bool,
    /// Why its controller is short of a pod.
    pub stall: Option<Stall>,
    /// How many of the pods that it ends without are [spared](PodResult::is_spared).
    pub spared: u32,
    /// Every pod that was touched is spared, so no time without one is an outage.
    pub only_rests: bool,
    pub lost_quorum: Option<LostQuorum>,
    /// What operators did for its pods, in order.
    pub operations: Vec<Operation>,
}

impl Health {
    /// It had a Ready pod, still wants one, and ends with none, or with no quorum.
    pub fn is_down_for_good(&self) -> bool {
        (self.touches_zero() && self.ready == 0) || self.lost_quorum.as_ref().is_some_and(|it| it.seconds.is_none())
    }

    pub fn is_ok(&self) -> bool {
        self.ready + self.spared >= if self.is_goal { self.desired } else { self.desired.min(self.ready_before) }
            && !self.lost_quorum.as_ref().is_some_and(LostQuorum::is_grave)
    }

    /// It had a Ready pod, still wants one, and for some time has none.
    pub fn touches_zero(&self) -> bool {
        self.ready_before > 0 && self.lowest_ready == 0 && self.desired > 0 && !self.only_rests
    }
}

/// A workload's pods in one cluster.
struct Members<'a> {
    cluster: &'a Cluster,
    controllers: Vec<Owner>,
    /// A pod with no controller is its own workload.
    lone: Option<PodEntry>,
}

impl<'a> Members<'a> {
    fn of(cluster: &'a Cluster, workload: &Owner) -> Self {
        if workload.kind != WorkloadKind::Pod {
            return Self { cluster, controllers: cluster.workloads.family(workload), lone: None };
        }
        let node = |id| cluster.pods[id].node.as_ref().and_then(|name| cluster.nodes.slot(name));
        let lone = cluster.pods_of(workload).first().map(|id| PodEntry::new(*id, &cluster.pods[*id], node(*id)));
        Self { cluster, controllers: Vec::new(), lone }
    }

    fn sum(&self, of_roster: fn(&Roster) -> u32, test: fn(PodEntry) -> bool) -> u32 {
        let owned: u32 = self.controllers.iter().map(|owner| of_roster(self.cluster.pods.roster(owner))).sum();
        owned + u32::from(self.lone.is_some_and(test))
    }

    fn active(&self) -> u32 {
        self.sum(|it| it.active, PodEntry::is_active)
    }

    fn healthy(&self) -> u32 {
        self.sum(|it| it.healthy, PodEntry::is_healthy)
    }

    fn waiting(&self) -> u32 {
        self.sum(|it| it.waiting, PodEntry::is_waiting)
    }

    fn iter(&self) -> impl Iterator<Item = &PodEntry> {
        self.controllers.iter().flat_map(|owner| self.cluster.pods.owned_by(owner)).chain(&self.lone)
    }

    /// Those that are active, but for those on a node that is `down`.
    fn active_beside(&self, down: &NodeSet) -> u32 {
        // After many removals, most nodes that are down have gone with their pods.
        let (mut occupied, pods) = (down.clone(), self.cluster.usage.requested(PODS));
        occupied.retain(|node| pods.get(node.index()).is_some_and(|count| *count > 0));
        let owned = self.controllers.iter().flat_map(|owner| self.cluster.pods.owned_on(owner, &occupied));
        let lone = self.lone.filter(|it| it.node.is_some_and(|node| down.contains(node)));
        self.active() - owned.chain(lone).filter(|it| it.is_active()).count() as u32
    }
}

/// `results` are sorted by workload.
pub(super) fn health(world: &World, part: &Part<'_>, results: &[PodResult]) -> Vec<Health> {
    let mut changes: FxHashMap<Owner, Vec<(Seconds, i8)>> = FxHashMap::default();
    let touched = results.iter().filter(|result| result.outcome != Outcome::Stays).map(|result| &result.workload);
    changes.extend(touched.dedup().chain(part.goals.iter().copied()).map(|workload| (workload.clone(), Vec::new())));
    for event in part.events.iter().filter(|event| event.ready_delta != 0) {
        changes.entry(world.cluster.workloads.of_pod(&event.pod)).or_default().push((event.at, event.ready_delta));
    }
    let changes = changes.into_iter().sorted_unstable_by(|a, b| a.0.cmp(&b.0)).collect_vec();
    let changes = changes.into_par_iter().with_min_len(WORTH_A_THREAD);
    let mut all: Vec<Health> = changes.map(|(workload, changes)| health_of(world, workload, &changes)).collect();
    let mut lost = lost_quorums(world, &part.events);
    for health in &mut all {
        let own = super::results::of_workload(results, &health.workload).iter();
        health.spared = own.clone().filter(|it| it.is_spared && it.outcome == Outcome::Removed).count() as u32;
        health.only_rests = own.clone().next().is_some() && own.clone().all(|it| it.is_spared || follows_node(&it.pod));
        health.lost_quorum = lost.remove(&health.workload);
    }
    all
}

fn health_of(world: &World, workload: Owner, changes: &[(Seconds, i8)]) -> Health {
    let (before, after) = (Members::of(&world.start, &workload), Members::of(&world.cluster, &workload));
    let ready_before = before.healthy();
    let (mut ready, mut lowest_ready, mut seconds_at_zero) = (ready_before, ready_before, 0);
    let mut history: Vec<(Seconds, u32)> = Vec::with_capacity(changes.len());
    for &(at, delta) in changes {
        if let Some((since, 0)) = history.last() {
            seconds_at_zero += at - since;
        }
        ready = ready.saturating_add_signed(delta.into());
        lowest_ready = lowest_ready.min(ready);
        // Changes within one second make one step, unless that would hide the lowest point.
        history.pop_if(|(then, last)| *then == at && (*last > ready || *last > lowest_ready));
        history.push((at, ready));
    }
    Health {
        desired: desired(world, &workload, &before, &after),
        ready_before,
        ready: after.healthy(),
        pending: after.waiting(),
        lowest_ready,
        seconds_at_zero,
        history,
        manager: world.cluster.workloads.get(&workload).and_then(|it| it.manager.clone()),
        is_goal: world.status.goals.contains(&workload),
        stall: world.stall_of_workload(&workload).cloned(),
        spared: 0,
        only_rests: false,
        lost_quorum: None,
        operations: world.status.operating.operations.get(&workload).cloned().unwrap_or_default(),
        workload,
    }
}

pub(super) fn active_pods(cluster: &Cluster, workload: &Owner) -> u32 {
    Members::of(cluster, workload).active()
}

/// How many pods the workload wants now. DaemonSet and static pods are not wanted on a node that is down or gone.
pub fn desired_pods(world: &World, workload: &Owner) -> u32 {
    desired(world, workload, &Members::of(&world.start, workload), &Members::of(&world.cluster, workload))
}

fn desired(world: &World, key: &Owner, before: &Members<'_>, after: &Members<'_>) -> u32 {
    let (up, down) = (world.cluster.nodes.ready(), world.cluster.nodes.down());
    let workload = world.cluster.workloads.get(key);
    match workload.map(|workload| (workload, &workload.controller)) {
        Some((set, ControllerSpec::DaemonSet { .. })) if world.status.goals.contains(key) => {
            daemon_nodes(&world.cluster, &set.template).count_in(up) as u32
        }
        Some((_, ControllerSpec::DaemonSet { .. })) => before.active_beside(down).max(after.active_beside(down)),
        Some((job, ControllerSpec::Job(spec))) => {
            let done = match world.start.workloads.get(key).map(|it| &it.controller) {
                Some(ControllerSpec::Job(at_first)) => spec.succeeded.saturating_sub(at_first.succeeded),
                _ => 0,
            };
            wanted_by_job(job, spec, before.active().saturating_sub(done))
        }
        Some((_, ControllerSpec::CronJob(_))) | None if world.cluster.workloads.family(key).len() > 1 => {
            let children = world.cluster.workloads.children(key).filter(|child| child.parent().is_some());
            children.map(|child| desired_pods(world, &child.key)).fold(0, u32::saturating_add)
        }
        Some((_, ControllerSpec::CronJob(_))) => 0,
        Some((workload, _)) => workload.replicas(),
        None if before.iter().any(|member| world.start.pods[member.pod].is_static()) => before.active_beside(down),
        None => before.active().max(after.active()),
    }
}
