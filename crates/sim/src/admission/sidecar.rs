//! The proxy that a mesh's webhook adds to a pod whose template, and whose live pods, do not show it.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{
    Cluster, Container, Pod, Quantity, Role, Selector, Shared, Sym, Timestamp, Unstructured, Warning, resource,
};

use super::Review;
use super::webhooks::webhooks;
use crate::mesh::{Marks, Mesh};

/// What the live pods of a namespace show of a mesh's injector.
#[derive(Clone)]
pub(super) struct Injected {
    since: Option<Timestamp>,
    /// A pod whose proxy has the usual size.
    like: Arc<Pod>,
}

pub(super) fn inject(review: &mut Review<'_>) {
    let (cluster, pod) = (review.cluster, review.pod);
    let Some(mesh) = Mesh::ALL.into_iter().find(|mesh| asks_for(cluster, pod, *mesh)) else {
        return;
    };
    if mesh.proxy_in(&review.spec).is_some() {
        return;
    }
    let workload = cluster.workloads.of_pod(pod);
    let live = &review.evidence.cluster;
    let injected =
        review.evidence.injected.get_or((pod.namespace().clone(), mesh), || injected(live, pod.namespace(), mesh));
    // A pod of its own that came after an injected one, and was not injected, shows an exception that labels do not.
    let is_exception = |own: &Pod| {
        mesh.proxy_in(&own.spec).is_none()
            && own.owner == pod.owner
            && asks_for(live, own, mesh)
            && injected.as_ref().and_then(|it| it.since).is_some_and(|since| own.created > Some(since))
    };
    let maker = pod.owner.clone().unwrap_or_else(|| workload.clone());
    let has_exception = || live.pods_of(&workload).iter().any(|id| is_exception(&live.pods[*id]));
    let is_installed = || webhooks(cluster).any(|hook| hook.name.contains(&mesh.name().to_lowercase()));
    if review.evidence.exempt.get_or((maker, mesh), has_exception) || (injected.is_none() && !is_installed()) {
        return;
    }
    let like = injected.as_ref().map(|it| &it.like);
    let is_added = |it: &&Container| mesh.adds(&it.name);
    let added = like
        .map_or_else(|| vec![usual_proxy(mesh)], |it| it.spec.containers.iter().filter(is_added).cloned().collect());
    review.spec.edit_containers(|containers| {
        containers.extend(added);
        containers.sort_by_key(|container| container.role == Role::Main);
    });
    let like = like.map(|pod| pod.key.clone());
    review.warnings.push(Warning::SidecarInjected { workload, container: mesh.container().into(), like });
}

/// Whether its labels and annotations, with its namespace's, ask for the mesh's proxy.
fn asks_for(cluster: &Cluster, pod: &Pod, mesh: Mesh) -> bool {
    cluster.namespaces.get(pod.namespace()).is_some_and(|namespace| {
        let marks = Marks { pod: &pod.annotations, namespace: Some(&namespace.annotations) };
        !pod.spec.host_network && mesh.injects(&pod.labels, &namespace.labels, &marks)
    })
}

/// From the pods of the input that have the proxy beside a server.
fn injected(cluster: &Cluster, namespace: &Sym, mesh: Mesh) -> Option<Injected> {
    let pods = cluster.pods.matching(namespace, &Selector::default()).map(|it| &cluster.pods[it.pod]);
    let has_server = |pod: &Pod| pod.spec.running_containers().any(|it| !Mesh::runs_in(it));
    let was_read = |pod: &Pod| pod.created.is_none_or(|created| created < cluster.provenance.now) || pod.is_healthy();
    let pods = pods.filter(|pod| mesh.proxy_in(&pod.spec).is_some() && has_server(pod) && was_read(pod)).collect_vec();
    // Annotations give a few pods a proxy of another size.
    let size = |pod: &Pod| mesh.proxy_in(&pod.spec).map(|proxy| proxy.requests.clone());
    let sizes = pods.iter().counts_by(|pod| size(pod));
    let like = pods.iter().max_by_key(|pod| (sizes[&size(pod)], pod.created, &pod.key))?;
    Some(Injected { since: pods.iter().filter_map(|it| it.created).min(), like: Arc::clone(like) })
}

/// As each mesh's chart has it by default.
fn usual_proxy(mesh: Mesh) -> Container {
    let amounts = |milli: i64, mebibytes: i64| {
        let all =
            [(resource::CPU, Quantity::from_milli(milli)), (resource::MEMORY, Quantity::from_units(mebibytes << 20))];
        all.into_iter().filter(|_| mesh == Mesh::Istio).collect()
    };
    let map = Unstructured::default();
    let context = map
        .with("allowPrivilegeEscalation", Unstructured::Bool(false))
        .with("runAsNonRoot", Unstructured::Bool(true))
        .with("readOnlyRootFilesystem", Unstructured::Bool(true))
        .with("capabilities", map.with("drop", Unstructured::List(Shared::new(vec!["ALL".into()]))));
    Container {
        name: mesh.container().into(),
        requests: amounts(100, 128),
        limits: amounts(2000, 1024),
        other: map.with("securityContext", context),
        ..Container::default()
    }
}
