use whatif_load::manifest::{kind_of, validity};

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "object-invalid",
    severity: Severity::Error,
    summary: "An object has a value that Kubernetes would refuse.",
    explanation: "\
A field that bears on scheduling has the wrong type or an impossible value, so no other rule can judge the object. \
Or its update strategy contradicts itself, as `Recreate` does with a `rollingUpdate` left from a chart's defaults. \
This is not a full schema validation. An object that still has a `${VARIABLE}` there is listed as not checked.",
    example: Example::of(concat!(web!(), "-      nodeSelector: {spot: true}\n+      nodeSelector: {spot: \"true\"}")),
    check: Check::Objects(check),
};

/// Whether the faulty value has a `${VARIABLE}`, which Flux or envsubst will fill in.
pub(super) fn has_placeholder(problem: &str) -> bool {
    problem.contains("${")
}

/// Those are for `budget-invalid`.
pub(super) fn is_budget(source: &Source<'_>) -> bool {
    source.kind == Kind::PodDisruptionBudget.name()
}

pub(super) fn report_unreadable(source: &Source<'_>, findings: &mut Findings<'_>) {
    let Some((why, line)) = &source.error else { return };
    if has_placeholder(why) || source.document.and_then(kind_of).is_none() {
        return findings.not_checked(source, format!("it could not be read: {why}"));
    }
    let finding = findings.add_at(source, "", format!("Kubernetes would refuse it: {why}."), "Correct the value.");
    if let Some((location, line)) = finding.location.as_mut().zip(*line) {
        (location.line, location.end_line) = (line, line);
    }
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    scope.sources.iter().filter(|source| !is_budget(source)).for_each(|source| report_unreadable(source, findings));
    for (workload, source) in scope.workloads().map(|it| (it, &scope[it])) {
        let Some(document) = source.document else { continue };
        if workload.template.spec.containers.is_empty() {
            let message = "It has no containers, so Kubernetes would refuse it, unless it is only a patch.".to_owned();
            let fix = "Check what the patch is built into, such as its kustomize folder.";
            findings.add_at(source, &source.path("spec"), message, fix).lower_to(Severity::Warning);
        } else if let Some(error) = validity::of_strategy(&document.root, workload) {
            findings.add_at(source, error.field, format!("Kubernetes would refuse it: {}.", error.problem), error.fix);
        }
    }
}
