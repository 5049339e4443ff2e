//! Why a pod's volumes keep it off a node, and kube-scheduler's words for it.

use std::borrow::Cow;
use std::sync::Arc;

use whatif_model::{Key, PersistentVolume, PersistentVolumeClaim, Sym};

use crate::Behaviour;

#[derive(Clone, Debug, PartialEq)]
pub enum VolumeReason {
    ClaimMissing(Key),
    EphemeralClaimMissing(Key),
    ClaimLost(Arc<PersistentVolumeClaim>),
    ClaimDeleting(Key),
    /// The claim of a generic ephemeral volume exists, and belongs to something else.
    NotOwner {
        claim: Key,
        pod: Sym,
    },
    UnboundImmediate(Arc<PersistentVolumeClaim>),
    /// VolumeZone finds this before any node is looked at.
    VolumeMissing(Arc<PersistentVolumeClaim>),
    /// The same, as VolumeBinding finds it on each node.
    BoundToNothing(Arc<PersistentVolumeClaim>),
    /// Its local volumes are on different nodes.
    NoCommonHost,
    DiskInUse {
        disk: Sym,
        by: Key,
    },
    /// `by` is `None` for a pod that is only nominated.
    ClaimInUse {
        claim: Sym,
        by: Option<Key>,
    },
    TooManyVolumes {
        driver: Sym,
        limit: i64,
        attached: i64,
        new: i64,
    },
    /// Its CSIDriver has `preventPodSchedulingIfMissing`.
    DriverMissing(Sym),
    OutsideAffinity {
        claim: Sym,
        volume: Arc<PersistentVolume>,
    },
    OutsideZone {
        claim: Sym,
        volume: Arc<PersistentVolume>,
    },
    NothingToBind(Arc<PersistentVolumeClaim>),
    NoCapacity(Arc<PersistentVolumeClaim>),
}

impl VolumeReason {
    pub(crate) fn message(&self, behaviour: &Behaviour) -> Cow<'static, str> {
        let volume_of = |claim: &PersistentVolumeClaim| claim.spec.volume.clone().unwrap_or_default();
        match self {
            Self::ClaimMissing(claim) => format!("persistentvolumeclaim {:?} not found", claim.name).into(),
            Self::EphemeralClaimMissing(claim) => {
                format!("waiting for ephemeral volume controller to create the persistentvolumeclaim {:?}", claim.name)
                    .into()
            }
            Self::ClaimLost(claim) => {
                let (claim, volume) = (&claim.key.name, volume_of(claim));
                format!("persistentvolumeclaim {claim:?} bound to non-existent persistentvolume {volume:?}").into()
            }
            Self::ClaimDeleting(claim) => format!("persistentvolumeclaim {:?} is being deleted", claim.name).into(),
            Self::NotOwner { claim, pod } => {
                format!("PVC {claim} was not created for pod {}/{pod} (pod is not owner)", claim.namespace).into()
            }
            Self::UnboundImmediate(_) => "pod has unbound immediate PersistentVolumeClaims".into(),
            Self::VolumeMissing(claim) => format!("persistentvolume {:?} not found", volume_of(claim)).into(),
            Self::BoundToNothing(_) => {
                "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)".into()
            }
            Self::NoCommonHost => "node(s) didn't satisfy plugin VolumeBinding".into(),
            Self::DiskInUse { .. } => "node(s) had no available disk".into(),
            Self::ClaimInUse { .. } if behaviour.says_node_has_pod_using_claim => {
                "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode".into()
            }
            Self::ClaimInUse { .. } => "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access \
                                        mode already in-use by another pod"
                .into(),
            Self::TooManyVolumes { .. } => "node(s) exceed max volume count".into(),
            Self::OutsideAffinity { .. } if behaviour.says_volume_affinity_conflict => {
                "node(s) had volume node affinity conflict".into()
            }
            Self::OutsideAffinity { .. } => "node(s) didn't match PersistentVolume's node affinity".into(),
            Self::DriverMissing(driver) => format!("{driver} CSI driver is not installed on the node").into(),
            Self::OutsideZone { .. } => "node(s) had no available volume zone".into(),
            Self::NothingToBind(_) => "node(s) didn't find available persistent volumes to bind".into(),
            Self::NoCapacity(_) => "node(s) did not have enough free storage".into(),
        }
    }

    pub(crate) fn is_resolvable(&self) -> bool {
        matches!(
            self,
            Self::DiskInUse { .. } | Self::ClaimInUse { .. } | Self::TooManyVolumes { .. } | Self::DriverMissing(_)
        )
    }
}
