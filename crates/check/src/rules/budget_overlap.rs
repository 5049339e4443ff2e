use std::collections::BTreeMap;

use itertools::Itertools;

use super::prelude::*;
use crate::objects::Guard;

pub(super) static RULE: Rule = Rule {
    name: "budget-overlap",
    severity: Severity::Error,
    summary: "Two PodDisruptionBudgets select the same pods.",
    explanation: "\
The API server refuses to evict a pod that has more than one budget, whatever they allow, and `kubectl drain` then \
fails. It happens when a budget selects only a chart's common labels, or the whole namespace with `{}`.",
    example: Example::of(concat!(
        web!(),
        "  replicas: 3",
        budget!(),
        "  maxUnavailable: 1
----
-apiVersion: policy/v1
-kind: PodDisruptionBudget
-metadata: {name: everything}
-spec: {maxUnavailable: 1, selector: {}}"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    // By the budget that gets the finding: it, the first budget that it clashes with, and where.
    let mut clashes: BTreeMap<String, (&Guard<'_>, &Guard<'_>, Vec<String>)> = BTreeMap::new();
    for app in scope.objects.apps.iter().filter(|app| !app.is_test()) {
        // Those of the manifests last, as it is they that can be changed.
        let guards = scope.objects.budgets_of(app).sorted_by_key(|guard| guard.item.is_subject).collect_vec();
        for (position, guard) in guards.iter().enumerate().filter(|(_, it)| it.item.is_subject || app.item.is_subject) {
            if let Some(other) = guards[..position].iter().find(|other| share_a_pod(scope, app, guard, other)) {
                let (_, first, apps) = clashes.entry(guard.item.to_string()).or_insert((guard, other, Vec::new()));
                apps.extend(std::ptr::eq(*first, *other).then(|| app.item.title()));
            }
        }
    }
    for (guard, other, apps) in clashes.into_values() {
        let message = format!(
            "It and {} both select the pods of {}, and a pod with two budgets cannot be evicted.",
            other.item.title(),
            few(apps)
        );
        let fix = "Narrow one of the selectors, or remove one of the budgets.";
        findings
            .add(&guard.item, "spec.selector", message, fix)
            .see("the other budget", other.item.locate("spec.selector"));
    }
}

fn share_a_pod(scope: &Scope<'_>, app: &App<'_>, a: &Guard<'_>, b: &Guard<'_>) -> bool {
    let Some((first, second)) = a.budget.selector.as_ref().zip(b.budget.selector.as_ref()) else { return false };
    let both = first.and(second.requirements().iter().cloned());
    let is_live = || {
        scope.world().is_some_and(|it| it.cluster().pods.matching(&app.key.namespace, &both).any(|pod| pod.is_active()))
    };
    a.item.shares_namespace(&b.item) && (app.is_selected_by(&both) || (app.item.document.is_none() && is_live()))
}
