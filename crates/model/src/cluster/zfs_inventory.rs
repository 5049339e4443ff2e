//! zfs-csi's objects, with running totals of the space that its volumes reserve.

use std::sync::Arc;

use super::{ForkMap, Table};
use crate::zfs::{Owner, Pool, Snapshot, Volume};
use crate::{Sym, Timestamp};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ZfsInventory {
    pub owners: Table<Sym, Owner>,
    pub volumes: Table<Sym, Volume>,
    pub snapshots: Table<Sym, Snapshot>,
    by_id: ForkMap<Sym, Arc<Volume>>,
    /// By owner and pool GUID.
    totals: ForkMap<(Sym, Sym), PoolTotals>,
}

#[derive(Clone, Debug, Default)]
struct PoolTotals {
    volumes: i64,
    /// By the sample of free space that reflects them.
    bytes: imbl::OrdMap<Option<Timestamp>, i128>,
}

impl ZfsInventory {
    pub fn volume_with_id(&self, id: &Sym) -> Option<&Arc<Volume>> {
        self.by_id.get(id)
    }

    /// The size of the pool's volumes that its last sample of free space does not reflect.
    pub fn reserved(&self, owner: &Owner, pool: &Pool) -> i64 {
        let samples = self.totals_of(owner, pool).into_iter().flat_map(|totals| &totals.bytes);
        let unaccounted = samples.filter(|(sample, _)| sample.is_none() || **sample != pool.observed);
        i64::try_from(unaccounted.map(|(_, bytes)| bytes).sum::<i128>()).unwrap_or(i64::MAX)
    }

    pub fn volume_count(&self, owner: &Owner, pool: &Pool) -> usize {
        self.totals_of(owner, pool).map_or(0, |totals| totals.volumes as usize)
    }

    fn totals_of(&self, owner: &Owner, pool: &Pool) -> Option<&PoolTotals> {
        self.totals.get(&(owner.name.clone(), pool.guid.clone()))
    }

    pub(super) fn set_volume(&mut self, name: &Sym, volume: Option<Arc<Volume>>) {
        if let Some(old) = self.volumes.remove(name) {
            self.by_id.remove(&old.id);
            self.count(&old, -1);
        }
        if let Some(new) = volume {
            self.by_id.insert(new.id.clone(), new.clone());
            self.count(&new, 1);
            self.volumes.put(name.clone(), new);
        }
    }

    fn count(&mut self, volume: &Volume, sign: i64) {
        if volume.destroyed {
            return;
        }
        let totals = self.totals.entry((volume.owner.clone(), volume.pool_guid.clone())).or_default();
        totals.volumes += sign;
        let bytes = totals.bytes.remove(&volume.accounted).unwrap_or(0) + i128::from(sign) * i128::from(volume.bytes);
        if bytes != 0 {
            totals.bytes.insert(volume.accounted, bytes);
        }
    }
}
