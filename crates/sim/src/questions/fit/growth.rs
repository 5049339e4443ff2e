//! Would a node come for a pod that fits none of those that exist?

use whatif_model::{Cluster, Pod};

use super::Fit;
use crate::autoscalers::{Autoscaler, cluster_autoscaler::autopilot};
use crate::controllers::fargate;
use crate::questions::staging::Staging;
use crate::{Halt, World, unschedulable};

impl Fit {
    /// Lets the autoscalers see the pod. `world` gives a world of `cluster`, and is only called if one may act.
    pub fn await_node(&mut self, cluster: &Cluster, world: impl FnOnce() -> World) -> Result<(), Halt> {
        if self.refusal.is_some() || self.is_per_node || self.pod.is_gated() || self.pod.node.is_some() {
            return Ok(());
        }
        let is_turned_away = self.message.is_some() && self.preemption.is_none();
        let has_autoscaler = || Autoscaler::of(cluster).is_some() || autopilot::is_installed(cluster);
        let pod = match fargate::claimed(cluster, &self.pod) {
            Some(pod) => pod,
            None if is_turned_away && has_autoscaler() => self.pod.clone(),
            None => return Ok(()),
        };
        let mut world = Staging::new(world()).world;
        // With no controller, nothing takes it for a surplus replica.
        let Ok(id) = world.create_pod(Pod { owner: None, ..pod }) else { return Ok(()) };
        let key = world.cluster.pods[id].key.clone();
        world.settle()?;
        let node = world.cluster.pods.get(id).and_then(|pod| pod.node.as_ref());
        self.new_node = world.status.growth.new_nodes.iter().find(|it| Some(&it.node.name) == node).cloned();
        self.no_node = unschedulable::no_node(&world, &key);
        if self.new_node.is_some() || !is_turned_away {
            (self.best, self.score, self.preemption) = Default::default();
        }
        self.message.take_if(|_| self.new_node.is_some());
        self.warnings.extend(world.take_warnings());
        Ok(())
    }
}
