//! The inventory that the zfs-csi driver keeps in the cluster.

use crate::{Sym, Timestamp};

pub const DRIVER: &str = "zfs.csi.randomvariable.co.uk";
pub const DOMAIN_KEY: &str = "topology.zfs.csi.randomvariable.co.uk/network-domain";

/// A StorageNode: the machine that has the pools, and serves their volumes over the network.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Owner {
    pub name: Sym,
    pub enabled: bool,
    pub ready: bool,
    /// Its status describes its present spec.
    pub up_to_date: bool,
    pub last_observed: Option<Timestamp>,
    pub domain: Sym,
    pub reachable_from: Vec<Sym>,
    pub endpoints: Vec<Endpoint>,
    pub pools: Vec<Pool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Endpoint {
    pub protocol: Sym,
    pub host: Sym,
    pub port: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pool {
    pub name: Sym,
    pub guid: Sym,
    /// The owner's spec lists its GUID.
    pub authoritative: bool,
    pub ready: bool,
    pub free_bytes: i64,
    pub observed: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Volume {
    pub name: Sym,
    /// The handle of its PersistentVolume.
    pub id: Sym,
    pub owner: Sym,
    pub pool: Sym,
    pub pool_guid: Sym,
    pub domain: Sym,
    pub bytes: i64,
    pub filesystem: bool,
    pub block_size: Option<Sym>,
    pub imported: bool,
    pub destroyed: bool,
    /// The sample of its pool's free space that already reflects it.
    pub accounted: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub name: Sym,
    /// The handle of its VolumeSnapshotContent.
    pub id: Sym,
    pub owner: Sym,
    pub pool_guid: Sym,
    /// The name of the [`Volume`] that it was taken of.
    pub volume: Sym,
    pub block_size: Option<Sym>,
    pub ready: bool,
}
