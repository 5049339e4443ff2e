//! The annotations that answers read. Others may hold anything, secrets included, and are never kept.

use serde::de::{Deserialize, Deserializer, MapAccess};
use whatif_model::{Labels, balancer_keys, keys};

use super::derived;
use super::wire::{Fields, Map, Text, read_fields};

pub(crate) const DEPLOYMENT_REVISION: &str = "deployment.kubernetes.io/revision";

const KEYS: &[&str] = &[
    keys::MIRROR,
    keys::DELETION_COST,
    DEPLOYMENT_REVISION,
    super::devices::POD_CLAIM_NAME,
    "kubectl.kubernetes.io/restartedAt",
    "cluster-autoscaler.kubernetes.io/safe-to-evict",
    "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
    "cluster-autoscaler.kubernetes.io/enable-ds-eviction",
    "cluster-autoscaler.kubernetes.io/scale-down-disabled",
    "karpenter.sh/do-not-disrupt",
    "karpenter.sh/do-not-evict",
    "karpenter.sh/do-not-consolidate",
    "scheduler.alpha.kubernetes.io/defaultTolerations",
    "scheduler.alpha.kubernetes.io/tolerationsWhitelist",
    "scheduler.alpha.kubernetes.io/node-selector",
    "openshift.io/node-selector",
    "helm.sh/hook",
    "sidecar.istio.io/inject",
    "linkerd.io/inject",
];

const OUR_PREFIX: &str = "kube-whatif.io/";

/// The allow-list, for the model and for snapshots alike.
pub fn keeps_annotation(key: &str) -> bool {
    [KEYS, &super::storage::ANNOTATIONS[..], &balancer_keys::ALL].iter().any(|keys| keys.contains(&key))
        || key.starts_with(OUR_PREFIX)
}

#[derive(Default)]
pub(crate) struct Annotations<'a> {
    pub kept: Map<'a>,
    /// A snapshot's stand-ins for fields that it dropped.
    pub derived: Map<'a>,
}

impl Annotations<'_> {
    pub fn labels(&self) -> Labels {
        self.kept.labels()
    }
}

impl<'de: 'a, 'a> Fields<'de> for Annotations<'a> {
    fn read<M: MapAccess<'de>>(&mut self, key: &Text<'de>, map: &mut M) -> Result<bool, M::Error> {
        if derived::KEYS.contains(&&**key) {
            self.derived.read(key, map)
        } else if keeps_annotation(key) {
            self.kept.read(key, map)
        } else {
            Ok(false)
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Annotations<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_fields(deserializer)
    }
}
