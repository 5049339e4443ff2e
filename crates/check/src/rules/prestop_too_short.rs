use super::prelude::*;
use super::prestop_missing::with_grace;

pub(super) static RULE: Rule = Rule {
    name: "prestop-too-short",
    severity: Severity::Warning,
    summary: "A container stops taking requests before they stop coming.",
    explanation: "\
The routing delay is taken to be 2 s inside the cluster and 20 s behind a load balancer. If you have measured yours, \
state it with the annotation `kube-whatif.io/traffic.routing-delay` or in `.whatif.toml`.",
    example: Example::of(concat!(
        server!(),
        "-        lifecycle: {preStop: {sleep: {seconds: 5}}}
+        lifecycle: {preStop: {sleep: {seconds: 20}}}",
        balancer!()
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for (workload, profile, way) in scope.reached() {
        let (routed, way) = (profile.routing_delay.or_zero(), way.title());
        for (stop, seconds) in profile.stops.iter().filter_map(|stop| Some((stop, stop.serves_for()?))) {
            // With no hook, or with one that this version cannot run, it has another finding.
            if seconds < routed && (seconds > 0 || (stop.hook.is_some() && profile.has_native_sleep)) {
                let (name, needed) = (&stop.container, profile.sound_pre_stop(stop));
                let message = format!(
                    "Container {name} takes requests for {seconds} s after its pod is deleted, and {way} sends them for up to {routed} s."
                );
                let fix = format!("Sleep for {needed} s in its preStop hook{}.", with_grace(profile));
                findings.add(workload, &scope.container_path(workload, name, "lifecycle.preStop"), message, fix);
            }
        }
    }
}
