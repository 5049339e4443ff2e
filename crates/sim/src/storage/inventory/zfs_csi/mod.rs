//! zfs-csi's choice of an owner, a pool and a network domain for a new volume.

mod pools;

use std::cmp::Reverse;

use itertools::Itertools;
use whatif_load::vendors::zfs_csi::{self as zfs, StorageNode};
use whatif_model::resource::show_bytes;
use whatif_model::{Backing, Cluster, CustomResource, Kind, ObjectName, PersistentVolume, Sym, Warning};

use self::pools::{describe, guid_number};
use super::{Candidate, Eligibility, Home, Inventory, Placed, Pool, Request, Source, StorageOwner};
use crate::storage::Failure;

const DEFAULT_BLOCK_SIZE: &str = "16k";

pub(super) struct ZfsCsi;

impl Inventory for ZfsCsi {
    fn driver(&self) -> &'static str {
        zfs::DRIVER
    }

    fn has_kind(&self, kind: Kind) -> bool {
        kind.group() == StorageNode::KIND.group()
    }

    fn topology_key(&self) -> &'static str {
        zfs::DOMAIN_KEY
    }

    fn is_present(&self, cluster: &Cluster) -> bool {
        cluster.custom.has::<StorageNode>()
    }

    fn owners(&self, cluster: &Cluster) -> Vec<StorageOwner> {
        let owners = cluster.custom.iter::<StorageNode>();
        owners.map(|owner| StorageOwner { name: owner.name.clone(), domain: owner.domain.clone() }).collect()
    }

    fn mark_owner_down(&self, cluster: &mut Cluster, name: &Sym) {
        if let Some(owner) = cluster.custom.get::<StorageNode>(name) {
            cluster.put(StorageNode { ready: false, ..owner.clone() });
        }
    }

    fn gaps(&self, cluster: &Cluster) -> Vec<Warning> {
        let mut gaps = Vec::from_iter(
            [StorageNode::KIND, zfs::Volume::KIND].into_iter().filter_map(|k| cluster.provenance.gap(k)),
        );
        if gaps.is_empty() && !self.is_present(cluster) {
            gaps.push(Warning::NoStorageInventory { driver: "zfs-csi", kind: "StorageNode" });
        }
        gaps
    }

    fn pools(&self, cluster: &Cluster) -> Vec<Pool> {
        let of_owner = |owner: &StorageNode| match owner.pools.as_slice() {
            [] => vec![describe(cluster, owner, &zfs::Pool::default())],
            pools => pools.iter().sorted_by_key(|pool| &pool.name).map(|pool| describe(cluster, owner, pool)).collect(),
        };
        cluster.custom.iter::<StorageNode>().flat_map(of_owner).collect()
    }

    fn place(&self, cluster: &Cluster, request: &Request, candidates: &mut Vec<Candidate>) -> Result<Placed, Failure> {
        let checked = VolumeRequest::new(cluster, request)?;
        let mut weighed = Vec::new();
        for owner in cluster.custom.iter::<StorageNode>() {
            for pool in owner.pools.iter().filter(|pool| pool.name == checked.pool) {
                let (candidate, domain) = checked.weigh(describe(cluster, owner, pool), &pool.guid);
                weighed.push((candidate, domain, pool));
            }
        }
        weighed.sort_by_key(|(candidate, domain, pool)| {
            let rank = checked.domains.iter().position(|wanted| Some(wanted) == domain.as_ref());
            (candidate.verdict, rank, Reverse(candidate.pool.free), candidate.pool.owner.clone(), guid_number(pool))
        });
        let placed = weighed.first_mut().and_then(|(candidate, domain, pool)| {
            let home = Home { owner: candidate.pool.owner.clone(), pool: pool.name.clone(), domain: domain.clone()? };
            candidate.verdict = Eligibility::Chosen;
            Some(checked.placed(request.name, home, pool))
        });
        candidates.extend(weighed.into_iter().map(|(candidate, ..)| candidate));
        placed.ok_or_else(|| checked.exhausted(candidates))
    }

    fn home_of(&self, cluster: &Cluster, volume: &PersistentVolume) -> Option<Home> {
        let record = record_of(cluster, volume)?;
        Some(Home { owner: record.owner.clone(), pool: record.pool.clone(), domain: record.domain.clone() })
    }

    fn snapshot_named<'a>(&self, cluster: &'a Cluster, name: &Sym) -> Option<&'a Sym> {
        cluster.custom.get::<zfs::Snapshot>(name).map(|snapshot| &snapshot.id)
    }

    fn forget(&self, cluster: &mut Cluster, volume: &PersistentVolume) {
        if let Some(name) = record_of(cluster, volume).map(|record| record.name.clone()) {
            cluster.remove(zfs::Volume::KIND, &name.to_key());
        }
    }
}

