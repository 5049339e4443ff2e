//! Scale-ups, rollouts and drains, each on a fork of the simulation.

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, Owner, Pod, Sym, Workload, WorkloadKind, keys};
use whatif_scheduler::NoPreemption;
use whatif_sim::drain::{Block, DrainOptions, PodState};
use whatif_sim::{Denial, Halt, Stall, World};

const NEXT_REVISION: &str = "next";

pub(crate) fn active_pods<'c>(cluster: &'c Cluster, workload: &Owner) -> impl Iterator<Item = &'c Pod> + use<'c> {
    cluster.pods_of(workload).into_iter().map(|id| &*cluster.pods[id]).filter(|pod| pod.is_active())
}

pub(crate) fn placed(world: &World, workload: &Owner) -> u32 {
    active_pods(world.cluster(), workload).filter(|pod| pod.node.is_some()).count() as u32
}

/// Why the workload's next pod gets no node, or is not created. `None` if nothing that we can see holds it back.
pub(crate) fn obstacle(world: &World, workload: &Owner) -> Option<String> {
    let waiting = active_pods(world.cluster(), workload).filter(|pod| pod.node.is_none() && !pod.is_gated());
    let Some(pod) = waiting.min_by_key(|pod| &pod.key) else {
        return match world.stall_of_workload(workload)? {
            Stall::Refused(refusal) => Some(sentence(&refusal.why)),
            Stall::ClaimRefused(message) => Some(sentence(message)),
            _ => None,
        };
    };
    let attempt = world.scheduler().attempt(world.cluster(), pod);
    let message = attempt.feasible().is_empty().then(|| attempt.message(&Err(NoPreemption::NotRun)))?;
    // What follows the first sentence is about preemption and devices.
    Some(sentence(message.split_once(". ").map_or(&message, |(first, _)| first)))
}

fn sentence(text: &str) -> String {
    format!("{}.", text.trim_end_matches(['.', ' ']))
}

/// How many replicas get a node when `replicas` are wanted, and what stops the next. `None` if they all do.
pub(crate) fn ceiling(world: &World, workload: &Owner, replicas: u32) -> Result<Option<(u32, String)>, Halt> {
    let mut world = world.clone();
    if world.cluster().workloads.get(workload).is_some_and(|it| it.replicas() != replicas) {
        world.scale(workload, replicas);
        world.settle()?;
    }
    let placed = placed(&world, workload);
    Ok((placed < replicas).then(|| obstacle(&world, workload)).flatten().map(|why| (placed, why)))
}

/// A rollout that never ends.
pub(crate) struct StuckRollout {
    pub updated: u32,
    pub why: String,
}

pub(crate) fn restart(world: &mut World, workload: &Workload) {
    world.update_workload(Workload { revision: Some(Sym::new(NEXT_REVISION)), ..workload.clone() });
}

/// Rolls out the same template again. With `first_step_only` it is enough that one new pod gets a node.
pub(crate) fn roll_out(world: &World, workload: &Owner, first_step_only: bool) -> Result<Option<StuckRollout>, Halt> {
    let Some(current) = world.cluster().workloads.get(workload) else { return Ok(None) };
    let label = if workload.kind == WorkloadKind::Deployment { keys::TEMPLATE_HASH } else { keys::REVISION_HASH };
    let is_new = |pod: &Pod| pod.labels.value(label).is_some_and(|revision| revision == NEXT_REVISION);
    let mut world = world.clone();
    restart(&mut world, current);
    let updated =
        |world: &World| active_pods(world.cluster(), workload).filter(|it| is_new(it) && it.node.is_some()).count();
    if world.run_until(|world| first_step_only && updated(world) > 0)? {
        return Ok(None);
    }
    let has_old_pods = active_pods(world.cluster(), workload).any(|pod| !is_new(pod));
    let why = has_old_pods.then(|| obstacle(&world, workload)).flatten();
    Ok(why.map(|why| StuckRollout { updated: updated(&world) as u32, why }))
}

