//! Karpenter's NodePools, as far as they govern the removal of nodes.

use whatif_model::{CustomResource, IntOrPercent, Schedule, Seconds, Sym, parse_duration};

use super::vendor;
use crate::convert::meta::Head;
use crate::convert::wire::{Checked, Text, require, syms, wire};

vendor! {
    kind NodePool {
        resource: cluster_scoped("karpenter.sh/v1", "nodepools"),
        convert: node_pool,
        fields: "spec{replicas disruption template{spec{terminationGracePeriod}}}",
    }
    annotations: ["karpenter.sh/do-not-disrupt", "karpenter.sh/do-not-evict", "karpenter.sh/do-not-consolidate"],
    public: "
        [words] karpenter WhenEmpty WhenEmptyOrUnderutilized Empty Underutilized Drifted
        [terms] karpenter.sh karpenter.sh/provisioner-name karpenter.sh/initialized karpenter.sh/registered
        karpenter.sh/unregistered karpenter.sh/disrupt karpenter.sh/disrupted karpenter.sh/disruption
        karpenter.sh/capacity-type
        [fragments] karpenter
        [fields] budgets consolidateAfter consolidationPolicy duration nodes reasons
        [setting-fields] consolidateAfter duration nodes terminationGracePeriod karpenter.sh/do-not-disrupt",
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePool {
    pub name: Sym,
    /// It has `spec.replicas`, and so keeps its size.
    pub is_static: bool,
    /// `consolidationPolicy: WhenEmpty`.
    pub only_when_empty: bool,
    /// `None` is `Never`.
    pub consolidate_after: Option<Seconds>,
    /// How long a node may take to drain before its pods are deleted.
    pub termination_grace: Option<Seconds>,
    pub budgets: Vec<PoolBudget>,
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
    struct Body<'a> {
        spec: Spec<'a>,
    }

    struct Spec<'a> {
        replicas: Option<i64>,
        disruption: Disruption<'a>,
        template: Template<'a>,
    }

    struct Template<'a> {
        spec: NodeSpec<'a>,
    }

    struct NodeSpec<'a> {
        grace "terminationGracePeriod": Text<'a>,
    }

    struct Disruption<'a> where check_disruption {
        policy "consolidationPolicy": Text<'a>,
        after "consolidateAfter": Text<'a>,
        budgets: Option<Vec<BudgetBody<'a>>>,
    }

    struct BudgetBody<'a> where check_budget {
        nodes: Text<'a>,
        reasons: Vec<Text<'a>>,
        schedule: Text<'a>,
        duration: Text<'a>,
    }
}

fn node_pool(head: &Head<'_>, Body { spec }: Body<'_>) -> NodePool {
    let defaults = NodePool::with_defaults(head.name());
    let Disruption { policy, after, budgets } = &spec.disruption;
    NodePool {
        name: defaults.name,
        is_static: spec.replicas.is_some(),
        only_when_empty: *policy == "WhenEmpty",
        consolidate_after: after.non_empty().map_or(defaults.consolidate_after, parse_duration),
        termination_grace: parse_duration(&spec.template.spec.grace),
        budgets: budgets.as_ref().map_or(defaults.budgets, |all| all.iter().filter_map(BudgetBody::budget).collect()),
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
