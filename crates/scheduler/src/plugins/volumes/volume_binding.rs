//! Bound volumes must be reachable from the node, and claims that wait for a node must get a volume there.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use whatif_model::{
    Cluster, Kind, NodeId, NodeSet, Operator, PersistentVolume, PersistentVolumeClaim, StorageClass, Sym, keys,
};

use super::{VolumeReason, reject};
use crate::filter::{Context, Filter, Findings, Prepared, Trial};
use crate::{Plugin, Reason};

struct Binding<'a> {
    cluster: &'a Cluster,
    /// For each bound claim, the nodes that can use it, and what the others are told.
    bound: Vec<(NodeSet, VolumeReason)>,
    waiting: Vec<Waiting<'a>>,
    hosts: Option<NodeSet>,
}

/// A claim that is bound or provisioned once the pod has a node.
struct Waiting<'a> {
    claim: &'a Arc<PersistentVolumeClaim>,
    /// The nodes that reach an existing volume for it, if no other claim of the pod takes that.
    with_volume: NodeSet,
    /// Those for which its class may provision, and those for which the driver has the space.
    allowed: NodeSet,
    with_room: NodeSet,
}

pub(in crate::plugins) fn prepare<'a>(context: &Context<'a>) -> Prepared<'a> {
    let claims = match usable_claims(context) {
        Ok(claims) if claims.is_empty() => return Prepared::Skip,
        Ok(claims) => claims,
        Err(reason) => return reject(reason),
    };
    let (cluster, storage) = (context.cluster, &context.cluster.storage);
    let mut binding = Binding { cluster, bound: Vec::new(), waiting: Vec::new(), hosts: None };
    for &(claim, is_ephemeral) in &claims {
        if claim.bound_volume().is_some() {
            binding.bound.extend(reach_of(context, claim, is_ephemeral));
            continue;
        }
        let class = storage.class_of(claim);
        let is_classless = claim.spec.class.as_ref().is_some_and(|name| name.is_empty());
        match class {
            Some(class) if claim.spec.volume.is_none() && class.waits_for_consumer => {
                binding.waiting.extend(Waiting::new(context, claim, class));
            }
            None if claim.spec.volume.is_none() && !is_classless && !context.has_all(Kind::StorageClass) => {}
            _ => return reject(VolumeReason::UnboundImmediate(claim.clone())),
        }
    }
    if context.behaviour.local_volumes_narrow {
        let volumes = claims.iter().filter_map(|(claim, _)| storage.volume_of(claim));
        let hosts = volumes.map(|volume| hosts_of(volume)).filter(|hosts| !hosts.is_empty());
        match hosts.reduce(|common, hosts| &common & &hosts) {
            Some(hosts) if hosts.is_empty() => return reject(VolumeReason::NoCommonHost),
            hosts => {
                binding.hosts = hosts.map(|hosts| hosts.iter().filter_map(|name| cluster.nodes.id(name)).collect())
            }
        }
    }
    Prepared::ready(binding)
}

/// The pod's claims, each with whether it is that of a generic ephemeral volume.
fn usable_claims<'a>(context: &Context<'a>) -> Result<Vec<(&'a Arc<PersistentVolumeClaim>, bool)>, VolumeReason> {
    let (pod, mut claims) = (&context.pod.key.name, Vec::new());
    for (volume, claim) in context.claims() {
        let is_ephemeral = volume.is_ephemeral_claim();
        match claim {
            Err(_) if !context.has_all(Kind::PersistentVolumeClaim) => {}
            Err(key) if is_ephemeral => return Err(VolumeReason::EphemeralClaimMissing(key)),
            // It has been reported already.
            Err(_) if context.runs(Plugin::VolumeRestrictions) => {}
            Err(key) => return Err(VolumeReason::ClaimMissing(key)),
            Ok(claim) if claim.lost => return Err(VolumeReason::ClaimLost(claim.clone())),
            Ok(claim) if claim.deleting => return Err(VolumeReason::ClaimDeleting(claim.key.clone())),
            Ok(claim) if is_ephemeral && claim.owner_pod.as_ref() != Some(pod) => {
                return Err(VolumeReason::NotOwner { claim: claim.key.clone(), pod: pod.clone() });
            }
            Ok(claim) => claims.push((claim, is_ephemeral)),
        }
    }
    Ok(claims)
}

fn reach_of(
    context: &Context<'_>,
    claim: &Arc<PersistentVolumeClaim>,
    is_ephemeral: bool,
) -> Option<(NodeSet, VolumeReason)> {
    let Cluster { storage, nodes, .. } = context.cluster;
    let Some(volume) = storage.volume_of(claim) else {
        let is_reported = !is_ephemeral && context.runs(Plugin::VolumeZone);
        return (context.has_all(Kind::PersistentVolume) && !is_reported)
            .then(|| (NodeSet::default(), VolumeReason::BoundToNothing(claim.clone())));
    };
    let reason = VolumeReason::OutsideAffinity { claim: claim.key.name.clone(), volume: volume.clone() };
    Some((storage.within_affinity(volume, nodes), reason))
}

/// The hostnames in a volume's affinity, which old schedulers took for node names.
fn hosts_of(volume: &PersistentVolume) -> BTreeSet<&Sym> {
    let of_terms = volume.reach.terms().iter().filter_map(|term| {
        let named = term.iter().filter(|r| r.key == keys::HOSTNAME && r.operator == Operator::In);
        named.map(|r| r.values.iter().collect::<BTreeSet<_>>()).reduce(|common, hosts| &common & &hosts)
    });
    of_terms.flatten().collect()
}

