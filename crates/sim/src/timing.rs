//! How long a pod takes to start and to stop, judged by its spec and by its workload's live pods.

use whatif_model::{Cluster, Owner, Phase, Pod, Probe, Seconds, keys};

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
    let times = members.take(PODS_TO_SAMPLE).filter_map(|member| time(&start.pods[member.pod]));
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
