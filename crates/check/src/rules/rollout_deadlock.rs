use super::prelude::*;
use super::replica_ceiling::need_to_run;
use super::rollout_volume_deadlock::blocking_claim;
use crate::simulation::fixes::{self, Fix};

pub(super) static RULE: Rule = Rule {
    name: "rollout-deadlock",
    severity: Severity::Error,
    summary: "A rolling update can never place its first new pod, or its last.",
    explanation: "\
Up to three replicas, the default `maxUnavailable: 25%` rounds down to 0, so no old pod goes until a new one is \
Ready. If the old pods leave no place for it, by anti-affinity, host ports, room or quota, the rollout waits for ever \
while they go on serving. The first install works, and the first upgrade hangs.

With no cluster, a note says how many nodes a rollout needs.",
    example: Example::of(concat!(web!(), apart!(), "  replicas: 3\n+  strategy: {rollingUpdate: {maxUnavailable: 1}}"))
        .on(Prerequisite::Imagined(ClusterShape { workers: 3, control_plane: 0, zones: 1 })),
    check: Check::Simulation(check),
};

fn surges(workload: &Workload) -> bool {
    let is_paused = matches!(workload.controller, ControllerSpec::Deployment { paused: true, .. }) || workload.assumed;
    !is_paused
        && matches!(workload.strategy(), Some(Strategy::Rolling { max_surge, .. }) if max_surge.rounded_up(1) > 0)
}

fn check(scope: &Scope<'_>, sim: Option<&Simulation>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(sim) = sim else { return report_needed_size(scope, findings) };
    let mut running = sim.workloads(scope);
    running.retain(|it| surges(it) && blocking_claim(scope, it).is_none());
    let trials = running.into_par_iter().map(|workload| {
        let replicas = sim.replicas(workload);
        // If its pods do not repel each other, each new pod can take an old one's place, so the first step decides.
        let first_step_only = !workload.keeps_pods_apart() && workload.is_replicated();
        let makes_room_first = workload.rollout_limits(replicas).is_some_and(|(_, unavailable)| unavailable > 0);
        if (first_step_only && makes_room_first) || trials::placed(&sim.world, &workload.key) < replicas.max(1) {
            return Ok(None);
        }
        Ok(trials::roll_out(&sim.world, &workload.key, first_step_only)?
            .map(|stuck| (workload, replicas, makes_room_first, stuck)))
    });
    for (workload, replicas, makes_room_first, stuck) in trials.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten()
    {
        let cause = if makes_room_first { "" } else { ", as no old pod may go until a new one is Ready" };
        let message = format!(
            "{}, a rollout hangs with {} of {replicas} pods updated{cause}: {}",
            sim.place(),
            stuck.updated,
            stuck.why
        );
        let (field, fixes) = match workload.is(WorkloadKind::DaemonSet) {
            true => ("spec.updateStrategy", &[Fix::NoSurge][..]),
            false if makes_room_first => {
                ("spec.strategy", &[Fix::MatchLabelKeys, Fix::HonorTaints, Fix::AddNodes(1), Fix::NoSurge][..])
            }
            false => {
                ("spec.strategy", &[Fix::MaxUnavailable, Fix::MatchLabelKeys, Fix::AddNodes(1), Fix::HonorTaints][..])
            }
        };
        let rolls_out = |world: &World| Ok(trials::roll_out(world, &workload.key, false)?.is_none());
        let otherwise = "None of the usual changes cures it; `whatif apply --restart` looks further.";
        let fix = fixes::advise(&sim.world, workload, fixes, rolls_out, otherwise)?;
        findings.add(workload, field, message, fix);
    }
    Ok(())
}

fn report_needed_size(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for workload in needs::constrained(scope).filter(|it| surges(it)) {
        let Some(to_run) = need_to_run(scope, workload)? else { continue };
        let rolls_out = |world: &World| Ok(trials::roll_out(world, &workload.key, false)?.is_none());
        let message = match needs::need(scope, workload, to_run.nodes, rolls_out)? {
            Some(need) if need > to_run => {
                format!("It needs {need} to roll out; on {to_run} it installs, and its first update hangs.")
            }
            Some(_) => continue,
            None => "Its rollouts hang, however many nodes there are.".to_owned(),
        };
        let fix = "Have that spare node, or set strategy.rollingUpdate.maxUnavailable to 1.";
        findings.add(workload, "spec.strategy", message, fix).lower_to(Severity::Note);
    }
    Ok(())
}
