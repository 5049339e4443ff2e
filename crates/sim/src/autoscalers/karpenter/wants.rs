//! What a pod spec asks of the NodePools, which is the same in every batch.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use whatif_model::{Effect, HostPort, Pod, Requirement, Taint};

use super::Pools;
use super::demand::Demand;
use super::pool::Pool;
use super::wish::Wish;
use crate::growth::Obstacle;

pub(super) struct Wants {
    pub demand: Demand,
    pub ports: Vec<HostPort>,
    /// Each gives up one more preference.
    pub ways: Vec<Way>,
}

pub(super) struct Way {
    pub wish: Wish,
    pub strict: Vec<Requirement>,
    pub requirements: Vec<Requirement>,
    /// For each pool: the types that suit it, and its requirements on other labels.
    pub in_pools: Vec<Result<(FixedBitSet, Vec<Requirement>), Obstacle>>,
}

impl Pools {
    pub(super) fn wants_of(&self, pod: &Pod) -> Arc<Wants> {
        self.wants.get_or(pod.spec.clone(), || Arc::new(Wants::of(pod, self)))
    }
}

impl Wants {
    fn of(pod: &Pod, pools: &Pools) -> Self {
        let mut taints = pools.all.iter().flat_map(|pool| &pool.spec.template.taints);
        let any_prefers = taints.any(|taint| taint.effect == Effect::PreferNoSchedule);
        let way = |wish: Wish| {
            let mut way = Way { strict: wish.strict(), requirements: wish.requirements(), wish, in_pools: Vec::new() };
            way.in_pools = pools.all.iter().map(|pool| way.in_pool(pod, pool)).collect();
            way
        };
        let wishes = Wish::series(pod, pools.setting("PREFERENCE_POLICY") == "Ignore", any_prefers);
        let ports = pod.spec.host_ports().collect();
        Self { demand: Demand::of_pod(pod), ports, ways: wishes.into_iter().map(way).collect() }
    }
}

impl Way {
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
