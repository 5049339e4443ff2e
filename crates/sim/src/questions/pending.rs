//! Why are pods Pending, and would they fit now?

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::Sym;
use whatif_model::{
    Cluster, ControllerSpec, Impact, Key, Kind, Notice, Owner, Phase, Pod, PodId, Warning, WarningEvent, Workload,
};

use crate::controllers::scheduler::KubeScheduler;
use crate::report::{PodResult, Report, desired_pods, result_of_untouched};
use crate::{Halt, MAX_REPLICAS, Stall, World};

#[derive(Clone, Debug)]
pub struct PendingReport {
    /// It has a result for each waiting pod that was asked about, and for the pods that those would preempt.
    pub report: Report,
    /// The pods with no node, without the gated ones.
    pub waiting: Vec<Key>,
    /// Every one of those gets a node.
    pub all_placed: bool,
    /// Pods that fit here although the real scheduler turned them away, with its words.
    pub fit_here_only: Vec<(Key, Notice)>,
    pub not_started: Vec<NotStarted>,
    pub never_created: Vec<NeverCreated>,
}

/// A Pending pod that has a node, so that scheduling is not the cause. Its waiting reason is [`Pod::waiting`].
#[derive(Clone, Debug)]
pub struct NotStarted {
    pub pod: Arc<Pod>,
    /// Newest first.
    pub events: Vec<Arc<WarningEvent>>,
}

/// A workload that has fewer pods than it wants.
#[derive(Clone, Debug)]
pub struct NeverCreated {
    pub workload: Owner,
    pub missing: u32,
    /// What stops its controller in the simulation.
    pub stall: Option<Stall>,
    /// What the cluster itself says: a ReplicaFailure condition, or else a FailedCreate event.
    pub reported: Option<String>,
}

/// With `only`, the other waiting pods still compete for room, but are left out of the report.
pub fn pending(world: &mut World, only: Option<PodId>) -> Result<PendingReport, Halt> {
    pending_in(world, only, None)
}

/// [`pending`], with no warning about a pod outside `namespace`.
pub fn pending_in(world: &mut World, only: Option<PodId>, namespace: Option<&Sym>) -> Result<PendingReport, Halt> {
    let start = world.start.clone();
    let is_asked = |id: PodId| only.is_none_or(|only| only == id);
    let never_created = if only.is_none() { never_created(world)? } else { Vec::new() };
    let held = world.with(|scheduler: &mut KubeScheduler, world| {
        let asked =
            start.pods.unplaced().filter(|(id, pod)| is_asked(*id) && namespace.is_none_or(|it| it == pod.namespace()));
        world.status.growth.asked_about = asked.map(|(id, _)| id).collect();
        scheduler.release_held_pods()
    });
    world.settle()?;

    let mut asked: Vec<_> = start.pods.unplaced().filter(|(id, pod)| is_asked(*id) && pod.is_active()).collect();
    // In a watched cluster, ids are in the order of arrival.
    asked.sort_by(|(_, a), (_, b)| a.key.cmp(&b.key));
    let mut report = Report::undiagnosed(world);
    let untouched = asked.iter().filter(|(id, _)| world.cluster.pods.get(*id).is_some_and(|pod| pod.node.is_none()));
    report.pods.extend(untouched.map(|(id, _)| result_of_untouched(world, *id)));
    if let Some(pod) = only.and_then(|id| start.pods.get(id)) {
        let is_victim = |result: &PodResult| result.preempted_by.as_deref() == Some(&pod.key);
        report.pods.retain(|result| result.pod.key == pod.key || is_victim(result));
    }
    report.complete(world);

    let waiting: Vec<Key> = asked.iter().filter(|(_, pod)| !pod.is_gated()).map(|(_, pod)| pod.key.clone()).collect();
    let is_left =
        |id: PodId, pod: &Pod| !pod.is_gated() && world.cluster.pods.get(id).is_some_and(|now| now.node.is_none());
    let all_placed = !asked.iter().any(|(id, pod)| is_left(*id, pod));
    let fits = held.into_iter().filter(|id| is_asked(*id) && !is_left(*id, &start.pods[*id])).map(|id| &start.pods[id]);
    let fits = fits.sorted_by(|a, b| a.key.cmp(&b.key));
    let fit_here_only: Vec<_> = fits.filter_map(|pod| Some((pod.key.clone(), pod.unscheduled()?.clone()))).collect();
    report.warnings.extend(fit_here_only.first().map(|_| Warning::PendingThere));
    let not_started = not_started(&start, only);
    if !not_started.is_empty() && !start.provenance.knows(Kind::Event) {
        report.warnings.push(Warning::KindNotChecked { kind: Kind::Event, impact: Impact::Note });
    }
    Ok(PendingReport { report, waiting, all_placed, fit_here_only, not_started, never_created })
}

