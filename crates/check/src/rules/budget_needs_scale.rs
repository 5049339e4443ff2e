use itertools::Itertools;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "budget-needs-scale",
    severity: Severity::Error,
    summary: "A budget with a percentage or maxUnavailable covers pods that have no replica count.",
    explanation: "\
To work out such a budget, Kubernetes asks the controller of each selected pod for its size. Jobs and DaemonSets \
have none, so the budget fails and allows no eviction for as long as one of their pods exists, even a finished one. \
The usual cause is a chart that gives a hook or a CronJob the same labels as the application.

Pods with no controller count for nothing. If they are all that the budget selects it allows no eviction; among \
other pods they make it too generous, which is a warning.",
    example: Example::of(concat!(web!(), "  replicas: 3", budget!(), "  maxUnavailable: 1", job!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for guard in scope.objects.budgets_in_play().filter(|guard| guard.budget.needs_scale()) {
        let ((demand, field), apps) = (guard.demand(), scope.objects.covered(guard));
        let has_no_scale = |app: &&App<'_>| {
            matches!(app.key.kind, WorkloadKind::Job | WorkloadKind::CronJob | WorkloadKind::DaemonSet)
        };
        let culprits = apps.clone().filter(has_no_scale).collect_vec();
        let bare = apps
            .clone()
            .filter(|app| app.is(WorkloadKind::Pod) && !app.is_test() && app.least() > Some(0))
            .collect_vec();
        let has_others = apps.clone().any(App::is_replicated);
        let fix = match has_others {
            true => "Give those pods labels that the budget does not select, or use a whole-number minAvailable.",
            false => "Use a whole-number minAvailable, or remove the budget.",
        };
        let names = |apps: &[&App<'_>]| few(apps.iter().map(|app| app.item.title()));
        let live_failure = || {
            let world = scope.world().filter(|_| guard.item.is_subject && guard.item.document.is_none())?;
            world.disruption_status(&guard.budget).failure
        };
        let (message, severity) = if !culprits.is_empty() {
            let message = format!(
                "It has {demand} and selects the pods of {}, which have no replica count, so it allows no eviction \
                 while one of them exists.",
                names(&culprits)
            );
            // A drain leaves DaemonSet pods alone, so a budget over nothing else is only useless.
            let is_harmless = apps.clone().all(|app| app.is(WorkloadKind::DaemonSet) || app.is_test());
            (message, if is_harmless && guard.item.document.is_none() { Severity::Warning } else { Severity::Error })
        } else if let Some(failure) = live_failure() {
            (
                format!("It has {demand}, and allows no eviction because its controller fails: {failure}."),
                Severity::Error,
            )
        } else if bare.is_empty() {
            continue;
        } else if has_others {
            let message = format!(
                "It also selects {}, with no controller, which lets one more of the other pods go.",
                names(&bare)
            );
            (message, Severity::Warning)
        } else {
            (
                format!(
                    "It has {demand} and selects only {}, with no controller, so it allows no eviction.",
                    names(&bare)
                ),
                Severity::Error,
            )
        };
        let labels = culprits.iter().chain(&bare).next().and_then(|app| app.item.locate(&app.path("metadata.labels")));
        findings.add(&guard.item, field, message, fix).lower_to(severity).see("their labels", labels);
    }
}
