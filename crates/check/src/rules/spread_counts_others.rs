use itertools::Itertools;
use whatif_model::Operator;

use super::prelude::*;
use super::spread_misses_own_pods::counts_own_pods;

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
    for app in scope.objects.subjects().filter(|app| app.is_replicated() && app.most() > Some(1)) {
        let broad =
            app.spreads().filter(|(_, it)| counts_own_pods(app, it) && !app.counts_one_revision(&it.match_label_keys));
        let with_others = broad.filter_map(|(path, spread)| {
            let selector =
                spread.selector.as_ref()?.with_label_keys(&spread.match_label_keys, Operator::In, &app.labels);
            let is_other = |other: &&App<'_>| other.key != app.key && !other.is_task() && other.least() != Some(0);
            let others = scope.objects.selected(&app.item, &selector).filter(is_other).collect_vec();
            (!others.is_empty()).then_some((path, spread, others))
        });
        // A workload's constraints nearly always share one selector.
        for (path, spread, others) in with_others.unique_by(|(_, spread, _)| spread.selector.clone()) {
            let names = few(others.iter().map(|other| other.item.title()));
            let message = format!(
                "Its constraint on {} also counts the pods of {names}, so its own may end up together.",
                spread.topology_key
            );
            let fix = "Select a label that only this workload has, or add such a label's key to matchLabelKeys.";
            let labels = others[0].item.locate(&others[0].path("metadata.labels"));
            findings.add(&app.item, &path, message, fix).see("the other pods' labels", labels);
        }
    }
}
