use whatif_load::tree::Value;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "workload-selector-mismatch",
    severity: Severity::Error,
    summary: "A workload's selector does not match its own pod template.",
    explanation: "\
The API server refuses the workload, as it does one whose selector is missing or empty. A selector cannot be \
changed on a workload that exists, so correct the template's labels if it has been deployed.",
    example: Example::of(
        "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
-    metadata: {labels: {app: website}}
+    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: web}]",
    ),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    // With no containers it is a patch, and not a whole workload.
    for workload in scope.workloads().filter(|it| !it.template.spec.containers.is_empty()) {
        let Some(document) = scope[workload].document.filter(|_| !workload.assumed) else { continue };
        let is_manual =
            scope[workload].field("spec.manualSelector").is_some_and(|flag| flag.value == Value::Bool(true));
        if workload.is_batch() && !is_manual {
            continue;
        }
        let is_required = is_manual || document.api_version.as_deref() == Some("apps/v1");
        let problem = match (&workload.selector, scope[workload].field("spec.selector")) {
            (_, None) if is_required => "it has no selector".to_owned(),
            (Some(selector), _) if selector.is_empty() && !is_manual => "its selector is empty".to_owned(),
            (Some(selector), _) if !selector.matches(&workload.template.labels) => {
                format!("its selector does not match its own pods: {}", mismatch(selector, &workload.template.labels))
            }
            _ => continue,
        };
        let fix = "Make the selector ask for labels that the pod template has.";
        let finding =
            findings.add(workload, "spec.selector", format!("Kubernetes would refuse it, as {problem}."), fix);
        finding.see("their labels", scope[workload].locate_pod_labels());
    }
}
