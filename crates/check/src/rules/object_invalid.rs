use whatif_load::manifest::validity;
use whatif_model::Kind;

use super::budget_invalid;
use super::prelude::*;
use crate::objects::Refused;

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

/// As Flux and envsubst fill in.
pub(super) fn has_placeholder(problem: &str) -> bool {
    problem.contains("${")
}

pub(super) fn report_refusal(Refused { item, line, why }: &Refused<'_>, findings: &mut Findings<'_>) {
    let is_built_in = item.document.is_some_and(|it| Kind::of(it.api_version.as_deref(), &it.kind).is_some());
    if has_placeholder(why) || !is_built_in {
        return findings.not_checked(item, format!("it could not be read: {why}"));
    }
    let finding = findings.add(item, "", format!("Kubernetes would refuse it: {why}."), "Correct the value.");
    if let Some((location, line)) = finding.location.as_mut().zip(*line) {
        (location.line, location.end_line) = (line, line);
    }
}

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let others = scope.objects.refused.iter().filter(|refused| refused.item.kind != budget_invalid::KIND);
    others.for_each(|refused| report_refusal(refused, findings));
    for app in scope.objects.subjects().filter(|app| !app.template.spec.containers.is_empty()) {
        let Some((document, workload)) = app.item.document.zip(app.workload.as_ref()) else { continue };
        if let Some(fault) = validity::of_strategy(&document.root, workload) {
            findings.add(&app.item, fault.field, format!("Kubernetes would refuse it: {}.", fault.problem), fault.fix);
        }
    }
    let is_hollow = |app: &&App<'_>| app.item.document.is_some() && app.template.spec.containers.is_empty();
    for app in scope.objects.subjects().filter(is_hollow) {
        let message = "It has no containers, so Kubernetes would refuse it, unless it is only a patch.".to_owned();
        let fix = "Check what the patch is built into, such as its kustomize folder.";
        findings.add(&app.item, &app.path("spec"), message, fix).lower_to(Severity::Warning);
    }
}
