//! What the live pods show of admission that no object of the input describes.

use std::sync::Arc;

use whatif_model::{Cluster, Owner, Pod, Sym};

use super::sidecar::Injected;
use crate::memo::Memo;
use crate::mesh::Mesh;

/// A search may read every pod, so each is made once, in the cluster that a question starts from.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub(super) cluster: Arc<Cluster>,
    witnesses: Memo<Sign, Option<Arc<Pod>>>,
    /// By namespace.
    pub(super) injected: Memo<(Sym, Mesh), Option<Injected>>,
    /// By direct controller.
    pub(super) exempt: Memo<(Owner, Mesh), bool>,
    pub(super) is_gke: Memo<(), bool>,
}

/// What a pod is sought for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Sign {
    PriorityClass(Sym),
    DefaultPriorityClass,
    RuntimeClass(Sym),
    AddedToleration,
}

impl Evidence {
    pub fn of(cluster: impl Into<Arc<Cluster>>) -> Self {
        let (witnesses, injected, exempt, is_gke) = Default::default();
        Self { cluster: cluster.into(), witnesses, injected, exempt, is_gke }
    }

    /// The first pod by name that `shows` the sign.
    pub(super) fn witness(&self, sign: Sign, shows: impl Fn(&Pod) -> bool) -> Option<Arc<Pod>> {
        self.witnesses.get_or(sign, || self.cluster.pods.first(shows).cloned())
    }
}
