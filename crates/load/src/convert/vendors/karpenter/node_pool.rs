//! NodePools.

use itertools::Itertools;
use whatif_model::Operator;
use whatif_model::{
    Cluster, IntOrPercent, Labels, Object, Requirement, Resources, Schedule, Seconds, Sym, Taint, parse_duration,
};

use crate::convert::json::Json;
use crate::convert::meta::{Condition, Head, condition};
use crate::convert::patch::Field;
use crate::convert::placement::{self, taints};
use crate::convert::scalars::Amounts;
use crate::convert::wire::{Checked, Map, Text, require, syms, wire};

const USUAL_LIFETIME: Seconds = 720 * 3600;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePool {
    pub name: Sym,
    /// It has `spec.replicas`, and so keeps its size.
    pub is_static: bool,
    pub weight: i32,
    pub limits: Resources,
    /// `None` where the input lacks it, as a snapshot of an earlier release does.
    pub requirements: Option<Vec<PoolRequirement>>,
    pub template: ClaimTemplate,
    /// Karpenter's message, if it says that the pool is not Ready.
    pub not_ready: Option<Sym>,
    pub manager: Option<whatif_model::Manager>,
    pub policy: Policy,
    /// `None` is `Never`.
    pub consolidate_after: Option<Seconds>,
    pub budgets: Vec<PoolBudget>,
}

/// A change to any of this drifts every node of the pool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClaimTemplate {
    pub labels: Labels,
    /// A snapshot lacks the values, so only the keys are compared.
    pub annotation_keys: Vec<Sym>,
    pub taints: Vec<Taint>,
    pub startup_taints: Vec<Taint>,
    /// The node class's API group and name.
    pub class: (Sym, Sym),
    /// `None` is `Never`.
    pub expire_after: Option<Seconds>,
    /// How long a node may take to drain before its pods are deleted.
    pub termination_grace: Option<Seconds>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PoolRequirement {
    pub requirement: Requirement,
    pub min_values: Option<u32>,
}

/// `consolidationPolicy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    WhenEmpty,
    #[default]
    WhenEmptyOrUnderutilized,
    Balanced,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolBudget {
    pub nodes: IntOrPercent,
    /// Empty for every reason.
    pub reasons: Vec<Sym>,
    /// It applies for this long after each moment of the schedule. `None` is always.
    pub window: Option<(Schedule, Seconds)>,
}

impl NodePool {
    pub const LABEL: &str = "karpenter.sh/nodepool";

    /// A pool that sets nothing.
    pub fn with_defaults(name: Sym) -> Self {
        let budget = PoolBudget { nodes: IntOrPercent::Percent(10), reasons: Vec::new(), window: None };
        Self { name, consolidate_after: Some(0), budgets: vec![budget], ..Self::default() }
    }
}

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
        status: Status<'a>,
    }

    pub(super) struct Status<'a> {
        conditions: Vec<Condition<'a>>,
    }

    pub(super) struct Spec<'a> {
        replicas: Option<i64>,
        weight: i32,
        limits: Amounts<'a>,
        disruption: Disruption<'a>,
        template: Template<'a>,
    }

    pub(super) struct Template<'a> {
        metadata: TemplateMetadata<'a>,
        spec: NodeSpec<'a>,
    }

    pub(super) struct TemplateMetadata<'a> {
        labels: Map<'a>,
        annotations: Json<'a>,
    }

    pub(super) struct NodeSpec<'a> where check_node_spec {
        class "nodeClassRef": ClassReference<'a>,
        requirements: Option<Vec<RequirementBody<'a>>>,
        taints: Vec<placement::Taint<'a>>,
        startup_taints "startupTaints": Vec<placement::Taint<'a>>,
        expire_after "expireAfter": Text<'a>,
        grace "terminationGracePeriod": Text<'a>,
    }

    pub(super) struct ClassReference<'a> {
        group: Text<'a>,
        name: Text<'a>,
    }

    pub(super) struct RequirementBody<'a> where check_requirement {
        key: Text<'a>,
        operator: Text<'a>,
        values: Vec<Text<'a>>,
        min_values "minValues": Option<u32>,
    }

    pub(super) struct Disruption<'a> where check_disruption {
        policy "consolidationPolicy": Text<'a>,
        after "consolidateAfter": Text<'a>,
        budgets: Option<Vec<BudgetBody<'a>>>,
    }

    pub(super) struct BudgetBody<'a> where check_budget {
        nodes: Text<'a>,
        reasons: Vec<Text<'a>>,
        schedule: Text<'a>,
        duration: Text<'a>,
    }
}

pub(super) fn node_pool(head: &Head<'_>, Body { spec, status }: Body<'_>) -> NodePool {
    let defaults = NodePool::with_defaults(head.name());
    let (Disruption { policy, after, budgets }, Template { metadata, spec: node }) = (&spec.disruption, &spec.template);
    let requirements = node.requirements.as_ref();
    NodePool {
        name: defaults.name,
        is_static: spec.replicas.is_some(),
        weight: spec.weight,
        limits: spec.limits.resources(),
        requirements: requirements.map(|all| all.iter().filter_map(RequirementBody::requirement).collect()),
        template: ClaimTemplate {
            labels: metadata.labels.labels(),
            annotation_keys: metadata.annotations.entries().iter().map(|(key, _)| Sym::new(key)).sorted().collect(),
            taints: taints(&node.taints),
            startup_taints: taints(&node.startup_taints),
            class: (node.class.group.sym(), node.class.name.sym()),
            expire_after: lifetime(&node.expire_after),
            termination_grace: parse_duration(&node.grace),
        },
        not_ready: condition(&status.conditions, "Ready")
            .filter(|it| it.status == "False")
            .map(|it| it.message.sym())
            .or(head.metadata.deleted.0.is_some().then(|| "it is being deleted".into())),
        manager: head.manager(),
        policy: match &**policy {
            "WhenEmpty" => Policy::WhenEmpty,
            "Balanced" => Policy::Balanced,
            _ => Policy::WhenEmptyOrUnderutilized,
        },
        consolidate_after: after.non_empty().map_or(defaults.consolidate_after, parse_duration),
        budgets: budgets.as_ref().map_or(defaults.budgets, |all| all.iter().filter_map(BudgetBody::budget).collect()),
    }
}

