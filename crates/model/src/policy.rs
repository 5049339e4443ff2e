//! Objects that admit, limit or protect pods.

use crate::{IntOrPercent, Key, Labels, Requirement, Resources, Selector, Sym, Toleration};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Namespace {
    pub name: Sym,
    /// With `kubernetes.io/metadata.name`.
    pub labels: Labels,
    /// Only those that an answer reads.
    pub annotations: Labels,
    pub terminating: bool,
}

/// A PodDisruptionBudget.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PodDisruptionBudget {
    pub key: Key,
    pub manager: Option<crate::Manager>,
    /// Only those that an answer reads.
    pub annotations: Labels,
    /// `None` matches no pod, as does the empty selector of `policy/v1beta1`.
    pub selector: Option<Selector>,
    pub min_available: Option<IntOrPercent>,
    pub max_unavailable: Option<IntOrPercent>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub always_evicts_unhealthy: bool,
    pub status: Option<PodDisruptionBudgetStatus>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PodDisruptionBudgetStatus {
    pub expected_pods: u32,
    pub current_healthy: u32,
    pub desired_healthy: u32,
    pub disruptions_allowed: u32,
    pub disrupted_pods: Vec<Sym>,
    /// The controller's message, when its condition has the reason `SyncFailed`.
    pub sync_failure: Option<Sym>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PriorityClass {
    pub name: Sym,
    pub value: i32,
    pub global_default: bool,
    pub preempts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuntimeClass {
    pub name: Sym,
    pub overhead: Resources,
    pub node_selector: Labels,
    pub tolerations: Vec<Toleration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LimitRange {
    pub key: Key,
    pub items: Vec<LimitItem>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LimitScope {
    #[default]
    Container,
    Pod,
    Claim,
}

/// One entry of a LimitRange, with the API's fallbacks between its fields applied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LimitItem {
    pub scope: LimitScope,
    pub min: Resources,
    pub max: Resources,
    pub default_limits: Resources,
    pub default_requests: Resources,
    pub max_ratio: Resources,
}

/// A ResourceQuota.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceQuota {
    pub key: Key,
    pub manager: Option<crate::Manager>,
    pub hard: Resources,
    pub used: Resources,
    /// `scopes` (as `Exists`) and `scopeSelector`, keyed by the scope's name.
    pub scopes: Vec<Requirement>,
}

/// A ValidatingWebhookConfiguration or MutatingWebhookConfiguration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WebhookConfiguration {
    pub name: Sym,
    pub mutating: bool,
    pub created: Option<crate::Timestamp>,
    pub webhooks: Vec<Webhook>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Webhook {
    pub name: Sym,
    /// `None` when it is called by URL.
    pub service: Option<Key>,
    pub fails_closed: bool,
    pub sees_pod_creation: bool,
    pub sees_eviction: bool,
    /// Its rules cover some request about pods.
    pub sees_pods: bool,
    /// It has `matchConditions`, which are not evaluated, so it may skip a request that its rules cover.
    pub is_conditional: bool,
    pub namespace_selector: Selector,
    pub object_selector: Selector,
}
