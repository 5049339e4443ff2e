use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "spread-duplicate-key",
    severity: Severity::Error,
    summary: "Two topology spread constraints have the same topologyKey.",
    explanation: "\
The API server refuses two constraints with the same `topologyKey` and `whenUnsatisfiable`. It happens when a chart \
appends the user's constraints to its own.

Two that differ in `whenUnsatisfiable` are valid, and get a warning: a client-side `kubectl apply` and Helm 3 patch \
the list by `topologyKey` alone, so an update can merge them.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        whenUnsatisfiable: DoNotSchedule
-      - topologyKey: topology.kubernetes.io/zone
+      - topologyKey: kubernetes.io/hostname
        maxSkew: 2
        labelSelector: {matchLabels: {app: web}}
        whenUnsatisfiable: DoNotSchedule"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads() {
        let position = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
        for (index, (path, spread)) in scope.spreads(workload).enumerate() {
            let earlier =
                scope.spreads(workload).take(index).filter(|(_, other)| other.topology_key == spread.topology_key);
            let Some((first, other)) = earlier.min_by_key(|(_, other)| other.required != spread.required) else {
                continue;
            };
            let both = format!(
                "topologySpreadConstraints[{}] and [{}] both have topologyKey {}",
                position(&first),
                position(&path),
                spread.topology_key
            );
            let finding = if other.required == spread.required {
                let when = if spread.required { "DoNotSchedule" } else { "ScheduleAnyway" };
                let message = format!("Kubernetes would refuse it: {both} and {when}.");
                findings.add(workload, &path, message, "Keep one of them.")
            } else {
                let message = format!("{both}, and a client-side apply merges entries that share one.");
                let fix = "Keep one of them, or update it only with `kubectl apply --server-side`.";
                findings.add(workload, &path, message, fix).lower_to(Severity::Warning)
            };
            finding.see("the first entry", scope[workload].locate(&first));
        }
    }
}
