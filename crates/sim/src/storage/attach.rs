//! Attaching: a volume that one node may have at a time stays with the pod that had it first.

use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{Backing, Cluster, Key, Kind, NodeId, PersistentVolume, Phase, Pod, PodId, Timestamp, Warning};

/// Whether a placed pod's volumes can attach to its node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attach {
    NotNeeded,
    Free,
    /// `message` is the event that the pod gets.
    HeldBy {
        claim: Key,
        pod: PodId,
        message: String,
    },
}

pub(crate) fn attach_wait(cluster: &Cluster, pod: &Pod, node: NodeId) -> Attach {
    let mut answer = Attach::NotNeeded;
    for (claim, volume) in bound_volumes(cluster, pod).filter(|(_, volume)| is_attached(cluster, volume)) {
        answer = Attach::Free;
        if let Some(holder) = holder_elsewhere(cluster, pod, node, &claim).filter(|_| volume.modes.is_single_node()) {
            let home = &cluster.pods[holder].node;
            let users = cluster.pods.resolve(cluster.pods.using_claim(&claim));
            let users = users.filter(|(_, user)| user.node == *home && !user.is_finished());
            let names = users.map(|(_, user)| &user.key.name).sorted().join(", ");
            let message =
                format!("Multi-Attach error for volume {:?} Volume is already used by pod(s) {names}", volume.name);
            return Attach::HeldBy { claim, pod: holder, message };
        }
    }
    answer
}

fn bound_volumes<'a>(cluster: &'a Cluster, pod: &'a Pod) -> impl Iterator<Item = (Key, &'a Arc<PersistentVolume>)> {
    let storage = &cluster.storage;
    pod.claims().filter_map(|key| storage.volume_of(storage.claims.get(&key)?).map(|volume| (key, volume)))
}

/// A CSI driver's volumes are, unless its CSIDriver says otherwise.
fn is_attached(cluster: &Cluster, volume: &PersistentVolume) -> bool {
    match &volume.backing {
        Backing::Csi { driver, .. } => cluster.storage.drivers.get(driver).is_none_or(|driver| driver.attach_required),
        Backing::Disk(_) => true,
        Backing::Mounted => false,
    }
}

/// The pod that has the claim's volume, unless that is on this node. One that runs has it; else the first placed.
fn holder_elsewhere(cluster: &Cluster, pod: &Pod, node: NodeId, claim: &Key) -> Option<PodId> {
    let seniority = |pod: &Pod, id: PodId| {
        (pod.phase == Phase::Pending, pod.scheduled.unwrap_or(Timestamp::MAX), pod.key.clone(), id)
    };
    let own_id = cluster.pods.id(&pod.key).unwrap_or(cluster.pods.next_id());
    let others = cluster.pods.using_claim(claim).iter().filter(|member| member.pod != own_id);
    let placed = others.filter_map(|member| Some((seniority(&cluster.pods[member.pod], member.pod), member.node?)));
    let ((.., holder), home) = placed.chain([(seniority(pod, own_id), node)]).min()?;
    (home != node).then_some(holder)
}

/// What could keep a placed pod's volumes from mounting, which the scheduler does not look at.
pub(super) fn doubts(cluster: &Cluster, pod: &Pod, node: NodeId) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (claim, volume) in bound_volumes(cluster, pod) {
        let Backing::Csi { driver, .. } = &volume.backing else { continue };
        let is_absent = cluster.storage.installation(driver).is_some_and(|on| !on.nodes.contains(node));
        if is_absent && !cluster.nodes[node].hypothetical {
            warnings.push(Warning::DriverNotOnNode { driver: driver.clone(), node: cluster.nodes.name(node).clone() });
        }
        if volume.modes.is_single_node() && holder_elsewhere(cluster, pod, node, &claim).is_some() {
            warnings.extend(cluster.provenance.gap(Kind::CsiDriver));
        }
    }
    warnings
}

/// Removes the VolumeAttachments that only this pod needed.
pub(super) fn detach(cluster: &mut Cluster, pod: &Pod) {
    let Some(node) = pod.node.as_ref().and_then(|name| cluster.nodes.slot(name)) else { return };
    let is_needed = |claim: &Key| {
        let users = cluster.pods.using_claim(claim).iter();
        users.filter(|user| user.node == Some(node)).any(|user| cluster.pods[user.pod].key != pod.key)
    };
    let unneeded = bound_volumes(cluster, pod).filter(|(claim, _)| !is_needed(claim));
    let attachments = unneeded.flat_map(|(_, volume)| {
        cluster
            .storage
            .attachments_on(node)
            .iter()
            .filter(|attachment| attachment.volume.as_ref() == Some(&volume.name))
    });
    for key in attachments.map(|attachment| Key::new("", attachment.name.clone())).collect_vec() {
        cluster.remove(Kind::VolumeAttachment, &key);
    }
}
