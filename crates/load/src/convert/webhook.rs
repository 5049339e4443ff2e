//! Admission webhook configurations.

use whatif_model::{self as model, Key, Kind, WebhookConfiguration};

use super::meta::Head;
use super::scalars::{Word, words};
use super::selectors::LabelSelector;
use super::wire::{Text, wire};

wire! {
    pub(super) struct Body<'a> {
        webhooks: Vec<Webhook<'a>>,
    }

    pub(super) struct Webhook<'a> {
        name: Text<'a>,
        client "clientConfig": Client<'a>,
        failure_policy "failurePolicy": Word<FailurePolicy>,
        rules: Vec<Rule<'a>>,
        namespace_selector "namespaceSelector": LabelSelector<'a>,
        object_selector "objectSelector": LabelSelector<'a>,
        conditions "matchConditions": Vec<MatchCondition<'a>>,
    }

    pub(super) struct MatchCondition<'a> {
        name: Text<'a>,
    }

    pub(super) struct Client<'a> {
        service: Option<ServiceReference<'a>>,
    }

    pub(super) struct ServiceReference<'a> {
        namespace: Text<'a>,
        name: Text<'a>,
    }

    pub(super) struct Rule<'a> {
        operations: Vec<Text<'a>>,
        groups "apiGroups": Vec<Text<'a>>,
        resources: Vec<Text<'a>>,
        scope: Text<'a>,
    }
}

words! {
    pub(super) enum FailurePolicy { Fail, Ignore }
}

pub(super) fn configuration(head: &Head<'_>, body: Body<'_>) -> WebhookConfiguration {
    let fails_closed_by_default = !head.has_version("admissionregistration.k8s.io/v1beta1");
    let webhooks = body.webhooks.iter().map(|hook| model::Webhook {
        name: hook.name.sym(),
        service: hook.client.service.as_ref().map(|service| Key::new(&*service.namespace, &*service.name)),
        fails_closed: hook.failure_policy.0.map_or(fails_closed_by_default, |policy| policy == FailurePolicy::Fail),
        sees_pod_creation: hook.rules.iter().any(|rule| rule.covers_creating_pod("")),
        sees_eviction: hook.rules.iter().any(|rule| rule.covers_creating_pod("eviction")),
        sees_pods: hook.rules.iter().any(|rule| rule.covers_pods(|_| true)),
        is_conditional: hook.conditions.iter().any(|condition| !condition.name.is_empty()),
        namespace_selector: hook.namespace_selector.selector(),
        object_selector: hook.object_selector.selector(),
    });
    WebhookConfiguration {
        name: head.name(),
        mutating: head.input.kind == Kind::MutatingWebhookConfiguration,
        created: head.metadata.created.0,
        webhooks: webhooks.collect(),
    }
}

fn covers(pattern: &str, word: &str) -> bool {
    pattern == "*" || pattern == word
}

impl Rule<'_> {
    fn covers_creating_pod(&self, subresource: &str) -> bool {
        self.operations.iter().any(|operation| covers(operation, "CREATE"))
            && self.covers_pods(|below| covers(below, subresource))
    }

    fn covers_pods(&self, is_meant_subresource: impl Fn(&str) -> bool) -> bool {
        self.scope != "Cluster"
            && self.groups.iter().any(|group| covers(group, ""))
            && self.resources.iter().any(|pattern| {
                let (resource, below) = pattern.split_once('/').unwrap_or((pattern, ""));
                covers(resource, "pods") && is_meant_subresource(below)
            })
    }
}
