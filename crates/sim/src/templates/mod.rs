//! What a workload's next pod looks like, and how many it wants. Nothing here needs a running world.

mod assumed;
mod daemon_set;
mod deployment;
mod injection;

pub(crate) use assumed::{assume_missing, from_pods};
pub(crate) use daemon_set::tolerations as daemon_tolerations;
pub use daemon_set::{daemon_nodes, daemon_pod};
pub(crate) use daemon_set::{pin, tolerable_nodes};
pub(crate) use deployment::{current_replica_set, new_replica_set, replica_sets};
use whatif_model::{
    Cluster, ControllerSpec, Job, Key, Owner, Pod, PodEntry, PodTemplate, PodVolume, StatefulSet, VolumeSource,
    Workload, WorkloadKind, edit, keys,
};

/// The controller's template with its revision label, and whatever its live pods in `cluster` show was injected.
pub fn effective(cluster: &Cluster, controller: &Workload) -> PodTemplate {
    let mut template = controller.template.clone();
    if let Some(revision) = controller.revision.clone().filter(|_| controller.key.kind != WorkloadKind::Deployment) {
        template.labels = template.labels.with(keys::REVISION_HASH, revision);
    }
    if !controller.assumed {
        injection::carry_over(cluster, controller, &mut template);
    }
    template
}

/// Whether the pod has the controller's revision. Where that is not known, every pod does.
pub(crate) fn is_current(controller: &Workload, pod: &Pod) -> bool {
    controller.revision.as_ref().is_none_or(|revision| pod.labels.value(keys::REVISION_HASH) == Some(revision))
}

/// A template that makes the same pod again, somewhere else.
pub fn copy_of(pod: &Pod) -> PodTemplate {
    let mut spec = pod.spec.clone();
    if pod.is_daemon() {
        edit(&mut spec, |spec| spec.edit_placement(|placement| placement.required_nodes = None));
    }
    let labels = if pod.is_owned_by(&WorkloadKind::StatefulSet) {
        pod.labels.without(keys::STATEFUL_POD_NAME).without(keys::POD_INDEX)
    } else {
        pod.labels.clone()
    };
    PodTemplate { labels, annotations: pod.annotations.clone(), finalizers: pod.finalizers.clone(), node: None, spec }
}

/// The controller that would make the workload's next pod. What is needed but missing is added to `cluster`, so pass
/// a fork. `None` for a pod that has no controller, and for a workload with neither a template nor a pod.
pub fn pod_maker(cluster: &mut Cluster, workload: &Owner) -> Option<Workload> {
    if cluster.workloads.get(workload).is_none_or(|known| known.key.kind == WorkloadKind::Deployment) {
        assume_missing(cluster);
    }
    let Some(found) = cluster.workloads.get(workload).cloned() else {
        // A custom resource makes pods through its largest child, or by itself.
        let child =
            cluster.workloads.children(workload).max_by_key(|child| child.replicas()).map(|child| child.key.clone());
        return match child {
            Some(child) if child != *workload => pod_maker(cluster, &child),
            _ => from_pods(cluster, workload),
        };
    };
    if found.key.kind != WorkloadKind::Deployment {
        return Some(Workload::clone(&found));
    }
    Some(current_replica_set(cluster, &found).map(|set| Workload::clone(&set)).unwrap_or_else(|| {
        let set = new_replica_set(cluster, &found);
        cluster.put(set.clone());
        set
    }))
}

/// The pod that `maker` would create next, before admission. For a DaemonSet use [`daemon_pod`].
pub fn next_pod(cluster: &Cluster, maker: &Workload) -> Pod {
    let template = effective(cluster, maker);
    let ControllerSpec::StatefulSet(spec) = &maker.controller else {
        let key = Key::new(maker.key.namespace.clone(), format!("{}-new", maker.key.name));
        return Pod::from_template(key, Some(maker.key.clone()), &template);
    };
    let highest = cluster.pods.owned_by(&maker.key).iter().filter_map(|member| member.ordinal()).max();
    stateful_pod(maker, spec, &template, highest.map_or(spec.first_ordinal, |ordinal| ordinal.saturating_add(1)))
}

/// The pod with this ordinal: its name, its identity labels and its own claims.
pub(crate) fn stateful_pod(set: &Workload, spec: &StatefulSet, template: &PodTemplate, ordinal: u32) -> Pod {
    let key = Key::new(set.key.namespace.clone(), format!("{}-{ordinal}", set.key.name));
    let mut pod = Pod::from_template(key, Some(set.key.clone()), template);
    pod.labels =
        pod.labels.with(keys::STATEFUL_POD_NAME, pod.key.name.clone()).with(keys::POD_INDEX, ordinal.to_string());
    if !spec.claim_templates.is_empty() {
        edit(&mut pod.spec, |pod_spec| {
            pod_spec.volumes.retain(|volume| spec.claim_templates.iter().all(|claim| claim.name != volume.name));
            let claims = spec.claim_templates.iter().map(|claim| PodVolume {
                name: claim.name.clone(),
                source: VolumeSource::Claim(format!("{}-{}", claim.name, pod.key.name).into()),
            });
            pod_spec.volumes.splice(0..0, claims);
        });
    }
    pod
}

/// How many pods a Job wants running, given that `active` are.
pub(crate) fn wanted_by_job(workload: &Workload, job: &Job, active: u32) -> u32 {
    match job.completions {
        _ if job.suspended || job.finished => 0,
        Some(completions) => completions.saturating_sub(job.succeeded).min(workload.replicas()),
        // A work queue is empty once any pod has succeeded.
        None if job.succeeded > 0 => active,
        None => workload.replicas(),
    }
}

pub(crate) fn active_pods(cluster: &Cluster, controller: &Owner) -> Vec<PodEntry> {
    cluster.pods.owned_by(controller).iter().copied().filter(|member| member.is_active()).collect()
}
