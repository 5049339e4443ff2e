use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "readiness-probe-missing",
    severity: Severity::Warning,
    summary: "A workload that gets requests has no readiness probe.",
    explanation: "\
A pod with no probe is Ready as soon as its containers start. It gets requests before it listens, and PDBs and \
rollouts let the next old pod go.",
    example: Example::of(concat!(
        server!(),
        "+        readinessProbe: {httpGet: {path: /readyz, port: 80}}",
        service!()
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (workload, profile, way) in scope.reached().filter(|(_, profile, _)| !profile.has_readiness_probe) {
        let (name, way) = (&profile.first().container, way.title());
        let message =
            format!("It has no readiness probe, so {way} sends requests to a new pod before that can answer.");
        let fix = format!("Add a readinessProbe to container {name}.");
        findings.add(workload, &scope.container_path(workload, name, "readinessProbe"), message, fix);
    }
}
