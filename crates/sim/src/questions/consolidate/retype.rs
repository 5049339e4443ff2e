//! Other instance types for a pool. Arithmetic ranks them, and the cheapest that passes a rehearsal is proposed.

use std::collections::BTreeMap;

use itertools::Itertools;
use whatif_load::instance_types::{self, InstanceType, Micros};
use whatif_load::vendors::karpenter::NodePool;
use whatif_model::{Cluster, Node, NodeId, NodeSet, Seconds, Sym, TermKind, Warning, keys};

use super::margin::{Guard, Survive};
use super::room::{Reserve, Room};
use super::trial::Trial;
use crate::autoscalers::{self, Autoscaler, karpenter, movable_pods};
use crate::cost::{Machines, price_of};
use crate::growth::{Price, Stated};
use crate::hypothetical::NodeTemplate;
use crate::questions::upgrade::{Provider, Stage, upgrade};
use crate::{Halt, Reporting, World};

/// A pool is not worth replacing to save less.
const WORTHWHILE: f64 = 0.05;
const REHEARSALS: usize = 12;

/// A pool on machines of one other type, after the plan and the earlier proposals.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// `None` for the nodes of one type that are in no pool.
    pub pool: Option<Sym>,
    /// The types of its nodes before, one for each.
    pub from: Vec<Sym>,
    pub instance_type: Sym,
    /// How many nodes in each zone.
    pub zones: BTreeMap<Option<Sym>, usize>,
    /// How long its upgrade took.
    pub seconds: Seconds,
    pub machines: Machines,
    /// What allows only that type, if it is a NodePool.
    pub node_pool: Option<NodePool>,
}

/// A type that a pool could have.
pub(super) struct Offer {
    shape: NodeTemplate,
    pub room: Room,
    pub hourly: Micros,
}

pub(super) struct Pool {
    pub name: Option<Sym>,
    /// Each zone takes its turn.
    nodes: Vec<NodeId>,
    pub offers: Vec<Offer>,
}

impl Pool {
    /// Those whose nodes are all `replaceable`, and are alike in all that another type must keep.
    pub fn all(cluster: &Cluster, replaceable: &NodeSet) -> Vec<Self> {
        let mut members = BTreeMap::<_, Vec<NodeId>>::new();
        for (id, node) in cluster.nodes.iter().filter(|(_, node)| !node.is_control_plane()) {
            members.entry((node.pool(), node.instance_type().filter(|_| node.pool().is_none()))).or_default().push(id);
        }
        let is_fit = |nodes: &[NodeId]| {
            let sorts = nodes.iter().map(|id| &cluster.nodes[*id]).map(|it| (it.is_spot(), it.architecture(), it.os()));
            nodes.iter().all(|id| replaceable.contains(*id)) && sorts.unique().count() == 1
        };
        let pool = |((name, _), nodes): ((Option<&Sym>, _), Vec<NodeId>)| {
            let mut taken = BTreeMap::<_, usize>::new();
            let turn = |id: NodeId| (*taken.entry(cluster.nodes[id].zone()).and_modify(|it| *it += 1).or_default(), id);
            let nodes = nodes.into_iter().map(turn).sorted_by_key(|(turn, _)| *turn).map(|(_, id)| id).collect_vec();
            Self { name: name.cloned(), offers: offers(cluster, nodes[0]), nodes }
        };
        members.into_iter().filter(|(_, nodes)| is_fit(nodes)).map(pool).collect()
    }

