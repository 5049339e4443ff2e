//! The API server's side of a pod's life. Every change to a pod passes through here, and so reaches the trace.

use std::sync::Arc;

use whatif_load::vendors::admission_policy::ValidatingAdmissionPolicyBinding as Binding;
use whatif_model::{CustomResource, Kind, Pod, PodDisruptionBudget, PodId, Provenance, Seconds, Warning};

use super::{WatchEvent, World};
use crate::admission::webhooks;
use crate::budgets::{DisruptionStatus, Disruptions};
use crate::eviction::{self, Denial};
use crate::status::Stall;
use crate::termination::{self, NotStopping};
use crate::trace::{Change, Departure, Event};

/// The kinds that bear on a new pod's admission, and that the input lacks.
pub(super) fn unread_admission(provenance: &Provenance) -> Arc<[Kind]> {
    let kinds = [
        Kind::ResourceQuota,
        Kind::LimitRange,
        Kind::ValidatingWebhookConfiguration,
        Kind::MutatingWebhookConfiguration,
        Binding::KIND,
    ];
    kinds.into_iter().filter(|kind| !provenance.knows(*kind)).collect()
}

impl World {
    /// Passes a new pod through the admission chain, and stores it.
    pub fn create_pod(&mut self, pod: Pod) -> Result<PodId, Stall> {
        self.note_unread_admission(&pod);
        let admitted = self.replicas.admit(&self.start, &self.cluster, &self.evidence, pod);
        let (mut pod, warnings) = admitted?;
        self.warn(warnings);
        pod.created = Some(self.now());
        self.warn(self.policies.review(&self.start, &self.cluster, &pod)?);
        let called = webhooks::call(&self.start, &self.cluster, &pod);
        self.warn(called.map_err(|(webhook, service)| Stall::WebhookDown { webhook, service })?);
        self.quotas.check(&self.cluster, &pod, self.clock.now())?;
        for slot in 0..self.slots.len() {
            self.call(slot, |controller, world| controller.admit(world, &pod)).transpose()?;
        }

        let pod = Arc::new(pod);
        let id = self.cluster.put_pod(pod.clone());
        self.record(id, pod.clone(), pod.clone(), Change::Created, 0);
        if let Some(node) = &pod.node {
            let workload = self.cluster.workloads.of_pod(&pod);
            self.warn([Warning::BypassesScheduler { workload, node: node.clone() }]);
            self.change_pod(id, Change::Scheduled, |pod| pod.scheduled = pod.created);
        }
        Ok(id)
    }

    /// Deletes a pod gracefully, whatever its budgets say. `grace` replaces its own grace period.
    pub fn delete_pod(&mut self, id: PodId, why: Departure, grace: Option<Seconds>) {
        let Some(pod) = self.cluster.pods.get(id).filter(|pod| !pod.is_terminating()) else { return };
        let grace = grace.unwrap_or(pod.spec.grace()).max(0);
        let deadline = self.now().saturating_add(grace);
        self.change_pod(id, Change::Leaving(why), |pod| pod.deleted = Some(deadline));
    }

    /// Deletes a pod with no grace period, and whatever its finalizers say.
    pub fn kill_pod(&mut self, id: PodId, why: Departure) {
        self.delete_pod(id, why, Some(0));
        self.remove_pod(id);
    }

    /// Removes the object at once.
    pub fn remove_pod(&mut self, id: PodId) {
        if let Some(pod) = self.cluster.remove_pod(id) {
            let ready_delta = -i8::from(pod.is_healthy());
            let is_alike = |first: &&Arc<Pod>| {
                (&first.node, &first.spec, &first.labels, first.phase) == (&pod.node, &pod.spec, &pod.labels, pod.phase)
            };
            let traced = self.start.pods.get(id).filter(is_alike).unwrap_or(&pod).clone();
            self.record(id, pod, traced, Change::Gone, ready_delta);
        }
    }

