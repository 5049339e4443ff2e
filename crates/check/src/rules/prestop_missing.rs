use whatif_sim::traffic::Profile;

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "prestop-missing",
    severity: Severity::Warning,
    summary: "A container that gets requests has no preStop hook.",
    explanation: "\
SIGTERM is sent as soon as a pod is deleted, and requests keep coming until every proxy has heard of it: about 2 s \
inside the cluster, and up to 20 s behind a load balancer. A hook that sleeps for that long keeps the process serving.

A program that delays its own shutdown needs no hook. Say so with the annotation \
`kube-whatif.io/traffic.shutdown-delay`.",
    example: Example::of(concat!(server!(), "+        lifecycle: {preStop: {sleep: {seconds: 5}}}", service!())),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    findings.warn(scope.profiled().flat_map(|(_, profile)| profile.warnings.clone()));
    for (workload, profile, way) in scope.reached() {
        let (routed, way) = (profile.routing_delay.or_zero(), way.title());
        for stop in
            profile.stops.iter().filter(|stop| routed > 0 && stop.hook.is_none() && stop.serves_for() == Some(0))
        {
            let name = &stop.container;
            let message = format!(
                "Container {name} gets SIGTERM at once, while {way} sends it requests for up to {routed} s more."
            );
            let fix = format!("Add a preStop hook that sleeps for {routed} s{}.", with_grace(profile));
            findings.add(workload, &scope.container_path(workload, name, "lifecycle"), message, fix);
        }
    }
}

/// The rest of a sentence about a longer hook.
pub(super) fn with_grace(profile: &Profile) -> String {
    match profile.sound_grace() {
        grace if grace > profile.grace_period.or_zero() => format!(", and set terminationGracePeriodSeconds: {grace}"),
        _ => String::new(),
    }
}
