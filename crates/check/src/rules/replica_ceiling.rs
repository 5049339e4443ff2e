use super::prelude::*;
use crate::simulation::fixes::{self, Fix};
use crate::simulation::needs::ClusterSize;

pub(super) static RULE: Rule = Rule {
    name: "replica-ceiling",
    severity: Severity::Error,
    summary: "Not all of a workload's replicas get a node.",
    explanation: "\
A required anti-affinity or a host port allows one replica for each node. So does a required spread over hostnames \
on a cluster with tainted control-plane nodes: they count as domains with no pod, which holds the minimum at 0, unless \
`nodeTaintsPolicy` is `Honor`. On a real cluster, room, quotas and volumes count too.

It is a warning if only an autoscaler's maximum is out of reach. With no cluster, a note says how many nodes the \
workload needs.",
    example: Example::of(concat!(
        web!(),
        spread!("kubernetes.io/hostname"),
        "        whenUnsatisfiable: DoNotSchedule
+        nodeTaintsPolicy: Honor
  replicas: 5"
    ))
    .on(Prerequisite::Imagined(ClusterShape { workers: 3, control_plane: 3, zones: 1 })),
    check: Check::Simulation(check),
};

/// The smallest cluster on which all its replicas get a node.
pub(super) fn need_to_run(scope: &Scope<'_>, workload: &Workload) -> Result<Option<ClusterSize>, Halt> {
    needs::need(scope, workload, 1, |world| Ok(trials::placed(world, &workload.key) >= workload.replicas()))
}

fn check(scope: &Scope<'_>, sim: Option<&Simulation>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(sim) = sim else { return report_needed_size(scope, findings) };
    let running = sim.workloads(scope);
    let trials = running.into_par_iter().filter(|it| it.is_replicated()).map(|workload| {
        let replicas = sim.replicas(workload);
        // Trying every autoscaler's maximum would be slow on a large cluster, so only the likely failures are tried.
        let is_in_doubt = workload.keeps_pods_apart() || scope[workload].is_manifest();
        let max = scope.max_replicas(workload).filter(|max| is_in_doubt && *max > replicas);
        let (wanted, severity, ceiling) = match (trials::ceiling(&sim.world, &workload.key, replicas)?, max) {
            (None, Some(max)) => {
                let ceiling = trials::ceiling(&sim.world, &workload.key, max.min(MAX_REPLICAS.max(replicas)))?;
                (format!("the {max} replicas that its autoscaler may ask for"), Severity::Warning, ceiling)
            }
            (ceiling, _) => (format!("its {}", count(replicas, "replica")), Severity::Error, ceiling),
        };
        let Some((placed, why)) = ceiling else { return Ok(None) };
        let goal = if severity == Severity::Error {
            replicas
        } else {
            max.unwrap_or(replicas).min(MAX_REPLICAS.max(replicas))
        };
        Ok(Some((workload, wanted, severity, placed, why, fix(&sim.world, workload, placed, goal)?)))
    });
    for (workload, wanted, severity, placed, why, fix) in
        trials.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten()
    {
        let placed = if placed == 0 { "none".to_owned() } else { format!("only {placed}") };
        let message = format!("{}, {placed} of {wanted} can be placed: {why}", sim.place());
        findings.add(workload, "spec.replicas", message, fix).lower_to(severity);
    }
    Ok(())
}

fn fix(world: &World, workload: &Workload, placed: u32, wanted: u32) -> Result<String, Halt> {
    let nodes = if workload.keeps_pods_apart() { wanted - placed } else { 1 };
    let fixes = [Fix::HonorTaints, Fix::AddNodes(nodes), Fix::SoftenSpread, Fix::SoftenAntiAffinity];
    let otherwise = match placed {
        0 => "None of the usual changes cures it; `whatif scale` shows what each node lacks.".to_owned(),
        _ => format!("Run at most {}; `whatif scale` shows what each node lacks.", count(placed, "replica")),
    };
    fixes::advise(
        world,
        workload,
        &fixes,
        |world| Ok(trials::ceiling(world, &workload.key, wanted)?.is_none()),
        &otherwise,
    )
}

fn report_needed_size(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for workload in needs::constrained(scope) {
        let replicas = workload.replicas();
        let counts_every_node = |it: &Spread| it.required && it.topology_key == keys::HOSTNAME && !it.honors_taints;
        let message = match need_to_run(scope, workload)? {
            Some(need) if need.nodes > 1 => format!("It needs {need} to run its {}.", count(replicas, "replica")),
            None => format!(
                "Its own rules of placement keep some of its {replicas} replicas Pending, however many nodes there are."
            ),
            Some(_) if workload.spreads().any(counts_every_node) => {
                let shape = |workers| ClusterShape { workers, control_plane: 1, zones: 1 };
                let fits =
                    |workers| Ok(trials::placed(&shape(workers).run(scope, &[workload])?, &workload.key) >= replicas);
                let Some(need @ 2..) = needs::min_nodes(workload, 1, fits)? else { continue };
                format!(
                    "Beside a tainted control-plane node it needs {need} workers to run its {replicas} replicas, as \
                     its spread counts that node."
                )
            }
            Some(_) => continue,
        };
        findings.add(workload, "spec.replicas", message, needs::HOW_TO_TRY).lower_to(Severity::Note);
    }
    Ok(())
}