    /// The Eviction API.
    pub fn evict(&mut self, id: PodId, grace: Option<Seconds>) -> Result<(), Denial> {
        if let Some(denial) = self.webhook_denial(id).or_else(|| self.eviction_denial(id)) {
            return Err(denial);
        }
        self.delete_pod(id, Departure::Evicted, grace);
        Ok(())
    }

    /// What an eviction would be told now, without carrying it out.
    pub fn eviction_denial(&self, id: PodId) -> Option<Denial> {
        eviction::denial(&self.cluster, id, |budget| self.disruption_status(budget))
    }

    pub fn disruption_status(&self, budget: &PodDisruptionBudget) -> DisruptionStatus {
        Disruptions { start: &self.start, cluster: &self.cluster }.disruption_status(budget)
    }

    /// For a terminating pod, what keeps it from ever going.
    pub fn not_stopping(&self, pod: &Pod) -> Option<NotStopping> {
        termination::not_stopping(&self.start, &self.cluster, pod)
    }

    /// A live pod of the same template has passed admission, and a replacement adds nothing to a quota.
    fn note_unread_admission(&mut self, pod: &Pod) {
        if self.unread_admission.is_empty() {
            return;
        }
        let has_precedent = pod.owner.as_ref().is_some_and(|owner| !self.start.pods.roster(owner).is_empty());
        let adds = || !self.status.goals.is_empty() && self.status.goals.contains(&self.cluster.workloads.of_pod(pod));
        let may_refuse = |kind| match kind {
            Kind::ResourceQuota => !has_precedent || adds(),
            // Snapshots of every age must give a sure answer, and the early ones have no policies.
            Binding::KIND => !has_precedent && self.cluster.provenance.forbidden.contains(&kind),
            _ => !has_precedent,
        };
        let provenance = &self.cluster.provenance;
        let gap = |&kind| if may_refuse(kind) { provenance.gap(kind) } else { provenance.assumed_gap(kind) };
        self.warnings.extend(self.unread_admission.iter().filter_map(gap));
    }

    /// kubectl sends a node's evictions together, so a backend that is evicted at this very moment still answers.
    fn webhook_denial(&self, id: PodId) -> Option<Denial> {
        let this_moment = || self.trace().iter().rev().take_while(|event| event.at == self.elapsed());
        let is_leaving_now = |pod: PodId| this_moment().any(|event| event.id == pod && event.ready_delta < 0);
        let (webhook, service) =
            webhooks::fails_eviction(&self.start, &self.cluster, self.cluster.pods.get(id)?, is_leaving_now)?;
        Some(Denial::WebhookDown { webhook, service })
    }

    pub(crate) fn mark_not_ready(&mut self, id: PodId) {
        if self.cluster.pods[id].is_healthy() {
            let now = Some(self.now());
            self.change_pod(id, Change::NotReady, |pod| (pod.ready, pod.ready_changed) = (false, now));
        }
    }

    pub(crate) fn change_pod(&mut self, id: PodId, change: Change, edit: impl FnOnce(&mut Pod)) {
        let Some(before) = self.cluster.pods.get(id).cloned() else { return };
        self.cluster.edit_pod(id, edit);
        let pod = self.cluster.pods[id].clone();
        let ready_delta = i8::from(pod.is_healthy()) - i8::from(before.is_healthy());
        let traced = if change == Change::Ready { pod.clone() } else { before };
        self.record(id, pod, traced, change, ready_delta);
    }

    /// `traced` is a copy of the pod that is kept anyway: see [`Event::pod`].
    fn record(&mut self, id: PodId, pod: Arc<Pod>, traced: Arc<Pod>, change: Change, ready_delta: i8) {
        let grace =
            pod.deleted.filter(|_| matches!(change, Change::Leaving(_))).map_or(0, |deadline| deadline - self.now());
        let event = Event { at: self.elapsed(), id, pod: traced, change, ready_delta, grace };
        let seen = Event { pod, ..event };
        self.trace.push(event);
        self.publish(WatchEvent::Pod(seen));
    }
}