fn record_of<'a>(cluster: &'a Cluster, volume: &PersistentVolume) -> Option<&'a zfs::Volume> {
    let Backing::Csi { handle, .. } = &volume.backing else { return None };
    cluster.custom.index::<zfs::Volume>()?.with_id(handle).or_else(|| cluster.custom.get(&volume.name))
}

/// A request, once the driver has checked it.
struct VolumeRequest {
    pool: Sym,
    filesystem: bool,
    block_size: Option<Sym>,
    bytes: i64,
    /// Best first. Empty allows any.
    domains: Vec<Sym>,
    /// The owner and pool GUID of a clone's or a restore's source.
    pinned: Option<(Sym, Sym)>,
}

fn refusal(code: &'static str, cause: impl Into<String>) -> Failure {
    Failure::because(cause).with_code(code)
}

fn invalid(cause: impl Into<String>) -> Failure {
    refusal("InvalidArgument", cause)
}

fn type_name(filesystem: bool) -> &'static str {
    if filesystem { "filesystem" } else { "block" }
}

impl VolumeRequest {
    fn new(cluster: &Cluster, request: &Request) -> Result<Self, Failure> {
        let (class, spec) = (&request.class.name, &request.claim.spec);
        let parameter = |key: &str| request.class.parameters.value(key).filter(|value| !value.is_empty());
        let pool = parameter("pool").ok_or_else(|| invalid(format!("the class {class} has no pool parameter")))?;
        let filesystem = match parameter("type").map(|kind| kind.to_lowercase()).as_deref() {
            None | Some("block") => false,
            Some("filesystem") if spec.raw_block => {
                return Err(invalid(format!(
                    "the class {class} makes filesystems, which cannot have volumeMode Block"
                )));
            }
            Some("filesystem") => true,
            Some(other) => return Err(invalid(format!("the class {class} has type {other}, not block or filesystem"))),
        };
        let domain = |topology: &whatif_model::Labels| {
            let lacking = || invalid(format!("the requested topology {topology} lacks {}", zfs::DOMAIN_KEY));
            topology.value(zfs::DOMAIN_KEY).cloned().ok_or_else(lacking)
        };
        let mut checked = Self {
            pool: pool.clone(),
            filesystem,
            block_size: Some(parameter("blocksize").cloned().unwrap_or_else(|| DEFAULT_BLOCK_SIZE.into())),
            bytes: spec.size.units(),
            domains: request.accessibility.order().map(domain).process_results(|all| all.unique().collect())?,
            pinned: None,
        };
        match request.source {
            Some(Source::Volume(volume)) => checked.clone_of(cluster, volume)?,
            Some(Source::Snapshot(handle)) => checked.restore_of(cluster, handle)?,
            None => {}
        }
        if !filesystem {
            checked.align()?;
        }
        Ok(checked)
    }

    fn clone_of(&mut self, cluster: &Cluster, volume: &PersistentVolume) -> Result<(), Failure> {
        let absent = || refusal("NotFound", format!("zfs-csi has no Volume for the source, {}", volume.name));
        let source = record_of(cluster, volume).ok_or_else(absent)?;
        self.is_like(&source.pool, type_name(source.filesystem))?;
        if source.imported {
            let message = "cloning imported volumes is not supported".to_owned();
            return Err(
                Failure::said(message, "the source was imported, and cannot be cloned").with_code("FailedPrecondition")
            );
        }
        self.pinned = Some((source.owner.clone(), source.pool_guid.clone()));
        self.block_size = source.block_size.clone();
        // The source's domain replaces the request's, so a clone can land outside the requisite topologies.
        if !source.domain.is_empty() {
            self.domains = vec![source.domain.clone()];
        }
        Ok(())
    }

    fn restore_of(&mut self, cluster: &Cluster, handle: &Sym) -> Result<(), Failure> {
        let source = cluster.custom.iter::<zfs::Snapshot>().find(|snapshot| snapshot.id == *handle);
        let source =
            source.ok_or_else(|| refusal("NotFound", format!("zfs-csi has no Snapshot with the id {handle}")))?;
        let parent = cluster.custom.get::<zfs::Volume>(&source.volume);
        match (handle.split(':').collect_vec().as_slice(), parent) {
            (["csi", pool, kind, _], _) => self.is_like(pool, kind)?,
            (_, Some(parent)) => self.is_like(&parent.pool, type_name(parent.filesystem))?,
            _ => {}
        }
        self.pinned = Some((source.owner.clone(), source.pool_guid.clone()));
        self.block_size = source.block_size.clone().or_else(|| parent?.block_size.clone());
        Ok(())
    }