    /// Leaves `world` with the change made, if it proposes one. Stops once the guard's work would pass `limit`.
    pub fn propose(
        &self,
        world: &mut World,
        guard: &mut Guard,
        limit: usize,
    ) -> Result<Option<(Proposal, Vec<Warning>)>, Halt> {
        let cluster = world.cluster.clone();
        let now: Micros =
            self.nodes.iter().filter_map(|id| price_of(&cluster, &cluster.nodes[*id])).map(|it| it.hourly).sum();
        let spare = autoscalers::headroom(&cluster, &cluster, &self.nodes[..1]).remove(0);
        let is_bounded = !cluster.nodes[self.nodes[0]].labels.has(NodePool::LABEL);
        let most = spare.filter(|_| is_bounded).map_or(usize::MAX, |(_, more)| self.nodes.len() + more as usize);
        let needs = Needs::of(&cluster, self, guard);
        let mut counts = self.offers.iter().filter_map(|offer| Some((offer, needs.fewest(offer.room)?))).collect_vec();
        for _ in 0..REHEARSALS {
            let price = |(offer, count): &(&Offer, usize)| offer.hourly.saturating_mul(*count as u64);
            counts.retain(|it| (price(it) as f64) < now as f64 * (1.0 - WORTHWHILE) && it.1 <= most);
            // Of equal prices, fewer nodes run fewer DaemonSet pods.
            let Some((offer, count)) = counts.iter_mut().min_by_key(|it| (price(it), it.1)) else { break };
            if guard.work + self.price(&cluster, guard) > limit {
                break;
            }
            guard.work += self.pods(&cluster);
            if let Some((after, proposal)) = self.rehearse(world, offer, *count)? {
                let check = guard.check(&after)?;
                if check.breaches.is_empty() {
                    world.continue_as(after);
                    return Ok(Some((proposal, check.doubts)));
                }
            }
            *count += (*count / 10).max(1);
        }
        Ok(None)
    }

    /// The work of one rehearsal that passes.
    pub fn price(&self, cluster: &Cluster, guard: &Guard) -> usize {
        guard.price() + self.pods(cluster)
    }

    fn pods(&self, cluster: &Cluster) -> usize {
        self.nodes.iter().map(|id| cluster.pods.on_node(*id).len()).sum()
    }

    /// Adds the nodes that the pool would have more, upgrades it at its provider's pace, and drains what is left over.
    fn rehearse(&self, start: &World, offer: &Offer, count: usize) -> Result<Option<(World, Proposal)>, Halt> {
        let (cluster, mut world) = (&start.cluster, start.clone().reporting(Reporting::Verdict));
        let zones = self.nodes.iter().unique_by(|id| cluster.nodes[**id].zone()).copied().collect_vec();
        // Even zones lose least with any one of them.
        let wanted = zones.iter().cycle().take(count).map(|id| cluster.nodes[*id].zone()).collect_vec();
        let mut open = wanted.iter().copied().counts();
        let (replaced, surplus): (Vec<NodeId>, Vec<_>) = self.nodes.iter().partition(|id| {
            open.get_mut(&cluster.nodes[**id].zone()).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        });
        for model in zones {
            let template = NodeTemplate::copy_of(cluster, model).on_machine(&offer.shape);
            (0..open.get(&cluster.nodes[model].zone()).copied().unwrap_or(0))
                .for_each(|_| _ = template.add_to(&mut world));
        }
        world.come_to_rest()?;

        let model = &cluster.nodes[self.nodes[0]];
        let pace = Provider::of(cluster, model).map(|provider| provider.pace(cluster, &replaced)).unwrap_or_default();
        let (done, total) = world.progress.get();
        let report = upgrade(&mut world, &[Stage::new(&replaced, &pace)], Some(&offer.shape))?.report;
        world.progress.set(done, total);
        if !report.is_ok() {
            return Ok(None);
        }
        world.come_to_rest()?;
        for id in surplus {
            let trial = Trial::run(&world, id, None, false, None)?;
            if !trial.blocking.is_empty() {
                return Ok(None);
            }
            world.continue_as(trial.world);
        }
        let Some(instance_type) = offer.shape.node().instance_type().cloned() else { return Ok(None) };
        let node_pool = karpenter::pinned_to(&world.cluster, model, &instance_type);
        node_pool.iter().for_each(|pool| world.cluster.put(pool.clone()));
        let proposal = Proposal {
            pool: self.name.clone(),
            from: self.nodes.iter().filter_map(|id| cluster.nodes[*id].instance_type().cloned()).sorted().collect(),
            instance_type,
            zones: wanted.into_iter().map(Option::<&Sym>::cloned).counts().into_iter().collect(),
            seconds: report.seconds,
            machines: Machines::added(cluster, &world.cluster),
            node_pool,
        };
        Ok(proposal
            .node_pool
            .as_ref()
            .is_none_or(|pool| karpenter::is_within_limits(&world.cluster, pool))
            .then_some((world, proposal)))
    }
}

/// What any set of machines must have, to stand in for a pool.
struct Needs {
    reserve: Reserve,
    largest_pod: Room,
    zones: usize,
    /// The most replicas of one workload that each need a node of their own.
    apart: usize,
}

