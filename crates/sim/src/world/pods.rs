//! The API server's side of a pod's life. Every change to a pod passes through here, and so reaches the trace.

use std::sync::Arc;

use whatif_model::{ClaimTemplate, Kind, Pod, PodId, Seconds, Warning};

use super::World;
use crate::controllers::Stall;
use crate::trace::{Change, Departure, Event};
use crate::{admission, devices, storage};

impl World {
    /// Admits and stores a new pod. `claims` are a StatefulSet's templates.
    pub fn create_pod(&mut self, pod: Pod, claims: &[ClaimTemplate]) -> Result<PodId, Stall> {
        for kind in [
            Kind::LimitRange,
            Kind::ResourceQuota,
            Kind::ValidatingWebhookConfiguration,
            Kind::MutatingWebhookConfiguration,
        ] {
            self.rely_on(kind);
        }
        let admitted = admission::admit_without_quota(&self.cluster, pod).map_err(Stall::Refused)?;
        self.warn(admitted.warnings);
        let pod = Pod { created: Some(self.now()), ..admitted.pod };
        self.call_webhooks(&pod)?;
        self.quotas.check(&self.cluster, &pod, self.clock.now()).map_err(Stall::Refused)?;
        let assumed = storage::create_claims(&mut self.cluster, &pod, claims).map_err(Stall::ClaimRefused)?;
        self.warn(assumed);

        let pod = Arc::new(pod);
        let id = self.cluster.put_pod(pod.clone());
        self.record(id, pod.clone(), Change::Created, 0);
        if let Some(node) = &pod.node {
            let workload = self.cluster.workloads.of_pod(&pod);
            self.warn([Warning::BypassesScheduler { workload, node: node.clone() }]);
            self.change_pod(id, Change::Scheduled, |pod| pod.scheduled = pod.created);
            self.queue.pod_was_placed();
            self.begin_starting(id);
        } else {
            self.queue.add(id);
        }
        Ok(id)
    }

    /// Deletes a pod gracefully, whatever its budgets say. `grace` replaces its own grace period.
    pub fn delete_pod(&mut self, id: PodId, why: Departure, grace: Option<Seconds>) {
        let Some(pod) = self.cluster.pods.get(id).filter(|pod| !pod.is_terminating()).cloned() else { return };
        let grace = grace.unwrap_or(pod.spec.grace()).max(0);
        let deadline = self.now().saturating_add(grace);
        self.change_pod(id, Change::Leaving(why.clone()), |pod| pod.deleted = Some(deadline));
        self.queue.remove(id);
        // It no longer counts in a spread.
        self.queue.room_changed();
        if why.is_disruption() && !pod.is_finished() {
            self.count_job_disruption(&pod);
        }
        self.begin_stopping(id, grace);
    }

    /// Removes the object at once, as a forced deletion does.
    pub fn remove_pod(&mut self, id: PodId) {
        let Some(pod) = self.cluster.remove_pod(id) else { return };
        storage::release(&mut self.cluster, &pod);
        self.record(id, pod.clone(), Change::Gone, -i8::from(pod.is_healthy()));
        self.queue.remove(id);
        self.kubelets.forget(id);
        self.room_was_freed(&pod);
        self.recreate_for_unknown_controller(&pod);
    }

    pub(crate) fn change_pod(&mut self, id: PodId, change: Change, edit: impl FnOnce(&mut Pod)) {
        let Some(was_healthy) = self.cluster.pods.get(id).map(|pod| pod.is_healthy()) else { return };
        self.cluster.edit_pod(id, edit);
        let pod = self.cluster.pods[id].clone();
        let ready_delta = i8::from(pod.is_healthy()) - i8::from(was_healthy);
        self.record(id, pod, change, ready_delta);
    }

    /// The pod's resources, quota, volumes and devices are free for others.
    pub(super) fn room_was_freed(&mut self, pod: &Pod) {
        devices::release(&mut self.cluster, pod);
        self.queue.room_changed();
        self.controllers.retry_refused(Some(pod.namespace()));
        self.retry_attachments(pod);
    }

    fn record(&mut self, id: PodId, pod: Arc<Pod>, change: Change, ready_delta: i8) {
        self.notify_controllers(&pod, &change);
        self.trace.push(Event { at: self.elapsed(), id, pod, change, ready_delta });
    }
}
