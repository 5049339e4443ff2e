use std::collections::BTreeMap;

use whatif_sim::World;
use whatif_sim::controllers::node_lifecycle::Failure;
use whatif_sim::questions::outage::outage_verdict;
use whatif_sim::report::Health;

use super::prelude::*;
use crate::simulation::fixes::Fix;
use crate::simulation::trials;

pub(super) static RULE: Rule = Rule {
    name: "zone-loss",
    severity: Severity::Error,
    summary: "The loss of one zone takes all of a workload's replicas.",
    explanation: "\
Each zone is failed in turn, for the workloads that have two or more replicas. It is an error if one is left with no \
Ready pod for good: because it may only run in that zone, because its volumes are there, or because it is a \
StatefulSet, whose pods are not replaced while their nodes are unreachable. It is a warning if the workload comes \
back after some minutes, or if a quorum loses its majority.

With no cluster, a note marks the workloads that name one zone.",
    example: Example::of(concat!(
        web!(),
        "-      nodeSelector: {topology.kubernetes.io/zone: us-east-1a}\n  replicas: 3"
    ))
    .on(Prerequisite::Imagined(ClusterShape { workers: 3, control_plane: 0, zones: 3 })),
    check: Check::Simulation(check),
};

const FIX: &str = "Let it run in several zones, and add a topology spread constraint on topology.kubernetes.io/zone.";

fn check(scope: &Scope<'_>, sim: Option<&Simulation>, findings: &mut Findings<'_>) -> Result<(), Halt> {
    let is_redundant = |it: &&Workload| it.is_replicated() && it.replicas() > 1;
    let Some(sim) = sim else {
        for workload in scope.workloads().filter(is_redundant) {
            if let Some([zone]) = workload.allowed_values(keys::ZONE).as_deref() {
                let message = format!("It needs a second zone to outlast the loss of one, and may only run in {zone}.");
                findings.add(workload, "spec.replicas", message, FIX).lower_to(Severity::Note);
            }
        }
        return Ok(());
    };
    let workloads: Vec<_> = sim.workloads(scope).into_iter().filter(is_redundant).collect();
    let mut zones: BTreeMap<&Sym, Vec<NodeId>> = BTreeMap::new();
    for (id, node) in sim.world.cluster().nodes.iter() {
        node.zone().into_iter().for_each(|zone| zones.entry(zone).or_default().push(id));
    }
    if workloads.is_empty() || zones.len() < 2 {
        findings.warn((!workloads.is_empty()).then_some(Warning::OneZone));
        return Ok(());
    }
    let found = worst_harms(&sim.world, &zones, &workloads)?;
    // One more round for them all, as the loss of a zone is slow to simulate.
    let harmed: Vec<&Workload> =
        workloads.iter().zip(&found).filter_map(|(workload, harm)| harm.as_ref().map(|_| *workload)).collect();
    if harmed.is_empty() {
        return Ok(());
    }
    let spread = Fix::SpreadOverZones.make(&sim.world, &harmed)?;
    let left = worst_harms(&spread, &zones, &harmed)?;
    for ((workload, (severity, harm, zone)), left) in harmed.into_iter().zip(found.into_iter().flatten()).zip(left) {
        let message = format!("{}, the loss of {zone} leaves it with {harm}.", sim.place());
        let is_cured =
            left.is_none() && trials::placed(&spread, &workload.key) >= trials::placed(&sim.world, &workload.key);
        let fix = match workload.shared_claims().next() {
            _ if is_cured => FIX.to_owned(),
            Some(claim) => format!(
                "A spread over zones does not cure it. If its claim {claim} ties it to that zone, give each replica a volume of its own."
            ),
            None => "A spread over zones does not cure it: it needs nodes, and any volumes, in more zones.".to_owned(),
        };
        findings.add(workload, "spec.replicas", message, fix).lower_to(severity);
    }
    Ok(())
}

type Harm<'z> = (Severity, String, &'z Sym);

/// For each workload, the worst that the loss of any one zone does to it.
fn worst_harms<'z>(
    world: &World,
    zones: &BTreeMap<&'z Sym, Vec<NodeId>>,
    workloads: &[&Workload],
) -> Result<Vec<Option<Harm<'z>>>, Halt> {
    let outages = zones.into_par_iter().map(|(zone, nodes)| {
        let outage = outage_verdict(
            &mut world.clone(),
            &Failure { nodes: nodes.clone(), zones: vec![(*zone).clone()], ..Failure::default() },
        )?;
        Ok((*zone, outage.report.workloads))
    });
    let outages: Vec<(&Sym, Vec<Health>)> = outages.collect::<Result<_, Halt>>()?;
    let worst = |workload: &&Workload| {
        let top = world.cluster().workloads.top(&workload.key);
        let harms = outages.iter().rev().filter_map(|(zone, healths)| {
            let health = &healths[healths.binary_search_by(|health| health.workload.cmp(&top)).ok()?];
            harm(workload, health).map(|(severity, harm)| (severity, harm, *zone))
        });
        harms.max_by_key(|(severity, ..)| *severity)
    };
    Ok(workloads.iter().map(worst).collect())
}

fn harm(workload: &Workload, health: &Health) -> Option<(Severity, String)> {
    let has_majority = |ready: u32| 2 * ready > health.desired;
    if health.is_down_for_good() {
        Some((Severity::Error, "no Ready pod until the zone is back".to_owned()))
    } else if health.touches_zero() {
        Some((Severity::Warning, format!("no Ready pod for about {} min", (health.seconds_at_zero + 59) / 60)))
    } else if workload.needs_majority() == Some(true)
        && has_majority(health.ready_before)
        && !has_majority(health.lowest_ready)
    {
        Some((
            Severity::Warning,
            format!("{} of its {} members, which is no majority", health.lowest_ready, health.desired),
        ))
    } else {
        None
    }
}
