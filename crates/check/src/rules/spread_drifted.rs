use super::prelude::*;
use super::replicas_colocated::restart;
use super::spread_misses_own_pods::own_spreads;
use crate::simulation::trials::active_pods;

pub(super) static RULE: Rule = Rule {
    name: "spread-drifted",
    severity: Severity::Error,
    summary: "A workload's pods are less even now than its spread constraint allows.",
    explanation: "\
A constraint is only checked when a pod is scheduled. Scale-downs, rollouts and new nodes leave the running pods \
uneven, and nothing evens them out. Only domains that can take a pod now are counted. For a `ScheduleAnyway` \
constraint the finding is a note.",
    example: Example::of(concat!(
        node!("n1"),
        "  labels: {zone: a}",
        node!("n2"),
        "  labels: {zone: b}",
        pod!("web-0"),
        "spec:
  nodeName: n1
  topologySpreadConstraints:
  - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}",
        pod!("web-1"),
        "-spec: {nodeName: n1}\n+spec: {nodeName: n2}"
    ))
    .on(Prerequisite::Cluster),
    check: Check::LivePods(check),
};

fn check(scope: &Scope<'_>, world: &World, findings: &mut Findings<'_>) {
    let cluster = world.cluster();
    for workload in scope.workloads().filter(|it| it.is_replicated() && it.spreads().next().is_some()) {
        let pods = active_pods(cluster, &workload.key).filter(|pod| pod.node.is_some());
        let Some(newest) = pods.min_by_key(|pod| (std::cmp::Reverse(pod.created), &pod.key)) else { continue };
        for (_, spread) in own_spreads(scope, workload) {
            let counts = counts(cluster, newest, spread);
            let Some((most, least)) = counts.first().zip(counts.last()) else { continue };
            if most - least > spread.max_skew.unsigned_abs() {
                let shown = if counts.len() <= 8 {
                    counts.iter().join("/")
                } else {
                    format!("between {least} and {most} each")
                };
                let message = format!(
                    "Its pods are spread {shown} over {}, a skew of {}, where maxSkew is {}.",
                    count(counts.len() as u32, &domain(&spread.topology_key)),
                    most - least,
                    spread.max_skew
                );
                let finding = findings.add(
                    workload,
                    "",
                    message,
                    format!("Have its pods placed again by {}.", restart(workload)),
                );
                finding.lower_to(if spread.required { Severity::Error } else { Severity::Note });
            }
        }
    }
}

/// The counted pods in each domain that could take one more, the fullest first.
fn counts(cluster: &Cluster, pod: &Pod, spread: &Spread) -> Vec<u32> {
    let Some(selector) = &spread.selector else { return Vec::new() };
    let (nodes, selector) =
        (&cluster.nodes, selector.with_label_keys(&spread.match_label_keys, Operator::In, &pod.labels));
    let (topology, selected) = (nodes.topology(&spread.topology_key), nodes.selected_by(&pod.spec.placement));
    let members = cluster.pods.matching(pod.namespace(), &selector).filter(|member| member.is_active());
    let homes = members
        .filter_map(|member| member.node)
        .filter(|node| !spread.honors_node_affinity || selected.contains(*node));
    let by_domain = homes.filter_map(|node| topology.domain_of(node)).counts();
    let open = topology.domains_among(&selected.difference(&nodes.repelling(&pod.spec.tolerations)));
    open.iter().map(|domain| by_domain.get(domain).map_or(0, |pods| *pods as u32)).sorted().rev().collect()
}
