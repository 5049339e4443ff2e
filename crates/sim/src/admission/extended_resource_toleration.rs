//! ExtendedResourceToleration: a pod that asks for `nvidia.com/gpu` tolerates the taint of that name.
//!
//! The plugin is off by default and no API shows it, so it applies only where a live pod bears its mark.

use itertools::Itertools;
use whatif_model::{Cluster, Effect, Pod, PodSpec, Sym, Toleration, Warning, keys, resource};

use super::Review;
use super::evidence::Sign;

pub(super) fn add(review: &mut Review<'_>) {
    let is_in_the_way = |name: &&Sym| {
        review.nodes_and_pods().0.taints().any(|(taint, nodes)| {
            (&taint.key, taint.effect) == (*name, Effect::NoSchedule)
                && !nodes.is_empty()
                && !taint.is_tolerated_by(&review.spec.tolerations)
        })
    };
    let names: Vec<Sym> = extended_resources(&review.spec).filter(is_in_the_way).sorted().dedup().cloned().collect();
    if names.is_empty() || review.is_copy {
        return;
    }
    let warning = match review.evidence.witness(Sign::AddedToleration, |pod| bears_mark(&review.evidence.cluster, pod))
    {
        Some(pod) => {
            let added = names.iter().map(|name| Toleration::of_key(name, Effect::NoSchedule));
            review.spec.edit_tolerations(|tolerations| tolerations.extend(added));
            Warning::TolerationAdded { resources: names, pod: pod.key.clone() }
        }
        None => Warning::TolerationNotAdded { resources: names },
    };
    review.warnings.push(warning);
}

fn extended_resources(spec: &PodSpec) -> impl Iterator<Item = &Sym> {
    spec.containers.iter().flat_map(|container| container.requests.names()).filter(|name| resource::is_extended(name))
}

/// The pod has the toleration, and not from its author: its template lacks it, or it follows the default ones.
fn bears_mark(cluster: &Cluster, pod: &Pod) -> bool {
    let tolerations = &pod.spec.tolerations;
    extended_resources(&pod.spec).any(|name| {
        let mark = Toleration::of_key(name, Effect::NoSchedule);
        let Some(position) = tolerations.iter().position(|toleration| *toleration == mark) else { return false };
        let is_default = |own: &Toleration| own.seconds.is_some() && own.key.as_deref() == Some(keys::UNREACHABLE);
        pod.spec.runtime_class.is_none()
            && match pod.owner.as_ref().and_then(|owner| cluster.workloads.get(owner)) {
                Some(workload) => !workload.template.spec.tolerations.contains(&mark),
                None => tolerations[..position].iter().any(is_default),
            }
    })
}
