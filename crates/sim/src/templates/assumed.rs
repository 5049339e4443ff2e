//! Controllers that the input does not show, made up from their pods.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{
    ClaimTemplate, Cluster, ControllerSpec, IntOrPercent, Job, Kind, Owner, Pod, Selector, StatefulSet, Strategy,
    VolumeSource, Workload, WorkloadKey, WorkloadKind, implied_deployment, keys,
};

use super::{active_pods, copy_of};

const DEFAULT_BACKOFF_LIMIT: u32 = 6;

/// Makes up, from its pods, each missing controller of a built-in kind.
pub(crate) fn assume_missing(cluster: &mut Cluster) {
    let missing = cluster.absent_controllers().filter(|owner| Kind::of_workload(&owner.kind).is_some());
    let made: Vec<Workload> = missing.sorted().filter_map(|owner| from_pods(cluster, owner)).collect();
    let mut parents: Vec<Owner> = made.iter().filter_map(|set| set.owner.clone()).collect();
    made.into_iter().for_each(|workload| cluster.put(workload));

    // A ReplicaSet that was dumped can lack its Deployment too.
    parents.extend(cluster.absent_controllers().filter(|owner| owner.kind == WorkloadKind::Deployment).cloned());
    parents.iter().sorted().dedup().for_each(|parent| complete_deployment(cluster, parent));
}

pub(crate) fn from_pods(cluster: &Cluster, owner: &Owner) -> Option<Workload> {
    let active = active_pods(cluster, owner);
    let pods = || active.iter().map(|member| &cluster.pods[member.pod]);
    let sample = pods().max_by_key(|pod| (pod.ready, pod.created, std::cmp::Reverse(&pod.key)))?;
    let mut replicas = active.len() as u32;
    let ordinals = || active.iter().filter_map(|member| member.ordinal()).minmax().into_option();
    let controller = match owner.kind {
        WorkloadKind::StatefulSet if let Some((first, last)) = ordinals() => {
            replicas = (last - first).saturating_add(1);
            ControllerSpec::StatefulSet(StatefulSet {
                first_ordinal: first,
                claim_templates: claim_templates(sample),
                ..StatefulSet::default()
            })
        }
        WorkloadKind::DaemonSet => ControllerSpec::DaemonSet { strategy: Strategy::OnDelete },
        WorkloadKind::Job => ControllerSpec::Job(Job { backoff_limit: DEFAULT_BACKOFF_LIMIT, ..Job::default() }),
        _ => ControllerSpec::ReplicaSet { revision: 0 },
    };
    let template = copy_of(sample);
    Some(Workload {
        owner: implied_deployment(sample, owner).or_else(|| selecting_deployment(cluster, sample, owner)),
        created: pods().filter_map(|pod| pod.created).min(),
        replicas: Some(replicas),
        selector: Some(Selector::of_labels(&template.labels.without(keys::REVISION_HASH))),
        assumed: true,
        ..Workload::new(owner.clone(), template, controller)
    })
}

/// For pods without the usual hash label: the Deployment that their ReplicaSet is named after, if it selects them.
fn selecting_deployment(cluster: &Cluster, pod: &Pod, set: &Owner) -> Option<Owner> {
    let stem = set.name.rsplit_once('-').map(|(stem, _)| stem);
    let names = stem.into_iter().chain([set.name.as_str()]).filter(|_| set.kind == WorkloadKind::ReplicaSet);
    names.map(|name| WorkloadKey::new(set.namespace.clone(), WorkloadKind::Deployment, name)).find(|key| {
        let selector = cluster.workloads.get(key).and_then(|deployment| deployment.selector.as_ref());
        selector.is_some_and(|selector| selector.matches(&pod.labels))
    })
}

/// A StatefulSet names a pod's own claims `<volume>-<pod>`.
fn claim_templates(pod: &Pod) -> Vec<ClaimTemplate> {
    let is_own = |volume: &&whatif_model::PodVolume| matches!(&volume.source, VolumeSource::Claim(claim) if **claim == *format!("{}-{}", volume.name, pod.key.name));
    pod.spec
        .volumes
        .iter()
        .filter(is_own)
        .map(|volume| ClaimTemplate { name: volume.name.clone(), ..ClaimTemplate::default() })
        .collect()
}

fn complete_deployment(cluster: &mut Cluster, key: &Owner) {
    let sets: Vec<Arc<Workload>> = cluster.workloads.children(key).cloned().collect();
    match (cluster.workloads.get(key).cloned(), sets.as_slice()) {
        // With one ReplicaSet there is no rollout, so its template and size are the Deployment's.
        (Some(deployment), [set]) if set.assumed => {
            let mut template = deployment.template.clone();
            template.labels = template.labels.merged(&set.template.labels);
            cluster.put(Workload {
                template,
                replicas: deployment.replicas,
                min_ready: deployment.min_ready,
                failure: deployment.failure.clone(),
                assumed: false,
                ..Workload::clone(set)
            });
        }
        (Some(_), _) => {}
        (None, _) => {
            let Some(newest) = sets.iter().max_by_key(|set| (set.replicas() > 0, set.created)) else { return };
            let mut template = newest.template.clone();
            template.labels = template.labels.without(keys::TEMPLATE_HASH);
            let strategy =
                Strategy::Rolling { max_surge: IntOrPercent::Percent(25), max_unavailable: IntOrPercent::Percent(25) };
            cluster.put(Workload {
                replicas: Some(sets.iter().map(|set| set.replicas()).fold(0, u32::saturating_add)),
                selector: Some(Selector::of_labels(&template.labels)),
                assumed: true,
                ..Workload::new(key.clone(), template, ControllerSpec::Deployment { strategy, paused: false })
            });
        }
    }
}
