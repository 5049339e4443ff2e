//! PodDisruptionBudgets.

use whatif_model::{PodDisruptionBudget, PodDisruptionBudgetStatus};

use super::meta::{Condition, Head};
use super::scalars::{IntOrString, Time, Word, words};
use super::selectors::LabelSelector;
use super::wire::{Map, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Spec<'a> {
        selector: Option<LabelSelector<'a>>,
        min_available "minAvailable": IntOrString,
        max_unavailable "maxUnavailable": IntOrString,
        unhealthy "unhealthyPodEvictionPolicy": Word<UnhealthyPolicy>,
    }

    pub(super) struct Status<'a> {
        observed_generation "observedGeneration": i64,
        expected_pods "expectedPods": u32,
        current_healthy "currentHealthy": u32,
        desired_healthy "desiredHealthy": u32,
        disruptions_allowed "disruptionsAllowed": u32,
        disrupted_pods "disruptedPods": Map<'a, Time>,
        conditions: Vec<Condition<'a>>,
    }
}

words! {
    pub(super) enum UnhealthyPolicy { IfHealthyBudget, AlwaysAllow }
}

pub(super) fn budget(head: &Head<'_>, Body { spec, status }: Body<'_>) -> PodDisruptionBudget {
    let selector = spec.selector.as_ref().map(LabelSelector::selector);
    PodDisruptionBudget {
        key: head.key(),
        annotations: head.metadata.annotations.labels(),
        manager: head.manager(),
        selector: selector.filter(|selector| !(selector.is_empty() && head.has_version("policy/v1beta1"))),
        min_available: spec.min_available.0,
        max_unavailable: spec.max_unavailable.0,
        always_evicts_unhealthy: spec.unhealthy.is(UnhealthyPolicy::AlwaysAllow),
        status: status.status(),
    }
}

impl Status<'_> {
    fn status(&self) -> Option<PodDisruptionBudgetStatus> {
        let mut disrupted_pods: Vec<_> = self.disrupted_pods.0.iter().map(|(pod, _)| pod.sym()).collect();
        disrupted_pods.sort();
        let status = PodDisruptionBudgetStatus {
            expected_pods: self.expected_pods,
            current_healthy: self.current_healthy,
            desired_healthy: self.desired_healthy,
            disruptions_allowed: self.disruptions_allowed,
            disrupted_pods,
            sync_failure: self.conditions.iter().find(|c| c.reason == "SyncFailed").map(|c| c.message.sym()),
        };
        // Generated manifests have a status of zeros, which no controller wrote.
        (self.observed_generation > 0 || status != PodDisruptionBudgetStatus::default()).then_some(status)
    }
}
