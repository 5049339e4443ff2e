//! Disks that two pods on one node cannot share, and claims that two pods anywhere cannot.

use whatif_model::{AccessMode, Cluster, Disk, Key, Kind, NodeId, NodeSet, Pod, PodVolume, Sym, VolumeSource};

use super::{VolumeReason, as_it_is, reject, residents};
use crate::Reason;
use crate::filter::{Context, Delta, Filter, Findings, Prepared, Trial};

/// Its one counter in a [`Delta`] is the number of uses of the exclusive claims.
struct Restrictions<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    disks: Vec<&'a Disk>,
    /// Each ReadWriteOncePod claim, with a pod that has it.
    exclusive: Vec<(&'a Sym, Option<&'a Key>)>,
}

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let Context { cluster, pod, .. } = *context;
    let mut exclusive = Vec::new();
    for (_, claim) in context.claims().filter(|(volume, _)| !volume.is_ephemeral_claim()) {
        match claim {
            Err(key) if context.has_all(Kind::PersistentVolumeClaim) => return reject(VolumeReason::ClaimMissing(key)),
            Ok(claim) if claim.spec.modes.has(AccessMode::ReadWriteOncePod) => {
                let placed = cluster.pods.using_claim(&claim.key).iter().filter(|member| member.node.is_some());
                let holder = placed.map(|member| &cluster.pods[member.pod].key).find(|key| **key != pod.key);
                exclusive.push((&claim.key.name, holder));
            }
            _ => {}
        }
    }
    exclusive.sort();
    exclusive.dedup();
    let disks: Vec<_> = pod.spec.volumes.iter().filter_map(PodVolume::disk).collect();
    if disks.is_empty() && exclusive.is_empty() {
        return Prepared::Skip;
    }
    Prepared::ready(Restrictions { cluster, pod, disks, exclusive })
}

impl Restrictions<'_> {
    fn disk_clash(&self, node: NodeId, trial: &Trial<'_>) -> Option<VolumeReason> {
        self.disks.iter().find_map(|disk| {
            let clashes =
                |other: &&Pod| other.spec.volumes.iter().filter_map(PodVolume::disk).any(|d| d.clashes_with(disk));
            let by = residents(self.cluster, self.pod, node, trial).find(clashes)?;
            Some(VolumeReason::DiskInUse { disk: disk.id.clone(), by: by.key.clone() })
        })
    }

    fn held(&self) -> impl Iterator<Item = &(&Sym, Option<&Key>)> {
        self.exclusive.iter().filter(|(_, holder)| holder.is_some())
    }
}

impl Filter for Restrictions<'_> {
    fn check(&self, node: NodeId, trial: &Trial<'_>, found: &mut Findings<'_>) {
        if let Some(clash) = self.disk_clash(node, trial) {
            found.add(Reason::Volume(clash));
        }
        if self.held().count() as i64 + trial.delta.get(0) > 0
            && let Some((claim, by)) = self.held().next().or(self.exclusive.first())
        {
            found.add(Reason::Volume(VolumeReason::ClaimInUse { claim: (*claim).clone(), by: by.cloned() }));
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        if self.held().next().is_some() {
            *nodes = NodeSet::default();
        } else if !self.disks.is_empty() {
            as_it_is(|trial| nodes.retain(|node| self.disk_clash(node, trial).is_none()));
        }
    }

    /// Upstream compares the claims' names here, whatever their namespaces.
    fn tally(&self, pod: &Pod, _: NodeId, sign: i64, delta: &mut Delta) {
        let is_exclusive = |volume: &&PodVolume| matches!(&volume.source, VolumeSource::Claim(name) if self.exclusive.iter().any(|(claim, _)| *claim == name));
        delta.add(0, sign * pod.spec.volumes.iter().filter(is_exclusive).count() as i64);
    }
}
