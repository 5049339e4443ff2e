//! Choosing an existing volume for a claim.

use std::sync::Arc;

use crate::{Labels, PersistentVolume, PersistentVolumeClaim, Storage, keys};

/// A claim that waits for its pod, and the existing volume that it would take on some node.
pub type Match<'a> = (&'a Arc<PersistentVolumeClaim>, Option<&'a Arc<PersistentVolume>>);

impl Storage {
    /// As the scheduler matches claims on a node with these labels: the smallest claim first, no volume twice.
    /// Those that are left without a volume need a new one.
    pub fn match_on_node<'a>(&'a self, claims: &[&'a Arc<PersistentVolumeClaim>], node: &Labels) -> Vec<Match<'a>> {
        let mut matches: Vec<Match<'a>> = claims.iter().map(|claim| (*claim, None)).collect();
        matches.sort_by_key(|(claim, _)| claim.selected_node.is_none().then_some(claim.spec.size));
        for i in 0..matches.len() {
            let is_taken =
                |volume: &PersistentVolume| matches.iter().filter_map(|(_, v)| *v).any(|v| v.name == volume.name);
            matches[i].1 = self.volume_on_node(matches[i].0, node, is_taken);
        }
        matches
    }

    fn volume_on_node(
        &self,
        claim: &PersistentVolumeClaim,
        node: &Labels,
        is_taken: impl Fn(&PersistentVolume) -> bool,
    ) -> Option<&Arc<PersistentVolume>> {
        let class = claim.class().filter(|_| claim.selected_node.is_none())?;
        if let Some(reserved) = self.reserved_for(claim).find(|volume| volume.class == *class && !is_taken(volume)) {
            return reserved.reach.admits(node).then_some(reserved);
        }
        let free = self.free_volumes(class)?;
        let local = node.value(keys::HOSTNAME).map_or(&[][..], |host| free.on_host(host));
        (local.iter().chain(free.others()))
            .filter(|volume| volume.suits(claim) && volume.reach.admits(node) && !is_taken(volume))
            .min_by_key(|volume| (volume.size, &volume.name))
    }

    /// As the volume controller matches a claim that has no pod to wait for: the fewest access modes, then the smallest.
    pub fn match_anywhere(&self, claim: &PersistentVolumeClaim) -> Option<&Arc<PersistentVolume>> {
        if let Some(name) = &claim.spec.volume {
            let is_open = |volume: &PersistentVolume| volume.is_reserved_for(claim) || volume.is_free();
            let is_alike = |volume: &PersistentVolume| volume.class == claim.class().cloned().unwrap_or_default();
            return self.volumes.get(name).filter(|volume| {
                is_open(volume) && is_alike(volume) && volume.can_hold(claim) && volume.modes.covers(claim.spec.modes)
            });
        }
        let reserved = self.reserved_for(claim).find(|volume| volume.modes.covers(claim.spec.modes));
        if reserved.is_some() || self.class_of(claim).is_some_and(|class| class.waits_for_consumer) {
            return reserved;
        }
        let free = self.free_volumes(&claim.class().cloned().unwrap_or_default())?;
        free.iter()
            .filter(|volume| volume.suits(claim))
            .min_by_key(|volume| (volume.modes.iter().count(), volume.size, &volume.name))
    }
}
