use super::budget_allows_zero::fewest_pods;
use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "quorum-budget",
    severity: Severity::Warning,
    summary: "A budget lets half or more of a quorum's members go at once.",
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

const ANNOTATION: &str = "kube-whatif.io/quorum";
const SYSTEMS: [&str; 17] = [
    "cockroach",
    "cockroachdb",
    "consul",
    "etcd",
    "galera",
    "kafka",
    "keeper",
    "mongo",
    "mongod",
    "mongodb",
    "nats",
    "openbao",
    "rabbitmq",
    "sentinel",
    "vault",
    "zk",
    "zookeeper",
];

/// `None` if nothing tells.
pub(super) fn needs_majority(workload: &Workload) -> Option<bool> {
    if let Some(stated) = workload.annotations.value(ANNOTATION) {
        return Some(stated == "true");
    }
    // Later containers are often helpers named after other systems.
    let main = workload.template.spec.containers.iter().find(|container| container.role == Role::Main);
    let image = main.and_then(|container| container.image.rsplit('/').next()?.split([':', '@']).next());
    let mut words = image.into_iter().chain([&*workload.key.name]).flat_map(|name| name.split(['-', '_', '.']));
    (workload.is(WorkloadKind::StatefulSet) && words.any(|word| SYSTEMS.contains(&word))).then_some(true)
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for budget in scope.valid_budgets() {
        let Some((selected, scale)) = fewest_pods(scope, budget) else { continue };
        let ((limit, field), allowed) =
            (limit_of(budget), budget.compute_status(selected, selected, scale).disruptions_allowed);
        for workload in scope.covered_by(budget) {
            let members = scope.min_replicas(workload).unwrap_or(0);
            let (gone, spare) = (allowed.min(members), members.saturating_sub(1) / 2);
            let (severity, condition) = match needs_majority(workload) {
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
