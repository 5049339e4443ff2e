//! cluster-autoscaler, and GKE Autopilot, which is that with a group made up for whatever a pod asks.

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, PodId, Seconds};

use crate::Halt;
use crate::autoscalers::cluster_autoscaler::{self, Groups, ScaleUp, autopilot, made_up};
use crate::autoscalers::launcher::{Launcher, Lazy, Plan, Tick};
use crate::growth::{Provisioner, Stated};
use crate::kernel::{Controller, WatchEvent, World};

const SCAN_INTERVAL: Seconds = 10;

#[derive(Clone, Debug, Default)]
pub struct ClusterAutoscaler {
    /// Worked out when a pod first fits nowhere. `None` if the cluster has no such autoscaler.
    survey: Lazy<Option<Survey>>,
    launcher: Launcher,
    added: Vec<NodeId>,
}

#[derive(Debug)]
struct Survey {
    by: Provisioner,
    groups: Groups,
    /// The nodes that the question's scenario added.
    staged: Vec<NodeId>,
}

impl Survey {
    fn of(cluster: &Cluster) -> Option<Self> {
        let by = match autopilot::is_installed(cluster) {
            true => Provisioner::Autopilot,
            false => cluster_autoscaler::is_installed(cluster).then_some(Provisioner::ClusterAutoscaler)?,
        };
        let staged = cluster.nodes.first_of(cluster.nodes.hypothetical()).collect();
        Some(Self { by, groups: Groups::of(cluster), staged })
    }
}

impl Controller for ClusterAutoscaler {
    type Timer = Tick;

    /// The evidence for it takes a pass over the cluster, so that waits until a pod needs a node.
    fn is_present(cluster: &Cluster) -> bool {
        !Stated::of(cluster).no_autoscalers
    }

    fn observe(&mut self, _: &mut World, event: &WatchEvent) {
        self.launcher.observe(event);
        if let WatchEvent::NodeAdded(id) = event {
            self.added.push(*id);
        }
    }

    fn rebase(&mut self) {
        (self.survey, self.added) = Default::default();
    }

    fn on_timer(&mut self, world: &mut World, tick: Tick) {
        if let Some(survey) = &*self.survey.get(|| Survey::of(&world.start)) {
            self.launcher.on_timer(world, tick, survey.by);
        }
    }

    fn reconcile(&mut self, world: &mut World) -> Result<bool, Halt> {
        if world.status.growth.news > 0 {
            let survey = self.survey.get(|| Survey::of(&world.start));
            if let Some(survey) = &*survey
                && let Some(pods) = self.launcher.batch::<Self>(world, SCAN_INTERVAL, survey.by)
            {
                let plan = self.plan(world, survey, &pods);
                self.launcher.carry_out::<Self>(world, plan, &pods, survey.by, SCAN_INTERVAL, survey.groups.boot_time);
            }
        }
        Ok(false)
    }
}

impl ClusterAutoscaler {
    fn plan(&mut self, world: &mut World, Survey { by, groups, staged }: &Survey, ids: &[PodId]) -> Plan {
        if let Some(obstacle) = self.launcher.outage(world, groups.installed.as_ref()) {
            return Plan::refusing_all(ids.len(), *by, obstacle);
        }
        let (seed, pods) = (world.ties.seed(), ids.iter().map(|id| world.cluster.pods[*id].clone()).collect_vec());
        let made_up = (*by == Provisioner::Autopilot).then(|| autopilot::groups_for(&world.start, groups, &pods));
        let (groups, added) = (made_up.as_ref().unwrap_or(groups), &[&staged[..], &self.added].concat());
        let decide = |groups| ScaleUp { groups, by: *by, world, launcher: &self.launcher, added, seed }.decide(&pods);
        let mut plan = decide(groups);
        // Only when no group that has nodes will do is there any guessing about those that have none.
        let is_stuck = plan.launches.is_empty() && plan.refusals.iter().any(Option::is_some);
        let guessed = is_stuck.then(|| made_up::empty_groups(&world.start, groups, &pods)).flatten();
        if let Some(other) = guessed.as_ref().map(decide).filter(|it| !it.launches.is_empty()) {
            plan = other;
        }
        world.progress.spend(pods.len() * groups.all.len());
        plan
    }
}
