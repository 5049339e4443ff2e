//! The choices that Kubernetes leaves to a race or to chance.

use std::cmp::Reverse;

use whatif_model::resource::{CPU, MEMORY};
use whatif_model::{Cluster, Counting, NodeId, Nodes, PodId};

/// Without a seed every choice is fixed, so that answers repeat.
#[derive(Clone, Debug, Default)]
pub(crate) struct TieBreaker(Option<fastrand::Rng>);

impl TieBreaker {
    pub fn seeded(seed: u64) -> Self {
        Self(Some(fastrand::Rng::with_seed(seed)))
    }

    /// For dice of a controller's own.
    pub fn seed(&mut self) -> Option<u64> {
        self.0.as_mut().map(|rng| rng.u64(..))
    }

    pub fn is_seeded(&self) -> bool {
        self.0.is_some()
    }

    /// Who wins a race: by [`rank`], or with a seed anyone. Real replacements reach the scheduler one by one, so its own
    /// ordering by priority seldom comes into play.
    pub fn order(&mut self, start: &Cluster, cluster: &Cluster, racers: &mut [PodId]) {
        racers.sort_by_cached_key(|id| rank(start, cluster, *id));
        if let Some(rng) = &mut self.0 {
            rng.shuffle(racers);
        }
    }

    /// For an order that someone else chooses: as given, or with a seed any.
    pub fn reorder<T>(&mut self, items: &mut [T]) {
        self.0.iter_mut().for_each(|rng| rng.shuffle(items));
    }

    /// One of the nodes that tie for the best score.
    pub fn pick(&mut self, nodes: &Nodes, mut tied: Vec<NodeId>) -> Option<NodeId> {
        match &mut self.0 {
            None => tied.into_iter().min_by_key(|node| nodes.rank(*node)),
            Some(rng) => {
                tied.sort_unstable_by_key(|node| nodes.rank(*node));
                rng.choice(tied)
            }
        }
    }
}

/// Higher priority first, then the biggest pod, then by name.
pub(crate) fn rank<'a>(start: &Cluster, cluster: &'a Cluster, id: PodId) -> impl Ord + use<'a> {
    let pod = &cluster.pods[id];
    let size = [CPU, MEMORY].map(|name| pod.amount(name, Counting::INCOMING));
    // A made-up name must not decide between a new pod and another workload's, or one of the input.
    (
        Reverse((pod.priority(), pod.is_daemon(), size)),
        pod.namespace(),
        cluster.workloads.name_of_pod(pod),
        start.pods.get(id).is_none(),
        &pod.key,
    )
}
