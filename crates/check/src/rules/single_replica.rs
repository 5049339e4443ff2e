use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "single-replica",
    severity: Severity::Warning,
    summary: "A workload behind a Service runs one replica.",
    explanation: "\
Each drain and each node failure leaves the Service with no endpoint until the replacement is Ready. No budget can \
prevent that: it can only block the drain. A workload with an autoscaler is judged at its minimum.",
    example: Example::of(concat!(web!(), "-  replicas: 1\n+  replicas: 2", service!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (app, service) in scope.objects.served().filter(|(app, _)| app.least() == Some(1)) {
        let (when, fix) = match &app.scaler {
            // It is meant to be down at times.
            Some(scaler) if scaler.least == 0 => continue,
            Some(scaler) => {
                (" at its autoscaler's minimum", format!("Raise the minimum of {} to 2.", scaler.item.title()))
            }
            None => ("", "Run 2 or more, if it can have more than one.".to_owned()),
        };
        let message = format!("It has one replica{when}, so each eviction interrupts Service {service}.");
        findings.add(&app.item, "spec.replicas", message, fix);
    }
}
