//! Karpenter's rules for disrupting a node.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use jiff::tz::TimeZone;
use whatif_load::vendors::karpenter::{NodeClaim, Policy};
use whatif_load::vendors::karpenter::{NodePool, PoolBudget};
use whatif_model::{
    Cluster, CustomResource, NodeId, NodeTerm, Placement, Pod, Schedule, Seconds, Sym, TermKind, Timestamp, edit,
    parse_duration,
};
use whatif_model::{Effect, Node, Taint};

use crate::World;
use crate::autoscalers::{Hold, Rule, exhausted_budgets, movable_pods};

const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
pub(super) const INITIALIZED: &str = "karpenter.sh/initialized";
pub(super) const REGISTERED: &str = "karpenter.sh/registered";
/// Every schedule that ever fires does so within a leap year's time.
const MAX_WINDOW: Seconds = 4 * 366 * 24 * 3600;

pub(crate) fn holds(world: &World, id: NodeId) -> Vec<Hold> {
    let (cluster, node) = (world.cluster(), &world.cluster().nodes[id]);
    let Some(name) = node.labels.value(NodePool::LABEL) else { return vec![Rule::Unmanaged.on_node()] };
    let mut holds = annotations(world, id);
    holds.extend(node.deleting.then(|| Rule::BeingDeleted.on_node()));
    holds.extend(is_starting(cluster, id).then(|| Rule::Uninitialized.on_node()));
    let nominated = cluster.pods.nominated().filter(|(_, pod)| pod.nominated_node() == Some(&node.name));
    holds.extend(nominated.sorted_by_key(|(_, pod)| &pod.key).map(|(_, pod)| Rule::Nominated.on(pod)));
    match pool_named(cluster, name) {
        Some(pool) => holds.extend(pool_holds(world, id, &pool)),
        None => holds.push(Rule::PoolMissing(name.clone()).on_node()),
    }
    holds.extend(budget_holds(world, id));
    holds.extend(unmet_preferences(world, id));
    holds
}

/// The pods that its drain leaves alone, and that go with their node.
fn tolerates_disruption(pod: &Pod) -> bool {
    static TAINT: LazyLock<Taint> = LazyLock::new(|| Taint::new("karpenter.sh/disrupted", "", Effect::NoSchedule));
    TAINT.is_tolerated_by(&pod.spec.tolerations)
}

pub(crate) fn left_alone(cluster: &Cluster, node: NodeId) -> impl Iterator<Item = whatif_model::Key> {
    movable_pods(cluster, node).into_iter().filter(|(_, pod)| tolerates_disruption(pod)).map(|(_, pod)| pod.key.clone())
}

/// It evicts DaemonSet pods too, so their PDBs count.
pub(crate) fn budget_holds(world: &World, id: NodeId) -> Vec<Hold> {
    let cluster = world.cluster();
    cluster.residents(id).into_iter().flat_map(|id| budget_holds_on(world, &cluster.pods[id])).collect()
}

fn budget_holds_on(world: &World, pod: &Arc<Pod>) -> Vec<Hold> {
    if !pod.is_active() || pod.is_static() || tolerates_disruption(pod) {
        return Vec::new();
    }
    let rules = match world.cluster().budgets.selecting(pod.namespace(), &pod.labels).as_slice() {
        [] => Vec::new(),
        [budget] if budget.always_evicts_unhealthy && !pod.ready => Vec::new(),
        [_] => exhausted_budgets(world, pod),
        several => vec![Rule::SeveralBudgets(several.iter().map(|budget| budget.key.clone()).collect())],
    };
    rules.into_iter().map(|rule| rule.on(pod)).collect()
}

/// Whether a budget or its own annotation keeps the pod's node from being disrupted.
pub(crate) fn holds_its_node(world: &World, pod: &Arc<Pod>) -> bool {
    annotation_on(world, pod).is_some() || !budget_holds_on(world, pod).is_empty()
}

/// The nodes that will go without anyone asking: each spot node, with `None`, and each other that expires, with when.
pub fn unasked_ends(cluster: &Cluster) -> BTreeMap<&Sym, Option<Timestamp>> {
    let claims = cluster.custom.iter::<NodeClaim>().filter_map(|claim| Some((claim.node.as_ref()?, claim.expires)));
    let claims: BTreeMap<_, _> = claims.collect();
    let by_pool = |node: &Node| {
        let pool: &NodePool = cluster.custom.get(node.labels.value(NodePool::LABEL)?)?;
        Some(node.created?.saturating_add(pool.template.expire_after.filter(|_| pool.requirements.is_some())?))
    };
    let end = |node: &Node| match node.is_spot() {
        true => Some(None),
        false => claims.get(&node.name).copied().unwrap_or_else(|| by_pool(node)).map(Some),
    };
    cluster.nodes.iter().filter_map(|(_, node)| Some((&node.name, end(node)?))).collect()
}

