//! Device classes, slices and claims, indexed by node, pool, device and pod.

use std::sync::Arc;

use super::Table;
use super::index::Lists;
use crate::{
    DeviceClass, DeviceId, DevicePool, DeviceReach, DeviceSource, DeviceUse, Key, ResourceClaim, ResourceClaimTemplate,
    ResourceSlice, Sym,
};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Devices {
    pub classes: Table<Sym, DeviceClass>,
    pub slices: Table<Sym, ResourceSlice>,
    pub templates: Table<Key, ResourceClaimTemplate>,
    pub claims: Table<Key, ResourceClaim>,
    /// Under `None`, the slices that are not tied to one node.
    slices_by_node: Lists<Option<Sym>, Arc<ResourceSlice>>,
    slices_by_pool: Lists<DevicePool, Arc<ResourceSlice>>,
    held: Lists<DevicePool, (Sym, Key)>,
    generated: Lists<Key, Key>,
}

impl Devices {
    /// The slices tied to this node, or with `None` those tied to none; of any generation.
    pub fn slices_on(&self, node: Option<&Sym>) -> &[Arc<ResourceSlice>] {
        self.slices_by_node.get(&node.cloned())
    }

    /// Of any generation.
    pub fn slices_of(&self, pool: &DevicePool) -> &[Arc<ResourceSlice>] {
        self.slices_by_pool.get(pool)
    }

    /// The name of each allocated device of a pool, with the claim that has it.
    pub fn held_in(&self, pool: &DevicePool) -> &[(Sym, Key)] {
        self.held.get(pool)
    }

    /// The existing claim behind one entry of a pod's `spec.resourceClaims`.
    pub fn claim_for(&self, pod: &Key, entry: &DeviceUse) -> Option<&Arc<ResourceClaim>> {
        match &entry.source {
            DeviceSource::Claim(name) => self.claims.get(&pod.sibling(name.clone())),
            DeviceSource::Template(_) => (self.generated.get(pod).iter().filter_map(|key| self.claims.get(key)))
                .filter(|claim| claim.generated_for.as_ref().is_some_and(|(_, name)| *name == entry.name))
                .min_by_key(|claim| (claim.deleting, &claim.key)),
        }
    }

    pub(super) fn set_slice(&mut self, name: &Sym, slice: Option<Arc<ResourceSlice>>) {
        let node_of = |slice: &ResourceSlice| match &slice.reach {
            Some(DeviceReach::Node(node)) => Some(node.clone()),
            _ => None,
        };
        if let Some(old) = self.slices.set(name, slice.clone()) {
            self.slices_by_node.edit(&node_of(&old), |list| list.retain(|other| other.name != *name));
            self.slices_by_pool.edit(&old.pool, |list| list.retain(|other| other.name != *name));
        }
        if let Some(new) = slice {
            self.slices_by_node.edit(&node_of(&new), |list| list.push(new.clone()));
            self.slices_by_pool.edit(&new.pool, |list| list.push(new.clone()));
        }
    }

    pub(super) fn set_claim(&mut self, key: &Key, claim: Option<Arc<ResourceClaim>>) {
        if let Some(old) = self.claims.set(key, claim.clone()) {
            for DeviceId { pool, .. } in old.allocation.iter().flat_map(|allocation| &allocation.devices) {
                self.held.edit(pool, |list| list.retain(|(_, holder)| holder != key));
            }
            if let Some((pod, _)) = &old.generated_for {
                self.generated.edit(&key.sibling(pod.clone()), |list| list.retain(|other| other != key));
            }
        }
        if let Some(new) = claim {
            for DeviceId { pool, name } in new.allocation.iter().flat_map(|allocation| &allocation.devices) {
                self.held.edit(pool, |list| list.push((name.clone(), key.clone())));
            }
            if let Some((pod, _)) = &new.generated_for {
                self.generated.edit(&key.sibling(pod.clone()), |list| list.push(key.clone()));
            }
        }
    }
}
