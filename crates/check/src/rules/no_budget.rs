use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "no-budget",
    severity: Severity::Warning,
    summary: "A workload with several replicas behind a Service has no PodDisruptionBudget.",
    explanation: "\
A drain evicts all of a node's pods at once, and the next node's drain does not wait for their replacements. Only a \
PDB makes it wait.",
    example: Example::of(concat!(
        web!(),
        "  replicas: 3",
        service!(),
        "+---
+apiVersion: policy/v1
+kind: PodDisruptionBudget
+metadata: {name: web}
+spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (workload, service) in scope.served().filter(|_| scope.knows(Kind::PodDisruptionBudget)) {
        if scope.min_replicas(workload) > Some(1) && scope.budgets_of(workload).next().is_none() {
            let message = format!("No PDB covers its pods, so drains may leave Service {service} with none.");
            let fix = "Add a PodDisruptionBudget with maxUnavailable: 1.";
            findings.add(workload, "spec.replicas", message, fix);
        }
    }
}
