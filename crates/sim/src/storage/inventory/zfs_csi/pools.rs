//! Which of zfs-csi's owners and pools may take a volume at all.

use std::net::IpAddr;

use itertools::Itertools;
use whatif_load::vendors::zfs_csi::{self as zfs, StorageNode};
use whatif_model::{Cluster, Seconds, Timestamp};

use crate::storage::inventory::{Eligibility, Pool};

const FRESH_FOR: Seconds = 90;
const CLOCK_SKEW: Seconds = 30;

pub(super) fn describe(cluster: &Cluster, owner: &StorageNode, pool: &zfs::Pool) -> Pool {
    let (volumes, reserved) = cluster.custom.index::<zfs::Volume>().map_or((0, 0), |index| index.usage(owner, pool));
    let unavailable =
        || misconfiguration(owner).or_else(|| pool_fault(pool)).map(|why| (Eligibility::Unavailable, why));
    Pool {
        owner: owner.name.clone(),
        name: pool.name.clone(),
        reachable_from: owner.reachable_from.iter().cloned().sorted().collect(),
        free: pool.free_bytes.saturating_sub(reserved).max(0),
        volumes,
        fault: owner_fault(owner, cluster.provenance.now).or_else(unavailable),
    }
}

fn owner_fault(owner: &StorageNode, now: Timestamp) -> Option<(Eligibility, String)> {
    let stale = |why: String| Some((Eligibility::Stale, why));
    match owner.last_observed.map(|time| now - time) {
        _ if !owner.enabled => Some((Eligibility::Unavailable, "it is disabled".to_owned())),
        None => stale("it has never reported".to_owned()),
        Some(age) if age > FRESH_FOR => stale(format!("it last reported {age} s ago, and {FRESH_FOR} s is the limit")),
        Some(age) if age < -CLOCK_SKEW => stale(format!("its report is dated {} s in the future", -age)),
        _ if !owner.up_to_date => stale("it has not reported since its spec changed".to_owned()),
        _ if !owner.ready => Some((Eligibility::Unavailable, "it is not Ready".to_owned())),
        _ => None,
    }
}

fn misconfiguration(owner: &StorageNode) -> Option<String> {
    if !owner.reachable_from.contains(&owner.domain) {
        return Some(format!("its own domain {:?} is not in its reachableFrom", owner.domain));
    }
    if !owner.reachable_from.iter().all_unique() || owner.reachable_from.iter().any(|domain| domain.is_empty()) {
        return Some("its reachableFrom has an empty or repeated domain".to_owned());
    }
    // The driver wants both, whichever the volume uses.
    ["nfs", "nvme-tcp"].into_iter().find_map(|protocol| {
        let mut endpoints = owner.endpoints.iter().filter(|endpoint| endpoint.protocol == protocol).peekable();
        let is_served = endpoints.peek().is_some() && endpoints.all(is_valid);
        (!is_served).then(|| format!("its {protocol} endpoint is missing or invalid"))
    })
}

fn is_valid(endpoint: &zfs::Endpoint) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let host = &endpoint.host;
    (1..=65535).contains(&endpoint.port)
        && (host.parse::<IpAddr>().is_ok() || (host.len() <= 253 && host.split('.').all(is_label)))
}

fn pool_fault(pool: &zfs::Pool) -> Option<String> {
    let why = match pool {
        zfs::Pool { name, .. } if name.is_empty() => "it reports no pool",
        zfs::Pool { ready: false, .. } => "the pool is not ready",
        zfs::Pool { observed: None, .. } => "the pool's free space has not been measured",
        zfs::Pool { authoritative: false, .. } => "the pool's GUID is not in authoritativePoolGUIDs",
        _ if guid_number(pool).is_none() => "the pool's GUID is not a plain positive number",
        _ => return None,
    };
    Some(why.to_owned())
}

pub(super) fn guid_number(pool: &zfs::Pool) -> Option<u64> {
    pool.guid.parse().ok().filter(|_| !pool.guid.starts_with(['0', '+']))
}
