//! The inventory that the zfs-csi driver keeps in the cluster.

mod convert;
mod index;

pub use index::VolumeIndex;
use whatif_model::{CustomResource, Sym, Timestamp};

use super::vendor;

pub const DRIVER: &str = "zfs.csi.randomvariable.co.uk";
pub const DOMAIN_KEY: &str = "topology.zfs.csi.randomvariable.co.uk/network-domain";
const API_VERSION: &str = "zfs.csi.randomvariable.co.uk/v1alpha1";

vendor! {
    kind StorageNode {
        resource: cluster_scoped(API_VERSION, "storagenodes"),
        convert: convert::storage_node,
        fields: "spec{enabled networkDomain authoritativePoolGUIDs}
            status{observedGeneration lastObservedTime conditions{type status} reachableFrom endpoints pools}",
        last_report: last_observed,
    }
    kind Volume {
        resource: cluster_scoped(API_VERSION, "volumes"),
        convert: convert::volume,
        fields: "spec{ownerNode pool poolGUID networkDomain capacity type volBlockSize provenance volumeID}
            status{state capacityAccountedAt}",
        index: VolumeIndex,
    }
    kind Snapshot {
        resource: cluster_scoped(API_VERSION, "snapshots"),
        convert: convert::snapshot,
        fields: "spec{ownerNode poolGUID volumeRef snapshotID sourceVolBlockSize} status{state readyToUse}",
    }
    annotations: [],
    public: "
        [words] Imported Destroyed
        [terms] zfs.csi.randomvariable.co.uk topology.zfs.csi.randomvariable.co.uk/network-domain
        [fields] capacityObservedAt freeBytes guid host
        [setting-fields] volBlockSize sourceVolBlockSize blocksize blockSize
        [numeric-id-fields] guid poolGUID authoritativePoolGUIDs",
}

/// The machine that has the pools, and serves their volumes over the network.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StorageNode {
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
