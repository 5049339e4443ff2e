use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "rollout-downtime",
    severity: Severity::Warning,
    summary: "A Deployment's rollout stops all its pods before any new one is Ready.",
    explanation: "\
That is so with `Recreate`, and when `maxUnavailable` is as large as the number of replicas. PDBs do not apply to \
rollouts. A Deployment that holds a single-node volume has no choice, so for it the finding is a note, as it is \
for a cluster's Deployment that is behind no Service.",
    example: Example::of(concat!(web!(), "  replicas: 3\n-  strategy: {type: Recreate}")),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads().filter(|it| it.is(WorkloadKind::Deployment)) {
        let Some(replicas) = scope.min_replicas(workload).filter(|replicas| *replicas > 0) else { continue };
        let cause = match workload.rollout_limits(replicas) {
            None if workload.strategy() == Some(Strategy::Recreate) => "Its strategy is Recreate".to_owned(),
            Some((_, unavailable)) if unavailable >= replicas => {
                format!("It has {}, and a rollout lets {unavailable} be unavailable", count(replicas, "replica"))
            }
            _ => continue,
        };
        let message = format!("{cause}, so each rollout has a time with no Ready pod.");
        let is_shareable = |name| scope.claim(workload, name).is_some_and(|it| !it.spec.modes.is_single_node());
        match workload.shared_claims().find(|name| !is_shareable(name)) {
            Some(claim) => {
                let fix = format!("None, unless pods can share its claim {claim}.");
                findings.add(workload, "spec.strategy", message, fix).lower_to(Severity::Note)
            }
            None => {
                let fix =
                    "Use RollingUpdate with a maxUnavailable below its replicas, if two versions may run at once.";
                let is_unnoticed = !scope[workload].is_manifest() && scope.services_of(workload).next().is_none();
                let finding = findings.add(workload, "spec.strategy", message, fix);
                finding.lower_to(if is_unnoticed { Severity::Note } else { Severity::Warning })
            }
        };
    }
}
