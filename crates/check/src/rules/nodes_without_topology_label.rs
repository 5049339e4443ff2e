use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    name: "nodes-without-topology-label",
    severity: Severity::Error,
    summary: "Nodes that a workload could use lack the label that it spreads by.",
    explanation: "\
A `DoNotSchedule` constraint keeps pods off every node that lacks its `topologyKey`, which is an error. With a \
`ScheduleAnyway` constraint or a required anti-affinity such nodes are not kept apart at all, which is a warning. \
The cause is a misspelt or outdated key, or a pool that was added without the label.",
    example: Example::of(concat!(
        node!("n1"),
        "  labels: {zone: a}",
        node!("n2"),
        "+  labels: {zone: b}",
        pod!("web-0"),
        "spec:
  nodeName: n1
  topologySpreadConstraints:
  - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}"
    ))
    .on(Prerequisite::Cluster),
    check: Check::Objects(check),
};

fn check(scope: &Scope<'_>, findings: &mut Findings<'_>) {
    let Some(nodes) = scope.world().map(|world| &world.cluster().nodes) else { return };
    for workload in scope.workloads().filter(|it| scope.is_long_running(it)) {
        let spreads = scope.spreads(workload).map(|(path, spread)| (&spread.topology_key, path, spread.required));
        let terms = workload.anti_affinity_keys().map(|key| (key, scope[workload].path("spec.affinity"), false));
        let uses: Vec<(&Sym, String, bool)> =
            spreads.chain(terms).sorted_by_key(|it| !it.2).unique_by(|it| it.0).collect();
        for (key, path, is_shut_out) in uses {
            let spec = &workload.template.spec;
            let usable = nodes.open_to(spec).difference(nodes.virtual_nodes());
            let bare = usable.difference(nodes.topology(key).labelled());
            if bare.is_empty() {
                continue;
            }
            let effect = if is_shut_out { "its pods cannot go there" } else { "its pods are not kept apart there" };
            let names = few(nodes.sorted(&bare).map(|node| nodes.name(node)));
            let message = format!(
                "The label {key} is missing from {} of the {} that it could use ({names}), so {effect}.",
                bare.len(),
                count(usable.len() as u32, "node")
            );
            let finding =
                findings.add(workload, &path, message, "Label those nodes, or spread by a label that all nodes have.");
            finding.lower_to(if is_shut_out { Severity::Error } else { Severity::Warning });
        }
    }
}
