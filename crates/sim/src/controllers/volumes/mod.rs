//! The controllers of claims and attachments: a pod's claims are made with it, and its volumes detach when it goes.

use std::collections::BTreeSet;

use whatif_model::{ControllerSpec, Key, NodeCondition, NodeId, Pod, Seconds, Sym};

use crate::Stall;
use crate::kernel::{Controller, WatchEvent, World};
use crate::storage::{self, Attach, inventory};
use crate::trace::Change;

/// From the deletion of a dead node: a minute until its pods are collected, then six until a forced detach.
const FORCED_DETACH_TIME: Seconds = 7 * 60;

#[derive(Clone, Debug, Default)]
pub struct Volumes;

impl Controller for Volumes {
    type Timer = ();

    fn admit(&mut self, world: &mut World, pod: &Pod) -> Result<(), Stall> {
        if pod.claims().next().is_none() {
            return Ok(());
        }
        let owner = pod.owner.as_ref().and_then(|owner| world.cluster.workloads.get(owner)).cloned();
        let templates = match owner.as_ref().map(|owner| &owner.controller) {
            Some(ControllerSpec::StatefulSet(set)) => &set.claim_templates[..],
            _ => &[],
        };
        let assumed = storage::create_claims(&mut world.cluster, pod, templates).map_err(Stall::ClaimRefused)?;
        world.warn(assumed);
        Ok(())
    }

    fn observe(&mut self, world: &mut World, event: &WatchEvent) {
        match event {
            WatchEvent::Pod(event) if event.change == Change::Gone => storage::release(&mut world.cluster, &event.pod),
            WatchEvent::NodeDeleted(id, node) if node.condition == NodeCondition::Unknown => keep_attached(world, *id),
            WatchEvent::MachinesDown(names) => stop_owners(world, names),
            _ => {}
        }
    }
}

/// The volumes of a storage owner have no other home, so the pods that mount them stop with it.
fn stop_owners(world: &mut World, machines: &[Sym]) {
    let owners: BTreeSet<Sym> =
        machines.iter().filter(|name| inventory::is_owner(&world.cluster, name)).cloned().collect();
    if owners.is_empty() {
        return;
    }
    let before = world.cluster.clone();
    owners.iter().for_each(|name| inventory::mark_owner_down(&mut world.cluster, name));
    for claim in before.storage.claims.iter() {
        if let Some(owner) = inventory::owner_of(&before, claim).filter(|owner| owners.contains(owner)) {
            world.status.offline_claims.insert(claim.key.clone(), owner);
            before.pods.using_claim(&claim.key).iter().for_each(|member| world.mark_not_ready(member.pod));
        }
    }
    world.warn(inventory::gaps(&before));
    world.status.offline_owners.extend(owners);
}

/// No kubelet will report a dead node's volumes unmounted, so they are only detached by force.
fn keep_attached(world: &mut World, node: NodeId) {
    let (cluster, until) = (&world.cluster, world.now() + FORCED_DETACH_TIME);
    let is_exclusive = |claim: &Key| {
        let volume = cluster.storage.claims.get(claim).and_then(|claim| cluster.storage.volume_of(claim));
        volume.is_some_and(|volume| volume.modes.is_single_node())
    };
    let pods = cluster.pods.resolve(cluster.pods.on_node(node)).map(|(_, pod)| pod);
    let attached = pods.filter(|pod| !pod.is_finished() && storage::attach_wait(cluster, pod, node) == Attach::Free);
    let claims = attached.flat_map(|pod| pod.claims()).filter(is_exclusive);
    world.status.detaching.extend(claims.map(|claim| (claim, until)));
}
