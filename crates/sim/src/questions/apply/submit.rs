//! Requests to the API server that come from a manifest.

use std::sync::Arc;

use whatif_model::{
    ControllerSpec, Edit, Key, Kind, Object, Owner, PersistentVolumeClaim, Pod, PodDisruptionBudget,
    PodDisruptionBudgetStatus, Workload,
};

use crate::controllers::kubelet::never_ready;
use crate::controllers::workloads::note_assumed;
use crate::kernel::WatchEvent;
use crate::timing::template_fails;
use crate::trace::Departure;
use crate::{Stall, World, storage, templates};

const NOT_RESTARTABLE: &str = "only a Deployment, a StatefulSet or a DaemonSet can be restarted";

/// What the API server made of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Submitted {
    Created,
    /// A workload's template changed.
    NewRevision,
    Configured,
    /// In all that is simulated.
    Unchanged,
    Deleted,
    Ignored,
    Refused(String),
}

/// Nothing reacts until the world runs, so the objects of one render all arrive together.
pub fn submit(world: &mut World, edit: Edit) -> Submitted {
    match edit {
        Edit::Ignored => Submitted::Ignored,
        Edit::Refused(why) => Submitted::Refused(why),
        Edit::Delete(kind, key) => delete(world, kind, &key),
        Edit::Recreate(object) => {
            let (kind, key) = object.identity();
            delete(world, kind, &key);
            world.cluster.pods.id(&key).filter(|_| kind == Kind::Pod).into_iter().for_each(|pod| world.remove_pod(pod));
            store(world, object, false)
        }
        Edit::Put { object, same_program } => store(world, object, same_program),
    }
}

/// As `kubectl rollout restart` does.
pub fn restart(world: &mut World, workload: &Owner) -> Submitted {
    let refused = |why: &str| Submitted::Refused(why.to_owned());
    let Some(mut workload) = world.cluster.workloads.get(workload).map(|live| Workload::clone(live)) else {
        return refused(NOT_RESTARTABLE);
    };
    match workload.controller {
        ControllerSpec::Deployment { paused: true, .. } => return refused("can't restart a paused Deployment"),
        ControllerSpec::Deployment { .. } | ControllerSpec::StatefulSet(_) | ControllerSpec::DaemonSet { .. } => {}
        _ => return refused(NOT_RESTARTABLE),
    }
    if workload.assumed {
        note_assumed(world, &workload.key);
        workload.assumed = false;
        if let ControllerSpec::DaemonSet { strategy } = &mut workload.controller {
            use whatif_model::IntOrPercent::Count;
            *strategy = whatif_model::Strategy::Rolling { max_surge: Count(0), max_unavailable: Count(1) };
        }
    }
    // If this same apply has changed the template, the live pods say nothing of the new ones.
    let same_program = world.start.workloads.get(&workload.key).is_some_and(|live| live.revision == workload.revision);
    workload.template.annotations =
        workload.template.annotations.with(whatif_model::keys::RESTARTED_AT, world.now().to_string());
    workload.revision =
        Some(format!("r{:x}{:x}", world.now(), world.cluster.workloads.family(&workload.key).len()).into());
    store_workload(world, Arc::new(workload), same_program)
}

/// Whether [`submit`] tells a new object of this kind from a changed one, and that from one that stays the same.
pub fn is_compared(kind: Kind) -> bool {
    use Kind::*;
    kind.as_workload().is_some()
        || matches!(
            kind,
            Pod | Node | PodDisruptionBudget | ResourceQuota | HorizontalPodAutoscaler | Namespace | PriorityClass
        )
        || matches!(kind, LimitRange | Service | Ingress | Gateway | HttpRoute | GrpcRoute | TcpRoute | TlsRoute)
}

fn store(world: &mut World, object: Object, same_program: bool) -> Submitted {
    let cluster = &world.cluster;
    let state = |is_same: Option<bool>| match is_same {
        None => Submitted::Created,
        Some(true) => Submitted::Unchanged,
        Some(false) => Submitted::Configured,
    };
    let submitted = match &object {
        Object::Workload(workload) => return store_workload(world, workload.clone(), same_program),
        Object::Pod(pod) if cluster.pods.named(&pod.key).is_none() => return store_pod(world, Pod::clone(pod)),
        Object::PersistentVolumeClaim(claim) if !cluster.storage.claims.contains(&claim.key) => {
            let created = storage::submit_claim(&mut world.cluster, PersistentVolumeClaim::clone(claim));
            world.publish(WatchEvent::Object);
            return created.map(|assumed| world.warn(assumed)).map_or_else(Submitted::Refused, |()| Submitted::Created);
        }
        Object::PersistentVolumeClaim(_) => return Submitted::Unchanged,
        object if storage::is_storage(object) => {
            storage::bring_along(&mut world.cluster, object.clone());
            world.publish(WatchEvent::Object);
            return Submitted::Configured;
        }
        Object::PodDisruptionBudget(budget) => {
            match state(cluster.budgets.get(&budget.key).map(|live| live == budget)) {
                Submitted::Unchanged => Submitted::Unchanged,
                submitted => {
                    world.put(with_status(world, budget));
                    return submitted;
                }
            }
        }
        Object::Pod(pod) => state(cluster.pods.named(&pod.key).map(|live| live == pod)),
        Object::Node(node) => state(cluster.nodes.named(&node.name).map(|live| live == node)),
        Object::ResourceQuota(quota) => state(cluster.quotas.get(&quota.key).map(|live| live == quota)),
        Object::Service(service) => state(cluster.services.get(&service.key).map(|live| live == service)),
        Object::Route(it) => state(cluster.routes.get(&(it.kind, it.key.clone())).map(|live| live == it)),
        Object::HorizontalPodAutoscaler(it) => state(cluster.autoscalers.get(&it.key).map(|live| live == it)),
        Object::Namespace(it) => state(cluster.namespaces.get(&it.name).map(|live| live == it)),
        Object::PriorityClass(it) => state(cluster.priority_classes.get(&it.name).map(|live| live == it)),
        Object::LimitRange(it) => state(cluster.limit_ranges.get(&it.key).map(|live| live == it)),
        _ => Submitted::Configured,
    };
    if submitted != Submitted::Unchanged {
        world.put(object);
    }
    submitted
}

