//! The four volume plugins, and what they share.
//!
//! An object that is absent only counts against a pod if its kind was read; otherwise the pod passes with a warning.

pub(super) mod node_volume_limits;
pub(super) mod volume_binding;
pub(super) mod volume_restrictions;
pub(super) mod volume_zone;

use std::sync::Arc;

use whatif_model::{Cluster, Key, Kind, NodeId, PersistentVolumeClaim, Pod, PodVolume};

use crate::filter::{Context, Prepared, Trial};
use crate::{Plugin, Reason, VolumeReason};

impl<'a> Context<'a> {
    /// Whether every object of the kind was seen. If not, the answer says so.
    fn has_all(&self, kind: Kind) -> bool {
        self.cluster.provenance.gap(kind).map(|gap| self.warn(gap)).is_none()
    }

    fn runs(&self, plugin: Plugin) -> bool {
        self.profile.filters.contains(&plugin) || self.profile.pre_filters_only.contains(&plugin)
    }

    /// Each of the pod's volumes that has a claim, with the claim or else the name of the missing one.
    fn claims(&self) -> impl Iterator<Item = (&'a PodVolume, Result<&'a Arc<PersistentVolumeClaim>, Key>)> + use<'a> {
        let (claims, pod) = (&self.cluster.storage.claims, self.pod);
        pod.spec.volumes.iter().filter_map(move |volume| {
            let key = volume.claim_of(&pod.key)?;
            Some((volume, claims.get(&key).ok_or(key)))
        })
    }
}

fn reject<'a>(reason: VolumeReason) -> Prepared<'a> {
    Prepared::Reject(Reason::Volume(reason))
}

/// The pods that hold room on the node in a trial, other than the one being placed.
fn residents<'a: 't, 't>(
    cluster: &'a Cluster,
    pod: &'a Pod,
    node: NodeId,
    trial: &'t Trial<'t>,
) -> impl Iterator<Item = &'t Pod> + use<'a, 't> {
    let members = if cluster.usage.volumes()[node.index()] > 0 { cluster.pods.on_node(node) } else { &[] };
    let placed = members.iter().filter(|member| !member.finished).map(|member| &*cluster.pods[member.pod]);
    let stays = move |other: &&Pod| other.key != pod.key && !trial.removed.iter().any(|gone| gone.key == other.key);
    placed.filter(stays).chain(trial.added.iter().copied())
}

/// Runs `test` on the cluster as it is, with no pod added or removed.
fn as_it_is<T>(test: impl FnOnce(&Trial<'_>) -> T) -> T {
    test(&Trial { delta: &Default::default(), added: &[], removed: &[] })
}
