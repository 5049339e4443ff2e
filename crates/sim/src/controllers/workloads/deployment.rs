//! The Deployment controller, which only ever resizes ReplicaSets.

use std::cmp::Reverse;
use std::sync::Arc;

use whatif_model::{ControllerSpec, Strategy, Workload};

use super::Pass;
use crate::templates::{current_replica_set, new_replica_set, replica_sets};

fn size(set: &Workload) -> i64 {
    set.replicas().into()
}

impl Pass<'_> {
    pub(super) fn sync_deployment(&mut self, deployment: &Workload, strategy: Strategy, paused: bool) {
        let current = current_replica_set(&self.world.cluster, deployment);
        let mut old = replica_sets(&self.world.cluster, deployment);
        old.retain(|set| current.as_ref().is_none_or(|current| current.key != set.key));
        let is_changed = self.world.status.goals.contains(&self.world.cluster.workloads.top(&deployment.key));
        // Without its ReplicaSets, or with made-up ones, we cannot tell that a rollout is under way.
        if paused || (!is_changed && (current.is_none() || deployment.assumed || old.iter().any(|set| set.assumed))) {
            return;
        }
        let new = current.unwrap_or_else(|| {
            let made = Arc::new(Workload {
                created: Some(self.world.now()),
                ..new_replica_set(&self.world.cluster, deployment)
            });
            self.world.cluster.put(whatif_model::Object::Workload(made.clone()));
            made
        });
        if let Some((surge, unavailable)) = strategy.fenceposts(deployment.replicas()) {
            self.roll(deployment, (surge.into(), unavailable.into()), &new, &old);
        } else {
            old.iter().for_each(|set| self.resize(set, 0));
            if old.iter().all(|set| self.world.cluster.pods.owned_by(&set.key).iter().all(|member| member.finished)) {
                self.resize(&new, size(deployment));
            }
        }
    }

    fn roll(&mut self, deployment: &Workload, (surge, unavailable): (i64, i64), new: &Workload, old: &[Arc<Workload>]) {
        let (wanted, old_total) = (size(deployment), old.iter().map(|set| size(set)).sum::<i64>());
        let total = old_total + size(new);
        let grown = (size(new) + (wanted + surge - total).max(0)).min(wanted);
        if grown != size(new) || old_total == 0 {
            return self.resize(new, grown);
        }
        let (floor, new_available) = (wanted - unavailable, self.available(new));
        let mut room = total - floor - (size(new) - new_available);
        if room <= 0 {
            return;
        }
        // Unavailable pods go first, so that a broken old revision cannot block the rollout.
        let available: Vec<i64> = old.iter().map(|set| self.available(set).min(size(set))).collect();
        let mut spare = (new_available + available.iter().sum::<i64>() - floor).max(0);
        for (set, available) in old.iter().zip(available) {
            let broken = (size(set) - available).min(room);
            let healthy = (size(set) - broken).min(spare);
            (room, spare) = (room - broken, spare - healthy);
            self.resize(set, size(set) - broken - healthy);
        }
    }

    /// A change of replicas is spread over the ReplicaSets that have any, in proportion to their sizes.
    pub(super) fn rescale_replica_sets(&mut self, deployment: &Workload, previous: u32) {
        let ControllerSpec::Deployment { strategy, paused } = deployment.controller else { return };
        let all = replica_sets(&self.world.cluster, deployment);
        let mut active: Vec<_> = all.iter().filter(|set| size(set) > 0).collect();
        if active.len() <= 1 {
            let only = active.pop().or(all.last().filter(|_| paused));
            return only.into_iter().for_each(|set| self.resize(set, size(deployment)));
        }
        let surge = |replicas| strategy.fenceposts(replicas).map_or(0, |(surge, _)| i64::from(surge));
        let ceiling = |replicas: u32| if replicas == 0 { 0 } else { i64::from(replicas) + surge(replicas) };
        let (now, before) = (ceiling(deployment.replicas()), ceiling(previous).max(1));
        let mut left = now - active.iter().map(|set| size(set)).sum::<i64>();
        if left > 0 {
            active.reverse();
        }
        active.sort_by_key(|set| Reverse(size(set)));
        let mut sizes = Vec::new();
        for set in &active {
            let share = (size(set) as f64 * now as f64 / before as f64).round() as i64 - size(set);
            let change = match left {
                0 => 0,
                1.. => share.min(left),
                _ => share.max(left),
            };
            left -= change;
            sizes.push(size(set) + change);
        }
        sizes[0] += left;
        active.into_iter().zip(sizes).for_each(|(set, replicas)| self.resize(set, replicas));
    }

    fn available(&self, set: &Workload) -> i64 {
        if set.min_ready == 0 {
            return self.world.cluster.pods.roster(&set.key).healthy.into();
        }
        self.world.cluster.pods.owned_by(&set.key).iter().filter(|member| self.is_available(set, **member)).count()
            as i64
    }

    fn resize(&mut self, set: &Workload, replicas: i64) {
        if replicas != size(set) {
            self.world
                .cluster
                .put(Workload { replicas: Some(replicas.clamp(0, u32::MAX.into()) as u32), ..set.clone() });
            self.state.touch(&set.key);
        }
    }
}