impl<'a> Waiting<'a> {
    /// `None` if only an existing volume would do, and volumes were not read.
    fn new(context: &Context<'a>, claim: &'a Arc<PersistentVolumeClaim>, class: &StorageClass) -> Option<Self> {
        let cluster = context.cluster;
        if !class.provisions() && !context.has_all(Kind::PersistentVolume) {
            return None;
        }
        let mut allowed = if class.provisions() { class.allowed.nodes(&cluster.nodes) } else { NodeSet::default() };
        let mut with_volume = NodeSet::default();
        match &claim.selected_node {
            Some(name) => allowed.intersect(&cluster.nodes.id(name).into_iter().collect()),
            None => with_volume = nodes_with_volume(cluster, claim, &class.name),
        }
        let with_room = nodes_with_room(context, claim, class).unwrap_or_else(|| cluster.nodes.all().clone());
        Some(Self { claim, with_volume, allowed, with_room })
    }
}

fn nodes_with_volume(cluster: &Cluster, claim: &PersistentVolumeClaim, class: &Sym) -> NodeSet {
    let Cluster { storage, nodes, .. } = cluster;
    if let Some(reserved) = storage.reserved_for(claim).find(|volume| volume.class == *class) {
        return reserved.reach.nodes(nodes);
    }
    let mut found = NodeSet::default();
    let Some(free) = storage.free_volumes(class) else { return found };
    let hostnames = nodes.topology(&keys::HOSTNAME.into());
    let hosts = free.by_host().filter(|(_, volumes)| volumes.iter().any(|volume| volume.suits(claim)));
    hosts
        .filter_map(|(host, _)| hostnames.domain_named(host))
        .for_each(|host| hostnames.members(host).add_to(&mut found));
    let reaches = free.others().iter().filter(|volume| volume.suits(claim)).map(|volume| &volume.reach);
    reaches.unique().for_each(|reach| found.unite(&reach.nodes(nodes)));
    found
}

/// `None` if the class's driver publishes no capacity.
fn nodes_with_room(context: &Context<'_>, claim: &PersistentVolumeClaim, class: &StorageClass) -> Option<NodeSet> {
    let Cluster { storage, nodes, .. } = context.cluster;
    let Some(driver) = storage.drivers.get(&class.provisioner) else {
        // Only a CSI driver can publish, and its name has no slash.
        if class.provisions() && !class.provisioner.contains('/') {
            context.has_all(Kind::CsiDriver);
        }
        return None;
    };
    if !driver.publishes_capacity || claim.spec.size.is_zero() || !context.has_all(Kind::CsiStorageCapacity) {
        return None;
    }
    let mut found = NodeSet::default();
    let enough =
        storage.capacities_of(&class.name).iter().filter(|room| room.largest_volume() >= Some(claim.spec.size));
    enough.filter_map(|room| room.nodes.as_ref()).for_each(|on| nodes.add_meeting(on.requirements(), &mut found));
    Some(found)
}

impl Binding<'_> {
    /// The first waiting claim, in upstream's order, that would get no volume on the node.
    fn unserved(&self, node: NodeId) -> Option<VolumeReason> {
        let is_elsewhere = |name: &Sym| name != self.cluster.nodes.name(node);
        let claims = self.waiting.iter().map(|waiting| waiting.claim);
        if let Some(claim) = claims.clone().find(|claim| claim.selected_node.as_ref().is_some_and(is_elsewhere)) {
            return Some(VolumeReason::NothingToBind(claim.clone()));
        }
        if self.waiting.iter().all(|waiting| waiting.allowed.contains(node) && waiting.with_room.contains(node)) {
            return None;
        }
        let matches = self.cluster.storage.match_on_node(&claims.collect_vec(), &self.cluster.nodes[node].labels);
        matches.into_iter().filter(|(_, volume)| volume.is_none()).find_map(|(claim, _)| {
            let waiting = self.waiting.iter().find(|waiting| Arc::ptr_eq(waiting.claim, claim))?;
            match (waiting.allowed.contains(node), waiting.with_room.contains(node)) {
                (false, _) => Some(VolumeReason::NothingToBind(claim.clone())),
                (true, false) => Some(VolumeReason::NoCapacity(claim.clone())),
                (true, true) => None,
            }
        })
    }
}

impl Filter for Binding<'_> {
    fn check(&self, node: NodeId, _: &Trial<'_>, found: &mut Findings<'_>) {
        // A node that is not among the hosts has been given that reason already.
        let is_host = self.hosts.as_ref().is_none_or(|hosts| hosts.contains(node));
        for (_, reason) in self.bound.iter().filter(|(usable, _)| is_host && !usable.contains(node)) {
            found.add(Reason::Volume(reason.clone()));
        }
        if let Some(reason) = self.unserved(node) {
            found.add_alongside(Reason::Volume(reason));
        }
    }

    fn narrow(&self, nodes: &mut NodeSet) {
        self.bound.iter().for_each(|(usable, _)| nodes.intersect(usable));
        let (mut matched, mut contested) = (NodeSet::default(), NodeSet::default());
        for waiting in &self.waiting {
            let mut served = waiting.allowed.intersection(&waiting.with_room);
            served.unite(&waiting.with_volume);
            nodes.intersect(&served);
            contested.unite(&matched.intersection(&waiting.with_volume));
            matched.unite(&waiting.with_volume);
        }
        // Only where two claims could want the same volume does the matching have to be played out.
        for node in contested.intersection(nodes).iter().filter(|node| self.unserved(*node).is_some()) {
            nodes.remove(node);
        }
    }

    fn same_obstacles(&self, barred: NodeSet) -> Vec<NodeSet> {
        if self.waiting.is_empty() && self.bound.len() == 1 { vec![barred] } else { Vec::new() }
    }

    fn candidates(&self) -> Option<&NodeSet> {
        self.hosts.as_ref()
    }
}
