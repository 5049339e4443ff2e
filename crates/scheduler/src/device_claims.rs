//! The ResourceClaim behind each entry of a pod's `resourceClaims`.

use std::sync::Arc;

use whatif_model::{Cluster, DeviceSource, DeviceUse, Kind, Pod, ResourceClaim};

/// The claim behind an entry, or else the kind of object that is missing and what the pod then waits for.
pub(crate) fn claim_of(cluster: &Cluster, pod: &Pod, entry: &DeviceUse) -> Result<Arc<ResourceClaim>, (Kind, String)> {
    let existing = cluster.devices.claim_for(&pod.key, entry).cloned();
    match &entry.source {
        DeviceSource::Claim(name) => existing.ok_or_else(|| {
            (Kind::ResourceClaim, format!("could not find ResourceClaim \"{}\"", pod.key.sibling(name.clone())))
        }),
        DeviceSource::Template(name) => {
            // A new pod does not inherit the claim of an older one with its name.
            let is_stored = || cluster.pods.named(&pod.key).is_some_and(|stored| stored.created == pod.created);
            if let Some(claim) = existing.filter(|_| is_stored()) {
                return Ok(claim);
            }
            let missing = || (Kind::ResourceClaimTemplate, format!("resource claim template {name:?}: not found"));
            let template = cluster.devices.templates.get(&pod.key.sibling(name.clone())).ok_or_else(missing)?;
            Ok(Arc::new(ResourceClaim {
                key: pod.key.sibling(format!("{}-{}", pod.key.name, entry.name)),
                needs: template.needs.clone(),
                generated_for: Some((pod.key.name.clone(), entry.name.clone())),
                ..ResourceClaim::default()
            }))
        }
    }
}
