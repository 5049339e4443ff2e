//! Fail-closed webhooks that a change takes down.

use std::sync::Arc;

use whatif_model::{Cluster, Key, Pod, Warning};

use crate::World;
use crate::admission::webhooks::{backends, webhooks};
use crate::trace::Event;

/// A warning for each fail-closed webhook that at some moment had no Ready backend left.
pub(crate) fn webhook_outages(world: &World) -> Vec<Warning> {
    let loses_all = |service: &Key| {
        let selector = world.start.services.get(service).and_then(|service| service.selector.as_ref());
        let is_backend =
            |pod: &Arc<Pod>| *pod.namespace() == service.namespace && selector.is_some_and(|s| s.matches(&pod.labels));
        let changes = world.trace().iter().filter(|event| event.ready_delta != 0 && is_backend(&event.pod));
        let step =
            |ready: &mut i64, event: &Event| Some(*ready + i64::from(event.ready_delta)).inspect(|now| *ready = *now);
        changes.scan(ready_backends(&world.start, service) as i64, step).any(|ready| ready == 0)
    };
    let fail_closed = webhooks(&world.start).filter(|hook| hook.fails_closed);
    fail_closed
        .filter_map(|hook| Some((hook, hook.service.as_ref().filter(|service| loses_all(service))?)))
        .map(|(hook, service)| Warning::WebhookLosesBackend {
            webhook: hook.name.clone(),
            service: service.clone(),
            sees_pods: hook.sees_pods,
        })
        .collect()
}

fn ready_backends(cluster: &Cluster, service: &Key) -> usize {
    backends(cluster, service).filter(|pod| pod.is_healthy()).count()
}
