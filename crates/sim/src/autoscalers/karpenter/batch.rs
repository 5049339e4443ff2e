//! Karpenter's scheduler: each pod goes to the first node or claim that takes it, or else opens a claim.

mod claim;
mod class;
mod launches;
mod nodes;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use whatif_model::{Cluster, NodeId, NodeSet, Pod, PodId, Sym, keys};
use whatif_scheduler::Scheduler;

use self::claim::{Claim, Fixed, Refusal, Standing};
use self::class::Class;
use super::Pools;
use super::pool::{self, Limit};
use super::topology::{Running, Topology};
use crate::autoscalers::launcher::{Launch, MAX_NODES, Plan};
use crate::growth::{NoNode, Obstacle, Provisioner};

const CLASSES_FOR_A_THREAD: usize = 24;

/// What a batch is planned against.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub cluster: &'a Cluster,
    /// Those of the pods that have a node in it, which they are to leave.
    pub moving: &'a FxHashSet<PodId>,
    pub scheduler: &'a Scheduler,
    pub lost_zones: &'a BTreeSet<Sym>,
    /// By the number of each launch.
    pub booting: &'a BTreeMap<usize, Launch>,
    /// Nodes that it added and that got no pod, each with its name.
    pub idle: &'a [(Sym, &'a Launch)],
    /// The scheduler has found room for none of the pods.
    pub were_refused: bool,
    /// Also work out how far a limit would have to rise.
    pub finds_needed_limits: bool,
    /// For a launch that could go to any of several zones.
    pub seed: Option<u64>,
}

struct Batch<'a> {
    pools: &'a Pools,
    target: Target<'a>,
    topology: Topology,
    /// The nodes that boot or are idle, and then the cluster's own as they are first needed.
    fixed: Vec<Fixed>,
    existing: FxHashMap<NodeId, usize>,
    idle: NodeSet,
    claims: Vec<Claim>,
    /// For each pool, what a new claim starts as.
    empty: Vec<Result<Claim, Obstacle>>,
    /// For each pool. An open claim counts as the largest type that it could become.
    limits: Vec<Vec<Limit>>,
    placed: usize,
    awaited: Awaited,
}

/// The position of each pod that is meant for a node that boots already, with the number of that launch.
pub(super) type Awaited = Vec<(usize, usize)>;

impl Pools {
    pub fn plan(&self, target: Target<'_>, pods: &[Arc<Pod>]) -> Plan {
        self.plan_with_awaited(target, pods).0
    }

    pub(super) fn plan_with_awaited(&self, target: Target<'_>, pods: &[Arc<Pod>]) -> (Plan, Awaited) {
        let mut batch = Batch::new(self, target);
        let mut refusals = batch.solve(pods);
        let is_limit = |(_, obstacle): &(_, Obstacle)| matches!(obstacle, Obstacle::Limit { .. });
        if target.finds_needed_limits && refusals.iter().flatten().any(|it| it.obstacles.iter().any(is_limit)) {
            self.find_needed_limits(target, pods, &mut refusals);
        }
        let (launches, warnings) = batch.launches();
        (Plan { launches, refusals, warnings }, batch.awaited)
    }

    fn find_needed_limits(&self, target: Target<'_>, pods: &[Arc<Pod>], refusals: &mut [Option<Arc<NoNode>>]) {
        let mut unlimited = Batch::new(self, target);
        unlimited.limits.iter_mut().for_each(Vec::clear);
        unlimited.solve(pods);
        let (launches, _) = unlimited.launches();
        for (pool, obstacle) in refusals.iter_mut().flatten().flat_map(|it| &mut Arc::make_mut(it).obstacles) {
            if let Obstacle::Limit { resource, limit, used, needed } = obstacle {
                let sizes =
                    launches.iter().filter(|it| Some(&it.pool) == pool.as_ref()).map(|it| it.template.node().size());
                *needed =
                    Some(*used + sizes.map(|size| pool::counted(size, resource)).sum::<i64>()).filter(|it| it > limit);
            }
        }
    }
}

impl<'a> Batch<'a> {
    fn new(pools: &'a Pools, target: Target<'a>) -> Self {
        let booting = (target.booting.iter().enumerate())
            .map(|(at, (number, launch))| (format!("booting-{at}").into(), launch, Standing::Booting(*number)));
        let idle = target.idle.iter().map(|(name, launch)| (name.clone(), *launch, Standing::Idle));
        let fixed = |(name, launch, standing): (Sym, &Launch, Standing)| {
            let node = launch.template.node();
            let pool = pools.all.iter().find(|pool| pool.spec.name == launch.pool);
            let shape =
                pool.zip(node.instance_type()).and_then(|(pool, name)| pool.shapes.iter().find(|it| it.name == *name));
            Fixed {
                labels: node.labels.with(keys::HOSTNAME, name),
                taints: node.taints.clone(),
                free: shape.map(|it| it.room.clone()).unwrap_or_default(),
                ports: pool.map(|pool| pool.daemon_ports.clone()).unwrap_or_default(),
                standing,
            }
        };
        let limits = |pool: &pool::Pool| {
            let booting = target.booting.values().filter(|it| it.pool == pool.spec.name);
            pool::limits(target.cluster, &pool.spec, booting.map(|it| it.template.node().size()))
        };
        Self {
            pools,
            target,
            topology: Topology::default(),
            fixed: booting.chain(idle).map(fixed).collect(),
            existing: FxHashMap::default(),
            idle: target.idle.iter().filter_map(|(name, _)| target.cluster.nodes.id(name)).collect(),
            claims: Vec::new(),
            empty: pools.all.iter().enumerate().map(|(at, pool)| Claim::new(pool, at, target.lost_zones)).collect(),
            limits: pools.all.iter().map(limits).collect(),
            placed: 0,
            awaited: Vec::new(),
        }
    }

