use whatif_model::Kind;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "no-budget",
    severity: Severity::Warning,
    summary: "A workload with several replicas behind a Service has no PodDisruptionBudget.",
    explanation: "\
A drain evicts all of a node's pods at once, and the next node's drain does not wait for their replacements. Only a \
budget makes it wait.",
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
    for (app, service) in scope.objects.served().filter(|_| scope.knows(Kind::PodDisruptionBudget)) {
        if app.least() > Some(1) && scope.objects.budgets_of(app).next().is_none() {
            let message = format!("No budget covers its pods, so drains may leave Service {service} with none.");
            findings.add(&app.item, "spec.replicas", message, "Add a PodDisruptionBudget with maxUnavailable: 1.");
        }
    }
}