    fn is_like(&self, pool: &str, kind: &str) -> Result<(), Failure> {
        let own = type_name(self.filesystem);
        if self.pool == pool && own == kind {
            return Ok(());
        }
        Err(invalid(format!(
            "the source is a {kind} volume in pool {pool}, and the class makes {own} volumes in {}",
            self.pool
        )))
    }

    fn align(&mut self) -> Result<(), Failure> {
        let unknown = || refusal("FailedPrecondition", "the source records no volBlockSize, which a block copy needs");
        let text = self.block_size.as_ref().ok_or_else(unknown)?;
        let bytes = match text.strip_suffix(['k', 'K']) {
            Some(kibibytes) => kibibytes.parse::<u64>().ok().and_then(|count| count.checked_mul(1024)),
            None => text.parse().ok(),
        };
        let bytes = bytes.filter(|bytes| bytes.is_power_of_two() && (512..=128 * 1024).contains(bytes));
        let bytes = bytes.ok_or_else(|| invalid(format!("blocksize {text} is not a power of two from 512 to 128k")))?;
        self.bytes = i64::try_from(self.bytes.unsigned_abs().next_multiple_of(bytes)).unwrap_or(i64::MAX);
        Ok(())
    }

    /// With the domain that the volume would get, if the pool qualifies.
    fn weigh(&self, pool: Pool, guid: &Sym) -> (Candidate, Option<Sym>) {
        let domain = match self.domains.as_slice() {
            [] => pool.reachable_from.first(),
            wanted => wanted.iter().find(|domain| pool.reachable_from.contains(domain)),
        };
        let free = show_bytes(pool.free);
        let (verdict, detail) = match (&self.pinned, &pool.fault, domain) {
            (Some((owner, pinned)), ..) if (owner, pinned) != (&pool.owner, guid) => {
                (Eligibility::NotTheSource, format!("the source is in another pool, on {owner}"))
            }
            (_, Some(fault), _) => fault.clone(),
            (.., None) => {
                let (has, wanted) = (pool.reachable_from.iter().join(" and "), self.domains.iter().join(" or "));
                (Eligibility::Unreachable, format!("it serves {has}, not {wanted}"))
            }
            _ if pool.free < self.bytes => {
                (Eligibility::Full, format!("{free} free, {} needed", show_bytes(self.bytes)))
            }
            (.., Some(domain)) => (Eligibility::Eligible, format!("{free} free, reached from {domain}")),
        };
        let domain = domain.filter(|_| verdict == Eligibility::Eligible).cloned();
        (Candidate { pool, verdict, detail }, domain)
    }

    fn placed(&self, name: &Sym, home: Home, pool: &zfs::Pool) -> Placed {
        let handle = Sym::from(format!("csi:{}:{}:{name}", self.pool, type_name(self.filesystem)));
        let record = zfs::Volume {
            name: name.clone(),
            id: handle.clone(),
            owner: home.owner.clone(),
            pool: pool.name.clone(),
            pool_guid: pool.guid.clone(),
            domain: home.domain.clone(),
            bytes: self.bytes,
            filesystem: self.filesystem,
            block_size: self.block_size.clone(),
            ..zfs::Volume::default()
        };
        Placed { home, handle, bytes: self.bytes, record: record.into() }
    }

    /// The driver has one message for every cause.
    fn exhausted(&self, candidates: &[Candidate]) -> Failure {
        let Self { pool, bytes, .. } = self;
        let message = format!(
            "place volume: no fresh eligible pool {pool:?} has capacity for {bytes} requested bytes ({bytes} growth bytes)"
        );
        let causes = (candidates.iter().filter(|candidate| candidate.verdict != Eligibility::NotTheSource))
            .map(|Candidate { pool, verdict, detail }| format!("{} is {} ({detail})", pool.owner, verdict.word()))
            .join("; ");
        let cause = match &self.pinned {
            Some((owner, _)) if causes.is_empty() => format!("the source's owner, {owner}, no longer reports its pool"),
            Some(_) => format!("it must stay with its source, and {causes}"),
            None if causes.is_empty() => format!("no owner has a pool named {pool}"),
            None => causes,
        };
        Failure::said(message, cause).with_code(Failure::EXHAUSTED)
    }
}
