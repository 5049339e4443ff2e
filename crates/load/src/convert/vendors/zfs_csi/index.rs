//! Volumes by handle, and running totals of the space that they reserve in each pool.

use std::collections::BTreeMap;
use std::sync::Arc;

use whatif_model::{ForkMap, Index, Sym, Timestamp};

use super::{Pool, StorageNode, Volume};

#[derive(Clone, Default)]
pub struct VolumeIndex {
    by_id: ForkMap<Sym, Arc<Volume>>,
    /// By owner and pool GUID.
    totals: ForkMap<(Sym, Sym), PoolTotals>,
}

#[derive(Clone, Default)]
struct PoolTotals {
    volumes: i64,
    /// By the sample of free space that reflects them.
    bytes: BTreeMap<Option<Timestamp>, i128>,
}

impl VolumeIndex {
    pub fn with_id(&self, id: &Sym) -> Option<&Volume> {
        self.by_id.get(id).map(|volume| &**volume)
    }

    /// The number of the pool's volumes, and the size of those that its last sample of free space does not reflect.
    pub fn usage(&self, owner: &StorageNode, pool: &Pool) -> (usize, i64) {
        let Some(totals) = self.totals.get(&(owner.name.clone(), pool.guid.clone())) else { return (0, 0) };
        let unaccounted = totals.bytes.iter().filter(|(sample, _)| sample.is_none() || **sample != pool.observed);
        (totals.volumes as usize, i64::try_from(unaccounted.map(|(_, bytes)| bytes).sum::<i128>()).unwrap_or(i64::MAX))
    }
}

impl Index<Volume> for VolumeIndex {
    fn update(&mut self, volume: &Arc<Volume>, is_added: bool) {
        match is_added {
            true => self.by_id.insert(volume.id.clone(), volume.clone()),
            false => self.by_id.remove(&volume.id),
        };
        if volume.destroyed {
            return;
        }
        let sign = if is_added { 1 } else { -1 };
        let totals = self.totals.entry((volume.owner.clone(), volume.pool_guid.clone())).or_default();
        totals.volumes += sign;
        let bytes = totals.bytes.remove(&volume.accounted).unwrap_or(0) + i128::from(sign) * i128::from(volume.bytes);
        if bytes != 0 {
            totals.bytes.insert(volume.accounted, bytes);
        }
    }
}
