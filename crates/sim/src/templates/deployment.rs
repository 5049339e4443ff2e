//! A Deployment's ReplicaSets.

use std::sync::Arc;

use whatif_model::{Cluster, ControllerSpec, Requirement, Sym, Workload, WorkloadKey, WorkloadKind, keys};

fn revision_of(set: &Workload) -> i64 {
    if let ControllerSpec::ReplicaSet { revision } = set.controller { revision } else { 0 }
}

/// Oldest first.
pub(crate) fn replica_sets(cluster: &Cluster, deployment: &Workload) -> Vec<Arc<Workload>> {
    let mut sets: Vec<_> = cluster.workloads.children(&deployment.key).cloned().collect();
    sets.sort_by_key(|set| (set.created, revision_of(set)));
    sets
}

/// The ReplicaSet that has the Deployment's present template.
pub(crate) fn current_replica_set(cluster: &Cluster, deployment: &Workload) -> Option<Arc<Workload>> {
    let mut sets = cluster.workloads.children(&deployment.key);
    match &deployment.revision {
        Some(hash) => sets.find(|set| set.template.labels.value(keys::TEMPLATE_HASH) == Some(hash)).cloned(),
        None => sets.max_by_key(|set| (revision_of(set), set.replicas() > 0, set.created)).cloned(),
    }
}

/// The ReplicaSet that the controller would make for the present template, with no replicas yet.
pub(crate) fn new_replica_set(cluster: &Cluster, deployment: &Workload) -> Workload {
    let hash = deployment.revision.clone().unwrap_or_else(|| Sym::new("new"));
    let key = WorkloadKey::new(
        deployment.key.namespace.clone(),
        WorkloadKind::ReplicaSet,
        format!("{}-{hash}", deployment.key.name),
    );
    let mut template = deployment.template.clone();
    template.labels = template.labels.with(keys::TEMPLATE_HASH, hash.clone());
    let revision =
        cluster.workloads.children(&deployment.key).map(|set| revision_of(set)).max().unwrap_or(0).saturating_add(1);
    Workload {
        owner: Some(deployment.key.clone()),
        replicas: Some(0),
        selector: deployment
            .selector
            .as_ref()
            .map(|selector| selector.and([Requirement::equals(keys::TEMPLATE_HASH, hash)])),
        fingerprint: deployment.fingerprint.clone(),
        min_ready: deployment.min_ready,
        ..Workload::new(key, template, ControllerSpec::ReplicaSet { revision })
    }
}
