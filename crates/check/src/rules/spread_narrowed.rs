use super::prelude::*;
use super::spread_misses_own_pods::own_spreads;
use crate::Target;
use crate::simulation::imagined::is_zone;

pub(super) static RULE: Rule = Rule {
    name: "spread-narrowed",
    severity: Severity::Warning,
    summary: "A node selector leaves a spread constraint too few domains.",
    explanation: "\
Under the default `nodeAffinityPolicy: Honor`, a constraint only counts the domains that the pod's node selector and \
affinity allow. With one such zone, any number of replicas in it is evenly spread, and no event says otherwise. On a \
cluster this is also found when the selector names a pool whose nodes are in too few domains.",
    example: Example::of(concat!(
        web!(),
        spread!("topology.kubernetes.io/zone"),
        "        whenUnsatisfiable: DoNotSchedule
-      nodeSelector: {topology.kubernetes.io/zone: us-east-1a}
  replicas: 3"
    )),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    for workload in scope.workloads().filter(|it| it.is_replicated()) {
        let replicas = workload.replicas();
        for (path, spread) in own_spreads(scope, workload).filter(|(_, it)| it.honors_node_affinity) {
            // With too few domains for `minDomains`, pods stay Pending instead.
            let is_too_few =
                |(left, _): &(u32, _)| (1..replicas).contains(left) && *left >= spread.min_domains.unsigned_abs();
            let Some((left, all)) = domains(scope, workload, spread).filter(is_too_few) else { continue };
            let noun = domain(&spread.topology_key);
            let left = all.map_or(count(left, &noun), |all| format!("{left} of {}", count(all, &noun)));
            let message = format!(
                "Its node selection leaves {left} to spread over, so its {replicas} replicas share without any event."
            );
            let fix = "Let it run in more domains, or set minDomains so that the shortage shows as Pending pods.";
            findings.add(workload, &path, message, fix);
        }
    }
}

/// The domains that it may use, and those that it could without its node selection, if that makes a difference.
fn domains(scope: &Scope<'_>, workload: &Workload, spread: &Spread) -> Option<(u32, Option<u32>)> {
    let Some(world) = scope.world() else {
        let left = workload.allowed_values(&spread.topology_key)?.len() as u32;
        return match scope.options.target {
            Target::Imagined(shape) if is_zone(&spread.topology_key) && left < shape.zones => {
                Some((left, Some(shape.zones)))
            }
            // Two named zones may be all the cluster's zones, but a list of nodes is seldom all its nodes.
            _ => (left == 1 || spread.topology_key == keys::HOSTNAME).then_some((left, None)),
        };
    };
    let (nodes, spec) = (&world.cluster().nodes, &workload.template.spec);
    let tolerated = nodes.all().difference(&nodes.repelling(&spec.tolerations).difference(nodes.cordoned()));
    let count = |among| nodes.topology(&spread.topology_key).domains_among(among).len() as u32;
    let (left, all) = (count(&tolerated.intersection(&nodes.selected_by(&spec.placement))), count(&tolerated));
    (left < all).then_some((left, Some(all)))
}