pub(super) fn lifetime(expire_after: &Text<'_>) -> Option<Seconds> {
    expire_after.non_empty().map_or(Some(USUAL_LIFETIME), parse_duration)
}

/// A custom resource is patched as JSON is, so a list is replaced whole.
pub(super) fn merge(cluster: &Cluster, new: &Object, root: Field<'_>, is_apply: bool) -> Option<Object> {
    let new: &NodePool = new.custom()?;
    let live: &NodePool = cluster.custom.get(&new.name)?;
    let (not_ready, manager) = (live.not_ready.clone(), live.manager.clone());
    // A whole NodePool names its class, so a document that does not is a patch.
    let spec = root.at("spec");
    if is_apply && spec.at("template.spec.nodeClassRef").is_stated() {
        return Some(NodePool { not_ready, manager, ..new.clone() }.into());
    }
    let (node, own, theirs) = (spec.at("template.spec"), &live.template, &new.template);
    let template = ClaimTemplate {
        labels: spec.at("template.metadata.labels").labels(&own.labels, &theirs.labels),
        annotation_keys: own.annotation_keys.iter().merge(&theirs.annotation_keys).dedup().cloned().collect(),
        taints: node.pick("taints", &own.taints, &theirs.taints),
        startup_taints: node.pick("startupTaints", &own.startup_taints, &theirs.startup_taints),
        class: node.pick("nodeClassRef", &own.class, &theirs.class),
        expire_after: node.pick("expireAfter", &own.expire_after, &theirs.expire_after),
        termination_grace: node.pick("terminationGracePeriod", &own.termination_grace, &theirs.termination_grace),
    };
    let merged = NodePool {
        name: live.name.clone(),
        is_static: spec.pick("replicas", &live.is_static, &new.is_static),
        weight: spec.pick("weight", &live.weight, &new.weight),
        limits: spec.at("limits").resources(&live.limits, &new.limits),
        requirements: node.pick("requirements", &live.requirements, &new.requirements),
        template,
        not_ready,
        manager,
        policy: spec.pick("disruption.consolidationPolicy", &live.policy, &new.policy),
        consolidate_after: spec.pick("disruption.consolidateAfter", &live.consolidate_after, &new.consolidate_after),
        budgets: spec.pick("disruption.budgets", &live.budgets, &new.budgets),
    };
    Some(merged.into())
}

fn check_node_spec(spec: &NodeSpec<'_>) -> Checked {
    let is_valid = spec.expire_after.non_empty().is_none_or(|it| it == "Never" || parse_duration(it).is_some());
    require(is_valid, "`expireAfter` must be Never or a duration such as 720h")
}

fn check_requirement(body: &RequirementBody<'_>) -> Checked {
    let message = "a requirement needs a `key`, and an `operator` with the `values` that suit it";
    require(!body.key.is_empty() && body.requirement().is_some(), message)
}

impl RequirementBody<'_> {
    fn requirement(&self) -> Option<PoolRequirement> {
        let beside =
            |step: i64| Some(vec![Sym::from(self.values.first()?.parse::<i64>().ok()?.checked_add(step)?.to_string())]);
        let (operator, values) = match &*self.operator {
            "In" => (Operator::In, syms(&self.values)),
            "NotIn" => (Operator::NotIn, syms(&self.values)),
            "Exists" => (Operator::Exists, Vec::new()),
            "DoesNotExist" => (Operator::DoesNotExist, Vec::new()),
            "Gt" => (Operator::Gt, beside(0)?),
            "Lt" => (Operator::Lt, beside(0)?),
            "Gte" => (Operator::Gt, beside(-1)?),
            "Lte" => (Operator::Lt, beside(1)?),
            _ => return None,
        };
        let requirement = Requirement { key: self.key.sym(), operator, values };
        Some(PoolRequirement { requirement, min_values: self.min_values })
    }
}

fn check_disruption(disruption: &Disruption<'_>) -> Checked {
    let is_valid = disruption.after.non_empty().is_none_or(|after| after == "Never" || parse_duration(after).is_some());
    require(is_valid, "`consolidateAfter` must be Never or a duration such as 30s")
}

fn check_budget(budget: &BudgetBody<'_>) -> Checked {
    let message = "a budget needs `nodes` such as \"5\" or \"10%\", and with a cron `schedule` a `duration` such as 8h";
    require(budget.budget().is_some(), message)
}

impl BudgetBody<'_> {
    fn budget(&self) -> Option<PoolBudget> {
        let nodes = self.nodes.non_empty().unwrap_or("10%");
        let nodes = match nodes.strip_suffix('%') {
            Some(percent) => IntOrPercent::Percent(percent.parse().ok()?),
            None => IntOrPercent::Count(nodes.parse().ok()?),
        };
        let window = match self.schedule.non_empty() {
            Some(schedule) => Some((Schedule::parse(schedule)?, parse_duration(&self.duration)?)),
            None => None,
        };
        Some(PoolBudget { nodes, reasons: syms(&self.reasons), window })
    }
}
