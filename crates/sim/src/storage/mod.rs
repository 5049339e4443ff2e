//! What happens to claims as pods come and go: they are created, bound, provisioned, attached and released.

mod accessibility;
mod attach;
mod claim_admission;
mod data_source;
mod generic_driver;
pub mod inventory;
mod provision;

use std::sync::Arc;

pub use accessibility::{Accessibility, ProvisionerFlags};
pub(crate) use attach::{Attach, attach_wait};
pub use claim_admission::admit_claim;
pub(crate) use generic_driver::topology_keys;
pub use provision::{Failure, NewVolume, Provisioning};
use whatif_model::{Claim, ClaimRef, ClaimTemplate, Cluster, Key, Kind, NodeId, Pod, Volume, VolumeSource, Warning};
use whatif_scheduler::{Plugin, Scheduler};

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
        match cluster.provenance.gap(Kind::Claim) {
            _ if cluster.storage.claims.contains(&key) => {}
            // The claim may well exist, and pin the pod.
            Some(gap) => warnings.push(gap),
            None => warnings.extend(submit_claim(cluster, Claim::new(key, template.spec.clone()))?),
        }
    }
    for volume in &pod.spec.volumes {
        if let VolumeSource::Ephemeral(spec) = &volume.source
            && let Some(key) = volume.claim_of(&pod.key).filter(|key| !cluster.storage.claims.contains(key))
        {
            let claim = Claim { owner_pod: Some(pod.key.name.clone()), ..Claim::new(key, (**spec).clone()) };
            warnings.extend(submit_claim(cluster, claim)?);
        }
    }
    Ok(warnings)
}

/// Stores a new claim, and binds or provisions it at once unless it waits for its pod.
pub(crate) fn submit_claim(cluster: &mut Cluster, claim: Claim) -> Result<Vec<Warning>, String> {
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
        Err(failure) => cluster.put(Claim { failure: Some(failure.to_string().into()), ..claim }),
    }
    Ok(warnings)
}

/// Gives a volume to each claim that waited for the scheduler to choose this node. On an error nothing has changed.
pub(crate) fn bind(
    cluster: &mut Cluster,
    scheduler: &Scheduler,
    pod: &Pod,
    node: NodeId,
) -> Result<Vec<Warning>, String> {
    let storage = &cluster.storage;
    let is_waiting = |claim: &&Arc<Claim>| {
        claim.spec.volume.is_none() && storage.class_of(claim).is_some_and(|class| class.waits_for_consumer)
    };
    let mut waiting: Vec<_> = pod.claims().filter_map(|key| storage.claims.get(&key)).filter(is_waiting).collect();
    waiting.dedup_by_key(|claim| claim.key.clone());
    let profile = scheduler.config.profile(pod.spec.scheduler_name()).unwrap_or(&scheduler.config.fallback);
    if let Some(claim) = waiting.first().filter(|_| !profile.filters.contains(&Plugin::VolumeBinding)) {
        return Err(format!("the profile {} lacks VolumeBinding, so {} is never bound", profile.name, claim.key.name));
    }
    let matches = storage.match_on_node(&waiting, &cluster.nodes[node].labels);
    let matches: Vec<_> = matches.into_iter().map(|(claim, volume)| (claim.clone(), volume.cloned())).collect();
    let before = (matches.len() > 1).then(|| storage.clone());
    let mut warnings = Vec::new();
    for (claim, volume) in matches {
        if let Some(volume) = volume {
            link(cluster, &claim, &volume);
        } else if let Err(why) = provision_for(cluster, &claim, node, &mut warnings) {
            before.into_iter().for_each(|storage| cluster.storage = storage);
            return Err(why);
        }
    }
    warnings.extend(attach::doubts(cluster, pod, node));
    Ok(warnings)
}

fn provision_for(
    cluster: &mut Cluster,
    claim: &Claim,
    node: NodeId,
    warnings: &mut Vec<Warning>,
) -> Result<(), String> {
    let class = cluster.storage.class_of(claim).filter(|class| class.provisions());
    // The scheduler only lets a claim with neither a volume nor a provisioner through when volumes were not read.
    let Some(class) = class.filter(|_| claim.spec.volume.is_none()) else { return Ok(()) };
    let plan = Provisioning::outcome_only(cluster, claim, class, Some(node));
    let name = &claim.key.name;
    let new = plan.outcome.map_err(|failure| format!("{name} cannot be provisioned: {failure}"))?;
    if !new.volume.reach.admits(&cluster.nodes[node].labels) {
        let node = cluster.nodes.name(node);
        return Err(format!("{name} would be provisioned {}, which {node} cannot reach", new.volume.reach));
    }
    new.create(cluster, claim);
    warnings.extend(plan.warnings);
    Ok(())
}

fn link(cluster: &mut Cluster, claim: &Claim, volume: &Volume) {
    let mut claim = Claim { bind_completed: true, failure: None, ..claim.clone() };
    claim.spec.volume = Some(volume.name.clone());
    let holder = ClaimRef { key: claim.key.clone(), uid: claim.uid.clone() };
    cluster.put(Volume { claim: Some(holder), available: false, ..volume.clone() });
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
        cluster.remove(Kind::Claim, &key);
    }
}

fn reclaim(cluster: &mut Cluster, volume: &Volume) {
    if volume.retained {
        // Released: no claim may take it, not even a later one of the same name.
        cluster.put(Volume { claim: None, available: false, ..volume.clone() });
    } else if volume.provisioned {
        provision::delete(cluster, volume);
    } else {
        cluster.remove(Kind::Volume, &Key::new("", volume.name.clone()));
    }
}
