use super::prelude::*;
use crate::simulation::fixes::{self, Fix};
use crate::simulation::trials::active_pods;

pub(super) static RULE: Rule = Rule {
    name: "replicas-colocated",
    severity: Severity::Error,
    summary: "All of a workload's replicas are on one node right now.",
    explanation: "\
One failure then takes them all. It is common after a cluster has grown, or after a drain, since Kubernetes never \
moves a running pod. A workload that has no other node to go to, or whose pods share a single-node volume, is not \
reported.",
    example: Example::of(concat!(
        node!("n1"),
        node!("n2"),
        pod!("web-0"),
        "spec: {nodeName: n1}",
        pod!("web-1"),
        "-spec: {nodeName: n1}\n+spec: {nodeName: n2}"
    ))
    .on(Prerequisite::Cluster),
    check: Check::LivePods(check),
};

fn check(scope: &Scope<'_>, world: &World, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let cluster = world.cluster();
    for workload in scope.workloads().filter(|it| it.is_replicated() && !it.is_on_one_node()) {
        let pods = active_pods(cluster, &workload.key).filter(|pod| pod.node.is_some()).collect_vec();
        let Ok(Some(node)) = pods.iter().map(|pod| pod.node.as_ref()).all_equal_value() else { continue };
        let is_single_node = |name| scope.claim(workload, name).is_some_and(|claim| claim.spec.modes.is_single_node());
        if pods.len() < 2 || workload.replicas() < 2 || workload.shared_claims().any(is_single_node) {
            continue;
        }
        let open = cluster.nodes.open_to(&pods[0].spec);
        if open.iter().any(|other| cluster.nodes.name(other) != node) {
            let message = format!("All its {} pods are on {node}, so one failure takes them all.", pods.len());
            let is_apart = |world: &World| {
                let homes = active_pods(world.cluster(), &workload.key).map(|pod| pod.node.as_ref()).collect_vec();
                Ok(!homes.contains(&None) && !homes.iter().all_equal())
            };
            let fixes = [Fix::Restart, Fix::RestartSpreadOverNodes, Fix::DeleteInTurn];
            let otherwise =
                "Placed again, they end up together again; `whatif fit` shows what keeps them off other nodes.";
            findings.add(workload, "", message, fixes::advise(world, workload, &fixes, is_apart, otherwise)?);
        }
    }
    Ok(())
}