impl Needs {
    fn of(cluster: &Cluster, pool: &Pool, guard: &Guard) -> Self {
        // An autoscaler makes its own room.
        let survive = if Autoscaler::of(cluster).is_some() { Survive::None } else { guard.survive() };
        let mut reserve = Reserve::of(cluster, pool.nodes.iter().copied(), survive);
        if let Some(peak) = guard.peak().filter(|_| Autoscaler::of(cluster).is_none()) {
            let loaded = &guard.loaded().map_or(cluster, |it| &it.cluster).nodes;
            let is_ours = |name: &Sym| loaded.named(name).is_some_and(|node| node.pool() == pool.name.as_ref());
            let added = peak.report.pods.iter().filter(|it| it.from.is_none() && it.to.as_ref().is_some_and(is_ours));
            reserve.load = added.map(|it| Room::taken_by(&it.pod)).chain([reserve.load]).sum();
        }
        let pods = pool.nodes.iter().flat_map(|id| movable_pods(cluster, *id)).map(|(_, pod)| pod).collect_vec();
        let repelling = pods.iter().filter(|pod| {
            pod.spec
                .placement
                .pod_terms
                .iter()
                .any(|it| it.kind == TermKind::RequiredAntiAffinity && it.topology_key == keys::HOSTNAME)
        });
        let apart = repelling.map(|pod| &pod.owner).counts().into_values().max().unwrap_or(0);
        Self {
            largest_pod: pods.iter().fold(Room::default(), |most, pod| most.with(Room::taken_by(pod), f64::max)),
            zones: pool.nodes.iter().map(|id| cluster.nodes[*id].zone()).unique().count(),
            apart: apart + usize::from(reserve.spares_node && apart < pool.nodes.len()),
            reserve,
        }
    }

    /// How many nodes with this room. It keeps one in each of the pool's zones.
    fn fewest(&self, room: Room) -> Option<usize> {
        let Reserve { load, spares_zone, spares_node, .. } = self.reserve;
        let left =
            |count: usize| count - if spares_zone { count.div_ceil(self.zones) } else { usize::from(spares_node) };
        let mut counts = (self.zones.max(self.apart)..=autoscalers::launcher::MAX_NODES)
            .take_while(|_| room.holds(self.largest_pod));
        counts.find(|count| room.times(left(*count) as f64).holds(load))
    }
}

/// The types of the model's own series, on which a core is as fast, and those that the user has named.
fn offers(cluster: &Cluster, model: NodeId) -> Vec<Offer> {
    let (stated, node) = (Stated::of(cluster), &cluster.nodes[model]);
    let Some(own) = node.instance_type().map(|name| stated.instance_type(name)) else { return Vec::new() };
    let is_named =
        |name: &Sym| stated.instance_types.contains_key(name) || stated.prices.contains_key(&name.to_lowercase());
    let is_sibling = |it: &InstanceType| own.series().is_some() && (it.cloud, it.series()) == (own.cloud, own.series());
    let listed =
        instance_types::built_in().values().filter(|it| is_sibling(it) || is_named(&it.name)).map(|it| &it.name);
    let running =
        cluster.nodes.iter().filter_map(|(_, node)| node.instance_type()).unique().filter(|name| is_named(name));
    let offer = |name: &Sym| {
        let kind = stated.instance_type(name);
        let shape = machine(cluster, &kind, node).filter(|_| kind.cloud.is_none() || kind.cloud == own.cloud)?;
        let room = Room::offered(&shape.node().allocatable).less(Room::overhead(cluster, model));
        let has_gpus = Room::offered(&node.allocatable).0[2] > 0.0;
        let is_alike = (room.0[2] > 0.0) == has_gpus && (!has_gpus || kind.gpu_model == own.gpu_model);
        let price = Price::of(&kind, node.is_spot()).filter(|it| !it.is_list_price || stated.prices.is_empty())?;
        is_alike.then_some(Offer { shape, room, hourly: price.hourly })
    };
    listed.chain(stated.instance_types.keys()).chain(running).sorted().dedup().filter_map(offer).collect()
}

/// `None` for another architecture, for which the pool's images may not be built.
fn machine(cluster: &Cluster, kind: &InstanceType, like: &Node) -> Option<NodeTemplate> {
    let shape = karpenter::machine(cluster, kind, like)?;
    let own =
        like.architecture().cloned().or_else(|| Stated::of(cluster).instance_type(like.instance_type()?).architecture);
    (shape.node().architecture().map(Sym::as_str) == Some(own.as_deref().unwrap_or("amd64"))).then_some(shape)
}
