//! Karpenter's NodePools.

use whatif_model::{IntOrPercent, NodePool, PoolBudget, Schedule, parse_duration};

use super::meta::Head;
use super::wire::{Checked, Text, require, syms, wire};

wire! {
    pub(super) struct Body<'a> {
        spec: Spec<'a>,
    }

    pub(super) struct Spec<'a> {
        replicas: Option<i64>,
        disruption: Disruption<'a>,
        template: Template<'a>,
    }

    pub(super) struct Template<'a> {
        spec: NodeSpec<'a>,
    }

    pub(super) struct NodeSpec<'a> {
        grace "terminationGracePeriod": Text<'a>,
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

pub(super) fn node_pool(head: &Head<'_>, Body { spec }: Body<'_>) -> NodePool {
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
