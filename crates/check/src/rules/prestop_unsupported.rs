use whatif_sim::traffic::FIRST_MINOR_WITH_SLEEP;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "prestop-unsupported",
    severity: Severity::Error,
    summary: "A preStop hook uses the `sleep` action, which this version of Kubernetes does not have.",
    explanation: "\
The action is on by default from 1.30. Before that, the API server drops the field and refuses the empty hook. An \
`exec` hook works everywhere, if the image has the `sleep` program.",
    example: Example::of(concat!(
        server!(),
        "-        lifecycle: {preStop: {sleep: {seconds: 5}}}
+        lifecycle: {preStop: {exec: {command: [sleep, \"5\"]}}}"
    ))
    .on(Prerequisite::Version(29)),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let minor = scope.version().minor;
    // A cluster that holds such a hook has the feature switched on.
    for workload in scope.workloads().filter(|&it| minor < FIRST_MINOR_WITH_SLEEP && scope[it].is_manifest()) {
        for container in workload.template.spec.containers.iter() {
            let (name, Some(PreStop::Sleep(seconds))) = (&container.name, container.pre_stop) else { continue };
            let message = format!(
                "The preStop hook of container {name} uses sleep, which needs Kubernetes 1.30 and not 1.{minor}."
            );
            let fix = format!("Use exec: {{command: [sleep, \"{seconds}\"]}}.");
            findings.add(workload, &scope.container_path(workload, name, "lifecycle.preStop"), message, fix);
        }
    }
}
