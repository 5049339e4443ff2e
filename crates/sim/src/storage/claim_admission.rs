//! What the API server does to a new claim: the default class, LimitRanges and quotas.

use itertools::Itertools;
use whatif_model::{Cluster, Kind, LimitScope, PersistentVolumeClaim, Quantity, ResourceQuota};

use crate::admission::spell;

const STORAGE: &str = "storage";

/// The claim as it would be stored, or the API server's refusal.
pub fn admit_claim(cluster: &Cluster, mut claim: PersistentVolumeClaim) -> Result<PersistentVolumeClaim, String> {
    if claim.spec.class.is_none() {
        claim.spec.class = cluster.storage.default_class().map(|class| class.name.clone());
    }
    let mut quotas = cluster.quotas.in_namespace(&claim.key.namespace).filter(|quota| covers(quota, &claim));
    match outside_limits(cluster, &claim).or_else(|| quotas.find_map(|quota| over_quota(cluster, quota, &claim))) {
        Some(why) => Err(format!("persistentvolumeclaims {:?} is forbidden: {why}", claim.key.name)),
        None => {
            drop(quotas);
            Ok(claim)
        }
    }
}

fn outside_limits(cluster: &Cluster, claim: &PersistentVolumeClaim) -> Option<String> {
    let items = cluster.limit_ranges.in_namespace(&claim.key.namespace).flat_map(|range| &range.items);
    let size = claim.spec.size;
    items.filter(|item| item.scope == LimitScope::Claim).find_map(|item| {
        let under = item.min.get(STORAGE).filter(|min| size < *min).map(|min| ("minimum", min));
        let (end, bound) = under.or(item.max.get(STORAGE).filter(|max| size > *max).map(|max| ("maximum", max)))?;
        let (bound, size) = (spell(STORAGE, bound), spell(STORAGE, size));
        Some(format!("{end} storage usage per PersistentVolumeClaim is {bound}, but request is {size}"))
    })
}

fn covers(quota: &ResourceQuota, claim: &PersistentVolumeClaim) -> bool {
    let class = claim.spec.attributes_class.as_ref();
    quota.scopes.iter().all(|scope| scope.key == "VolumeAttributesClass" && scope.accepts(class))
}

/// How much of one of a quota's resources a claim uses.
fn charge(resource: &str, claim: &PersistentVolumeClaim) -> Quantity {
    let measure = match resource.split_once(".storageclass.storage.k8s.io/") {
        Some((class, measure)) if claim.class().is_some_and(|own| own == class) => measure,
        _ => resource,
    };
    match measure {
        "persistentvolumeclaims" | "count/persistentvolumeclaims" => Quantity::from_units(1),
        "requests.storage" => Quantity::from_units(claim.spec.size.units()),
        _ => Quantity::ZERO,
    }
}

fn over_quota(cluster: &Cluster, quota: &ResourceQuota, claim: &PersistentVolumeClaim) -> Option<String> {
    let used = |resource: &str| {
        let others = cluster.storage.claims.in_namespace(&claim.key.namespace).filter(|other| covers(quota, other));
        let unseen = quota.used.get(resource).filter(|_| !cluster.provenance.knows(Kind::PersistentVolumeClaim));
        others.map(|other| charge(resource, other)).chain(unseen).sum::<Quantity>()
    };
    let lines = quota.hard.iter().map(|(name, hard)| (name, charge(name, claim), hard));
    let excesses = (lines.filter(|(_, requested, _)| !requested.is_zero()))
        .map(|(name, requested, hard)| (name, [requested, used(name), hard]))
        .filter(|(_, [requested, used, hard])| *used + *requested > *hard)
        .collect_vec();
    let [requested, used, hard] = [0, 1, 2]
        .map(|i| excesses.iter().map(|(name, amounts)| format!("{name}={}", spell(name, amounts[i]))).join(","));
    let name = &quota.key.name;
    (!excesses.is_empty())
        .then(|| format!("exceeded quota: {name}, requested: {requested}, used: {used}, limited: {hard}"))
}