    /// The largest pods go first. One that fails goes to the back, until a whole pass places none.
    fn solve(&mut self, pods: &[Arc<Pod>]) -> Vec<Option<Arc<NoNode>>> {
        let running = Running { cluster: self.target.cluster, excluded: self.target.moving };
        let (mut classes, class_of) = Class::of(pods, self.pools, running, &mut self.topology);
        classes.par_iter_mut().with_min_len(CLASSES_FOR_A_THREAD).for_each(|class| class.nodes = self.nodes_for(class));
        let order = |at: &usize| {
            (Reverse((classes[class_of[*at]].demand.native[0], classes[class_of[*at]].demand.native[1])), class_of[*at])
        };
        let mut queue: VecDeque<usize> = (0..pods.len()).sorted_by_key(order).collect();
        let (mut refusals, mut failures) = (vec![None; pods.len()], 0);
        while failures < queue.len()
            && let Some(at) = queue.pop_front()
        {
            let class = &mut classes[class_of[at]];
            if class.refused.as_ref().is_none_or(|(placed, _)| *placed != self.placed) {
                class.refused = self.place(at, class).err().map(|why| (self.placed, why));
            }
            refusals[at] = class.refused.as_ref().map(|(_, why)| why.clone());
            failures = if refusals[at].is_some() { failures + 1 } else { 0 };
            queue.extend(refusals[at].as_ref().map(|_| at));
        }
        refusals
    }

    fn place(&mut self, pod: usize, class: &mut Class) -> Result<(), Arc<NoNode>> {
        let at_all = |obstacle| NoNode::at_all(Provisioner::Karpenter, obstacle);
        class.ignored.clone().map(at_all).map_or(Ok(()), Err)?;
        let mut obstacles = Vec::new();
        for variant in 0..class.variants.len() {
            if let Some(node) = self.add_to_node(class, variant) {
                let node = &self.fixed[node];
                if let Standing::Booting(launch) = node.standing {
                    self.awaited.push((pod, launch));
                }
                let is_misjudged = node.standing == Standing::Idle && self.target.were_refused;
                let name = node.labels.value(keys::HOSTNAME).filter(|_| is_misjudged);
                return name.map_or(Ok(()), |name| Err(at_all(Obstacle::Misjudged(name.clone()))));
            } else if self.add_to_claim(class, variant) {
                return Ok(());
            } else if self.target.cluster.nodes.len() + self.target.booting.len() + self.claims.len()
                >= MAX_NODES.max(self.target.cluster.nodes.len() * 2)
            {
                return Err(at_all(Obstacle::ClusterLimit("the number of nodes that Kubernetes supports")));
            }
            obstacles.clear();
            for pool in 0..self.pools.all.len() {
                match self.open_claim(class, variant, pool) {
                    Ok(()) => return Ok(()),
                    Err(obstacle) => obstacles.push((Some(self.pools.all[pool].spec.name.clone()), obstacle)),
                }
            }
        }
        obstacles.extend(obstacles.is_empty().then_some((None, Obstacle::NoPools)));
        Err(Arc::new(NoNode { by: Provisioner::Karpenter, obstacles }))
    }

    /// The claim with the fewest pods is tried first.
    fn add_to_claim(&mut self, class: &mut Class, variant: usize) -> bool {
        let own = &mut class.variants[variant];
        let mut open = std::mem::take(&mut own.claims);
        open.extend(std::mem::replace(&mut own.claims_seen, self.claims.len())..self.claims.len());
        open.sort_by_key(|at| self.claims[*at].pods);
        let mut taker = None;
        open.retain(|at| {
            if taker.is_some() {
                return true;
            }
            let claim = &self.claims[*at];
            let joined = claim.with(self.pools, class, variant, &self.topology);
            let is_open = !matches!(joined, Err(Refusal::ForGood(_)));
            taker = joined.ok().map(|claim| (*at, claim));
            is_open
        });
        class.variants[variant].claims = open;
        let Some((at, claim)) = taker else { return false };
        self.claims[at] = claim;
        self.record(at, class);
        true
    }

    fn open_claim(&mut self, class: &Class, variant: usize, at: usize) -> Result<(), Obstacle> {
        let pool = &self.pools.all[at];
        let empty = self.empty[at].as_ref().map_err(Obstacle::clone)?;
        let join = |claim: &Claim| claim.with(self.pools, class, variant, &self.topology);
        let explain =
            |refusal: Refusal| refusal.obstacle().unwrap_or_else(|| empty.why_too_small(pool, class, variant));
        let mut claim = join(empty).map_err(explain)?;
        let mut within = empty.clone();
        for Limit { resource, limit, used } in &self.limits[at] {
            let left = limit
                - used
                - self.claims.iter().filter(|it| it.pool == at).map(|it| it.reserved(resource)).sum::<i64>();
            within.drop_types(pool, |shape| pool::counted(&shape.capacity, resource) > left);
            claim = join(&within).map_err(|_| Obstacle::Limit {
                resource: resource.clone(),
                limit: *limit,
                used: *used,
                needed: None,
            })?;
        }
        claim.reserve(pool, &self.limits[at]);
        claim.host = format!("claim-{}", self.claims.len()).into();
        self.claims.push(claim);
        self.record(self.claims.len() - 1, class);
        Ok(())
    }

    /// Counts a pod that has joined this claim.
    fn record(&mut self, at: usize, class: &Class) {
        class.record(&mut self.topology, |key| self.claims[at].values(self.pools, key));
        self.placed += 1;
    }
}
