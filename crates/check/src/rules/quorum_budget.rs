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
pub(super) fn needs_majority(app: &App<'_>) -> Option<bool> {
    if let Some(stated) = app.workload.as_ref()?.annotations.value(ANNOTATION) {
        return Some(stated == "true");
    }
    // Later containers are often helpers named after other systems.
    let main = app.template.spec.containers.iter().find(|container| container.role == whatif_model::Role::Main);
    let image = main.and_then(|container| container.image.rsplit('/').next()?.split([':', '@']).next());
    let mut words = image.into_iter().chain([&*app.key.name]).flat_map(|name| name.split(['-', '_', '.']));
    (app.is(WorkloadKind::StatefulSet) && words.any(|word| SYSTEMS.contains(&word))).then_some(true)
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for guard in scope.objects.budgets_in_play() {
        let Some((selected, scale)) = fewest_pods(scope, guard) else { continue };
        let ((demand, field), allowed) =
            (guard.demand(), guard.budget.compute_status(selected, selected, scale).disruptions_allowed);
        for app in scope.objects.covered(guard) {
            let members = app.least().unwrap_or(0);
            let (gone, spare) = (allowed.min(members), members.saturating_sub(1) / 2);
            let (severity, condition) = match needs_majority(app) {
                _ if members < 3 || gone <= spare => continue,
                Some(true) => (Severity::Warning, ""),
                None if app.is(WorkloadKind::StatefulSet) && members % 2 == 1 && gone < members => {
                    (Severity::Note, ", if they need one")
                }
                _ => continue,
            };
            let message = format!(
                "With {demand}, {gone} of the {members} members of {} may be evicted at once, which leaves no \
                 majority{condition}.",
                app.item.title()
            );
            findings.add(&guard.item, field, message, format!("Use maxUnavailable: {spare}.")).lower_to(severity);
        }
    }
}
