//! Carrying out a preemption: deleting the victims, and nominating the node.

use std::sync::Arc;

use whatif_model::{Kind, Owner, Pod, PodId, Warning};
use whatif_scheduler::Preemption;

use super::KubeScheduler;
use crate::World;
use crate::trace::{Change, Departure};
use crate::unschedulable::{Depth, Unschedulable};

/// Each costs a diagnosis and a fork.
const MAX_PREEMPTORS: usize = 8;

impl KubeScheduler {
    pub(super) fn preempt(&mut self, world: &mut World, id: PodId, pod: &Pod, preemption: &Preemption) {
        world.rely_on(Kind::PodDisruptionBudget);
        let workload = world.cluster.workloads.of_pod(pod);
        if world.reporting.keeps_scenes()
            && self.preemptors.len() < MAX_PREEMPTORS
            && !self.preemptors.contains_key(&workload)
        {
            let pod = world.cluster.pods[id].clone();
            let why = Unschedulable::of(world, &pod, Some(Arc::new(world.cluster.clone())), Depth::Full);
            self.preemptors.insert(workload, (pod, Arc::new(why)));
        }
        let node = world.cluster.nodes.name(preemption.node).clone();
        for &victim in &preemption.victims {
            world.cluster.edit_pod(victim, |victim| victim.rare_mut().preempted = true);
            if world.cluster.pods.get(victim).is_some_and(|it| !it.is_terminating()) {
                world.status.preempted.insert(victim, pod.key.clone().into());
            }
            world.delete_pod(victim, Departure::Preempted, None);
        }
        let is_outranked = |other: &Pod| other.nominated_node() == Some(&node) && other.priority() < pod.priority();
        let outranked: Vec<PodId> =
            world.cluster.pods.nominated().filter(|(_, other)| is_outranked(other)).map(|(id, _)| id).collect();
        outranked.into_iter().for_each(|other| self.withdraw_nomination(world, other));
        if pod.nominated_node() != Some(&node) {
            if pod.nominated_node().is_some() {
                self.queue.note_room();
            }
            world.change_pod(id, Change::Nominated, |pod| pod.rare_mut().nominated_node = Some(node));
        }
        if world.cluster.nodes.len() > 100 {
            world.warn([Warning::PreemptionSampled]);
        }
    }

    /// In Kubernetes the two would race for the room, again and again.
    pub(super) fn give_up_preempting(&mut self, world: &mut World, id: PodId, pod: &Pod, pinned: &Owner) {
        let workload = world.cluster.workloads.of_pod(pod);
        world.warn([Warning::ComesStraightBack { workload, victim: pinned.clone() }]);
        if pod.nominated_node().is_some() {
            self.withdraw_nomination(world, id);
        }
    }

    pub(super) fn withdraw_nomination(&mut self, world: &mut World, id: PodId) {
        world.cluster.edit_pod(id, |pod| pod.rare_mut().nominated_node = None);
        self.queue.note_room();
    }
}

/// A controller that made one of the victims during the simulation, and puts its pods on their node itself.
pub(super) fn comes_straight_back(world: &World, preemption: &Preemption) -> Option<Owner> {
    let new = preemption.victims.iter().filter(|victim| world.start.pods.get(**victim).is_none());
    let mut controllers = new.filter_map(|id| world.cluster.workloads.get(world.cluster.pods[*id].owner.as_ref()?));
    let pinning = controllers.find(|controller| controller.template.node.is_some())?;
    Some(world.cluster.workloads.top(&pinning.key))
}
