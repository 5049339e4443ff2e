//! Pods of a batch that are alike, with all that is worked out once for them.

use std::collections::VecDeque;
use std::sync::Arc;

use derive_more::Deref;
use rustc_hash::FxHashMap;
use whatif_model::{HostPort, NodeSet, Pod, Reach, Sym, keys};

use crate::autoscalers::karpenter::topology::{Running, Topology};
use crate::autoscalers::karpenter::wants::Wants;
use crate::autoscalers::karpenter::{Pools, wish};
use crate::growth::{NoNode, Obstacle};
use crate::unschedulable::shape_of;

#[derive(Deref)]
pub(super) struct Class {
    pub pod: Arc<Pod>,
    #[deref]
    wants: Arc<Wants>,
    pub volumes: Vec<(Sym, Reach)>,
    pub ignored: Option<Obstacle>,
    /// One for each of its ways.
    pub variants: Vec<Variant>,
    /// Topology groups: those that count it, and those that keep it away.
    pub counted_in: Vec<usize>,
    pub repelled_by: Vec<usize>,
    held: Vec<usize>,
    /// The cluster's nodes to try.
    pub nodes: NodeSet,
    /// Its last refusal, which stands until the batch has placed more pods than this.
    pub refused: Option<(usize, Arc<NoNode>)>,
}

/// The class with some of its preferences given up.
#[derive(Default)]
pub(super) struct Variant {
    pub groups: Vec<usize>,
    /// Those that have not refused it for good: the cluster's nodes, the new ones, and the claims.
    pub nodes: Option<(NodeSet, VecDeque<usize>)>,
    pub claims: Vec<usize>,
    pub claims_seen: usize,
}

impl Class {
    /// The classes, and the position of each pod's among them.
    pub fn of(
        pods: &[Arc<Pod>],
        pools: &Pools,
        running: Running<'_>,
        topology: &mut Topology,
    ) -> (Vec<Self>, Vec<usize>) {
        let (mut classes, mut positions) = (Vec::new(), FxHashMap::default());
        let mut class_of = |pod: &Arc<Pod>| {
            // These labels differ among a StatefulSet's pods, and no rule of theirs reads them.
            let labels = || pod.labels.without(keys::STATEFUL_POD_NAME).without(keys::POD_INDEX);
            let shape = shape_of(pod).map(|it| if pod.ordinal().is_some() { (it.0, labels(), it.2, it.3) } else { it });
            let at = shape.map_or(classes.len(), |shape| *positions.entry(shape).or_insert(classes.len()));
            if at == classes.len() {
                classes.push(Self::new(pod, pools, running, topology));
            }
            at
        };
        let class_of = pods.iter().map(&mut class_of).collect();
        topology.count_running(running, &pools.all);
        for class in &mut classes {
            (class.counted_in, class.repelled_by) = topology.selecting(running.cluster, &class.pod);
        }
        (classes, class_of)
    }

    fn new(pod: &Arc<Pod>, pools: &Pools, running: Running<'_>, topology: &mut Topology) -> Self {
        let wants = pools.wants_of(pod);
        let groups = wants.ways.iter().map(|way| topology.own(pod, &way.wish));
        let variants = groups.map(|groups| Variant { groups, ..Variant::default() }).collect();
        topology.add_repelling(running, pod);
        let volumes = wish::volumes(running.cluster, pod);
        Self {
            pod: pod.clone(),
            wants,
            ignored: volumes.as_ref().err().cloned(),
            volumes: volumes.unwrap_or_default(),
            variants,
            counted_in: Vec::new(),
            repelled_by: Vec::new(),
            held: topology.held(pod),
            nodes: NodeSet::default(),
            refused: None,
        }
    }

    pub fn clashes_with(&self, ports: &[HostPort]) -> bool {
        self.ports.iter().any(|own| ports.iter().any(|other| own.clashes_with(other)))
    }

    /// The topology groups that may keep it off a node.
    pub fn rules(&self, variant: usize) -> impl Iterator<Item = &usize> {
        self.variants[variant].groups.iter().chain(&self.repelled_by)
    }

    /// Counts one pod on a node or a claim whose labels can have these values.
    pub fn record(&self, topology: &mut Topology, values: impl Fn(&Sym) -> Vec<Sym>) {
        for at in self.counted_in.iter().chain(&self.held) {
            let group = &mut topology.groups[*at];
            group.record(values(group.key()));
        }
    }
}
