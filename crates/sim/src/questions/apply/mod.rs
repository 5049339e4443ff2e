//! What would these objects do to the cluster? [`submit`] them, let the world settle, and read each [`Rollout`].

mod submit;

use std::collections::BTreeMap;

pub use submit::{Submitted, is_compared, restart, submit};
use whatif_model::{Cluster, ControllerSpec, Counting, Owner, Pod, Strategy, Sym, Workload, resource};

use crate::World;
use crate::report::desired_pods;
use crate::templates::{self, current_replica_set, daemon_nodes};
use crate::trace::Change;

/// Where a workload stands, as `kubectl rollout status` sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rollout {
    /// That command would return. It is also true for a workload that the command does not watch.
    pub completes: bool,
    pub policy: UpdatePolicy,
    pub desired: u32,
    /// Pods of the present template, and of others. None is terminating.
    pub updated: u32,
    pub outdated: u32,
    pub available: u32,
    /// Its pods in each zone and on each node that has any, by name.
    pub by_zone: Vec<(Sym, u32)>,
    pub by_node: Vec<(Sym, u32)>,
}

/// What replaces a workload's old pods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpdatePolicy {
    #[default]
    Rolling,
    Paused,
    /// Only those from this ordinal up.
    Partition(u32),
    /// Nothing does, until someone deletes them.
    OnDelete,
}

/// The most of each resource, `pods` among them, that was held beyond what was held at the start.
pub type Peak = BTreeMap<Sym, i64>;

pub fn rollout(world: &World, key: &Owner) -> Rollout {
    let cluster = &world.cluster;
    let pods: Vec<&Pod> =
        cluster.pods_of(key).into_iter().map(|id| &*cluster.pods[id]).filter(|pod| pod.is_active()).collect();
    let tally = |place: &dyn Fn(&Pod) -> Option<Sym>| {
        let mut counts: BTreeMap<Sym, u32> = BTreeMap::new();
        pods.iter().filter_map(|pod| place(pod)).for_each(|place| *counts.entry(place).or_default() += 1);
        counts.into_iter().collect()
    };
    let mut rollout = Rollout {
        completes: true,
        desired: desired_pods(world, key),
        updated: pods.len() as u32,
        available: pods.iter().filter(|pod| pod.ready).count() as u32,
        by_zone: tally(&|pod| cluster.nodes[cluster.node_of(pod)?].zone().cloned()),
        by_node: tally(&|pod| pod.node.clone()),
        ..Rollout::default()
    };
    if let Some(workload) = cluster.workloads.get(key) {
        rollout.updated = updated(cluster, workload, &pods);
        rollout.outdated = pods.len() as u32 - rollout.updated;
        rollout.judge(cluster, workload);
    }
    rollout
}

/// For each workload, and for all together. A pod holds its room from being scheduled until it has gone.
pub fn peaks(world: &World) -> (BTreeMap<Owner, Peak>, Peak) {
    let mut gauges: BTreeMap<Option<Owner>, (Peak, Peak)> = BTreeMap::new();
    for event in world.trace().iter().filter(|event| !event.pod.is_finished()) {
        let sign = match event.change {
            Change::Scheduled => 1,
            Change::Gone if event.pod.node.is_some() => -1,
            _ => continue,
        };
        let mut demand: Peak = event.pod.demand(Counting::INCOMING).into_iter().collect();
        demand.insert(resource::PODS.into(), 1);
        for gauge in [Some(world.cluster.workloads.of_pod(&event.pod)), None] {
            let (held, peak) = gauges.entry(gauge).or_default();
            for (name, amount) in &demand {
                let now = held.entry(name.clone()).or_default();
                *now = now.saturating_add(sign * amount);
                if *now > peak.get(name).copied().unwrap_or(0) {
                    peak.insert(name.clone(), *now);
                }
            }
        }
    }
    let together = gauges.remove(&None).unwrap_or_default().1;
    (gauges.into_iter().filter_map(|(workload, (_, peak))| Some((workload?, peak))).collect(), together)
}

fn updated(cluster: &Cluster, workload: &Workload, pods: &[&Pod]) -> u32 {
    if matches!(workload.controller, ControllerSpec::Deployment { .. }) {
        let members = |set: std::sync::Arc<Workload>| {
            cluster.pods.owned_by(&set.key).iter().filter(|member| member.is_active()).count()
        };
        return current_replica_set(cluster, workload).map_or(0, members) as u32;
    }
    pods.iter().filter(|pod| templates::is_current(workload, pod)).count() as u32
}

impl Rollout {
    fn judge(&mut self, cluster: &Cluster, workload: &Workload) {
        self.policy = match &workload.controller {
            ControllerSpec::Deployment { paused: true, .. } => UpdatePolicy::Paused,
            ControllerSpec::Deployment { .. } => UpdatePolicy::Rolling,
            ControllerSpec::StatefulSet(set) if set.on_delete => UpdatePolicy::OnDelete,
            ControllerSpec::StatefulSet(set) if set.partition > 0 => UpdatePolicy::Partition(set.partition),
            ControllerSpec::StatefulSet(_) => UpdatePolicy::Rolling,
            ControllerSpec::DaemonSet { strategy } => {
                self.desired = daemon_nodes(cluster, &workload.template).len() as u32;
                if *strategy == Strategy::OnDelete { UpdatePolicy::OnDelete } else { UpdatePolicy::Rolling }
            }
            ControllerSpec::ReplicaSet { .. } | ControllerSpec::Job(_) | ControllerSpec::CronJob(_) => return,
        };
        let is_served = self.available >= self.desired;
        self.completes = match self.policy {
            UpdatePolicy::OnDelete => true,
            UpdatePolicy::Partition(kept) => is_served && self.updated >= self.desired.saturating_sub(kept),
            UpdatePolicy::Rolling | UpdatePolicy::Paused => {
                is_served && self.updated >= self.desired && self.outdated == 0
            }
        };
    }
}
