//! Making a new volume for a claim, as the external provisioner and the driver would.

use whatif_model::{
    Backing, Cluster, CsiStorageCapacity, Key, Kind, NodeId, NodeSet, Object, PersistentVolume, PersistentVolumeClaim,
    Quantity, Reach, StorageClass, Sym, Warning,
};

use super::generic_driver::{PlacementPattern, keys_for};
use super::inventory::{self, Candidate, Home, Request, Source};
use super::{Accessibility, Failure, ProvisionerFlags, data_source};

/// One attempt to provision a claim. Making it changes nothing.
#[derive(Clone, Debug)]
pub struct Provisioning {
    /// `None` if the attempt failed before a request was built.
    pub accessibility: Option<Accessibility>,
    /// Each pool of the driver's inventory, if it has one, and what became of it.
    pub candidates: Vec<Candidate>,
    pub outcome: Result<NewVolume, Failure>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
pub struct NewVolume {
    pub volume: PersistentVolume,
    pub home: Option<Home>,
    /// The driver's own object for it.
    record: Option<Object>,
}

struct Attempt<'a> {
    cluster: &'a Cluster,
    claim: &'a PersistentVolumeClaim,
    class: &'a StorageClass,
    node: Option<NodeId>,
    accessibility: Option<Accessibility>,
    candidates: Vec<Candidate>,
    warnings: Vec<Warning>,
}

impl Provisioning {
    /// `node` is the one that the scheduler selected, for a class that waits for one.
    pub fn new(
        cluster: &Cluster,
        claim: &PersistentVolumeClaim,
        class: &StorageClass,
        node: Option<NodeId>,
        flags: ProvisionerFlags,
    ) -> Self {
        let mut attempt =
            Attempt { cluster, claim, class, node, accessibility: None, candidates: Vec::new(), warnings: Vec::new() };
        let outcome = attempt.run(flags);
        Self {
            accessibility: attempt.accessibility,
            candidates: attempt.candidates,
            outcome,
            warnings: attempt.warnings,
        }
    }

    /// Where only the node's own topology can be chosen, this spares listing the others, which may be one per node.
    pub(crate) fn outcome_only(
        cluster: &Cluster,
        claim: &PersistentVolumeClaim,
        class: &StorageClass,
        node: Option<NodeId>,
    ) -> Self {
        let strict_topology = inventory::of(&class.driver()).is_none()
            && cluster.storage.example_of(&class.name).is_none_or(|example| example.reach.topologies().len() <= 1);
        Self::new(cluster, claim, class, node, ProvisionerFlags { strict_topology, ..ProvisionerFlags::default() })
    }
}

impl Attempt<'_> {
    fn run(&mut self, flags: ProvisionerFlags) -> Result<NewVolume, Failure> {
        let Self { cluster, claim, class, node, .. } = *self;
        if claim.spec.selector.is_some() {
            let cause = "a claim with a selector can only be bound to an existing volume, and none matches";
            return Err(Failure::said("claim Selector is not supported".to_owned(), cause));
        }
        self.heed_events()?;
        let driver = class.driver();
        let source = data_source::resolve(cluster, claim, &driver, &mut self.warnings)?;
        let keys = keys_for(cluster, class, node, &mut self.warnings)?;
        let accessibility = self.accessibility.insert(Accessibility::new(cluster, claim, class, &keys, node, flags)?);
        let name = unused_name(cluster, &claim.key);
        let inventory = inventory::of(&driver).inspect(|inventory| self.warnings.extend(inventory.gaps(cluster)));
        if let Some(inventory) = inventory.filter(|inventory| inventory.is_present(cluster)) {
            let request = Request { name: &name, claim, class, accessibility, source };
            let placed = inventory.place(cluster, &request, &mut self.candidates)?;
            let reach =
                Reach::of_topologies(&[[(inventory.topology_key(), placed.home.domain.clone())].into_iter().collect()]);
            let volume = PersistentVolume {
                size: Quantity::from_units(placed.bytes),
                ..self.volume(name, placed.handle, reach)
            };
            return Ok(NewVolume { volume, home: Some(placed.home), record: Some(placed.record) });
        }
        let reach = PlacementPattern::of(cluster, class, &keys).place(cluster, accessibility);
        if let Some(Source::Volume(original)) = source
            && !original.reach.nodes(&cluster.nodes).overlaps(&reach.nodes(&cluster.nodes))
        {
            self.warnings.push(Warning::CloneAcrossTopologies { source: original.reach.clone(), clone: reach.clone() });
        }
        let volume = self.volume(name.clone(), name, reach);
        has_room(cluster, &volume)?;
        Ok(NewVolume { volume, home: None, record: None })
    }

    /// What the provisioner has said of this claim settles it. What it has said of another of the class is a doubt.
    fn heed_events(&mut self) -> Result<(), Failure> {
        let Self { cluster, claim, class, .. } = *self;
        let failures = cluster.events.iter().filter(|event| event.notice.reason == "ProvisioningFailed");
        let unbound = failures.filter_map(|event| {
            Some((cluster.storage.claims.get(&event.about).filter(|it| it.spec.volume.is_none())?, event))
        });
        let of_class = unbound.filter(|(other, _)| other.class() == Some(&class.name));
        let Some((other, event)) = of_class.max_by_key(|(other, event)| (other.key == claim.key, event.last_seen))
        else {
            return Ok(());
        };
        let why = event.notice.message.to_string();
        if other.key == claim.key {
            return Err(Failure::said(why.clone(), format!("its provisioner has already failed: {why}")));
        }
        self.warnings.push(Warning::ProvisioningFails { class: class.name.clone(), claim: other.key.clone(), why });
        Ok(())
    }

    fn volume(&self, name: Sym, handle: Sym, reach: Reach) -> PersistentVolume {
        let (storage, spec, driver) = (&self.cluster.storage, &self.claim.spec, self.class.driver());
        let is_csi = match storage.example_of(&self.class.name) {
            Some(example) => example.driver().is_some(),
            // Other provisioners have names with a slash, which a CSI driver may not have.
            None => !driver.contains('/'),
        };
        PersistentVolume {
            name,
            class: self.class.name.clone(),
            size: spec.size,
            modes: spec.modes,
            raw_block: spec.raw_block,
            attributes_class: spec.attributes_class.clone(),
            reach,
            backing: if is_csi { Backing::Csi { driver, handle } } else { Backing::Mounted },
            retained: self.class.retains,
            provisioned: true,
            ..PersistentVolume::default()
        }
    }
}

