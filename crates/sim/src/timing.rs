//! How long a pod takes to start and to stop, judged by its spec and by its workload's live pods.

use whatif_model::{Cluster, ControllerSpec, Owner, Phase, Pod, Probe, Seconds, Timestamp, WorkloadKind, keys};

/// From the stop signal to the exit of a process that does not say how long it needs.
const EXIT_TIME: Seconds = 5;
/// From a node being chosen to the containers running, when no live pod shows it.
pub(crate) const LAUNCH_TIME: Seconds = 2;
/// A pod that took longer than this to turn Ready has flapped since it started, and one still not started is stuck.
pub(crate) const MAX_START: Seconds = 15 * 60;
const PODS_TO_SAMPLE: usize = 15;

/// How long a deleted pod holds its room: its longest preStop hook, then a prompt exit, within the grace period.
pub fn stop_time(pod: &Pod, grace: Seconds) -> Seconds {
    let hooks = pod.spec.running_containers().filter_map(|container| container.pre_stop);
    let longest = hooks.map(|hook| hook.seconds().unwrap_or(grace)).max().unwrap_or(0);
    longest.saturating_add(EXIT_TIME).min(grace).max(1)
}

pub(crate) fn is_launching(pod: &Pod) -> bool {
    let is_ordinary = |reason: &str| matches!(reason, "ContainerCreating" | "PodInitializing");
    pod.phase == Phase::Pending && pod.waiting().is_none_or(|(_, notice)| is_ordinary(&notice.reason))
}

/// Whether pods of the same template have had their chance on healthy nodes, and none is Ready.
pub(crate) fn template_fails(start: &Cluster, owner: &Owner, new: &Pod) -> bool {
    let is_alike = |pod: &Pod| pod.labels.value(keys::REVISION_HASH) == new.labels.value(keys::REVISION_HASH);
    let members = start.pods.owned_by(owner).iter().filter(|member| member.is_active());
    let tried =
        members.filter(|member| member.node.and_then(|node| start.nodes.get(node)).is_some_and(|node| node.is_ready()));
    let mut tried =
        tried.map(|member| &start.pods[member.pod]).filter(|pod| is_alike(pod) && !is_launching(pod)).peekable();
    tried.peek().is_some() && tried.all(|pod| !pod.ready)
}

/// The median time from getting a node to turning Ready, among the workload's live pods.
pub(crate) fn observed_time(start: &Cluster, new: &Pod) -> Option<Seconds> {
    let controllers = start.workloads.family(&start.workloads.of_pod(new));
    let members = controllers.iter().flat_map(|owner| start.pods.owned_by(owner)).filter(|member| member.is_healthy());
    let time = |pod: &Pod| pod.ready_changed?.checked_sub(pod.scheduled.or(pod.started)?).filter(|_| pod.restarts == 0);
    let times = start.sample(members, PODS_TO_SAMPLE).into_iter().filter_map(|pod| time(pod));
    let mut times: Vec<Seconds> = times.filter(|seconds| (0..=MAX_START).contains(seconds)).collect();
    times.sort_unstable();
    times.get(times.len() / 2).map(|median| (*median).max(1))
}

pub(crate) fn time_by_probes(pod: &Pod) -> Seconds {
    let passes =
        |probe: Probe| probe.initial_delay.saturating_add(probe.period.saturating_mul(probe.success_threshold - 1));
    let probes =
        pod.spec.running_containers().flat_map(|container| [container.startup_probe, container.readiness_probe]);
    LAUNCH_TIME.saturating_add(probes.flatten().map(passes).max().unwrap_or(0))
}

/// When a Job's running pod would end by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobEnd {
    pub at: Timestamp,
    /// `activeDeadlineSeconds` stops it. Otherwise it takes as long as the longest earlier run.
    pub is_deadline: bool,
}

/// `None` if it has no deadline, and has already run for longer than any earlier run did.
pub(crate) fn job_end(start: &Cluster, pod: &Pod, now: Timestamp) -> Option<JobEnd> {
    let workload = start.workloads.get(pod.owner.as_ref().filter(|owner| owner.kind == WorkloadKind::Job)?)?;
    let ControllerSpec::Job(job) = &workload.controller else { return None };
    let family = start.workloads.family(&start.workloads.top(&workload.key));
    let of_pods = family.iter().flat_map(|job| start.pods.resolve(start.pods.owned_by(job)));
    // A pod stops being Ready when it completes.
    let of_pods = of_pods
        .filter(|(_, pod)| pod.phase == Phase::Succeeded)
        .filter_map(|(_, pod)| pod.ready_changed?.checked_sub(pod.started?));
    let of_jobs = family.iter().filter_map(|job| match &start.workloads.get(job)?.controller {
        ControllerSpec::Job(job) => job.completed?.checked_sub(job.started?),
        _ => None,
    });
    let usual = of_pods.max().filter(|seconds| *seconds > 0).or(of_jobs.max());
    let usual = pod.started.zip(usual).map(|(started, seconds)| started.saturating_add(seconds)).filter(|at| *at > now);
    let deadlines = [job.started.zip(job.deadline), pod.started.zip(pod.spec.active_deadline)];
    let deadline =
        deadlines.into_iter().flatten().map(|(since, seconds)| since.saturating_add(seconds).max(now + 1)).min();
    [(usual, false), (deadline, true)]
        .into_iter()
        .filter_map(|(at, is_deadline)| Some(JobEnd { at: at?, is_deadline }))
        .min()
}
