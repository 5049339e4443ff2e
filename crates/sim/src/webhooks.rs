//! Admission webhooks. What one would answer cannot be known; that it has no backend left to answer can.

use std::sync::Arc;

use whatif_model::{Cluster, Key, Kind, Pod, PodEntry, Warning, Webhook};

use crate::World;
use crate::controllers::Stall;
use crate::trace::Event;

pub(crate) fn webhooks(cluster: &Cluster) -> impl Iterator<Item = &Webhook> {
    cluster.webhooks.iter().flat_map(|configuration| &configuration.webhooks)
}

pub(crate) fn covers(cluster: &Cluster, webhook: &Webhook, pod: &Pod) -> bool {
    webhook.object_selector.matches(&pod.labels)
        && webhook.namespace_selector.matches(&cluster.namespace_labels(pod.namespace()))
}

fn backends<'a>(cluster: &'a Cluster, service: &'a Key) -> impl Iterator<Item = PodEntry> {
    let selector = cluster.services.get(service).and_then(|service| service.selector.as_ref());
    selector.into_iter().flat_map(|selector| cluster.pods.matching(&service.namespace, selector))
}

fn ready_backends(cluster: &Cluster, service: &Key) -> usize {
    backends(cluster, service).filter(|pod| pod.is_healthy()).count()
}

impl World {
    /// Refuses a new pod while a fail-closed webhook that covers it has no Ready backend.
    pub(crate) fn call_webhooks(&mut self, pod: &Pod) -> Result<(), Stall> {
        let mut warnings = Vec::new();
        for webhook in webhooks(&self.cluster).filter(|hook| hook.sees_pod_creation && covers(&self.cluster, hook, pod))
        {
            warnings.extend(self.call_webhook(webhook)?);
            warnings.push(Warning::WebhooksAssumed);
        }
        self.warn(warnings);
        Ok(())
    }

    /// A warning where the call may fail, and we cannot be sure that it does.
    fn call_webhook(&self, webhook: &Webhook) -> Result<Option<Warning>, Stall> {
        let Some(service) = webhook.service.as_ref().filter(|_| webhook.fails_closed) else { return Ok(None) };
        let has_own_endpoints = self.cluster.services.get(service).is_some_and(|service| service.selector.is_none());
        if has_own_endpoints || backends(&self.cluster, service).any(|pod| pod.is_healthy()) {
            return Ok(None);
        }
        let (has_pods, is_conditional) = (backends(&self.start, service).next().is_some(), webhook.is_conditional);
        let (webhook, service) = (webhook.name.clone(), service.clone());
        match (has_pods, is_conditional) {
            (false, _) => {
                Ok(self.cluster.provenance.gap(Kind::Service).or(Some(Warning::WebhookHasNoPod { webhook, service })))
            }
            (true, true) => Ok(Some(Warning::ConditionalWebhookDown { webhook, service })),
            (true, false) => Err(Stall::WebhookDown { webhook, service }),
        }
    }

    /// Names the webhooks that could refuse this pod's eviction.
    pub(crate) fn note_eviction_webhooks(&mut self, pod: &Pod) {
        // The object selector is tested against the Eviction, which has no labels, but may be meant for the pod.
        let in_scope =
            |hook: &&Webhook| hook.namespace_selector.matches(&self.cluster.namespace_labels(pod.namespace()));
        let intercepting = webhooks(&self.cluster).filter(|hook| hook.sees_eviction).filter(in_scope);
        let warnings: Vec<_> =
            intercepting.map(|hook| Warning::EvictionWebhook { webhook: hook.name.clone() }).collect();
        self.warn(warnings);
    }

    /// A warning for each fail-closed webhook that at some moment had no Ready backend left.
    pub(crate) fn webhook_outages(&self) -> Vec<Warning> {
        let loses_all = |service: &Key| {
            let selector = self.start.services.get(service).and_then(|service| service.selector.as_ref());
            let is_backend = |pod: &Arc<Pod>| {
                *pod.namespace() == service.namespace && selector.is_some_and(|s| s.matches(&pod.labels))
            };
            let changes = self.trace.iter().filter(|event| event.ready_delta != 0 && is_backend(&event.pod));
            let step = |ready: &mut i64, event: &Event| {
                Some(*ready + i64::from(event.ready_delta)).inspect(|now| *ready = *now)
            };
            changes.scan(ready_backends(&self.start, service) as i64, step).any(|ready| ready == 0)
        };
        let fail_closed = webhooks(&self.start).filter(|hook| hook.fails_closed);
        fail_closed
            .filter_map(|hook| Some((hook, hook.service.as_ref().filter(|service| loses_all(service))?)))
            .map(|(hook, service)| Warning::WebhookLosesBackend {
                webhook: hook.name.clone(),
                service: service.clone(),
            })
            .collect()
    }
}
