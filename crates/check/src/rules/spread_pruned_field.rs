use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "spread-pruned-field",
    severity: Severity::Warning,
    summary: "A spread constraint or affinity term has a field that is too new for the cluster.",
    explanation: "\
The API server drops a field whose feature is not yet on by default, and the pods are placed without it. In a spread \
constraint, `nodeAffinityPolicy` and `nodeTaintsPolicy` need Kubernetes 1.26, and `minDomains` and `matchLabelKeys` \
need 1.27. In an affinity term, `matchLabelKeys` and `mismatchLabelKeys` need 1.31.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        whenUnsatisfiable: DoNotSchedule
-        minDomains: 3"
    ))
    .on(Prerequisite::Version(26)),
    check: Check::Objects(check),
};

pub(super) const MATCH_LABEL_KEYS_SINCE: u32 = 27;
/// The minor version from which each is on by default.
const SPREAD_FIELDS: [(&str, u32); 4] = [
    ("nodeAffinityPolicy", 26),
    ("nodeTaintsPolicy", 26),
    ("minDomains", 27),
    ("matchLabelKeys", MATCH_LABEL_KEYS_SINCE),
];
const AFFINITY_KEYS_SINCE: u32 = 31;

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let minor = scope.version().minor;
    for workload in scope.workloads().filter(|&it| scope[it].is_manifest()) {
        let mut used = Vec::new();
        for (path, _) in scope.spreads(workload) {
            let fields = SPREAD_FIELDS.into_iter().map(|(name, since)| (format!("{path}.{name}"), name, since));
            used.extend(fields.filter(|(path, _, since)| minor < *since && scope[workload].field(path).is_some()));
        }
        let mut terms = workload.template.spec.placement.pod_terms.iter().filter(|_| minor < AFFINITY_KEYS_SINCE);
        if let Some(term) = terms.find(|term| !term.match_label_keys.is_empty() || !term.mismatch_label_keys.is_empty())
        {
            let name = if term.match_label_keys.is_empty() { "mismatchLabelKeys" } else { "matchLabelKeys" };
            used.push((scope[workload].path("spec.affinity"), name, AFFINITY_KEYS_SINCE));
        }
        for (path, name, since) in used {
            let message = format!(
                "{name} needs Kubernetes 1.{since} here, so 1.{minor} drops it and places the pods without it."
            );
            findings.add(workload, &path, message, "Remove it, or set it only for newer clusters.");
        }
    }
}
