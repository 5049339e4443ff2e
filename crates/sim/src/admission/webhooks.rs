//! Admission webhooks. What one would answer cannot be known; that it has no backend left to answer can.

use whatif_model::{Cluster, Key, Kind, Pod, PodEntry, Sym, Warning, Webhook};
use whatif_model::{Labels, Owner, PodId, Timestamp};

pub(crate) fn webhooks(cluster: &Cluster) -> impl Iterator<Item = &Webhook> {
    cluster.webhooks.iter().flat_map(|configuration| &configuration.webhooks)
}

pub(crate) fn covers(cluster: &Cluster, webhook: &Webhook, pod: &Pod) -> bool {
    webhook.object_selector.matches(&pod.labels)
        && webhook.namespace_selector.matches(&cluster.namespace_labels(pod.namespace()))
}

pub(crate) fn backends<'a>(cluster: &'a Cluster, service: &'a Key) -> impl Iterator<Item = PodEntry> {
    let selector = cluster.services.get(service).and_then(|service| service.selector.as_ref());
    selector.into_iter().flat_map(|selector| cluster.pods.matching(&service.namespace, selector))
}

/// Refuses a new pod while a fail-closed webhook that covers it has no Ready backend. The error is that
/// webhook and its Service.
pub(crate) fn call(start: &Cluster, cluster: &Cluster, pod: &Pod) -> Result<Vec<Warning>, (Sym, Key)> {
    let mut warnings = Vec::new();
    for configuration in cluster.webhooks.iter() {
        for webhook in configuration.webhooks.iter().filter(|hook| hook.sees_pod_creation && covers(cluster, hook, pod))
        {
            warnings.extend(call_one(start, cluster, webhook)?);
            warnings.push(match has_admitted(start, configuration.created, &cluster.workloads.of_pod(pod)) {
                true => Warning::WebhooksAssumed,
                false => Warning::WebhookSeesPod { webhook: webhook.name.clone() },
            });
        }
    }
    Ok(warnings)
}

/// Whether a pod of the workload was created after the webhook's configuration was.
fn has_admitted(start: &Cluster, configured: Option<Timestamp>, workload: &Owner) -> bool {
    let family = start.workloads.family(workload);
    let mut pods = family.iter().flat_map(|owner| start.pods.resolve(start.pods.owned_by(owner)));
    pods.any(|(_, pod)| pod.created.is_none() || pod.created >= configured)
}

/// A fail-closed webhook that the pod's eviction would call in vain, with its Service.
pub(crate) fn fails_eviction(
    start: &Cluster,
    cluster: &Cluster,
    pod: &Pod,
    still_answers: impl Fn(PodId) -> bool,
) -> Option<(Sym, Key)> {
    // An Eviction has no labels.
    let is_called = |hook: &&Webhook| {
        hook.sees_eviction
            && hook.object_selector.matches(&Labels::default())
            && hook.namespace_selector.matches(&cluster.namespace_labels(pod.namespace()))
    };
    let mut failed = webhooks(cluster).filter(is_called).filter_map(|hook| call_one(start, cluster, hook).err());
    failed.find(|(_, service)| !backends(cluster, service).any(|backend| still_answers(backend.pod)))
}

/// A warning where the call may fail, and we cannot be sure that it does.
fn call_one(start: &Cluster, cluster: &Cluster, webhook: &Webhook) -> Result<Option<Warning>, (Sym, Key)> {
    let Some(service) = webhook.service.as_ref().filter(|_| webhook.fails_closed) else { return Ok(None) };
    let has_own_endpoints = cluster.services.get(service).is_some_and(|service| service.selector.is_none());
    if has_own_endpoints || backends(cluster, service).any(|pod| pod.is_healthy()) {
        return Ok(None);
    }
    let (has_pods, is_conditional) = (backends(start, service).next().is_some(), webhook.is_conditional);
    let (webhook, service) = (webhook.name.clone(), service.clone());
    match (has_pods, is_conditional) {
        (false, _) => Ok(cluster.provenance.gap(Kind::Service).or(Some(Warning::WebhookHasNoPod { webhook, service }))),
        (true, true) => Ok(Some(Warning::ConditionalWebhookDown { webhook, service })),
        (true, false) => Err((webhook, service)),
    }
}
