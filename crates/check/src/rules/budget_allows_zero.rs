use whatif_model::IntOrPercent;

use super::prelude::*;
use crate::objects::Guard;

pub(super) static RULE: Rule = Rule {
    name: "budget-allows-zero",
    severity: Severity::Error,
    summary: "A PodDisruptionBudget lets no pod be evicted.",
    explanation: "\
A drain of any node with one of these pods waits for ever, so node upgrades fail or end by force, and autoscalers \
cannot remove the node. Both kinds of percentage round up: `minAvailable: 80%` of 4 replicas is all 4. A workload \
with an autoscaler is judged at its minimum. A budget with neither field allows nothing.

On a cluster, this also finds budgets that allow nothing right now because too few of their pods are Ready.",
    example: Example::of(concat!(web!(), "  replicas: 3", budget!(), "-  minAvailable: 80%\n+  maxUnavailable: 1")),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for guard in scope.objects.budgets_in_play() {
        let (demand, field) = guard.demand();
        if let Some((message, fix)) = by_design(scope, guard, &demand).or_else(|| right_now(scope, guard, &demand)) {
            findings.add(&guard.item, field, message, fix);
        }
    }
}

/// The pods that a budget covers at their fewest, and what their controllers want then. `None` if no spec tells.
pub(super) fn fewest_pods(scope: &Scope<'_>, guard: &Guard<'_>) -> Option<(u32, u32)> {
    let selector = guard.budget.selector.as_ref()?;
    let mut lasting = scope.objects.covered(guard).filter(|app| !app.is_task());
    lasting.try_fold((0u32, 0u32), |(selected, scale), app| {
        // Only some of its pods have the labels, and only while they run.
        let replicas = app.least().filter(|_| app.is_selected_by(selector))?;
        let wanted = if app.is(WorkloadKind::Pod) { 0 } else { replicas };
        Some((selected.saturating_add(app.pods_by_name(selector).unwrap_or(replicas)), scale.saturating_add(wanted)))
    })
}

fn by_design(scope: &Scope<'_>, guard: &Guard<'_>, demand: &str) -> Option<(String, String)> {
    let apps = scope.objects.covered(guard).filter(|app| !app.is_task());
    let names = few(apps.clone().map(|app| app.item.title()));
    let fix = "Use maxUnavailable: 1, which allows one eviction at any size.".to_owned();
    let (least, most) = (guard.budget.min_available, guard.budget.max_unavailable);
    apps.clone().find(|app| app.least() != Some(0))?;
    if matches!(
        (least, most),
        (None, None | Some(IntOrPercent::Count(0) | IntOrPercent::Percent(0))) | (Some(IntOrPercent::Percent(100)), _)
    ) {
        return Some((format!("It has {demand}, so no pod of {names} can ever be evicted."), fix));
    }
    let (selected, scale) = fewest_pods(scope, guard)?;
    // With no controller to ask, it is `budget-needs-scale` that has something to say.
    if guard.budget.compute_status(selected, selected, scale).disruptions_allowed > 0
        || (scale == 0 && guard.budget.needs_scale())
    {
        return None;
    }
    let size = match apps.clone().find_map(|app| app.scaler.as_ref()) {
        Some(scaler) => format!("{} at the minimum of {}", count(selected, "pod"), scaler.item.title()),
        None if selected < scale => format!("{selected} of its {scale} pods in the budget"),
        None => count(selected, "pod"),
    };
    let rounding = match least {
        Some(percent @ IntOrPercent::Percent(_)) => format!(" rounds up to {}", percent.rounded_up(scale)),
        _ => format!(" needs {}", if selected == 1 { "it" } else { "them all" }),
    };
    let verb = if apps.clone().nth(1).is_some() { "have" } else { "has" };
    let message = format!("{names} {verb} {size}, and {demand}{rounding}, so no pod can be evicted and drains hang.");
    let enough = (selected + 1..selected.saturating_add(1000))
        .find(|replicas| guard.budget.compute_status(*replicas, *replicas, *replicas).disruptions_allowed > 0);
    let fix = match enough.filter(|_| selected == scale) {
        _ if selected < scale => "Use a whole-number minAvailable below the number of pods that it selects.".to_owned(),
        Some(enough) if selected == 1 => {
            format!("Run at least {enough} replicas, or use maxUnavailable: 1 and accept a short outage in each drain.")
        }
        Some(enough) => format!("Use maxUnavailable: 1, or run at least {enough} replicas."),
        None => fix,
    };
    Some((message, fix))
}

fn right_now(scope: &Scope<'_>, guard: &Guard<'_>, demand: &str) -> Option<(String, String)> {
    let world = scope.world().filter(|_| guard.item.is_subject && guard.item.document.is_none())?;
    let pdb_status = world.disruption_status(&guard.budget);
    if pdb_status.allowed > 0 || pdb_status.expected == 0 || pdb_status.failure.is_some() {
        return None;
    }
    // Pods that are Pending, or that the budget lets go because they are not Ready, hold up no drain.
    let mut pods = world.cluster().pods.matching(&guard.budget.key.namespace, guard.budget.selector.as_ref()?);
    pods.find(|member| world.eviction_denial(member.pod).is_some())?;
    let message = format!(
        "It allows no eviction right now: with {demand} it needs {}, and has {} of {}.",
        count(pdb_status.desired, "Ready pod"),
        pdb_status.healthy,
        pdb_status.expected
    );
    let fix = match pdb_status.healthy < pdb_status.expected {
        true => "Get its other pods Ready before any drain; `whatif pending` explains those that have no node.",
        false => "Run more replicas, or let the budget allow one eviction.",
    };
    Some((message, fix.to_owned()))
}