fn unused_name(cluster: &Cluster, claim: &Key) -> Sym {
    let mut name = Sym::from(format!("pvc-new-{}-{}", claim.namespace, claim.name));
    while cluster.storage.volumes.contains(&name) {
        name = format!("{name}-new").into();
    }
    name
}

/// The published capacities of a volume's class in the place where it is.
fn capacities_around<'a>(cluster: &'a Cluster, volume: &PersistentVolume) -> Vec<&'a CsiStorageCapacity> {
    let capacities = cluster.storage.capacities_of(&volume.class);
    let nodes = if capacities.is_empty() { NodeSet::default() } else { volume.reach.nodes(&cluster.nodes) };
    let Some(node) = cluster.nodes.sorted(&nodes).next().map(|node| &cluster.nodes[node]) else { return Vec::new() };
    let is_here = |capacity: &&CsiStorageCapacity| capacity.nodes.as_ref().is_some_and(|s| s.matches(&node.labels));
    capacities.iter().map(|capacity| &**capacity).filter(is_here).collect()
}

/// The scheduler checks a pod's claims one at a time, and an Immediate claim not at all; the driver has the last word.
fn has_room(cluster: &Cluster, volume: &PersistentVolume) -> Result<(), Failure> {
    let publishes = volume.driver().and_then(|driver| cluster.storage.drivers.get(&driver.into()));
    let around = capacities_around(cluster, volume);
    match around.iter().filter_map(|capacity| capacity.largest_volume()).max() {
        Some(largest) if largest < volume.size && publishes.is_some_and(|driver| driver.publishes_capacity) => {
            let cause = format!("it needs {}, and the driver has room for {largest} {}", volume.size, volume.reach);
            Err(Failure::because(cause).with_code(Failure::EXHAUSTED))
        }
        _ => Ok(()),
    }
}

impl NewVolume {
    /// Stores it, bound to the claim, and uses up its space.
    pub(crate) fn create(self, cluster: &mut Cluster, claim: &PersistentVolumeClaim) {
        change_capacity(cluster, &self.volume, |free| (free - self.volume.size).max(Quantity::ZERO));
        self.record.into_iter().for_each(|record| cluster.put(record));
        super::link(cluster, claim, &self.volume);
    }
}

/// Deletes a volume that a provisioner made, which frees its space.
pub(super) fn delete(cluster: &mut Cluster, volume: &PersistentVolume) {
    change_capacity(cluster, volume, |free| free + volume.size);
    if let Some(inventory) = volume.driver().and_then(inventory::of) {
        inventory.forget(cluster, volume);
    }
    cluster.remove(Kind::PersistentVolume, &Key::new("", volume.name.clone()));
}

fn change_capacity(cluster: &mut Cluster, volume: &PersistentVolume, change: impl Fn(Quantity) -> Quantity) {
    let roomiest = capacities_around(cluster, volume).into_iter().max_by_key(|capacity| capacity.largest_volume());
    let Some(mut changed) = roomiest.cloned() else { return };
    let (was, capacity) = (changed.capacity, changed.capacity.map(change));
    // A maximum that equalled the free space follows it; any other is a fixed limit, which free space can only lower.
    let follow = |maximum| capacity.map_or(maximum, |free| if Some(maximum) == was { free } else { free.min(maximum) });
    (changed.capacity, changed.maximum_volume_size) = (capacity, changed.maximum_volume_size.map(follow));
    cluster.put(changed);
}
