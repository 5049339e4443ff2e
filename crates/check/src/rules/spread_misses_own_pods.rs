use super::prelude::*;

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

/// The constraints that count its other replicas, with their paths.
pub(super) fn own_spreads<'s>(
    scope: &'s Scope<'_>,
    workload: &'s Workload,
) -> impl Iterator<Item = (String, &'s Spread)> {
    scope.spreads(workload).filter(|(_, spread)| fault(workload, spread).is_none())
}

fn fault(workload: &Workload, spread: &Spread) -> Option<String> {
    let Some(selector) = &spread.selector else { return Some("has no labelSelector, so it counts no pod".to_owned()) };
    let mut label_keys = spread.match_label_keys.iter().filter(|key| workload.pod_labels().has(key));
    if !workload.is_selected_by(selector) {
        Some(format!("does not count its own pods: {}", mismatch(selector, &workload.template.labels)))
    } else if let Some(key) = label_keys.clone().find(|key| PER_POD_KEYS.contains(&key.as_str())) {
        Some(format!("has {key} in matchLabelKeys, which differs for each pod, so it counts no other replica"))
    } else if selector.is_empty()
        && label_keys.next().is_none()
        && !workload.counts_one_revision(&spread.match_label_keys)
    {
        Some("has an empty labelSelector, which here counts no pod".to_owned())
    } else {
        None
    }
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads() {
        for (path, spread) in scope.spreads(workload) {
            findings.verified();
            let Some(fault) = fault(workload, spread) else { continue };
            let own = workload.selector.as_ref().filter(|_| !workload.is_batch());
            let fix = match own {
                Some(selector) => {
                    format!("Give it the labelSelector {selector}, as in the {}'s own selector.", workload.key.kind)
                }
                None => "Give it a labelSelector with labels of the pod template.".to_owned(),
            };
            let finding =
                findings.add(workload, &path, format!("Its constraint on {} {fault}.", spread.topology_key), fix);
            finding.see("its pods' labels", scope[workload].locate_pod_labels());
            if workload.is(WorkloadKind::DaemonSet) || (workload.is_batch() && workload.replicas() <= 1) {
                finding.lower_to(Severity::Note);
            }
        }
    }
}
