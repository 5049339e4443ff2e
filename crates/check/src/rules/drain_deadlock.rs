use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use whatif_model::{Key, Owner, PodDisruptionBudget};
use whatif_sim::{Halt, World};

use super::prelude::*;
use super::replica_ceiling::need_to_run;
use crate::Shape;
use crate::stage::trials::Hang;
use crate::stage::{Stage, needs, trials};

pub(super) static RULE: Rule = Rule {
    name: "drain-deadlock",
    severity: Severity::Error,
    summary: "A drain waits for a replacement pod that can never be placed.",
    explanation: "\
When a node has more of a workload's pods than its budget lets go at once, the drain waits for the first \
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
    .on(Ground::Imagined(Shape { workers: 3, control_plane: 0, zones: 1 })),
    check: Check::Simulation(check),
};

/// Drains, each on its own, every node at which a budget of these workloads would have to wait.
fn hangs(scope: &Scope<'_>, world: &World, apps: &[&App<'_>]) -> Result<Vec<Hang>, Halt> {
    let keys_of = |app: &&App<'_>| {
        let names = scope.objects.budgets_of(app).map(|guard| guard.budget.key.name.clone());
        names.map(|name| Key::new(app.key.namespace.clone(), name)).collect_vec()
    };
    let budgets: Vec<&PodDisruptionBudget> =
        apps.iter().flat_map(keys_of).unique().filter_map(|key| Some(&**world.cluster().budgets.get(&key)?)).collect();
    let nodes = budgets.into_iter().flat_map(|budget| trials::nodes_that_wait(world, budget));
    let nodes = nodes.sorted_by_key(|node| world.cluster().nodes.rank(*node)).dedup().collect_vec();
    let hangs: Vec<Vec<Hang>> = nodes.par_iter().map(|node| trials::drain(world, *node)).collect::<Result<_, _>>()?;
    Ok(hangs.into_iter().flatten().collect())
}

fn check(scope: &Scope<'_>, stage: Option<&Stage>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(stage) = stage else { return state_needs(scope, findings) };
    let cast = stage.cast(scope);
    let mut by_workload: BTreeMap<Owner, Vec<Hang>> = BTreeMap::new();
    for hang in hangs(scope, &stage.world, &cast)? {
        by_workload.entry(hang.workload.clone()).or_default().push(hang);
    }
    let is_in_doubt =
        |app: &&&App<'_>| app.is_replicated() && app.crowds_itself() && !by_workload.contains_key(&app.key);
    let later = cast
        .par_iter()
        .filter(is_in_doubt)
        .map(|app| Ok(trials::drain_and_look_ahead(&stage.world, &app.key)?.map(|it| (app, it))));
    for (app, Hang { node, budget, why, .. }) in later.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
        let message = format!(
            "{}, a drain of {node} ends but leaves a replica Pending, so budget {budget} blocks the next drain \
             until that node is back: {why}",
            stage.place()
        );
        let fix = "Uncordon or replace each node before draining the next, or add a node that can take its pods.";
        findings.add(&app.item, "spec.replicas", message, fix).lower_to(Severity::Warning);
    }
    for app in cast {
        let Some(hangs) = by_workload.get(&stage.world.cluster().workloads.top(&app.key)) else { continue };
        let nodes = few(hangs.iter().map(|hang| &hang.node).dedup()).replace(" and ", " or ");
        let message = format!(
            "{}, a drain of {nodes} hangs, as budget {} waits for a replacement that cannot be placed: {}",
            stage.place(),
            hangs[0].budget,
            hangs[0].why
        );
        let (field, fix) = match app.spreads().find(|(_, spread)| spread.required && !spread.honors_taints) {
            Some((path, _)) => {
                (path, "Set nodeTaintsPolicy: Honor, so that a cordoned node does not count, or use ScheduleAnyway.")
            }
            None => (
                "spec.replicas".to_owned(),
                "Add a node that can take its pods, or spread them so that no node has more than the budget lets go.",
            ),
        };
        findings.add(&app.item, &field, message, fix);
    }
    Ok(())
}

fn state_needs(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for app in needs::demanding(scope).filter(|app| scope.objects.budgets_of(app).next().is_some()) {
        // No workload can be drained off a cluster of one node.
        let Some(fewest) = need_to_run(scope, app)?.map(|need| need.nodes.max(2)) else { continue };
        let drains = |world: &World| {
            Ok(hangs(scope, world, &[app])?.is_empty() && trials::drain_and_look_ahead(world, &app.key)?.is_none())
        };
        let message = match needs::need(scope, app, fewest, drains)? {
            Some(need) if need.nodes > fewest => {
                format!(
                    "It needs {need} to be drained; on fewer, a replacement stays Pending and its budget blocks \
                     that drain or the next."
                )
            }
            Some(_) => continue,
            None => "A drain of its nodes hangs, however many there are.".to_owned(),
        };
        findings.add(&app.item, "spec.replicas", message, needs::HOW_TO_TRY).lower_to(Severity::Note);
    }
    Ok(())
}
