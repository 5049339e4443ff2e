//! Device claims through a simulation: allocated when their pod is bound, and released when it goes.

use whatif_model::{Cluster, DeviceReach, Key, Kind, NodeId, Pod, ResourceClaim, ResourceSlice, Sym};
use whatif_scheduler::Scheduler;

/// Generates, allocates and reserves the claims of a pod that the scheduler has put on `node`.
pub fn bind(cluster: &mut Cluster, scheduler: &Scheduler, pod: &Pod, node: NodeId) {
    if !pod.spec.devices.is_empty() {
        scheduler.claim_devices(cluster, pod, node).into_iter().for_each(|claim| cluster.put(claim));
    }
}

/// For a pod that has finished or gone. Its generated claims go with it, and a shared one is freed by its last user.
pub fn release(cluster: &mut Cluster, pod: &Pod) {
    for entry in &pod.spec.devices {
        let Some(mut claim) = cluster.devices.claim_for(&pod.key, entry).map(|claim| ResourceClaim::clone(claim))
        else {
            continue;
        };
        let was_user = claim.reserved_for.contains(&pod.key.name);
        claim.reserved_for.retain(|user| *user != pod.key.name);
        let is_own = claim.generated_for.as_ref().is_some_and(|(owner, _)| *owner == pod.key.name);
        if is_own || (claim.deleting && claim.reserved_for.is_empty()) {
            cluster.remove(Kind::ResourceClaim, &claim.key);
        } else if was_user {
            claim.allocation.take_if(|_| claim.reserved_for.is_empty());
            cluster.put(claim);
        }
    }
}

/// Gives up the allocation of the claim that [`whatif_scheduler::Attempt::idle_claim`] names.
pub fn deallocate(cluster: &mut Cluster, claim: &Key) {
    if let Some(claim) = cluster.devices.claims.get(claim) {
        cluster.put(ResourceClaim { allocation: None, reserved_for: Vec::new(), ..ResourceClaim::clone(claim) });
    }
}

/// Gives a new node the local devices of the node that it is a copy of, all free.
pub fn copy_devices(cluster: &mut Cluster, from: &Sym, to: &Sym) {
    for slice in cluster.devices.slices_on(Some(from)).to_vec() {
        let mut copy = ResourceSlice { reach: Some(DeviceReach::Node(to.clone())), ..ResourceSlice::clone(&slice) };
        copy.name = format!("{to}/{}", slice.name).into();
        copy.pool.name = format!("{to}/{}", slice.pool.name).into();
        cluster.put(copy);
    }
}

/// The driver of the node's own pool of which the largest share of devices is allocated, and that share.
pub(crate) fn busiest_pool(cluster: &Cluster, node: NodeId) -> Option<(Sym, f64)> {
    let devices = &cluster.devices;
    let pools = devices.slices_on(Some(cluster.nodes.name(node))).iter().map(|slice| &slice.pool);
    let shares = pools.filter_map(|pool| {
        let size: usize = devices.slices_of(pool).iter().map(|slice| slice.devices.len()).sum();
        (size > 0).then(|| (pool.driver.clone(), devices.held_in(pool).len() as f64 / size as f64))
    });
    shares.max_by(|a, b| a.1.total_cmp(&b.1))
}
