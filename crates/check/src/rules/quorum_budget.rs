use super::budget_allows_zero::fewest_pods;
use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "quorum-budget",
    severity: Severity::Warning,
    summary: "A PDB lets half or more of a quorum's members go at once.",
    explanation: "\
etcd, ZooKeeper and their like stop working without a majority of their members. A StatefulSet of three or more is \
taken to be such a system when its image or its name says so, or when it has the annotation \
`kube-whatif.io/quorum: \"true\"`. Any other StatefulSet with an odd number of replicas gets a note, which \
`kube-whatif.io/quorum: \"false\"` ends.",
    example: Example::of(concat!(
        workload!("StatefulSet", "etcd"),
        "\n  replicas: 3",
        budget!("etcd"),
        "-  minAvailable: 1\n+  maxUnavailable: 1"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for budget in scope.valid_budgets() {
        let Some((selected, scale)) = fewest_pods(scope, budget) else { continue };
        let ((limit, field), allowed) =
            (limit_of(budget), budget.compute_status(selected, selected, scale).disruptions_allowed);
        for workload in scope.covered_by(budget) {
            let members = scope.min_replicas(workload).unwrap_or(0);
            let (gone, spare) = (allowed.min(members), members.saturating_sub(1) / 2);
            let (severity, condition) = match workload.needs_majority() {
                _ if members < 3 || gone <= spare => continue,
                Some(true) => (Severity::Warning, ""),
                None if workload.is(WorkloadKind::StatefulSet) && members % 2 == 1 && gone < members => {
                    (Severity::Note, ", if they need one")
                }
                _ => continue,
            };
            let message = format!(
                "With {limit}, {gone} of the {members} members of {} may be evicted at once, which leaves no \
                 majority{condition}.",
                scope[workload].title()
            );
            findings.add(budget, field, message, format!("Use maxUnavailable: {spare}.")).lower_to(severity);
        }
    }
}
