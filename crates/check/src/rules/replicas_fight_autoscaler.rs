use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "replicas-fight-autoscaler",
    severity: Severity::Warning,
    summary: "A manifest sets the replicas of a workload that has an autoscaler.",
    explanation: "\
Each apply puts the count back to the manifest's, however many pods the load needs then, until the autoscaler \
corrects it. A GitOps controller does so continually. HorizontalPodAutoscalers and KEDA ScaledObjects both count.

Removing the field with a client-side apply resets the count to 1 once; take it out of the last-applied annotation \
first.",
    example: Example::of(concat!(
        web!(),
        "-  replicas: 3
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 20"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads() {
        let Some((replicas, autoscaler)) = scope[workload].count_at("spec.replicas").zip(scope.autoscaler_of(workload))
        else {
            continue;
        };
        if (autoscaler.min_replicas, autoscaler.max_replicas) != (replicas, replicas) {
            let message = format!(
                "Each apply resets it to {}, while {} keeps it between {} and {}.",
                count(replicas, "replica"),
                scope[autoscaler].title(),
                autoscaler.min_replicas,
                autoscaler.max_replicas
            );
            let finding = findings.add(workload, "spec.replicas", message, "Leave spec.replicas out.");
            finding.see("the autoscaler", scope[autoscaler].locate("spec.scaleTargetRef"));
        }
    }
}