/// An input in which no node has either of Karpenter's progress labels has left them out, and does not say.
fn is_starting(cluster: &Cluster, id: NodeId) -> bool {
    let shows_progress = || cluster.nodes.iter().any(|(_, it)| it.labels.has(INITIALIZED) || it.labels.has(REGISTERED));
    cluster.nodes[id].labels.value(INITIALIZED).is_none_or(|value| value != "true") && shows_progress()
}

/// When the input shows no NodePool at all, each is taken to have the defaults.
pub fn pool_named(cluster: &Cluster, name: &Sym) -> Option<NodePool> {
    let assumed = || (!cluster.custom.has::<NodePool>()).then(|| NodePool::with_defaults(name.clone()));
    cluster.custom.get(name).cloned().or_else(assumed)
}

/// For replacing these nodes: how many their NodePool disrupts at once, and how long it waits for a drain.
pub(crate) fn drift_limits(cluster: &Cluster, nodes: &[NodeId]) -> (Option<u32>, Option<Seconds>) {
    let mut names = nodes.iter().map(|node| cluster.nodes[*node].labels.value(NodePool::LABEL));
    let pool = names.all_equal_value().ok().flatten().and_then(|name| pool_named(cluster, name));
    let allowed = pool.as_ref().and_then(|pool| allowance(cluster, pool, "Drifted", cluster.provenance.now));
    (allowed.map(|allowance| allowance.nodes), pool.and_then(|pool| pool.template.termination_grace))
}

/// Says so if the answer rests on NodePools that were not seen.
pub(crate) fn rely_on_pools(world: &mut World) {
    if !world.cluster().custom.has::<NodePool>() {
        world.rely_on(NodePool::KIND);
    }
}

/// The `do-not-disrupt` annotations in force on the node and its pods. On a pod it can be a duration from its start.
pub(crate) fn annotations(world: &World, id: NodeId) -> Vec<Hold> {
    let cluster = world.cluster();
    let on_node = cluster.nodes[id].annotations.value(DO_NOT_DISRUPT).filter(|value| *value == "true");
    let on_pods = cluster.residents(id).into_iter().filter_map(|id| annotation_on(world, &cluster.pods[id]));
    on_node.map(|value| annotated(value).on_node()).into_iter().chain(on_pods).collect()
}

fn annotated(value: &Sym) -> Rule {
    Rule::Annotated { key: DO_NOT_DISRUPT, value: value.clone() }
}

fn annotation_on(world: &World, pod: &Arc<Pod>) -> Option<Hold> {
    let value = pod.annotations.value(DO_NOT_DISRUPT).filter(|_| pod.is_active())?;
    let is_running = |length| pod.started.is_none_or(|started| world.now() < started + length);
    (value == "true" || parse_duration(value).is_some_and(is_running)).then(|| annotated(value).on(pod))
}

fn pool_holds(world: &World, node: NodeId, pool: &NodePool) -> Vec<Hold> {
    let pods = movable_pods(world.cluster(), node);
    let name = || pool.name.clone();
    let mut holds = Vec::from_iter(pool.is_static.then(|| Rule::StaticPool(name()).on_node()));
    holds.extend((pool.policy == Policy::WhenEmpty && !pods.is_empty()).then(|| Rule::OnlyWhenEmpty(name()).on_node()));
    let newest = pods.iter().filter_map(|(_, pod)| Some((pod.scheduled?, *pod))).max_by_key(|(arrived, _)| *arrived);
    match (pool.consolidate_after, newest) {
        (None, _) => holds.push(Rule::NeverConsolidates(name()).on_node()),
        (Some(quiet), Some((arrived, pod))) if arrived + quiet > world.now() => {
            holds.push(Rule::TooRecent(arrived + quiet - world.now()).on(pod));
        }
        _ => {}
    }
    let allowance =
        allowance(world.cluster(), pool, if pods.is_empty() { "Empty" } else { "Underutilized" }, world.now());
    if let Some(Allowance { nodes: 0, budget, unavailable }) = allowance {
        holds.push(Rule::PoolBudget { pool: name(), budget, unavailable }.on_node());
    }
    holds
}

/// How many of a pool's nodes may be disrupted at once.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub nodes: u32,
    /// The tightest of those in force.
    pub budget: PoolBudget,
    /// Nodes that are not Ready use some of it up.
    pub unavailable: u32,
}

