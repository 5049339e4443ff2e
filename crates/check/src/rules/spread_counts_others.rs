use super::prelude::*;
use super::spread_misses_own_pods::own_spreads;

pub(super) static RULE: Rule = Rule {
    name: "spread-counts-others",
    severity: Severity::Warning,
    summary: "A spread constraint also counts the pods of another workload.",
    explanation: "\
The constraint evens out the sum, so all the replicas of one workload can be in one domain while a canary or a \
sibling fills the others. Ignore the rule where the workloads are meant to be spread as one.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        whenUnsatisfiable: DoNotSchedule
+        matchLabelKeys: [pod-template-hash]
  replicas: 3
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: canary}
spec:
  selector: {matchLabels: {app: web, track: canary}}
  template:
    metadata: {labels: {app: web, track: canary}}
    spec:
      containers: [{name: main, image: web}]"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads().filter(|it| it.is_replicated() && scope.max_replicas(it) > Some(1)) {
        let own = own_spreads(scope, workload).filter(|(_, it)| !workload.counts_one_revision(&it.match_label_keys));
        let with_others = own.filter_map(|(path, spread)| {
            let (selector, labels) = (spread.selector.as_ref()?, workload.pod_labels());
            let selector = selector.with_label_keys(&spread.match_label_keys, Operator::In, &labels);
            let mut others = scope.selected(workload, &selector);
            others.retain(|other| other.key != workload.key && scope.is_long_running(other));
            (!others.is_empty()).then_some((path, spread, others))
        });
        // A workload's constraints nearly always share one selector.
        for (path, spread, others) in with_others.unique_by(|(_, spread, _)| spread.selector.clone()) {
            let names = scope.titles(others.iter().copied());
            let message = format!(
                "Its constraint on {} also counts the pods of {names}, so its own may end up together.",
                spread.topology_key
            );
            let fix = "Select a label that only this workload has, or add such a label's key to matchLabelKeys.";
            let labels = scope[others[0]].locate_pod_labels();
            findings.add(workload, &path, message, fix).see("the other pods' labels", labels);
        }
    }
}
