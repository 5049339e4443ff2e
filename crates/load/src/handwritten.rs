//! Fills in what a dump that was written by hand leaves out, and no API server would.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use whatif_model::{Object, Owner, Phase, Pod, Sym, Workload, WorkloadKey, WorkloadKind, keys};

/// Whether the pod has a node, and nothing in its status says how it is doing there.
pub(crate) fn is_unreported(pod: &Pod, json: &[u8]) -> bool {
    if pod.ready || pod.node.is_none() || pod.waiting().is_some() || pod.is_finished() {
        return false;
    }
    let object: Value = serde_json::from_slice(json).unwrap_or_default();
    let status = &object["status"];
    let list = |field: &str| status[field].as_array().map_or(&[][..], Vec::as_slice);
    status["phase"].as_str().is_none_or(|phase| phase == "Running")
        && list("conditions").is_empty()
        && list("containerStatuses").iter().all(|container| container["ready"] != false)
}

pub(crate) fn make_ready(object: &mut Object) {
    if let Object::Pod(pod) = object {
        let pod = Arc::make_mut(pod);
        (pod.phase, pod.ready) = (Phase::Running, true);
    }
}

/// A pod that names a Deployment as its controller gets the ReplicaSet that would stand between them.
pub(crate) fn insert_replica_set(object: &mut Object) {
    let Object::Pod(pod) = object else { return };
    let Some(deployment) = pod.owner.clone().filter(|owner| owner.kind == WorkloadKind::Deployment) else { return };
    let pod = Arc::make_mut(pod);
    let hash = pod.labels.value(keys::TEMPLATE_HASH).cloned().unwrap_or_else(|| Sym::new("current"));
    let name = format!("{}-{hash}", deployment.name);
    pod.owner = Some(WorkloadKey::new(deployment.namespace.clone(), WorkloadKind::ReplicaSet, name));
    pod.labels = pod.labels.with(keys::TEMPLATE_HASH, hash);
}

fn is_stub(workload: &Workload) -> bool {
    workload.replicas.is_none()
        && workload.template.spec.containers.is_empty()
        && !matches!(workload.key.kind, WorkloadKind::DaemonSet | WorkloadKind::CronJob)
}

/// A controller with no spec is only a link in a chain of owners. The default of 1 replica would delete its other pods.
pub(crate) fn size_stubs<'a>(objects: impl Iterator<Item = &'a mut Object>) {
    let (mut stubs, mut others, mut pods) = (Vec::new(), Vec::new(), Vec::new());
    for object in objects {
        match object {
            Object::Pod(pod) => pods.push(&**pod),
            Object::Workload(workload) => match is_stub(workload) {
                true => stubs.push(workload),
                false => others.push(&*workload),
            },
            _ => {}
        }
    }
    if stubs.is_empty() {
        return;
    }
    let workloads = stubs.iter().map(|stub| &**stub).chain(others);
    let parents: FxHashMap<Owner, Owner> =
        workloads.filter_map(|workload| Some((workload.key.clone(), workload.owner.clone()?))).collect();
    let mut sizes: FxHashMap<&Owner, u32> = FxHashMap::default();
    for pod in pods.into_iter().filter(|pod| pod.is_active()) {
        let Some(owner) = &pod.owner else { continue };
        [owner].into_iter().chain(parents.get(owner)).for_each(|owner| *sizes.entry(owner).or_default() += 1);
    }
    for stub in stubs {
        Arc::make_mut(stub).replicas = sizes.get(&stub.key).copied();
    }
}
