//! Pods of a batch that are alike, with all that is worked out once for them.

use std::collections::VecDeque;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, Effect, HostPort, Pod, Reach, Requirement, Sym, Taint, keys};

use crate::autoscalers::karpenter::Pools;
use crate::autoscalers::karpenter::demand::Demand;
use crate::autoscalers::karpenter::pool::Pool;
use crate::autoscalers::karpenter::topology::Topology;
use crate::autoscalers::karpenter::wish::{self, Wish};
use crate::growth::{NoNode, Obstacle};
use crate::unschedulable::shape_of;

pub(super) struct Class {
    pub pod: Arc<Pod>,
    pub demand: Demand,
    pub ports: Vec<HostPort>,
    pub volumes: Vec<(Sym, Reach)>,
    pub ignored: Option<Obstacle>,
    pub has_topology: bool,
    pub variants: Vec<Variant>,
    /// Topology groups: those that count it, and those that keep it away.
    pub counted_in: Vec<usize>,
    pub repelled_by: Vec<usize>,
    held: Vec<usize>,
    /// The nodes to try, once they are known.
    pub nodes: Option<Vec<usize>>,
    /// Its last refusal, which stands until the batch has placed more pods than this.
    pub refused: Option<(usize, Arc<NoNode>)>,
}

/// The class with some of its preferences given up.
pub(super) struct Variant {
    wish: Wish,
    pub strict: Vec<Requirement>,
    pub requirements: Vec<Requirement>,
    pub groups: Vec<usize>,
    /// For each pool: the types that suit it, and its requirements on other labels.
    pub in_pools: Vec<Result<(FixedBitSet, Vec<Requirement>), Obstacle>>,
    /// The nodes and claims that have not refused it for good.
    pub nodes: Option<VecDeque<usize>>,
    pub claims: Vec<usize>,
    pub claims_seen: usize,
}

impl Class {
    /// The classes, and the position of each pod's among them.
    pub fn of(pods: &[Arc<Pod>], pools: &Pools, cluster: &Cluster, topology: &mut Topology) -> (Vec<Self>, Vec<usize>) {
        let (mut classes, mut positions) = (Vec::new(), FxHashMap::default());
        let mut class_of = |pod: &Arc<Pod>| {
            // These labels differ among a StatefulSet's pods, and no rule of theirs reads them.
            let labels = || pod.labels.without(keys::STATEFUL_POD_NAME).without(keys::POD_INDEX);
            let shape = shape_of(pod).map(|it| if pod.ordinal().is_some() { (it.0, labels(), it.2, it.3) } else { it });
            let at = shape.map_or(classes.len(), |shape| *positions.entry(shape).or_insert(classes.len()));
            if at == classes.len() {
                classes.push(Self::new(pod, pools, cluster, topology));
            }
            at
        };
        let class_of = pods.iter().map(&mut class_of).collect();
        for class in &mut classes {
            (class.counted_in, class.repelled_by) = topology.selecting(cluster, &class.pod);
        }
        (classes, class_of)
    }

    fn new(pod: &Arc<Pod>, pools: &Pools, cluster: &Cluster, topology: &mut Topology) -> Self {
        let mut taints = pools.all.iter().flat_map(|pool| &pool.spec.template.taints);
        let any_prefers = taints.any(|taint| taint.effect == Effect::PreferNoSchedule);
        let variant = |wish: Wish| {
            let (strict, requirements) = (wish.strict(), wish.requirements());
            let groups = topology.own(cluster, &pools.all, pod, &wish);
            let (in_pools, nodes, claims, claims_seen) = Default::default();
            let mut variant = Variant { wish, strict, requirements, groups, in_pools, nodes, claims, claims_seen };
            variant.in_pools = pools.all.iter().map(|pool| variant.in_pool(pod, pool)).collect();
            variant
        };
        let wishes = Wish::series(pod, pools.setting("PREFERENCE_POLICY") == "Ignore", any_prefers);
        let variants = wishes.into_iter().map(variant).collect();
        topology.add_repelling(cluster, pod);
        let (volumes, placement) = (wish::volumes(cluster, pod), &pod.spec.placement);
        Self {
            pod: pod.clone(),
            demand: Demand::of_pod(pod),
            ports: pod.spec.host_ports().collect(),
            ignored: volumes.as_ref().err().cloned(),
            volumes: volumes.unwrap_or_default(),
            has_topology: !placement.spread.is_empty() || !placement.pod_terms.is_empty(),
            variants,
            counted_in: Vec::new(),
            repelled_by: Vec::new(),
            held: topology.held(pod),
            nodes: None,
            refused: None,
        }
    }

    pub fn clashes_with(&self, ports: &[HostPort]) -> bool {
        self.ports.iter().any(|own| ports.iter().any(|other| own.clashes_with(other)))
    }

    /// Counts one pod on a node or a claim whose labels can have these values.
    pub fn record(&self, topology: &mut Topology, values: impl Fn(&Sym) -> Vec<Sym>) {
        for at in self.counted_in.iter().chain(&self.held) {
            let group = &mut topology.groups[*at];
            group.record(values(group.key()));
        }
    }
}

impl Variant {
    pub fn untolerated<'t>(&self, pod: &Pod, taints: &'t [Taint]) -> Option<&'t Taint> {
        let counts = |taint: &&Taint| taint.forbids_scheduling() || !self.wish.tolerates_prefer_no_schedule;
        taints.iter().filter(counts).find(|taint| !taint.is_tolerated_by(&pod.spec.tolerations))
    }

    fn in_pool(&self, pod: &Pod, pool: &Pool) -> Result<(FixedBitSet, Vec<Requirement>), Obstacle> {
        if let Some(taint) = self.untolerated(pod, &pool.spec.template.taints) {
            return Err(Obstacle::Taint(taint.clone()));
        }
        let (mut choices, mut types) = (pool.choices.clone(), pool.all_types());
        self.requirements.iter().try_for_each(|it| pool.narrow(&mut choices, &mut types, it))?;
        Ok((types, self.requirements.iter().filter(|it| !pool.type_keys.contains(&it.key)).cloned().collect()))
    }
}
