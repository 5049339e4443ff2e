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
    for (item, remark) in scope.objects.remarks.iter().filter(|(_, remark)| remark.code == RULE.name) {
        let (meaning, advice) = remark.message.split_once(". ").unwrap_or((&remark.message, "Add a unit."));
        findings.add(item, &remark.field, format!("{}: {meaning}.", remark.field), advice);
    }
}
