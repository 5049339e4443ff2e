use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "single-replica",
    severity: Severity::Warning,
    summary: "A workload behind a Service runs one replica.",
    explanation: "\
Each drain and each node failure leaves the Service with no endpoint until the replacement is Ready. No PDB can \
prevent that: it can only block the drain. A workload with an autoscaler is judged at its minimum.",
    example: Example::of(concat!(web!(), "-  replicas: 1\n+  replicas: 2", service!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (workload, service) in scope.served().filter(|(workload, _)| scope.min_replicas(workload) == Some(1)) {
        let (when, fix) = match scope.autoscaler_of(workload) {
            // It scales to zero on purpose.
            Some(autoscaler) if autoscaler.min_replicas == 0 => continue,
            Some(autoscaler) => {
                (" at its autoscaler's minimum", format!("Raise the minimum of {} to 2.", scope[autoscaler].title()))
            }
            None => ("", "Run 2 or more, if it can have more than one.".to_owned()),
        };
        let message = format!("It has one replica{when}, so each eviction interrupts Service {service}.");
        findings.add(workload, "spec.replicas", message, fix);
    }
}
