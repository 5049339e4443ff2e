use whatif_model::Node;

use super::prelude::*;
use super::replica_ceiling::need_to_run;
use crate::simulation::fixes::{self, Fix};
use crate::simulation::trials::BlockedDrain;

pub(super) static RULE: Rule = Rule {
    name: "drain-deadlock",
    severity: Severity::Error,
    summary: "A drain waits for a replacement pod that can never be placed.",
    explanation: "\
When a node has more of a workload's pods than its PDB lets go at once, the drain waits for the first \
replacements to be Ready. A cordoned node still counts in a required spread, with fewer pods than the others, so the \
replacements may fit nowhere, and the drain never ends. Lack of room does the same.

It is a warning if one drain ends but leaves a replica Pending, so that the next drain waits until the first node is \
back.

With no cluster, a note says how many nodes it takes for neither to happen.",
    example: Example::of(concat!(
        web!(),
        spread!("kubernetes.io/hostname"),
        "        whenUnsatisfiable: DoNotSchedule
+        nodeTaintsPolicy: Honor
  replicas: 6",
        budget!(),
        "  maxUnavailable: 1"
    ))
    .on(Prerequisite::Imagined(ClusterShape { workers: 3, control_plane: 0, zones: 1 })),
    check: Check::Simulation(check),
};

/// Drains, each on its own, every node at which a budget of these workloads would have to wait.
fn blocked_drains(scope: &Scope<'_>, world: &World, workloads: &[&Workload]) -> Result<Vec<BlockedDrain>, Halt> {
    let keys = workloads
        .iter()
        .flat_map(|it| scope.budgets_of(it).map(|budget| Key::new(it.key.namespace.clone(), budget.key.name.clone())));
    let budgets = keys.unique().filter_map(|key| world.cluster().budgets.get(&key));
    let nodes = budgets.flat_map(|budget| trials::nodes_that_wait(world, budget));
    let nodes = nodes.sorted_by_key(|node| world.cluster().nodes.rank(*node)).dedup().collect_vec();
    let blocked: Vec<Vec<BlockedDrain>> =
        nodes.par_iter().map(|node| trials::drain(world, *node)).collect::<Result<_, _>>()?;
    Ok(blocked.into_iter().flatten().collect())
}

fn check(scope: &Scope<'_>, sim: Option<&Simulation>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(sim) = sim else { return report_needed_size(scope, findings) };
    let running = sim.workloads(scope);
    let by_workload =
        blocked_drains(scope, &sim.world, &running)?.into_iter().into_group_map_by(|it| it.workload.clone());
    let is_in_doubt =
        |it: &&Workload| it.is_replicated() && it.keeps_pods_apart() && !by_workload.contains_key(&it.key);
    let later = running
        .par_iter()
        .copied()
        .filter(is_in_doubt)
        .map(|workload| Ok(trials::drain_and_look_ahead(&sim.world, &workload.key)?.map(|it| (workload, it))));
    let later: Vec<_> = later.collect::<Result<_, Halt>>()?;
    for (workload, BlockedDrain { node, budget, why, .. }) in later.into_iter().flatten() {
        let message = format!(
            "{}, a drain of {node} ends but leaves a replica Pending, so PDB {budget} blocks the next drain \
             until that node is back: {why}",
            sim.place()
        );
        let fix = advise(scope, &sim.world, workload, "Uncordon or replace each node before draining the next.")?;
        findings.add(workload, "spec.replicas", message, fix).lower_to(Severity::Warning);
    }
    for workload in running {
        let Some(blocked) = by_workload.get(&sim.world.cluster().workloads.top(&workload.key)) else {
            continue;
        };
        let nodes = few(blocked.iter().map(|it| &it.node).dedup()).replace(" and ", " or ");
        let message = format!(
            "{}, a drain of {nodes} hangs, as PDB {} waits for a replacement that cannot be placed: {}",
            sim.place(),
            blocked[0].budget,
            blocked[0].why
        );
        let spread = scope.spreads(workload).find(|(_, spread)| spread.required && !spread.honors_taints);
        let field = spread.map_or("spec.replicas".to_owned(), |(path, _)| path);
        let fix =
            advise(scope, &sim.world, workload, "None of the usual changes cures it; `whatif drain` looks further.")?;
        findings.add(workload, &field, message, fix);
    }
    Ok(())
}

fn drains(scope: &Scope<'_>, world: &World, workload: &Workload) -> Result<bool, Halt> {
    let is_blocked = blocked_drains(scope, world, &[workload])?.iter().any(|it| it.workload == workload.key);
    Ok(!is_blocked && trials::drain_and_look_ahead(world, &workload.key)?.is_none())
}

fn advise(scope: &Scope<'_>, world: &World, workload: &Workload, otherwise: &str) -> Result<String, Halt> {
    let zones = world.cluster().nodes.zones().len().max(1) as u32;
    let by_zone = workload.spreads().any(|spread| Node::ZONE_KEYS.contains(&&*spread.topology_key));
    let fixes =
        [Fix::HonorTaints, Fix::AddNodes(if by_zone { zones } else { 1 }), Fix::SoftenSpread, Fix::SoftenAntiAffinity];
    fixes::advise(world, workload, &fixes, |world| drains(scope, world, workload), otherwise)
}

fn report_needed_size(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for workload in needs::constrained(scope).filter(|it| scope.budgets_of(it).next().is_some()) {
        // No workload can be drained off a cluster of one node.
        let Some(fewest) = need_to_run(scope, workload)?.map(|need| need.nodes.max(2)) else { continue };
        let message = match needs::need(scope, workload, fewest, |world| drains(scope, world, workload))? {
            Some(need) if need.nodes > fewest => {
                format!(
                    "It needs {need} to be drained; on fewer, a replacement stays Pending and its PDB blocks \
                     that drain or the next."
                )
            }
            Some(_) => continue,
            None => "A drain of its nodes hangs, however many there are.".to_owned(),
        };
        findings.add(workload, "spec.replicas", message, needs::HOW_TO_TRY).lower_to(Severity::Note);
    }
    Ok(())
}
