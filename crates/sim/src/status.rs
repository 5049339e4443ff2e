//! Status that controllers write for each other and for reports, and that the model's objects have no field for.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use whatif_model::{ForkMap, Key, Owner, PodId, Sym, Timestamp};

use crate::admission::Refusal;
use crate::drain::Drain;

#[derive(Clone, Debug, Default)]
pub(crate) struct Status {
    /// Workloads that were scaled or changed since the start, and that must therefore reach their desired replicas.
    pub goals: BTreeSet<Owner>,
    /// By direct controller of pods.
    pub stalls: Stalls,
    /// Each pod that has been preempted since the start, with the pod that it made room for.
    pub preempted: FxHashMap<PodId, Arc<Key>>,
    /// Every drain since the start, whoever asked for it.
    pub drains: Vec<Drain>,
    /// Claims whose volumes are still attached to a dead node, and until when.
    pub detaching: ForkMap<Key, Timestamp>,
    /// Claims whose data is on a storage owner that is down, with that owner.
    pub offline_claims: ForkMap<Key, Sym>,
    pub offline_owners: BTreeSet<Sym>,
    pub growth: crate::growth::Growth,
    pub operating: crate::operators::Operating,
}

/// The refusals stand apart, since each change to a pod may lift one, while thousands of StatefulSets may be waiting.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stalls {
    refusals: FxHashMap<Owner, Stall>,
    others: FxHashMap<Owner, Stall>,
}

impl Stalls {
    pub fn get(&self, controller: &Owner) -> Option<&Stall> {
        self.refusals.get(controller).or_else(|| self.others.get(controller))
    }

    pub fn set(&mut self, controller: &Owner, stall: Option<Stall>) {
        self.refusals.remove(controller);
        self.others.remove(controller);
        if let Some(stall) = stall {
            (if stall.is_refusal() { &mut self.refusals } else { &mut self.others }).insert(controller.clone(), stall);
        }
    }

    /// In no fixed order.
    pub fn refusals(&self) -> impl Iterator<Item = (&Owner, &Stall)> {
        self.refusals.iter()
    }
}

/// Why a controller does not make a pod that it wants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stall {
    Refused(Box<Refusal>),
    /// The API server's message about one of the pod's claims.
    ClaimRefused(String),
    WebhookDown {
        webhook: Sym,
        service: Key,
    },
    /// The cluster reports this failure to create its pods, and nothing that we can see explains it.
    FailsInCluster(Sym),
    /// A StatefulSet waits for this pod to be Ready, or to be gone.
    WaitsFor(Key),
    /// The disruption ended the Job: it passed its backoff limit, or its failure policy says so.
    JobFailed,
}

impl From<Refusal> for Stall {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Stall {
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::WaitsFor(_) | Self::JobFailed)
    }
}
