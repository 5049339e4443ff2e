use super::prelude::*;
use super::spread_misses_own_pods::own_spreads;
use super::spread_pruned_field::MATCH_LABEL_KEYS_SINCE;

pub(super) static RULE: Rule = Rule {
    name: "spread-across-revisions",
    severity: Severity::Warning,
    summary: "A Deployment's spread constraint counts old and new pods together.",
    explanation: "\
During a rolling update, new pods are placed to even out the sum of both revisions. When the old pods have gone, the \
new ones can be left uneven, and nothing moves them.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        whenUnsatisfiable: DoNotSchedule
+        matchLabelKeys: [pod-template-hash]
  replicas: 3"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let rolls = |it: &&Workload| scope.max_replicas(it) > Some(1) && it.rollout_limits(1).is_some();
    for workload in scope.workloads().filter(rolls).filter(|_| scope.version().minor >= MATCH_LABEL_KEYS_SINCE) {
        if let Some((path, _)) =
            own_spreads(scope, workload).find(|(_, it)| !workload.counts_one_revision(&it.match_label_keys))
        {
            let message = "Its spread counts the old pods during a rollout, so the new ones can end up uneven.";
            let fix = "Add matchLabelKeys: [pod-template-hash] to each constraint.";
            findings.add(workload, &path, message, fix);
        }
    }
}
