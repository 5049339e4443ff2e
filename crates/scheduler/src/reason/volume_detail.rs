//! A volume reason in our own words: the claim, the volume, and where that can be reached.

use itertools::Itertools;
use whatif_model::{Cluster, NodeId, PersistentVolume, PersistentVolumeClaim, Pod, Sym, keys};

use super::VolumeReason;

impl VolumeReason {
    pub(crate) fn detail(&self, cluster: &Cluster, pod: &Pod, node: NodeId) -> String {
        match self {
            Self::ClaimMissing(claim) => format!("the claim {claim} does not exist"),
            Self::EphemeralClaimMissing(claim) => format!("the claim {claim} has not been created for the pod yet"),
            Self::ClaimDeleting(claim) => format!("the claim {claim} is being deleted"),
            Self::NotOwner { claim, .. } => format!("the claim {claim} exists, and does not belong to the pod"),
            Self::ClaimLost(claim) | Self::VolumeMissing(claim) | Self::BoundToNothing(claim) => {
                let volume = claim.spec.volume.as_deref().unwrap_or_default();
                format!("{} is bound to the volume {volume}, which no longer exists", claim.key.name)
            }
            Self::UnboundImmediate(claim) => {
                format!("{} is not bound: {}", claim.key.name, why_unbound(cluster, claim))
            }
            Self::NoCommonHost => Self::local_volumes(cluster, pod),
            Self::DiskInUse { disk, by } => format!("{by} already uses the disk {disk} there"),
            Self::ClaimInUse { claim, by: Some(by) } => format!("{claim} is ReadWriteOncePod, and {by} has it"),
            Self::ClaimInUse { claim, by: None } => {
                format!("{claim} is ReadWriteOncePod, and a nominated pod wants it")
            }
            Self::TooManyVolumes { driver, limit, attached, new } => {
                format!("{driver} attaches at most {limit} to the node: {attached} in use, and the pod adds {new}")
            }
            Self::OutsideAffinity { claim, volume } | Self::OutsideZone { claim, volume } => {
                whereabouts(cluster, claim, volume, Some(node))
            }
            Self::DriverMissing(driver) => {
                format!("{driver} is not registered there, and has preventPodSchedulingIfMissing")
            }
            Self::NothingToBind(claim) => nothing_to_bind(cluster, claim),
            Self::NoCapacity(claim) => no_capacity(cluster, claim, node),
        }
    }

    /// Where those of the pod's volumes are that are tied to a hostname.
    pub(crate) fn local_volumes(cluster: &Cluster, pod: &Pod) -> String {
        let storage = &cluster.storage;
        let bound = pod.claims().filter_map(|key| Some((storage.volume_of(storage.claims.get(&key)?)?, key.name)));
        let local = bound.filter(|(volume, _)| volume.reach.keys().iter().any(|key| key == keys::HOSTNAME));
        local.map(|(volume, claim)| whereabouts(cluster, &claim, volume, None)).join("; ")
    }
}

fn whereabouts(cluster: &Cluster, claim: &Sym, volume: &PersistentVolume, node: Option<NodeId>) -> String {
    let (nodes, place) = (&cluster.nodes, volume.location());
    let usable = cluster.storage.usable_from(volume, nodes);
    let mut open = usable.difference(nodes.cordoned());
    let is_open = open.iter().any(|node| nodes[node].is_ready());
    let is_on_host = place.sole_label().is_some_and(|(key, _)| key == keys::HOSTNAME);
    let remark = match (is_on_host, is_open) {
        (true, false) if usable.is_empty() => ", which no longer exists".to_owned(),
        (true, false) if open.is_empty() => ", which is cordoned".to_owned(),
        (true, false) => ", which is not Ready".to_owned(),
        (false, false) if usable.is_empty() => ", where no node exists".to_owned(),
        (false, false) => ", where no other node exists".to_owned(),
        (_, true) => {
            let lacks = |key: &Sym| node.is_some_and(|node| nodes.topology(key).value_of(node).is_none());
            place
                .keys()
                .into_iter()
                .find(lacks)
                .map(|key| format!(", and the node has no label {key}"))
                .unwrap_or_default()
        }
    };
    open.retain(|node| !is_open && !nodes[node].is_ready());
    let closed = match usable.iter().exactly_one() {
        _ if is_open || is_on_host || usable.is_empty() => String::new(),
        Ok(only) => format!("; {} is {}", nodes.name(only), if open.is_empty() { "cordoned" } else { "not Ready" }),
        Err(_) => format!("; its {} nodes are cordoned or not Ready", usable.len()),
    };
    format!("{claim} is {place}{remark} (volume {}{closed})", volume.name)
}

fn why_unbound(cluster: &Cluster, claim: &PersistentVolumeClaim) -> String {
    match (claim.class(), cluster.storage.class_of(claim)) {
        _ if let Some(failure) = &claim.failure => format!("it cannot be provisioned ({failure})"),
        _ if let Some(volume) = &claim.spec.volume => {
            format!("it names the volume {volume}, and has not been given it")
        }
        (None, _) if claim.spec.class.is_none() => "it names no StorageClass, and got no default one".to_owned(),
        (None, _) => "it asks for a volume with no class, and none is free that suits it".to_owned(),
        (Some(name), None) => format!("the StorageClass {name} does not exist"),
        (_, Some(class)) if !class.provisions() => {
            format!("the class {} provisions nothing, and no free volume suits it", class.name)
        }
        (_, Some(class)) => match cluster.last_event_about(claim) {
            Some(event) => format!("{}: {}", event.notice.reason, event.notice.message),
            None => format!("its class {} binds at once, and {} has made no volume", class.name, class.provisioner),
        },
    }
}

fn nothing_to_bind(cluster: &Cluster, claim: &PersistentVolumeClaim) -> String {
    let (storage, name) = (&cluster.storage, &claim.key.name);
    let Some(class) = storage.class_of(claim) else { return format!("{name} has no class") };
    let reserved = storage.reserved_for(claim).find(|volume| volume.class == class.name);
    let free = storage.free_volumes(&class.name);
    match (&claim.selected_node, reserved) {
        (Some(node), _) => format!("{name} is being provisioned for {node}"),
        _ if class.provisions() => {
            format!("{name} is of the class {}, which only provisions {}", class.name, class.allowed)
        }
        (_, Some(volume)) => format!("{name} is promised the volume {}, which is {}", volume.name, volume.reach),
        _ => {
            let lack = match free.map(|free| free.iter().any(|volume| volume.suits(claim))) {
                None => "none is free",
                Some(false) => "none of the free ones is large enough or otherwise suits it",
                Some(true) => "none is left that the node can reach",
            };
            format!("{name} needs an existing {} volume of the class {}, and {lack}", claim.spec.size, class.name)
        }
    }
}

fn no_capacity(cluster: &Cluster, claim: &PersistentVolumeClaim, node: NodeId) -> String {
    let (class, labels) = (claim.class().cloned().unwrap_or_default(), &cluster.nodes[node].labels);
    let capacities = cluster.storage.capacities_of(&class).iter();
    let here = capacities.filter(|capacity| capacity.nodes.as_ref().is_some_and(|nodes| nodes.matches(labels)));
    let room = match here.filter_map(|capacity| capacity.largest_volume()).max() {
        Some(largest) => format!("has room for {} there", whatif_model::resource::show_bytes(largest.units())),
        None => "publishes no capacity for the node".to_owned(),
    };
    format!("{} needs {}, and the class {class} {room}", claim.key.name, claim.spec.size)
}
