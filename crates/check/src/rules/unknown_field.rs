use whatif_load::manifest::Lint;
use whatif_model::Warning;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Error,
    summary: "An object that bears on scheduling has a misspelt or misplaced field.",
    explanation: "\
Depending on the tool that applies it, the object is refused or the field is silently dropped. It is an error when \
the field bears on scheduling or eviction and we can tell what was meant. Otherwise it is a warning, as the field \
may be harmless or belong to a newer Kubernetes.",
    example: Example::of(concat!(web!(), "-      nodeSelecter: {disk: ssd}\n+      nodeSelector: {disk: ssd}")),
    check: Check::Objects(check),
};

const SCHEDULING_FIELDS: [&str; 16] = [
    "affinity",
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
    "nodeSelector",
    "tolerations",
    "topologySpreadConstraints",
    "priorityClassName",
    "schedulerName",
    "replicas",
    "selector",
    "minAvailable",
    "maxUnavailable",
    "maxSurge",
    "unhealthyPodEvictionPolicy",
    "resources",
];

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (source, Lint { field, warning, .. }) in scope.lints() {
        let Warning::UnknownField { field: unknown } = warning else { continue };
        let (problem, advice, meant) = (unknown.problem(), unknown.advice(), unknown.meant());
        let bears_on_scheduling = field.split(['.', '[']).chain(meant).any(|name| SCHEDULING_FIELDS.contains(&name));
        let is_empty = source.field(field).is_some_and(|node| matches!(&node.to_json()[..], b"{}" | b"[]" | b"\"\""));
        let fix = advice.as_deref().unwrap_or("Remove it, unless it is for a newer Kubernetes.");
        let finding =
            findings.add_at(source, field, format!("{field}: {problem}, so it is refused or has no effect."), fix);
        if advice.is_none() || is_empty || !bears_on_scheduling {
            finding.lower_to(Severity::Warning);
        }
    }
}
