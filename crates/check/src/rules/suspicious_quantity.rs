use whatif_load::manifest::Lint;
use whatif_model::Warning;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "suspicious-quantity",
    severity: Severity::Warning,
    summary: "An amount of memory or storage is in a unit that cannot have been meant.",
    explanation: "\
`512m` is about half a byte, and `512` is 512 bytes. The scheduler then reserves next to nothing for the pod.",
    example: Example::of(
        "
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: main
    image: web
-    resources: {requests: {memory: 512m}}
+    resources: {requests: {memory: 512Mi}}",
    ),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (source, Lint { field, warning, .. }) in scope.lints() {
        let Warning::SuspiciousQuantity { amount } = warning else { continue };
        findings.add_at(source, field, format!("{field}: {}.", amount.problem()), amount.advice());
    }
}
