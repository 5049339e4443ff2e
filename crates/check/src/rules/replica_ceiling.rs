use rayon::prelude::*;
use whatif_sim::{Halt, World};

use super::prelude::*;
use crate::Shape;
use crate::stage::needs::{self, Need};
use crate::stage::{MAX_REPLICAS, Stage, trials};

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
    .on(Ground::Imagined(Shape { workers: 3, control_plane: 3, zones: 1 })),
    check: Check::Simulation(check),
};

/// The smallest cluster on which all its replicas get a node.
pub(super) fn need_to_run(scope: &Scope<'_>, app: &App<'_>) -> Result<Option<Need>, Halt> {
    needs::need(scope, app, 1, |world| Ok(trials::placed(world, &app.key) >= app.usual()))
}

fn check(scope: &Scope<'_>, stage: Option<&Stage>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let Some(stage) = stage else { return state_needs(scope, findings) };
    let cast = stage.cast(scope);
    let trials = cast.par_iter().filter(|app| app.is_replicated()).map(|app| {
        let replicas = stage.replicas(app);
        // A large cluster would spend its time on the maximum of every autoscaler.
        let is_in_doubt = app.crowds_itself() || app.item.document.is_some();
        let most =
            app.most().filter(|most| is_in_doubt && *most > replicas).map(|most| most.min(MAX_REPLICAS.max(replicas)));
        Ok(match (trials::ceiling(&stage.world, &app.key, replicas)?, most) {
            (Some(ceiling), _) => Some((app, format!("its {}", count(replicas, "replica")), Severity::Error, ceiling)),
            (None, Some(most)) => trials::ceiling(&stage.world, &app.key, most)?.map(|ceiling| {
                (
                    app,
                    format!("the {} replicas that its autoscaler may ask for", app.most().unwrap_or(most)),
                    Severity::Warning,
                    ceiling,
                )
            }),
            (None, None) => None,
        })
    });
    for (app, wanted, severity, (placed, why)) in trials.collect::<Result<Vec<_>, Halt>>()?.into_iter().flatten() {
        let placed = if placed == 0 { "none".to_owned() } else { format!("only {placed}") };
        let message = format!("{}, {placed} of {wanted} can be placed: {why}", stage.place());
        findings.add(&app.item, "spec.replicas", message, fix(app, &stage.world)).lower_to(severity);
    }
    Ok(())
}

fn fix(app: &App<'_>, world: &World) -> &'static str {
    let (spec, nodes) = (&app.template.spec, &world.cluster().nodes);
    let counts_tainted_nodes = spec.placement.spread.iter().any(|spread| spread.required && !spread.honors_taints)
        && nodes.repelling(&spec.tolerations).overlaps(&nodes.selected_by(&spec.placement));
    if counts_tainted_nodes {
        "Set nodeTaintsPolicy: Honor, so that its spread does not count the nodes that it cannot use."
    } else if app.crowds_itself() {
        "Add nodes, run fewer replicas, or keep its pods apart by a preference in place of a requirement."
    } else {
        "Add room for it, or ask for less; `whatif scale` shows what each node lacks."
    }
}

fn state_needs(scope: &Scope<'_>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    for app in needs::demanding(scope) {
        let replicas = app.usual();
        let counts_every_node =
            |(_, it): (_, &whatif_model::Spread)| it.required && it.topology_key == keys::HOSTNAME && !it.honors_taints;
        let message = match need_to_run(scope, app)? {
            Some(need) if need.nodes > 1 => format!("It needs {need} to run its {}.", count(replicas, "replica")),
            None => format!(
                "Its own rules of placement keep some of its {replicas} replicas Pending, however many nodes there are."
            ),
            Some(_) if app.spreads().any(counts_every_node) => {
                let shape = |workers| Shape { workers, control_plane: 1, zones: 1 };
                let Some(need) = needs::least(app, 1, |workers| {
                    Ok(trials::placed(&shape(workers).run(scope, &[app])?, &app.key) >= replicas)
                })?
                .filter(|workers| *workers > 1) else {
                    continue;
                };
                format!(
                    "Beside a tainted control-plane node it needs {need} workers to run its {replicas} replicas, as \
                     its spread counts that node."
                )
            }
            Some(_) => continue,
        };
        findings.add(&app.item, "spec.replicas", message, needs::HOW_TO_TRY).lower_to(Severity::Note);
    }
    Ok(())
}
