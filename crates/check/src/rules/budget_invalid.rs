use super::object_invalid::report_refusal;
use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "budget-invalid",
    severity: Severity::Error,
    summary: "The API server would refuse a PodDisruptionBudget.",
    explanation: "\
A budget has `minAvailable` or `maxUnavailable`, not both. Charts often render both, because setting one value does \
not remove the other's default. Each is a whole number without quotes, or a percentage up to 100, and the selector \
must be well formed.",
    example: Example::of(concat!(web!(), "  replicas: 3", budget!(), "-  minAvailable: 1\n  maxUnavailable: 1")),
    check: Check::Objects(check),
};

pub(super) const KIND: &str = "PodDisruptionBudget";

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for guard in &scope.objects.budgets {
        for fault in &guard.faults {
            findings.add(
                &guard.item,
                fault.field,
                format!("Kubernetes would refuse it: {}.", fault.problem),
                fault.fix,
            );
        }
    }
    scope.objects.refused.iter().filter(|it| it.item.kind == KIND).for_each(|it| report_refusal(it, findings));
}
