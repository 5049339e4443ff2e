use rayon::prelude::*;
use whatif_model::{ControllerSpec, Strategy};
use whatif_sim::Halt;

use super::prelude::*;
use super::replica_ceiling::need_to_run;
use super::rollout_volume_deadlock::blocking_claim;
use crate::Shape;
use crate::stage::{Stage, needs, trials};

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
        .on(Ground::Imagined(Shape { workers: 3, control_plane: 0, zones: 1 })),
    check: Check::Simulation(check),
};

fn surges(app: &App<'_>) -> bool {
    let is_paused = app
        .workload
        .as_ref()
        .is_some_and(|it| matches!(it.controller, ControllerSpec::Deployment { paused: true, .. }) || it.assumed);
    !is_paused && matches!(app.strategy(), Some(Strategy::Rolling { max_surge, .. }) if max_surge.rounded_up(1) > 0)
}

fn check(scope: &Scope<'_>, stage: Option<&Stage>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(stage) = stage else { return state_needs(scope, findings) };
    let cast = stage.cast(scope);
    let trials = cast.par_iter().filter(|app| surges(app) && blocking_claim(scope, app).is_none()).map(|app| {
        let replicas = stage.replicas(app);
        // Pods that take no notice of each other can each have the place of the one before.
        let first_step_only = !app.crowds_itself() && app.is_replicated();
        let makes_room_first = app.rollout_limits(replicas).is_some_and(|(_, unavailable)| unavailable > 0);
        if (first_step_only && makes_room_first) || trials::placed(&stage.world, &app.key) < replicas.max(1) {
            return Ok(None);
        }
        Ok(trials::roll_out(&stage.world, &app.key, first_step_only)?
            .map(|stuck| (app, replicas, makes_room_first, stuck)))
    });
    for (app, replicas, makes_room_first, stuck) in trials.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
        let cause = if makes_room_first { "" } else { ", as no old pod may go until a new one is Ready" };
        let message = format!(
            "{}, a rollout hangs with {} of {replicas} pods updated{cause}: {}",
            stage.place(),
            stuck.updated,
            stuck.why
        );
        let (field, fix) = match (app.is(WorkloadKind::DaemonSet), makes_room_first) {
            (true, _) => ("spec.updateStrategy", "Use maxSurge: 0 with maxUnavailable: 1."),
            (false, false) => {
                ("spec.strategy", "Set strategy.rollingUpdate.maxUnavailable to 1, or add a node for the extra pod.")
            }
            (false, true) => {
                ("spec.strategy", "Add matchLabelKeys: [pod-template-hash] to its rules of placement, or add a node.")
            }
        };
        findings.add(&app.item, field, message, fix);
    }
    Ok(())
}

fn state_needs(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for app in needs::demanding(scope).filter(|app| surges(app)) {
        let Some(to_run) = need_to_run(scope, app)? else { continue };
        let message =
            match needs::need(
                scope,
                app,
                to_run.nodes,
                |world| Ok(trials::roll_out(world, &app.key, false)?.is_none()),
            )? {
                Some(need) if need > to_run => {
                    format!("It needs {need} to roll out; on {to_run} it installs, and its first update hangs.")
                }
                Some(_) => continue,
                None => "Its rollouts hang, however many nodes there are.".to_owned(),
            };
        let fix = "Have that spare node, or set strategy.rollingUpdate.maxUnavailable to 1.";
        findings.add(&app.item, "spec.strategy", message, fix).lower_to(Severity::Note);
    }
    Ok(())
}
