use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "budget-needs-scale",
    severity: Severity::Error,
    summary: "A PDB with a percentage or maxUnavailable covers pods that have no replica count.",
    explanation: "\
To work out such a PDB, Kubernetes asks the controller of each selected pod for its size. Jobs and DaemonSets \
have none, so the PDB fails and allows no eviction for as long as one of their pods exists, even a finished one. \
The usual cause is a chart that gives a hook or a CronJob the same labels as the application.

Pods with no controller count for nothing. If they are all that the PDB selects it allows no eviction; among \
other pods they make it too generous, which is a warning.",
    example: Example::of(concat!(web!(), "  replicas: 3", budget!(), "  maxUnavailable: 1", job!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    use WorkloadKind::{CronJob, DaemonSet, Job, Pod};
    for budget in scope.valid_budgets().filter(|budget| budget.needs_scale()) {
        let ((limit, field), covered) = (limit_of(budget), scope.covered_by(budget));
        let has_no_scale = |it: &&Workload| matches!(it.key.kind, Job | CronJob | DaemonSet);
        let is_bare = |it: &&Workload| it.is(Pod) && !it.is_test_hook() && scope.min_replicas(it) > Some(0);
        let culprits = covered.clone().filter(has_no_scale).collect_vec();
        let bare = covered.clone().filter(is_bare).collect_vec();
        let has_others = covered.clone().any(Workload::is_replicated);
        let fix = match has_others {
            true => "Give those pods labels that the PDB does not select, or use a whole-number minAvailable.",
            false => "Use a whole-number minAvailable, or remove the PDB.",
        };
        let names = scope.titles(if culprits.is_empty() { &bare } else { &culprits }.iter().copied());
        let live_failure = || scope.world_checking(budget)?.disruption_status(budget).failure;
        let mut severity = Severity::Error;
        let message = if !culprits.is_empty() {
            // A drain leaves DaemonSet pods alone, so a budget over nothing else is only useless.
            if !scope[budget].is_manifest() && covered.clone().all(|it| it.is(DaemonSet) || it.is_test_hook()) {
                severity = Severity::Warning;
            }
            format!(
                "It has {limit} and selects the pods of {names}, which have no replica count, so it allows no eviction \
                 while one of them exists."
            )
        } else if let Some(failure) = live_failure() {
            format!("It has {limit}, and allows no eviction because its controller fails: {failure}.")
        } else if bare.is_empty() {
            continue;
        } else if has_others {
            severity = Severity::Warning;
            format!("It also selects {names}, with no controller, which lets one more of the other pods go.")
        } else {
            format!("It has {limit} and selects only {names}, with no controller, so it allows no eviction.")
        };
        let labels = culprits.iter().chain(&bare).next().and_then(|&it| scope[it].locate_pod_labels());
        findings.add(budget, field, message, fix).lower_to(severity).see("their labels", labels);
    }
}
