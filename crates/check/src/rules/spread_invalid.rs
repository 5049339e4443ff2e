use whatif_load::manifest::validity;

use super::object_invalid::has_placeholder;
use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "spread-invalid",
    severity: Severity::Error,
    summary: "The API server would refuse a topology spread constraint.",
    explanation: "\
`maxSkew` must be 1 or more, and `topologyKey` and `whenUnsatisfiable` have no defaults. `minDomains` only goes with \
`DoNotSchedule`. `matchLabelKeys` needs a `labelSelector`, and must not repeat one of its keys.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        minDomains: 3
-        whenUnsatisfiable: ScheduleAnyway
+        whenUnsatisfiable: DoNotSchedule"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads() {
        let list = scope[workload].path("spec.topologySpreadConstraints");
        for (position, spread) in scope[workload].field(&list).into_iter().flat_map(|list| list.items()).enumerate() {
            for fault in validity::of_spread(spread) {
                let (path, place) =
                    (format!("{list}.{position}.{}", fault.field), format!("topologySpreadConstraints[{position}]"));
                if has_placeholder(&fault.problem) {
                    findings
                        .not_checked(&scope[workload], format!("{place} has a variable that is yet to be filled in"));
                } else {
                    let message = format!("Kubernetes would refuse {place}: {}.", fault.problem);
                    findings.add(workload, &path, message, fault.fix);
                }
            }
        }
    }
}
