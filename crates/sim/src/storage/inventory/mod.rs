//! Drivers that keep an inventory of their storage in the cluster, from which their choice can be predicted.
//!
//! To add one, declare its kinds in `whatif_load::vendors`, implement [`Inventory`] here, and list it in [`ALL`].

mod zfs_csi;

use whatif_model::{Cluster, Kind, Node, Object, PersistentVolume, PersistentVolumeClaim, StorageClass, Sym, Warning};

use super::{Accessibility, Failure};

pub const ALL: &[&dyn Inventory] = &[&zfs_csi::ZfsCsi];

pub fn of(driver: &str) -> Option<&'static dyn Inventory> {
    ALL.iter().copied().find(|inventory| inventory.driver() == driver)
}

/// The node's place in the topology of a driver that has storage owners.
pub fn domain_of(node: &Node) -> Option<&Sym> {
    ALL.iter().find_map(|inventory| node.labels.value(inventory.topology_key()))
}

/// The storage owners of every driver.
pub fn owners(cluster: &Cluster) -> impl Iterator<Item = StorageOwner> {
    ALL.iter().flat_map(|inventory| inventory.owners(cluster))
}

pub fn is_owner(cluster: &Cluster, name: &Sym) -> bool {
    owners(cluster).any(|owner| owner.name == *name)
}

/// The storage owner that serves a bound claim's volume.
pub fn owner_of(cluster: &Cluster, claim: &PersistentVolumeClaim) -> Option<Sym> {
    let volume = cluster.storage.volume_of(claim)?;
    Some(of(volume.driver()?)?.home_of(cluster, volume)?.owner)
}

/// No new volume is placed on an owner that is down.
pub fn mark_owner_down(cluster: &mut Cluster, name: &Sym) {
    ALL.iter().for_each(|inventory| inventory.mark_owner_down(cluster, name));
}

/// What an answer about storage owners could not see.
pub fn gaps(cluster: &Cluster) -> impl Iterator<Item = Warning> {
    ALL.iter().flat_map(|inventory| inventory.gaps(cluster))
}

/// A machine that has storage pools, and serves their volumes to nodes over the network.
pub struct StorageOwner {
    pub name: Sym,
    /// Its own value of the driver's topology key.
    pub domain: Sym,
}

pub trait Inventory: Sync {
    fn driver(&self) -> &'static str;

    /// Whether this is one of the driver's own kinds.
    fn has_kind(&self, kind: Kind) -> bool;

    /// The node label whose values are the domains.
    fn topology_key(&self) -> &'static str;

    /// Without its objects, the driver gets the generic CSI rules.
    fn is_present(&self, cluster: &Cluster) -> bool;

    /// By name.
    fn owners(&self, cluster: &Cluster) -> Vec<StorageOwner>;

    /// Does nothing if the owner is another driver's.
    fn mark_owner_down(&self, cluster: &mut Cluster, name: &Sym);

    /// What an answer about one of this driver's volumes could not see.
    fn gaps(&self, cluster: &Cluster) -> Vec<Warning>;

    /// By owner, then by name.
    fn pools(&self, cluster: &Cluster) -> Vec<Pool>;

    /// The driver's CreateVolume. It adds each pool that it weighs to `candidates`.
    fn place(&self, cluster: &Cluster, request: &Request, candidates: &mut Vec<Candidate>) -> Result<Placed, Failure>;

    fn home_of(&self, cluster: &Cluster, volume: &PersistentVolume) -> Option<Home>;

    /// The CSI handle of one of the driver's own snapshot objects.
    fn snapshot_named<'a>(&self, cluster: &'a Cluster, name: &Sym) -> Option<&'a Sym>;

    /// The driver's DeleteVolume.
    fn forget(&self, cluster: &mut Cluster, volume: &PersistentVolume);
}

pub struct Request<'a> {
    /// Of the new PersistentVolume.
    pub name: &'a Sym,
    pub claim: &'a PersistentVolumeClaim,
    pub class: &'a StorageClass,
    pub accessibility: &'a Accessibility,
    pub source: Option<Source<'a>>,
}

/// What a clone or a restore is filled from.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    Volume(&'a PersistentVolume),
    /// By its CSI handle.
    Snapshot(&'a Sym),
}

pub struct Placed {
    pub home: Home,
    pub handle: Sym,
    pub bytes: i64,
    /// The driver's own object for the volume, which reserves its space.
    pub record: Object,
}

/// Where a volume lives, for good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    pub owner: Sym,
    pub pool: Sym,
    pub domain: Sym,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub owner: Sym,
    /// Empty for an owner that reports no pool.
    pub name: Sym,
    /// The domains that have a path to the owner, sorted.
    pub reachable_from: Vec<Sym>,
    /// In bytes, less what new volumes have reserved.
    pub free: i64,
    pub volumes: usize,
    /// Why it takes no volume of any size.
    pub fault: Option<(Eligibility, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub pool: Pool,
    pub verdict: Eligibility,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Eligibility {
    Chosen,
    /// It qualifies, but another ranks higher.
    Eligible,
    Full,
    Unreachable,
    Stale,
    /// Disabled, not ready or misconfigured.
    Unavailable,
    /// A clone or restore stays with its source.
    NotTheSource,
}

impl Eligibility {
    pub fn word(self) -> &'static str {
        match self {
            Self::Chosen => "chosen",
            Self::Eligible => "eligible",
            Self::Full => "full",
            Self::Unreachable => "unreachable",
            Self::Stale => "stale",
            Self::Unavailable => "unavailable",
            Self::NotTheSource => "not the source",
        }
    }
}
