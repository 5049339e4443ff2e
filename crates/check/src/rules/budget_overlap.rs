use std::collections::BTreeMap;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "budget-overlap",
    severity: Severity::Error,
    summary: "Two PodDisruptionBudgets select the same pods.",
    explanation: "\
The API server refuses to evict a pod that has more than one PDB, whatever they allow, and `kubectl drain` then \
fails. It happens when a PDB selects only a chart's common labels, or the whole namespace with `{}`.",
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
    // For each budget that gets a finding: the first budget that it overlaps, and the workloads that they share.
    let mut overlaps = BTreeMap::new();
    for workload in scope.all::<Workload>().filter(|it| !it.is_test_hook()) {
        // The later budget gets the finding, so those of the manifests go last: the user can change them.
        let budgets = scope.budgets_of(workload).sorted_by_key(|&budget| scope[budget].is_checked).collect_vec();
        for (position, &budget) in budgets.iter().enumerate() {
            let other = budgets[..position].iter().copied().find(|other| share_a_pod(scope, workload, budget, other));
            if let Some(other) = other.filter(|_| scope[budget].is_checked || scope[workload].is_checked) {
                let (_, first, shared) = overlaps.entry(&budget.key).or_insert((budget, other, Vec::new()));
                shared.extend((first.key == other.key).then_some(workload));
            }
        }
    }
    for (budget, other, shared) in overlaps.into_values() {
        let (other, names) = (&scope[other], scope.titles(shared));
        let message = format!(
            "It and {} both select the pods of {names}, and a pod with two PDBs cannot be evicted.",
            other.title()
        );
        let fix = "Narrow one of the selectors, or remove one of the PDBs.";
        findings.add(budget, "spec.selector", message, fix).see("the other PDB", other.locate("spec.selector"));
    }
}

fn share_a_pod(scope: &Scope<'_>, workload: &Workload, a: &PodDisruptionBudget, b: &PodDisruptionBudget) -> bool {
    let Some(both) = a.selector.as_ref().zip(b.selector.as_ref()).map(|(a, b)| a.both(b)) else { return false };
    let is_live = || scope.cluster.pods.matching(&workload.key.namespace, &both).any(|pod| pod.is_active());
    scope[a].shares_namespace(&scope[b])
        && (workload.is_selected_by(&both) || (!scope[workload].is_manifest() && is_live()))
}
