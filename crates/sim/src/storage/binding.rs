//! Giving volumes to the claims that waited for the scheduler to choose a node.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, PersistentVolumeClaim, Pod, Warning};
use whatif_scheduler::{Plugin, Scheduler};

use super::{Attach, Provisioning, attach, attach_wait, link, topology_keys};

/// Bounds the search where each node is a topology of its own.
const MAX_NODES_TRIED: usize = 64;

/// The node on which the pod ends up with its volumes, starting from the scheduler's choice.
///
/// When provisioning fails the scheduler is asked again. A volume that was made on the way stays, and pins the pod,
/// as it does in a real cluster: so an error may leave some claims bound.
pub(crate) fn bind(
    cluster: &mut Cluster,
    scheduler: &Scheduler,
    pod: &Pod,
    chosen: NodeId,
) -> Result<(NodeId, Vec<Warning>), String> {
    let profile = scheduler.config.profile(pod.spec.scheduler_name()).unwrap_or(&scheduler.config.fallback);
    if !profile.filters.contains(&Plugin::VolumeBinding)
        && let Some(claim) = waiting_claims(cluster, pod).first()
    {
        return Err(format!("the profile {} lacks VolumeBinding, so {} is never bound", profile.name, claim.key.name));
    }
    let mut warnings = Vec::new();
    let Err(failure) = bind_on(cluster, pod, chosen, &mut warnings) else { return Ok((chosen, warnings)) };
    let mut tried = vec![chosen];
    while let Some(node) = next_best(cluster, scheduler, pod, &tried).filter(|_| tried.len() < MAX_NODES_TRIED) {
        if bind_on(cluster, pod, node, &mut warnings).is_ok() {
            return Ok((node, warnings));
        }
        tried.push(node);
    }
    Err(failure)
}

fn waiting_claims<'a>(cluster: &'a Cluster, pod: &Pod) -> Vec<&'a Arc<PersistentVolumeClaim>> {
    let storage = &cluster.storage;
    let is_waiting = |claim: &&Arc<PersistentVolumeClaim>| {
        claim.spec.volume.is_none() && storage.class_of(claim).is_some_and(|class| class.waits_for_consumer)
    };
    pod.claims().filter_map(|key| storage.claims.get(&key)).filter(is_waiting).unique_by(|claim| &claim.key).collect()
}

/// The claims are served independently, so one that fails does not stop the others.
fn bind_on(cluster: &mut Cluster, pod: &Pod, node: NodeId, warnings: &mut Vec<Warning>) -> Result<(), String> {
    let matches = cluster.storage.match_on_node(&waiting_claims(cluster, pod), &cluster.nodes[node].labels);
    let matches = matches.into_iter().map(|(claim, volume)| (claim.clone(), volume.cloned())).collect_vec();
    let mut outcome = Ok(());
    for (claim, volume) in matches {
        match volume {
            Some(volume) => link(cluster, &claim, &volume),
            None => outcome = outcome.and(provision(cluster, &claim, node, warnings)),
        }
    }
    outcome.map(|()| warnings.extend(attach::doubts(cluster, pod, node)))
}

fn provision(
    cluster: &mut Cluster,
    claim: &PersistentVolumeClaim,
    node: NodeId,
    warnings: &mut Vec<Warning>,
) -> Result<(), String> {
    // The scheduler only lets a claim with neither a volume nor a provisioner through when volumes were not read.
    let Some(class) = cluster.storage.class_of(claim).filter(|class| class.provisions()) else { return Ok(()) };
    let (attempt, name) = (Provisioning::outcome_only(cluster, claim, class, Some(node)), &claim.key.name);
    let new = attempt.outcome.map_err(|failure| format!("{name} cannot be provisioned: {failure}"))?;
    let reach = new.volume.reach.clone();
    new.create(cluster, claim);
    warnings.extend(attempt.warnings);
    match reach.admits(&cluster.nodes[node].labels) {
        true => Ok(()),
        false => Err(format!("{name} would be provisioned {reach}, where the pod cannot run")),
    }
}

/// The best feasible node that the drivers could tell from those that were tried.
fn next_best(cluster: &Cluster, scheduler: &Scheduler, pod: &Pod, tried: &[NodeId]) -> Option<NodeId> {
    let Cluster { storage, nodes, .. } = cluster;
    let classes = waiting_claims(cluster, pod).into_iter().filter_map(|claim| storage.class_of(claim)).collect_vec();
    let topologies = classes.iter().flat_map(|class| topology_keys(cluster, class)).map(|key| nodes.topology(&key));
    let topologies = topologies.collect_vec();
    let drivers = classes.iter().filter_map(|class| storage.installation(&class.driver())).collect_vec();
    let has_drivers = |node| drivers.iter().all(|driver| driver.nodes.contains(node)) || nodes[node].hypothetical;
    let is_alike =
        |a, b| topologies.iter().all(|it| it.domain_of(a) == it.domain_of(b)) && has_drivers(a) == has_drivers(b);
    let attempt = scheduler.attempt(cluster, pod);
    let feasible = attempt.feasible();
    let scores = attempt.scores(&feasible);
    let untried = feasible.iter().filter(|node| classes.is_empty() || !tried.iter().any(|old| is_alike(*old, *node)));
    untried.min_by_key(|node| (Reverse(scores.total(*node)), nodes.rank(*node)))
}

/// What a pod's volumes would meet once the scheduler had picked one of its `best` nodes. The error is why one cannot be made.
pub(crate) fn after_scheduling(
    cluster: &Cluster,
    scheduler: &Scheduler,
    pod: &Pod,
    best: &[NodeId],
) -> Result<Vec<Warning>, String> {
    let Some(&first) = best.first().filter(|_| pod.claims().next().is_some()) else { return Ok(Vec::new()) };
    let (_, mut warnings) = bind(&mut cluster.clone(), scheduler, pod, first)?;
    // Of two nodes, one is not the holder's.
    warnings.extend(best.iter().take(2).find_map(|node| {
        let Attach::HeldBy { claim, pod: holder, .. } = attach_wait(cluster, pod, *node) else { return None };
        let holder = &cluster.pods[holder];
        Some(Warning::VolumeHeld {
            holder: holder.key.clone(),
            claim: claim.name,
            node: holder.node.clone().unwrap_or_default(),
        })
    }));
    Ok(warnings)
}