/// Preemption goes by a budget's status, which the disruption controller writes at once.
fn with_status(world: &World, budget: &PodDisruptionBudget) -> PodDisruptionBudget {
    let pdb_status = world.disruption_status(budget);
    let status = PodDisruptionBudgetStatus {
        expected_pods: pdb_status.expected,
        current_healthy: pdb_status.healthy,
        desired_healthy: pdb_status.desired,
        disruptions_allowed: pdb_status.allowed,
        ..PodDisruptionBudgetStatus::default()
    };
    let status = if pdb_status.estimated { budget.status.clone() } else { Some(status) };
    PodDisruptionBudget { status, ..budget.clone() }
}

fn store_workload(world: &mut World, workload: Arc<Workload>, same_program: bool) -> Submitted {
    let submitted = match world.cluster.workloads.get(&workload.key) {
        None => Submitted::Created,
        Some(live) if live.revision != workload.revision => Submitted::NewRevision,
        Some(live)
            if (live.replicas(), &live.controller, live.min_ready)
                == (workload.replicas(), &workload.controller, workload.min_ready) =>
        {
            Submitted::Unchanged
        }
        Some(_) => Submitted::Configured,
    };
    let key = workload.key.clone();
    world.update_workload(workload);
    if submitted == Submitted::NewRevision && crashes_at_start(world, &key) {
        if same_program {
            never_ready(world, &key);
        } else {
            world.warn([whatif_model::Warning::AssumedCured { workload: key }]);
        }
    }
    submitted
}

fn store_pod(world: &mut World, pod: Pod) -> Submitted {
    let workload = world.cluster.workloads.of_pod(&pod);
    match world.create_pod(pod) {
        Ok(_) => {
            world.status.goals.insert(workload);
            Submitted::Created
        }
        Err(Stall::Refused(refusal)) => Submitted::Refused(refusal.why),
        Err(Stall::ClaimRefused(why)) => Submitted::Refused(why),
        Err(_) => Submitted::Refused("a fail-closed webhook has no Ready pod".to_owned()),
    }
}

fn delete(world: &mut World, kind: Kind, key: &Key) -> Submitted {
    let workload = kind.workload_named(key);
    let pods = workload.iter().flat_map(|workload| world.cluster.pods_of(workload)).collect::<Vec<_>>();
    let exists = match kind {
        Kind::Node => world.cluster.nodes.id(&key.name).map(|node| world.remove_node(node)).is_some(),
        Kind::PodDisruptionBudget => world.cluster.budgets.contains(key),
        Kind::ResourceQuota => world.cluster.quotas.contains(key),
        // It may have gone with its node, earlier in the same change.
        Kind::Pod if world.start.pods.id(key).is_some() => true,
        _ => workload.as_ref().is_none_or(|it| !pods.is_empty() || world.cluster.workloads.get(it).is_some()),
    };
    if !exists {
        return Submitted::Refused("the cluster has no such object to delete".to_owned());
    }
    for member in workload.iter().flat_map(|workload| world.cluster.workloads.family(workload)).collect::<Vec<_>>() {
        Kind::of_workload(&member.kind)
            .into_iter()
            .for_each(|kind| world.cluster.remove(kind, &key.sibling(member.name.clone())));
    }
    pods.into_iter().for_each(|pod| world.delete_pod(pod, Departure::Retired, None));
    if workload.is_none() {
        world.cluster.remove(kind, key);
    }
    world.publish(WatchEvent::Object);
    Submitted::Deleted
}

/// Whether the pods of the workload's template ran at the start, and none was Ready.
fn crashes_at_start(world: &World, workload: &Owner) -> bool {
    let Some(live) = world.start.workloads.get(workload) else { return false };
    let maker = templates::current_replica_set(&world.start, live).unwrap_or_else(|| live.clone());
    let mut pods = world.start.pods.resolve(world.start.pods.owned_by(&maker.key));
    pods.find(|(_, pod)| templates::is_current(&maker, pod))
        .is_some_and(|(_, pod)| template_fails(&world.start, &maker.key, pod))
}
