//! Karpenter: it adds nodes for the pods that fit nowhere, and replaces the nodes that have drifted.

mod drift;
mod queue;

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, PodId, Seconds, WorkloadKind};

use self::drift::Drift;
use crate::Halt;
use crate::autoscalers::karpenter::{self, Pools, Target};
use crate::autoscalers::launcher::{Launcher, Lazy, Plan, Tick};
use crate::growth::{Provisioner, Stated};
use crate::kernel::{Controller, WatchEvent, World};
use crate::replacement::NodeUpgrade;

const BY: Provisioner = Provisioner::Karpenter;
/// A batch closes after this long with no new pod.
const BATCH_IDLE: Seconds = 1;
/// A pod that got no node is tried again after this long.
const RETRY: Seconds = 10;

#[derive(Clone, Debug, Default)]
pub struct Karpenter {
    /// Worked out when first needed, which many simulations never do.
    pools: Lazy<Pools>,
    launcher: Launcher,
    drift: Drift,
}

#[derive(Clone, Debug, derive_more::From)]
pub enum Timer {
    Launcher(Tick),
    Drift(drift::Timer),
}

/// Has it replace these nodes, as it does when their image changes.
pub fn mark_drifted(world: &mut World, nodes: &[NodeId]) {
    world.with(|karpenter: &mut Karpenter, world| karpenter.drift.add(world, nodes.iter().copied()));
}

/// What became of each node that drifted, in the order in which they were begun.
pub fn drifted(world: &World) -> Vec<NodeUpgrade> {
    world.controller::<Karpenter>().map(|it| it.drift.results()).unwrap_or_default()
}

pub(crate) fn pools(world: &World) -> Arc<Pools> {
    world.controller::<Karpenter>().map_or_else(|| Karpenter::default().pools(world), |it| it.pools(world))
}

impl Controller for Karpenter {
    type Timer = Timer;

    fn is_present(cluster: &Cluster) -> bool {
        !Stated::of(cluster).no_autoscalers && karpenter::is_installed(cluster)
    }

    fn start(&mut self, world: &mut World) {
        self.drift.compare_with = world.start.custom.clone();
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        self.launcher.observe(event);
        self.drift.observe(world, event);
        let is_daemon_set =
            matches!(event, WatchEvent::Workload { new, .. } if new.key.kind == WorkloadKind::DaemonSet);
        if is_daemon_set || matches!(event, WatchEvent::Object) {
            self.pools = Lazy::default();
        }
    }

    fn on_timer(&mut self, world: &mut World, timer: Timer) {
        match timer {
            Timer::Launcher(tick) => self.launcher.on_timer(world, tick, BY),
            Timer::Drift(timer) => self.drift.on_timer(timer),
        }
    }

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        if let Some(pods) = self.launcher.batch::<Self>(world, BATCH_IDLE, BY) {
            let pools = self.pools(world);
            let plan = self.plan(world, &pools, &pods);
            self.launcher.carry_out::<Self>(world, plan, &pods, BY, RETRY, pools.boot_time);
        }
        Ok(self.drift.has_work() && self.disrupt(world))
    }

    fn rebase(&mut self) {
        self.pools = Lazy::default();
        self.drift = Drift::comparing_with(self.drift.compare_with.clone());
    }
}

impl Karpenter {
    fn pools(&self, world: &World) -> Arc<Pools> {
        self.pools.get(|| Pools::of(&world.start, &world.cluster))
    }

    fn plan(&mut self, world: &mut World, pools: &Pools, ids: &[PodId]) -> Plan {
        if let Some(obstacle) = self.launcher.outage(world, pools.installed.as_ref()) {
            return Plan::refusing_all(ids.len(), BY, obstacle);
        }
        let seed = world.ties.seed();
        let pods = ids.iter().map(|id| world.cluster.pods[*id].clone()).collect_vec();
        let idle = self.launcher.idle(&world.cluster).map(|(node, launch)| (node.name.clone(), launch)).collect_vec();
        let target = Target {
            cluster: &world.cluster,
            moving: &Default::default(),
            scheduler: &world.scheduler,
            lost_zones: &world.status.growth.lost_zones,
            booting: &self.launcher.booting,
            idle: &idle,
            were_refused: true,
            finds_needed_limits: world.reporting.keeps_scenes(),
            seed,
        };
        world.progress.spend(pods.len());
        pools.plan(target, &pods)
    }
}
