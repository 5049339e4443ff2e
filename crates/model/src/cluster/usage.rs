//! What the pods on each node have requested.

use std::collections::BTreeMap;

use super::Stamps;
use super::columns::{Column, Columns};
use crate::resource::{CPU, MEMORY, PODS};
use crate::{Counting, NodeId, Pod};

/// Totals by node index, over pods that have a node and have not finished.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    requested: Columns,
    scored: Columns,
    /// `None` while it would be the same as `scored`.
    scored_without_sidecars: Option<Columns>,
    volumes: Column,
    priorities: BTreeMap<i32, i64>,
    stamps: Stamps,
}

impl Usage {
    /// In the scheduler's units. `pods` gives the number of pods.
    pub fn requested(&self, resource: &str) -> &[i64] {
        self.requested.get(resource)
    }

    /// The totals that the NodeResourcesFit score reads, where a pod without a request still weighs something.
    pub fn scored(&self, resource: &str) -> &[i64] {
        if resource == CPU || resource == MEMORY { self.scored.get(resource) } else { self.requested(resource) }
    }

    /// [`Self::scored`] as Kubernetes kept it before 1.32.
    pub fn scored_without_sidecars(&self, resource: &str) -> &[i64] {
        let own = self.scored_without_sidecars.as_ref().filter(|_| resource == CPU || resource == MEMORY);
        own.map_or_else(|| self.scored(resource), |own| own.get(resource))
    }

    /// How many claims and disks the pods list: an upper bound on those attached for them.
    pub fn volumes(&self) -> &[i64] {
        self.volumes.as_slice()
    }

    pub fn lowest_priority(&self) -> Option<i32> {
        self.priorities.iter().find(|(_, pods)| **pods > 0).map(|(priority, _)| *priority)
    }

    /// They cover the nodes' allocatable amounts too.
    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    pub(super) fn restamp(&mut self, node: NodeId) {
        self.stamps.renew(node);
    }

    pub(super) fn grow(&mut self, node: NodeId) {
        self.restamp(node);
        self.requested.grow();
        self.scored.grow();
        self.scored_without_sidecars.iter_mut().for_each(Columns::grow);
        self.volumes.grow();
    }

    /// Adds the pod when `sign` is 1, and takes it away when it is −1.
    pub(super) fn count(&mut self, pod: &Pod, node: NodeId, sign: i64) {
        self.restamp(node);
        self.requested.add(PODS, node, sign);
        for (name, amount) in pod.amounts(Counting::PLACED) {
            self.requested.add(name, node, sign * amount);
        }
        for name in [CPU, MEMORY] {
            let amount = pod.scored_amount(name);
            let without_sidecars = pod.scored_amount_without_sidecars(name).unwrap_or(amount);
            if without_sidecars != amount || self.scored_without_sidecars.is_some() {
                let totals = self.scored_without_sidecars.get_or_insert_with(|| self.scored.clone());
                totals.add(name, node, sign * without_sidecars);
            }
            self.scored.add(name, node, sign * amount);
        }
        self.volumes.add(node, sign * pod.spec.volumes.iter().filter(|volume| volume.may_attach()).count() as i64);
        *self.priorities.entry(pod.priority()).or_default() += sign;
    }
}