/// A drain that waits for a replacement that never comes.
pub(crate) struct BlockedDrain {
    pub node: Sym,
    pub workload: Owner,
    pub budget: Sym,
    pub why: String,
}

/// The nodes with more pods of one budget than it allows at once. Only their drains have to wait for a replacement.
pub(crate) fn nodes_that_wait(world: &World, budget: &whatif_model::PodDisruptionBudget) -> Vec<NodeId> {
    let (cluster, allowed) = (world.cluster(), world.disruption_status(budget).allowed as usize);
    let Some(selector) = budget.selector.as_ref().filter(|_| allowed > 0) else { return Vec::new() };
    let healthy = cluster.pods.matching(&budget.key.namespace, selector).filter(|member| member.is_healthy());
    let mut nodes: Vec<NodeId> =
        healthy.filter_map(|member| member.node).filter(|it| cluster.nodes.get(*it).is_some()).collect();
    nodes.sort_by_key(|node| cluster.nodes.rank(*node));
    nodes.chunk_by(|a, b| a == b).filter(|pods| pods.len() > allowed).map(|pods| pods[0]).collect()
}

pub(crate) fn drain(start: &World, node: NodeId) -> Result<Vec<BlockedDrain>, Halt> {
    let mut world = start.clone();
    let id = world.start_drain(&[node], DrainOptions::default());
    world.settle()?;
    let cluster = world.cluster();
    let mut blocked: Vec<(Owner, &whatif_model::Key)> = Vec::new();
    for pod in world.drain(id).pods() {
        if let PodState::Blocked(Block::Denied(Denial::DisruptionBudget { budget, .. })) = &pod.state
            && start.cluster().budgets.get(budget).is_some_and(|budget| start.disruption_status(budget).allowed > 0)
        {
            blocked.push((cluster.workloads.of_pod(&pod.pod), budget));
        }
    }
    blocked.sort();
    blocked.dedup();
    let blocked_drain = |(workload, budget): (Owner, &whatif_model::Key)| {
        let why = obstacle(&world, &workload)?;
        Some(BlockedDrain { node: cluster.nodes.name(node).clone(), workload, budget: budget.name.clone(), why })
    };
    Ok(blocked.into_iter().filter_map(blocked_drain).collect())
}

/// Drains one of the workload's nodes, to see if that ends but leaves its budget with nothing for the next drain.
pub(crate) fn drain_and_look_ahead(start: &World, workload: &Owner) -> Result<Option<BlockedDrain>, Halt> {
    let cluster = start.cluster();
    let homes = || active_pods(cluster, workload).filter_map(|pod| Some((pod, cluster.node_of(pod)?)));
    // In a domain of several nodes a replacement has somewhere to go, so the node that is most alone is tried.
    let neighbours =
        |node: NodeId| cluster.nodes.iter().filter(|(_, it)| it.zone() == cluster.nodes[node].zone()).count();
    let by_zone =
        homes().sorted_by_key(|(_, node)| cluster.nodes.rank(*node)).unique_by(|(_, node)| cluster.nodes[*node].zone());
    let Some((pod, node)) = by_zone.min_by_key(|(_, node)| neighbours(*node)) else { return Ok(None) };
    let [budget] = cluster.budgets.selecting(pod.namespace(), &pod.labels)[..] else { return Ok(None) };
    if start.disruption_status(budget).allowed == 0 {
        return Ok(None);
    }
    let mut world = start.clone();
    world.start_drain(&[node], DrainOptions::default());
    world.settle()?;
    let pdb_status = world.disruption_status(budget);
    let why = (pdb_status.allowed == 0 && pdb_status.healthy > 0).then(|| obstacle(&world, workload)).flatten();
    let (node, budget) = (cluster.nodes.name(node).clone(), budget.key.name.clone());
    Ok(why.map(|why| BlockedDrain { node, workload: workload.clone(), budget, why }))
}
