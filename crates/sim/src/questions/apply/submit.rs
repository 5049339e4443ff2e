//! Requests to the API server that come from a manifest.

use std::sync::Arc;

use whatif_model::{
    ControllerSpec, Edit, Key, Kind, Object, Owner, PersistentVolumeClaim, Pod, PodDisruptionBudget,
    PodDisruptionBudgetStatus, StorageObject, Workload, WorkloadKey, WorkloadKind,
};

use crate::trace::Departure;
use crate::{Stall, World, storage};

const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";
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

impl World {
    /// Nothing reacts until the world runs, so the objects of one render all arrive together.
    pub fn submit(&mut self, edit: Edit) -> Submitted {
        match edit {
            Edit::Ignored => Submitted::Ignored,
            Edit::Refused(why) => Submitted::Refused(why),
            Edit::Delete(kind, key) => self.delete(kind, &key),
            Edit::Recreate(object) => {
                let (kind, key) = object.identity();
                self.delete(kind, &key);
                self.cluster
                    .pods
                    .id(&key)
                    .filter(|_| kind == Kind::Pod)
                    .into_iter()
                    .for_each(|pod| self.remove_pod(pod));
                self.store(object, false)
            }
            Edit::Put { object, same_program } => self.store(object, same_program),
        }
    }

    /// As `kubectl rollout restart` does.
    pub fn restart(&mut self, workload: &Owner) -> Submitted {
        let refused = |why: &str| Submitted::Refused(why.to_owned());
        let Some(mut workload) = self.cluster.workloads.get(workload).map(|live| Workload::clone(live)) else {
            return refused(NOT_RESTARTABLE);
        };
        match workload.controller {
            ControllerSpec::Deployment { paused: true, .. } => return refused("can't restart a paused Deployment"),
            ControllerSpec::Deployment { .. } | ControllerSpec::StatefulSet(_) | ControllerSpec::DaemonSet { .. } => {}
            _ => return refused(NOT_RESTARTABLE),
        }
        if workload.assumed {
            self.note_assumed(&workload.key);
            workload.assumed = false;
            if let ControllerSpec::DaemonSet { strategy } = &mut workload.controller {
                use whatif_model::IntOrPercent::Count;
                *strategy = whatif_model::Strategy::Rolling { max_surge: Count(0), max_unavailable: Count(1) };
            }
        }
        // If this same apply has changed the template, the live pods say nothing of the new ones.
        let same_program =
            self.start.workloads.get(&workload.key).is_some_and(|live| live.revision == workload.revision);
        workload.template.annotations = workload.template.annotations.with(RESTARTED_AT, self.now().to_string());
        workload.revision =
            Some(format!("r{:x}{:x}", self.now(), self.cluster.workloads.family(&workload.key).len()).into());
        self.store_workload(Arc::new(workload), same_program)
    }

    fn store(&mut self, object: Object, same_program: bool) -> Submitted {
        let cluster = &self.cluster;
        let state = |is_same: Option<bool>| match is_same {
            None => Submitted::Created,
            Some(true) => Submitted::Unchanged,
            Some(false) => Submitted::Configured,
        };
        let submitted = match &object {
            Object::Workload(workload) => return self.store_workload(workload.clone(), same_program),
            Object::Pod(pod) if cluster.pods.named(&pod.key).is_none() => return self.store_pod(Pod::clone(pod)),
            Object::Storage(StorageObject::PersistentVolumeClaim(claim))
                if !cluster.storage.claims.contains(&claim.key) =>
            {
                let created = storage::submit_claim(&mut self.cluster, PersistentVolumeClaim::clone(claim));
                self.queue.room_changed();
                return created
                    .map(|assumed| self.warn(assumed))
                    .map_or_else(Submitted::Refused, |()| Submitted::Created);
            }
            Object::Storage(StorageObject::PersistentVolumeClaim(_)) => return Submitted::Unchanged,
            Object::Storage(object) => {
                storage::bring_along(&mut self.cluster, object.clone());
                self.queue.room_changed();
                return Submitted::Configured;
            }
            Object::PodDisruptionBudget(budget) => {
                match state(cluster.budgets.get(&budget.key).map(|live| live == budget)) {
                    Submitted::Unchanged => Submitted::Unchanged,
                    submitted => {
                        self.put(self.with_status(budget));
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
            self.put(object);
        }
        submitted
    }

    /// Preemption goes by a budget's status, which the disruption controller writes at once.
    fn with_status(&self, budget: &PodDisruptionBudget) -> PodDisruptionBudget {
        let pdb_status = self.disruption_status(budget);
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

    fn store_workload(&mut self, workload: Arc<Workload>, same_program: bool) -> Submitted {
        let submitted = match self.cluster.workloads.get(&workload.key) {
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
        self.update_workload(workload);
        if submitted == Submitted::NewRevision && self.crashes_at_start(&key) {
            if same_program {
                self.never_ready(&key);
            } else {
                self.warn([whatif_model::Warning::AssumedCured { workload: key.clone() }]);
            }
        }
        submitted
    }

    fn store_pod(&mut self, pod: Pod) -> Submitted {
        let workload = self.cluster.workloads.of_pod(&pod);
        match self.create_pod(pod, &[]) {
            Ok(_) => {
                self.controllers.add_goal(workload);
                Submitted::Created
            }
            Err(Stall::Refused(refusal)) => Submitted::Refused(refusal.why),
            Err(Stall::ClaimRefused(why)) => Submitted::Refused(why),
            Err(_) => Submitted::Refused("a fail-closed webhook has no Ready pod".to_owned()),
        }
    }

    fn delete(&mut self, kind: Kind, key: &Key) -> Submitted {
        let workload = kind.as_workload().or((kind == Kind::Pod).then_some(WorkloadKind::Pod));
        let workload = workload.map(|kind| WorkloadKey::new(key.namespace.clone(), kind, key.name.clone()));
        let pods = workload.iter().flat_map(|workload| self.cluster.pods_of(workload)).collect::<Vec<_>>();
        let exists = match kind {
            Kind::Node => self.cluster.nodes.id(&key.name).map(|node| self.remove_node(node)).is_some(),
            Kind::PodDisruptionBudget => self.cluster.budgets.contains(key),
            Kind::ResourceQuota => self.cluster.quotas.contains(key),
            _ => workload.as_ref().is_none_or(|it| !pods.is_empty() || self.cluster.workloads.get(it).is_some()),
        };
        if !exists {
            return Submitted::Refused("the cluster has no such object to delete".to_owned());
        }
        for member in workload.iter().flat_map(|workload| self.cluster.workloads.family(workload)).collect::<Vec<_>>() {
            Kind::of_workload(&member.kind)
                .into_iter()
                .for_each(|kind| self.cluster.remove(kind, &key.sibling(member.name.clone())));
        }
        pods.into_iter().for_each(|pod| self.delete_pod(pod, Departure::Retired, None));
        if workload.is_none() {
            self.cluster.remove(kind, key);
        }
        self.queue.room_changed();
        self.controllers.retry_refused(None);
        Submitted::Deleted
    }
}
