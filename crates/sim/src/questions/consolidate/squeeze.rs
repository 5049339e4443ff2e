//! Which nodes' pods a plan leaves with the fewest places to go. Those are tried first, so that a bad plan fails soon.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use whatif_model::{Cluster, NodeId, Owner, Pod, WorkloadKind};

use crate::World;

/// For each controller of pods, how many nodes have room for one more.
pub(super) struct Choices(FxHashMap<Owner, usize>);

impl Choices {
    pub fn of(world: &World) -> Self {
        let cluster = &world.cluster;
        let count = |owner: &Owner| {
            let (_, pod) = cluster.pods.resolve(cluster.pods.owned_by(owner)).next()?;
            let another = Pod { node: None, ..Pod::clone(pod) };
            Some((owner.clone(), world.scheduler.attempt(cluster, &another).feasible().len()))
        };
        let owners = Vec::from_iter(cluster.pods.owners().filter(|owner| owner.kind != WorkloadKind::DaemonSet));
        Self(owners.into_par_iter().filter_map(count).collect())
    }
}

/// For each controller, the share of its choices that is left, in millionths.
pub(super) struct Squeeze(FxHashMap<Owner, usize>);

impl Squeeze {
    const WHOLE: usize = 1_000_000;

    pub fn between(before: &Choices, now: &World) -> Self {
        let share = |(owner, left): (Owner, usize)| {
            let share = (left * Self::WHOLE).checked_div(*before.0.get(&owner)?)?;
            Some((owner, share))
        };
        Self(Choices::of(now).0.into_iter().filter_map(share).collect())
    }

    /// The least among the pods of these nodes.
    pub fn of(&self, cluster: &Cluster, nodes: &[NodeId]) -> usize {
        let pods = nodes.iter().flat_map(|id| cluster.pods.resolve(cluster.pods.on_node(*id)));
        pods.filter_map(|(_, pod)| self.0.get(pod.owner.as_ref()?)).copied().min().unwrap_or(Self::WHOLE)
    }
}
