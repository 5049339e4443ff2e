//! The ReplicaSet controller, which also stands in for ReplicationControllers.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whatif_model::{
    Cluster, ControllerSpec, Edition, NodeId, Owner, Pod, PodEntry, Timestamp, Workload, WorkloadKind, keys,
};

use super::Pass;
use crate::Stall;
use crate::templates::{active_pods, current_replica_set};
use crate::trace::Departure;

/// The ReplicaSets that no rollout involves, each with its size. While such a one has as many active pods, what else
/// becomes of them leaves neither it nor its Deployment anything to do.
#[derive(Clone, Debug, Default)]
pub(super) struct Steady {
    sizes: FxHashMap<Owner, u32>,
    /// Of the cluster that this was true of.
    edition: Edition,
}

impl Steady {
    pub fn is_satisfied(&self, cluster: &Cluster, set: &Owner) -> bool {
        self.size_of(cluster, set).is_some_and(|size| size == cluster.pods.roster(set).active)
    }

    fn size_of(&self, cluster: &Cluster, set: &Owner) -> Option<u32> {
        self.sizes.get(set).copied().filter(|_| self.edition == cluster.edition)
    }

    /// Remembers the set if it is one, and says so.
    fn admits(&mut self, cluster: &Cluster, set: &Workload) -> bool {
        if self.size_of(cluster, &set.key).is_some() {
            return true;
        }
        let is_rolled_out = |deployment: &Arc<Workload>| {
            deployment.replicas() == set.replicas()
                && cluster.workloads.children(&deployment.key).all(|it| it.key == set.key || it.replicas() == 0)
                && matches!(deployment.controller, ControllerSpec::Deployment { .. })
                && current_replica_set(cluster, deployment).is_some_and(|current| current.key == set.key)
        };
        let is_steady = deployment_of(set).is_none_or(|key| cluster.workloads.get(key).is_some_and(is_rolled_out));
        if is_steady {
            if self.edition != cluster.edition {
                *self = Self { edition: cluster.edition, ..Self::default() };
            }
            self.sizes.insert(set.key.clone(), set.replicas());
        }
        is_steady
    }
}

fn deployment_of(set: &Workload) -> Option<&Owner> {
    set.owner.as_ref().filter(|parent| parent.kind == WorkloadKind::Deployment)
}

impl Pass<'_> {
    pub(super) fn sync_replica_set(&mut self, set: &Workload) -> Result<(), Stall> {
        if !self.state.steady.admits(&self.world.cluster, set) {
            deployment_of(set).inspect(|parent| self.state.touch(parent));
        }
        let active = self.world.cluster.pods.roster(&set.key).active as usize;
        let wanted = set.replicas() as usize;
        if active > wanted {
            self.retire_surplus(set, &active_pods(&self.world.cluster, &set.key), active - wanted);
        }
        self.create_replicas(set, wanted.saturating_sub(active))
    }

    pub(super) fn create_replicas(&mut self, controller: &Workload, count: usize) -> Result<(), Stall> {
        if count == 0 {
            return Ok(());
        }
        let template = self.world.effective_template(controller);
        (0..count).try_for_each(|_| {
            let pod = Pod::from_template(self.generate_name(&controller.key), Some(controller.key.clone()), &template);
            self.create_for(controller, pod)
        })
    }

    /// Upstream's ranking. It knows nothing of zones or spread constraints.
    pub(super) fn retire_surplus(&mut self, controller: &Workload, active: &[PodEntry], count: usize) {
        let related = controller.parent().map_or_else(Vec::new, |parent| self.world.cluster.workloads.family(parent));
        let mut crowding: FxHashMap<Option<NodeId>, usize> = FxHashMap::default();
        related
            .iter()
            .flat_map(|owner| active_pods(&self.world.cluster, owner))
            .for_each(|member| *crowding.entry(member.node).or_default() += 1);
        let now = self.world.now();
        let age = |since: Option<Timestamp>| {
            since.map(|since| (now.saturating_sub(since).clamp(0, 1 << 32) * 1_000_000_000).checked_ilog2())
        };
        let mut ranked = active.to_vec();
        ranked.sort_by_cached_key(|member| {
            let pod = &self.world.cluster.pods[member.pod];
            let cost: i32 = pod.annotations.value(keys::DELETION_COST).and_then(|cost| cost.parse().ok()).unwrap_or(0);
            let ready_for = age(pod.ready_changed.filter(|_| pod.ready));
            let crowded = Reverse(crowding.get(&member.node));
            (
                pod.node.is_some(),
                pod.phase,
                pod.ready,
                cost,
                crowded,
                ready_for,
                Reverse(pod.restarts),
                age(pod.created),
                // The name of a new pod is made up, so it must not decide between that and a real one.
                self.world.start.pods.get(member.pod).is_some(),
                &pod.key,
            )
        });
        ranked.into_iter().take(count).for_each(|member| self.world.delete_pod(member.pod, Departure::Retired, None));
    }
}
