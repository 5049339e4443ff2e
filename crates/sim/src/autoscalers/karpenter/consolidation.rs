//! Where the pods of a node that goes would run, and whether removing or replacing it is worth it.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use whatif_load::vendors::karpenter::{NodePool, Policy};
use whatif_model::resource::PODS;
use whatif_model::{Cluster, Node, NodeId, Pod, Quantity, keys};

use super::{Pools, Target, pool};
use crate::World;
use crate::autoscalers::launcher::{Launch, Plan};
use crate::autoscalers::{Hold, Rule, movable_pods};
use crate::growth::{NoNode, Obstacle, Provisioner, Stated};

/// Under the policy `Balanced`, the least share of a pool's price to save for each share of its pods that moves.
const WORTHWHILE: f64 = 0.5;

/// What it would take to empty a node.
pub(crate) struct Emptying {
    pub plan: Plan,
    /// One for each of the node's own pods that would have no room.
    pub holds: Vec<Hold>,
    /// The launches under way that those pods are meant for.
    pub awaited: Vec<usize>,
}

impl Pools {
    /// `leaving` are other nodes that are about to go.
    pub fn plan_without(
        &self,
        world: &World,
        node: NodeId,
        leaving: &[NodeId],
        booting: &BTreeMap<usize, Launch>,
    ) -> Emptying {
        let mut cluster = world.cluster.clone();
        let (mut moving, mut pods) = (FxHashSet::default(), Vec::new());
        for id in [node].iter().chain(leaving) {
            let movable = movable_pods(&world.cluster, *id).into_iter().filter(|(_, pod)| pod.owner.is_some());
            for (id, pod) in movable {
                moving.insert(id);
                pods.push(pod.clone());
            }
            // As upstream does, it takes the node to be gone, and so not to count against a limit.
            cluster.edit_node(*id, |node| {
                node.cordon();
                node.deleting = true;
                // Nor does it take a pod that tolerates the cordon.
                node.allocatable.set(PODS, Quantity::default());
            });
        }
        let (scheduler, lost_zones) = (&*world.scheduler, &world.status.growth.lost_zones);
        let finds_needed_limits = world.reporting.keeps_scenes();
        let target = Target {
            cluster: &cluster,
            moving: &moving,
            scheduler,
            lost_zones,
            booting,
            idle: &[],
            were_refused: false,
            finds_needed_limits,
            seed: None,
        };
        let (mut plan, awaited) = self.plan_with_awaited(target, &pods);
        // The launch itself is refused while the pool, with the node, is over a limit.
        let pools = self.all.iter().filter(|pool| plan.launches.iter().any(|it| it.pool == pool.spec.name));
        let limits = pools
            .flat_map(|it| pool::limits(&world.cluster, &it.spec, []).into_iter().map(|limit| (&it.spec.name, limit)));
        let over = limits.filter(|(_, it)| it.used > it.limit).map(|(name, pool::Limit { resource, limit, used })| {
            (Some(name.clone()), Obstacle::Limit { resource, limit, used, needed: Some(used) })
        });
        let obstacles = over.collect_vec();
        if !obstacles.is_empty() {
            plan.refusals.fill(Some(Arc::new(NoNode { by: Provisioner::Karpenter, obstacles })));
            plan.launches.clear();
        }
        let is_own = |pod: &Pod| pod.node.as_ref() == Some(world.cluster.nodes.name(node));
        let refused = pods.iter().zip(&plan.refusals).filter(|(pod, _)| is_own(pod));
        let holds = refused.filter_map(|(pod, why)| Some(Rule::NoRoom(why.clone()?).on(pod))).collect();
        let awaited = awaited.into_iter().filter(|(pod, _)| is_own(&pods[*pod])).map(|(_, launch)| launch);
        Emptying { plan, holds, awaited: awaited.unique().collect() }
    }

    /// One node that would take the pods that fit nowhere else, and costs less.
    pub fn cheaper_replacement(&self, world: &World, id: NodeId) -> Option<Launch> {
        let Emptying { plan, holds, .. } = self.plan_without(world, id, &[], &BTreeMap::new());
        let launch = plan.launches.into_iter().exactly_one().ok().filter(|_| holds.is_empty())?;
        let (old, new) = (&*world.cluster.nodes[id], launch.template.node());
        let may_swap =
            !old.is_spot() || (new.is_spot() && self.setting("FEATURE_GATES").contains("SpotToSpotConsolidation=true"));
        (may_swap && on_demand_price(&world.cluster, new)? < on_demand_price(&world.cluster, old)?).then_some(launch)
    }

    /// What the policy `Balanced` has against removing a node, or replacing it with this one.
    pub fn not_worthwhile(world: &World, id: NodeId, replacement: Option<&Launch>) -> Option<Hold> {
        let cluster = &world.cluster;
        let pool: &NodePool = cluster.custom.get(cluster.nodes[id].labels.value(NodePool::LABEL)?)?;
        if pool.policy != Policy::Balanced || movable_pods(cluster, id).is_empty() {
            return None;
        }
        let members = pool::members(cluster, &pool.name);
        let price = |node: &Node| on_demand_price(cluster, node);
        let saved = price(&cluster.nodes[id])? - replacement.map_or(Some(0.0), |it| price(it.template.node()))?;
        let saved = saved / members.iter().filter_map(|id| price(&cluster.nodes[id])).sum::<f64>();
        let cost =
            |id| 1.0 + movable_pods(cluster, id).iter().map(|(_, pod)| disruption_cost(pod).max(0.0)).sum::<f64>();
        let disturbed = cost(id) / members.iter().map(cost).sum::<f64>();
        (saved < WORTHWHILE * disturbed)
            .then(|| Rule::NotWorthwhile { pool: pool.name.clone(), saved, disturbed }.on_node())
    }
}

fn on_demand_price(cluster: &Cluster, node: &Node) -> Option<f64> {
    Stated::of(cluster).instance_type(node.instance_type()?).price.map(|micros| micros as f64)
}

fn disruption_cost(pod: &Pod) -> f64 {
    let stated: f64 = pod.annotations.value(keys::DELETION_COST).and_then(|it| it.parse().ok()).unwrap_or(0.0);
    (1.0 + stated / f64::from(1 << 27) + f64::from(pod.priority()) / f64::from(1 << 25)).clamp(-10.0, 10.0)
}