/// `None` if no budget applies to this reason.
pub fn allowance(cluster: &Cluster, pool: &NodePool, reason: &str, now: Timestamp) -> Option<Allowance> {
    let topology = cluster.nodes.topology(&NodePool::LABEL.into());
    let members = topology.members(topology.domain_named(&pool.name)?).to_set();
    let members = members.intersection(cluster.nodes.topology(&INITIALIZED.into()).labelled());
    let (size, unavailable) = (members.len().max(1) as u32, members.difference(cluster.nodes.ready()).len() as u32);
    let in_force = pool.budgets.iter().filter(|budget| {
        (budget.reasons.is_empty() || budget.reasons.iter().any(|listed| listed == reason))
            && budget.window.as_ref().is_none_or(|(schedule, length)| is_open(schedule, *length, now))
    });
    let budget = in_force.min_by_key(|budget| budget.nodes.rounded_up(size))?.clone();
    Some(Allowance { nodes: budget.nodes.rounded_up(size).saturating_sub(unavailable), budget, unavailable })
}

/// Whether the schedule fired less than `length` ago, in UTC.
fn is_open(schedule: &Schedule, length: Seconds, now: Timestamp) -> bool {
    let mut moment = now - now.rem_euclid(60);
    while moment > now - length.min(MAX_WINDOW) {
        let Ok(time) = jiff::Timestamp::from_second(moment).map(|time| TimeZone::UTC.to_datetime(time)) else { break };
        if !schedule.has_day(time.month(), time.day(), time.weekday().to_sunday_zero_offset()) {
            moment -= moment.rem_euclid(24 * 3600);
        } else if schedule.has_time(time.hour(), time.minute()) {
            return true;
        }
        moment -= 60;
    }
    false
}

/// Karpenter gives up a preference only when not even a new node could meet it. The node, emptied, stands for that one.
fn unmet_preferences(world: &World, node: NodeId) -> Vec<Hold> {
    let pods = movable_pods(world.cluster(), node);
    let choosy: Vec<_> = pods.iter().filter_map(|(_, pod)| Some((*pod, insisting(pod)?))).collect();
    if choosy.is_empty() {
        return Vec::new();
    }
    let mut cluster = world.cluster().clone();
    pods.iter().for_each(|(id, _)| drop(cluster.remove_pod(*id)));
    let mut holds = Vec::new();
    for (pod, strict) in choosy {
        let mut feasible = world.scheduler().attempt(&cluster, &strict).feasible();
        let new_node_would_do = feasible.contains(node);
        feasible.remove(node);
        let other = cluster.nodes.sorted(&feasible).next().map(|other| cluster.nodes.name(other).clone());
        let fits_regardless = || {
            let plain = Pod { node: None, ..Pod::clone(pod) };
            world.scheduler().attempt(&cluster, &plain).feasible().iter().any(|other| other != node)
        };
        match other {
            Some(name) => drop(cluster.put_pod(Pod { node: Some(name), ..Pod::clone(pod) })),
            None if new_node_would_do && fits_regardless() => holds.push(Rule::Preference.on(pod)),
            None => {}
        }
    }
    holds
}

/// The pod with its preferences as requirements; `None` if it has none. Of those for nodes only the heaviest counts.
fn insisting(pod: &Pod) -> Option<Pod> {
    let Placement { spread, pod_terms, preferred_nodes, .. } = &*pod.spec.placement;
    if spread.is_empty() && pod_terms.is_empty() && preferred_nodes.is_empty() {
        return None;
    }
    let mut placement = (*pod.spec.placement).clone();
    placement.spread.iter_mut().for_each(|rule| rule.required = true);
    for term in &mut placement.pod_terms {
        match term.kind {
            TermKind::PreferredAffinity(_) => edit(term, |term| term.kind = TermKind::RequiredAffinity),
            TermKind::PreferredAntiAffinity(_) => edit(term, |term| term.kind = TermKind::RequiredAntiAffinity),
            TermKind::RequiredAffinity | TermKind::RequiredAntiAffinity => {}
        }
    }
    if let Some((_, heaviest)) = placement.preferred_nodes.iter().rev().max_by_key(|(weight, _)| *weight) {
        let required = placement.required_nodes.get_or_insert_with(|| vec![NodeTerm::default()]);
        required.iter_mut().for_each(|term| term.expressions.extend(heaviest.expressions.iter().cloned()));
    }
    (placement != *pod.spec.placement).then(|| {
        let mut strict = Pod { node: None, ..pod.clone() };
        edit(&mut strict.spec, |spec| spec.edit_placement(|own| *own = placement));
        strict
    })
}
