use super::prelude::*;
use super::spread_misses_own_pods::own_spreads;
use crate::simulation::fixes::{self, Fix};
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

fn check(scope: &Scope<'_>, world: &World, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for workload in scope.workloads().filter(|it| it.is_replicated() && it.spreads().next().is_some()) {
        for (_, spread) in own_spreads(scope, workload) {
            let Some((most, least)) = excess(world.cluster(), workload, spread) else { continue };
            let message = format!(
                "One {} has {} and another {least}, where maxSkew is {}.",
                domain(&spread.topology_key),
                count(most, "pod"),
                spread.max_skew
            );
            let is_even = |world: &World| {
                let is_placed = active_pods(world.cluster(), &workload.key).all(|pod| pod.node.is_some());
                Ok(is_placed && excess(world.cluster(), workload, spread).is_none())
            };
            let fixes = [Fix::Restart, Fix::DeleteInTurn, Fix::RestartWithMatchLabelKeys];
            let otherwise = "Placed again, they stay uneven; `whatif fit` shows what keeps them off other nodes.";
            let fix = fixes::advise(world, workload, &fixes, is_even, otherwise)?;
            let finding = findings.add(workload, "", message, fix);
            finding.lower_to(if spread.required { Severity::Error } else { Severity::Note });
        }
    }
    Ok(())
}

/// The pods in the fullest domain and in the emptiest, if they differ by more than `maxSkew`.
fn excess(cluster: &Cluster, workload: &Workload, spread: &Spread) -> Option<(u32, u32)> {
    let pods = active_pods(cluster, &workload.key).filter(|pod| pod.node.is_some());
    let counts = counts(cluster, pods.min_by_key(|pod| (std::cmp::Reverse(pod.created), &pod.key))?, spread);
    let (most, least) = (*counts.first()?, *counts.last()?);
    (most - least > spread.max_skew.unsigned_abs()).then_some((most, least))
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
