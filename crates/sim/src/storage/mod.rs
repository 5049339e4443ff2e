//! What happens to claims as pods come and go: they are created, bound, provisioned, attached and released.

mod accessibility;
mod attach;
mod binding;
mod claim_admission;
mod data_source;
mod failure;
mod generic_driver;
pub mod inventory;
mod provision;

pub use accessibility::{Accessibility, ProvisionerFlags};
pub(crate) use attach::{Attach, attach_wait};
pub(crate) use binding::{after_scheduling, bind};
pub use claim_admission::admit_claim;
pub use failure::Failure;
pub use generic_driver::pinning_keys;
pub(crate) use generic_driver::topology_keys;
pub use provision::{NewVolume, Provisioning};
use whatif_model::{
    ClaimRef, ClaimTemplate, Cluster, Key, Kind, Object, PersistentVolume, PersistentVolumeClaim, Pod, VolumeSource,
    Warning,
};

/// Creates a new pod's missing claims: those of its StatefulSet's templates and of its generic ephemeral volumes.
/// The error is the API server's refusal of one.
pub(crate) fn create_claims(
    cluster: &mut Cluster,
    pod: &Pod,
    templates: &[ClaimTemplate],
) -> Result<Vec<Warning>, String> {
    let mut warnings = Vec::new();
    for template in templates {
        let key = pod.key.sibling(format!("{}-{}", template.name, pod.key.name));
        match cluster.provenance.gap(Kind::PersistentVolumeClaim) {
            _ if cluster.storage.claims.contains(&key) => {}
            // The claim may well exist, and pin the pod.
            Some(gap) => warnings.push(gap),
            None => warnings.extend(submit_claim(cluster, PersistentVolumeClaim::new(key, template.spec.clone()))?),
        }
    }
    for volume in &pod.spec.volumes {
        if let VolumeSource::Ephemeral(spec) = &volume.source
            && let Some(key) = volume.claim_of(&pod.key).filter(|key| !cluster.storage.claims.contains(key))
        {
            let claim = PersistentVolumeClaim {
                owner_pod: Some(pod.key.name.clone()),
                ..PersistentVolumeClaim::new(key, (**spec).clone())
            };
            warnings.extend(submit_claim(cluster, claim)?);
        }
    }
    Ok(warnings)
}

/// Whether it is a volume, a claim, or something else that provisioning reads.
pub fn is_storage(object: &Object) -> bool {
    let kind = object.identity().0;
    matches!(kind, Kind::PersistentVolumeClaim | Kind::PersistentVolume)
        || [Kind::StorageClass.group(), Kind::VolumeSnapshot.group()].contains(&kind.group())
        || inventory::ALL.iter().any(|inventory| inventory.has_kind(kind))
}

/// Adds a manifest's storage object, other than a claim. A volume that exists stays as it is, with its binding.
pub fn bring_along(cluster: &mut Cluster, object: Object) {
    match object {
        Object::PersistentVolumeClaim(_) => {}
        Object::PersistentVolume(volume) if cluster.storage.volumes.contains(&volume.name) => {}
        object => cluster.put(object),
    }
}

/// Stores a new claim, and binds or provisions it at once unless it waits for its pod.
pub fn submit_claim(cluster: &mut Cluster, claim: PersistentVolumeClaim) -> Result<Vec<Warning>, String> {
    let claim = admit_claim(cluster, claim)?;
    if let Some(volume) = cluster.storage.match_anywhere(&claim).cloned() {
        link(cluster, &claim, &volume);
        return Ok(Vec::new());
    }
    let class = cluster.storage.class_of(&claim);
    let Some(class) =
        class.filter(|class| class.provisions() && !class.waits_for_consumer && claim.spec.volume.is_none())
    else {
        cluster.put(claim);
        return Ok(Vec::new());
    };
    let Provisioning { outcome, warnings, .. } = Provisioning::outcome_only(cluster, &claim, class, None);
    match outcome {
        Ok(new) => new.create(cluster, &claim),
        Err(failure) => cluster.put(PersistentVolumeClaim { failure: Some(failure.to_string().into()), ..claim }),
    }
    Ok(warnings)
}

pub(crate) fn link(cluster: &mut Cluster, claim: &PersistentVolumeClaim, volume: &PersistentVolume) {
    let mut claim = PersistentVolumeClaim { bind_completed: true, failure: None, ..claim.clone() };
    claim.spec.volume = Some(volume.name.clone());
    let holder = ClaimRef { key: claim.key.clone(), uid: claim.uid.clone() };
    cluster.put(PersistentVolume { claim: Some(holder), available: false, ..volume.clone() });
    cluster.put(claim);
}

/// A pod object is gone: its volumes detach, and its ephemeral claims go with it.
pub(crate) fn release(cluster: &mut Cluster, pod: &Pod) {
    attach::detach(cluster, pod);
    for key in pod.spec.volumes.iter().filter(|volume| volume.is_ephemeral_claim()).filter_map(|v| v.claim_of(&pod.key))
    {
        let claim = cluster.storage.claims.get(&key);
        let Some(claim) = claim.filter(|claim| claim.owner_pod.as_ref() == Some(&pod.key.name)).cloned() else {
            continue;
        };
        if let Some(volume) = cluster.storage.volume_of(&claim).cloned() {
            reclaim(cluster, &volume);
        }
        cluster.remove(Kind::PersistentVolumeClaim, &key);
    }
}

fn reclaim(cluster: &mut Cluster, volume: &PersistentVolume) {
    if volume.retained {
        // Released: no claim may take it, not even a later one of the same name.
        cluster.put(PersistentVolume { claim: None, available: false, ..volume.clone() });
    } else if volume.provisioned {
        provision::delete(cluster, volume);
    } else {
        cluster.remove(Kind::PersistentVolume, &Key::new("", volume.name.clone()));
    }
}
