//! The JSON of zfs-csi's kinds.

use crate::convert::meta::{Condition, Head, condition};
use crate::convert::scalars::Time;
use crate::convert::wire::{Text, syms, wire};

wire! {
    pub(super) struct OwnerBody<'a> {
        spec: OwnerSpec<'a>,
        status: OwnerStatus<'a>,
    }

    pub(super) struct OwnerSpec<'a> {
        enabled: Option<bool>,
        domain "networkDomain": Text<'a>,
        guids "authoritativePoolGUIDs": Vec<Text<'a>>,
    }

    pub(super) struct OwnerStatus<'a> {
        generation "observedGeneration": i64,
        last_observed "lastObservedTime": Time,
        conditions: Vec<Condition<'a>>,
        reachable_from "reachableFrom": Vec<Text<'a>>,
        endpoints: Vec<Endpoint<'a>>,
        pools: Vec<Pool<'a>>,
    }

    pub(super) struct Endpoint<'a> {
        protocol: Text<'a>,
        host: Text<'a>,
        port: i64,
    }

    pub(super) struct Pool<'a> {
        name: Text<'a>,
        guid: Text<'a>,
        free_bytes "freeBytes": i64,
        observed "capacityObservedAt": Time,
        ready: bool,
    }

    /// Of a Volume or a Snapshot.
    pub(super) struct DatasetBody<'a> {
        spec: DatasetSpec<'a>,
        status: DatasetStatus<'a>,
    }

    pub(super) struct DatasetSpec<'a> {
        owner "ownerNode": Text<'a>,
        pool: Text<'a>,
        pool_guid "poolGUID": Text<'a>,
        domain "networkDomain": Text<'a>,
        capacity: i64,
        kind "type": Text<'a>,
        block_size "volBlockSize": Text<'a>,
        provenance: Text<'a>,
        volume_id "volumeID": Text<'a>,
        snapshot_id "snapshotID": Text<'a>,
        volume "volumeRef": Text<'a>,
        source_block_size "sourceVolBlockSize": Text<'a>,
    }

    pub(super) struct DatasetStatus<'a> {
        state: Text<'a>,
        accounted "capacityAccountedAt": Time,
        ready "readyToUse": bool,
    }
}

pub(super) fn storage_node(head: &Head<'_>, OwnerBody { spec, status }: OwnerBody<'_>) -> super::StorageNode {
    let endpoint =
        |at: &Endpoint<'_>| super::Endpoint { protocol: at.protocol.sym(), host: at.host.sym(), port: at.port };
    let pool = |pool: &Pool<'_>| super::Pool {
        name: pool.name.sym(),
        guid: pool.guid.sym(),
        authoritative: spec.guids.iter().any(|guid| *guid == &*pool.guid),
        ready: pool.ready,
        free_bytes: pool.free_bytes,
        observed: pool.observed.0,
    };
    super::StorageNode {
        name: head.name(),
        enabled: spec.enabled.unwrap_or(true),
        ready: condition(&status.conditions, "Ready").is_some_and(Condition::is_true),
        up_to_date: status.generation == head.metadata.generation,
        last_observed: status.last_observed.0,
        domain: spec.domain.sym(),
        reachable_from: syms(&status.reachable_from),
        endpoints: status.endpoints.iter().map(endpoint).collect(),
        pools: status.pools.iter().map(pool).collect(),
    }
}

pub(super) fn volume(head: &Head<'_>, DatasetBody { spec, status }: DatasetBody<'_>) -> super::Volume {
    super::Volume {
        name: head.name(),
        id: spec.volume_id.sym(),
        owner: spec.owner.sym(),
        pool: spec.pool.sym(),
        pool_guid: spec.pool_guid.sym(),
        domain: spec.domain.sym(),
        bytes: spec.capacity,
        filesystem: spec.kind == "filesystem",
        block_size: spec.block_size.optional_sym(),
        imported: spec.provenance == "Imported",
        destroyed: status.state == "Destroyed",
        accounted: status.accounted.0,
    }
}

pub(super) fn snapshot(head: &Head<'_>, DatasetBody { spec, status }: DatasetBody<'_>) -> super::Snapshot {
    super::Snapshot {
        name: head.name(),
        id: spec.snapshot_id.sym(),
        owner: spec.owner.sym(),
        pool_guid: spec.pool_guid.sym(),
        volume: spec.volume.sym(),
        block_size: spec.source_block_size.optional_sym(),
        ready: status.ready || status.state == "Ready",
    }
}