fn events_about(cluster: &Cluster, kind: &str, about: &Key) -> Vec<Arc<WarningEvent>> {
    let events =
        cluster.events.in_namespace(&about.namespace).filter(|event| event.about_kind == kind && event.about == *about);
    events.sorted_by_key(|event| std::cmp::Reverse(event.last_seen)).cloned().collect()
}

fn not_started(cluster: &Cluster, only: Option<PodId>) -> Vec<NotStarted> {
    let asked = cluster.pods.unsettled().filter(|(id, _)| only.is_none_or(|only| only == *id));
    let pods = asked.map(|(_, pod)| pod).filter(|pod| pod.is_active() && pod.phase == Phase::Pending);
    let pods = pods.sorted_by(|a, b| a.key.cmp(&b.key));
    pods.map(|pod| {
        let mut events = events_about(cluster, "Pod", &pod.key);
        // It has a node now, so these are history.
        events.retain(|event| event.notice.reason != "FailedScheduling" && !event.is_from_autoscaler);
        NotStarted { pod: pod.clone(), events }
    })
    .collect()
}

/// Finds the controllers that are short of pods, and lets them try on a fork to see what stops them.
fn never_created(world: &World) -> Result<Vec<NeverCreated>, Halt> {
    let cluster = &world.cluster;
    let shortfall = |controller: &Workload| {
        let pods = cluster.pods.owned_by(&controller.key).iter().filter(|member| member.is_active()).count() as u32;
        let is_childless = cluster.workloads.children(&controller.key).next().is_none();
        match &controller.controller {
            _ if controller.assumed || controller.deleting => 0,
            ControllerSpec::Deployment { paused, .. } if *paused || !is_childless => 0,
            ControllerSpec::DaemonSet { .. } => {
                (crate::templates::daemon_nodes(cluster, &controller.template).len() as u32).saturating_sub(pods)
            }
            _ => desired_pods(world, &controller.key).saturating_sub(pods),
        }
    };
    let controllers = cluster
        .workloads
        .sorted()
        .into_iter()
        .filter(|workload| !matches!(workload.controller, ControllerSpec::CronJob(_)));
    let (mut found, mut pods_to_spare) = (Vec::new(), MAX_REPLICAS);
    for (controller, missing) in
        controllers.map(|controller| (controller, shortfall(controller))).filter(|(_, missing)| *missing > 0)
    {
        let mut fork = world.clone();
        if missing <= pods_to_spare {
            pods_to_spare -= missing;
            fork.update_workload(controller.clone());
            fork.run_until(|_| true)?;
        }
        let about = Key::new(controller.key.namespace.clone(), controller.key.name.clone());
        let event = events_about(cluster, controller.key.kind.as_str(), &about)
            .into_iter()
            .find(|event| event.notice.reason == "FailedCreate");
        found.push(NeverCreated {
            workload: cluster.workloads.top(&controller.key),
            missing,
            stall: fork.stall_of_workload(&controller.key).cloned(),
            reported: controller
                .failure
                .clone()
                .or(event.map(|event| event.notice.message.clone()))
                .map(|text| text.to_string()),
        });
    }
    Ok(found)
}
