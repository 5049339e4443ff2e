use whatif_model::Spread;

use super::prelude::*;
use crate::objects::OWN_KEYS;
use crate::wording::mismatch;

pub(super) static RULE: Rule = Rule {
    name: "spread-misses-own-pods",
    severity: Severity::Error,
    summary: "A topology spread constraint does not count the workload's own pods.",
    explanation: "\
A constraint evens out the pods that its `labelSelector` matches. If those are not the workload's own, every domain \
stays at the same count whatever is placed, and all the replicas may land together. A missing or empty selector \
counts nothing. Having any constraint also turns off the scheduler's default spreading.

For a DaemonSet, or a Job that runs one pod, there is nothing to spread, and the finding is a note.",
    example: Example::of(concat!(
        web!(),
        "      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
+        labelSelector: {matchLabels: {app: web}}
  replicas: 3"
    )),
    check: Check::Objects(check),
};

/// Whether the constraint counts the other replicas.
pub(super) fn counts_own_pods(app: &App<'_>, spread: &Spread) -> bool {
    fault(app, spread).is_none()
}

fn fault(app: &App<'_>, spread: &Spread) -> Option<String> {
    let Some(selector) = &spread.selector else { return Some("has no labelSelector, so it counts no pod".to_owned()) };
    let mut label_keys = spread.match_label_keys.iter().filter(|key| app.labels.has(key));
    if !app.is_selected_by(selector) {
        Some(format!("does not count its own pods: {}", mismatch(selector, &app.template.labels)))
    } else if let Some(key) = label_keys.clone().find(|key| OWN_KEYS.contains(&key.as_str())) {
        Some(format!("has {key} in matchLabelKeys, which differs for each pod, so it counts no other replica"))
    } else if selector.is_empty() && label_keys.next().is_none() && !app.counts_one_revision(&spread.match_label_keys) {
        Some("has an empty labelSelector, which here counts no pod".to_owned())
    } else {
        None
    }
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for app in scope.objects.subjects() {
        for (path, spread) in app.spreads() {
            findings.verified();
            let Some(fault) = fault(app, spread) else { continue };
            let own = app.workload.as_ref().and_then(|workload| workload.selector.as_ref()).filter(|_| !app.is_task());
            let fix = match own {
                Some(selector) => {
                    format!("Give it the labelSelector {selector}, as in the {}'s own selector.", app.key.kind)
                }
                None => "Give it a labelSelector with labels of the pod template.".to_owned(),
            };
            let finding =
                findings.add(&app.item, &path, format!("Its constraint on {} {fault}.", spread.topology_key), fix);
            finding.see("its pods' labels", app.item.locate(&app.path("metadata.labels")));
            if app.is(WorkloadKind::DaemonSet) || (app.is_task() && app.replicas.unwrap_or(1) <= 1) {
                finding.lower_to(Severity::Note);
            }
        }
    }
}
