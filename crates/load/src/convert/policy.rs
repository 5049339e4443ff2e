//! Namespaces, priority and runtime classes, LimitRanges and ResourceQuotas.

use whatif_model::{
    LimitItem, LimitRange, LimitScope, Namespace, Operator, PriorityClass, Requirement, ResourceQuota, RuntimeClass,
    keys,
};

use super::meta::Head;
use super::placement::{Toleration, tolerations};
use super::pod_spec::Preemption;
use super::scalars::{Amounts, Word};
use super::wire::{Checked, Map, Text, require, syms, wire};

wire! {
    pub(super) struct NamespaceBody<'a> {
        status: NamespaceStatus<'a>,
    }

    pub(super) struct NamespaceStatus<'a> {
        phase: Text<'a>,
    }

    pub(super) struct PriorityBody {
        value: i32,
        global_default "globalDefault": bool,
        preemption "preemptionPolicy": Word<Preemption>,
    }

    pub(super) struct RuntimeBody<'a> {
        overhead: Overhead<'a>,
        scheduling: Scheduling<'a>,
    }

    pub(super) struct Overhead<'a> {
        pod_fixed "podFixed": Amounts<'a>,
    }

    pub(super) struct Scheduling<'a> {
        node_selector "nodeSelector": Map<'a>,
        tolerations: Vec<Toleration<'a>>,
    }

    pub(super) struct LimitBody<'a> {
        spec: LimitSpec<'a>,
    }

    pub(super) struct LimitSpec<'a> {
        limits: Vec<Limit<'a>>,
    }

    pub(super) struct Limit<'a> where check_limit {
        kind "type": Text<'a>,
        min: Amounts<'a>,
        max: Amounts<'a>,
        default_limits "default": Amounts<'a>,
        default_requests "defaultRequest": Amounts<'a>,
        max_ratio "maxLimitRequestRatio": Amounts<'a>,
    }

    pub(super) struct QuotaBody<'a> {
        spec: QuotaSpec<'a>,
        status: QuotaStatus<'a>,
    }

    pub(super) struct QuotaSpec<'a> {
        hard: Amounts<'a>,
        scopes: Vec<Text<'a>>,
        scope_selector "scopeSelector": ScopeSelector<'a>,
    }

    pub(super) struct ScopeSelector<'a> {
        expressions "matchExpressions": Vec<Scope<'a>>,
    }

    pub(super) struct Scope<'a> where check_scope {
        name "scopeName": Text<'a>,
        operator: Word<Operator>,
        values: Vec<Text<'a>>,
    }

    pub(super) struct QuotaStatus<'a> {
        used: Amounts<'a>,
    }
}

pub(super) fn namespace(head: &Head<'_>, body: NamespaceBody<'_>) -> Namespace {
    Namespace {
        name: head.name(),
        labels: head.metadata.labels.labels().with(keys::NAMESPACE_NAME, head.name()),
        annotations: head.metadata.annotations.labels(),
        terminating: body.status.phase == "Terminating" || head.metadata.deleted.0.is_some(),
    }
}

pub(super) fn priority_class(head: &Head<'_>, body: PriorityBody) -> PriorityClass {
    PriorityClass {
        name: head.name(),
        value: body.value,
        global_default: body.global_default,
        preempts: !body.preemption.is(Preemption::Never),
    }
}

pub(super) fn runtime_class(head: &Head<'_>, body: RuntimeBody<'_>) -> RuntimeClass {
    RuntimeClass {
        name: head.name(),
        overhead: body.overhead.pod_fixed.resources(),
        node_selector: body.scheduling.node_selector.labels(),
        tolerations: tolerations(&body.scheduling.tolerations),
    }
}

pub(super) fn limit_range(head: &Head<'_>, body: LimitBody<'_>) -> LimitRange {
    LimitRange { key: head.key(), items: body.spec.limits.iter().filter_map(Limit::item).collect() }
}

/// A type with a domain, such as `openshift.io/Image`, is an add-on's.
fn check_limit(limit: &Limit<'_>) -> Checked {
    require(
        limit.scope().is_some() || limit.kind.contains('/'),
        "`type` must be Container, Pod or PersistentVolumeClaim",
    )
}

impl Limit<'_> {
    fn scope(&self) -> Option<LimitScope> {
        match &*self.kind {
            "Container" => Some(LimitScope::Container),
            "Pod" => Some(LimitScope::Pod),
            "PersistentVolumeClaim" => Some(LimitScope::Claim),
            _ => None,
        }
    }

    fn item(&self) -> Option<LimitItem> {
        let mut item = LimitItem {
            scope: self.scope()?,
            min: self.min.resources(),
            max: self.max.resources(),
            default_limits: self.default_limits.resources(),
            default_requests: self.default_requests.resources(),
            max_ratio: self.max_ratio.resources(),
        };
        if item.scope == LimitScope::Container {
            item.default_limits.fill_from(&item.max);
            item.default_requests.fill_from(&item.default_limits);
            item.default_requests.fill_from(&item.min);
        }
        Some(item)
    }
}

fn check_scope(scope: &Scope<'_>) -> Checked {
    require(!scope.name.is_empty() && scope.operator.0.is_some(), "a scope needs a `scopeName` and an `operator`")
}

pub(super) fn quota(head: &Head<'_>, QuotaBody { spec, status }: QuotaBody<'_>) -> ResourceQuota {
    let named =
        spec.scopes.iter().map(|name| Requirement { key: name.sym(), operator: Operator::Exists, values: vec![] });
    let selected = spec.scope_selector.expressions.iter().filter_map(|scope| {
        Some(Requirement { key: scope.name.sym(), operator: scope.operator.0?, values: syms(&scope.values) })
    });
    ResourceQuota {
        key: head.key(),
        manager: head.manager(),
        hard: spec.hard.resources(),
        used: status.used.resources(),
        scopes: named.chain(selected).collect(),
    }
}
