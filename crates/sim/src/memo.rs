//! Results that many forks and threads would otherwise each work out.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use whatif_model::{Owner, prefetch};

/// Its clones share what it has remembered.
pub(crate) struct Memo<K, V>(Arc<RwLock<FxHashMap<K, V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K, V> Clone for Memo<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// What has been remembered is no part of the state.
impl<K, V> fmt::Debug for Memo<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memo")
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    pub fn keep(&self, key: K, value: V) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, value);
    }

    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let made = make();
            self.keep(key, made.clone());
            made
        })
    }
}

/// For each controller its last few results, each with all else that it depends on.
pub(crate) type ByOwner<K, V> = Memo<Owner, SmallVec<[(K, V); 1]>>;

impl<K, V: Clone> ByOwner<K, V> {
    /// Enough for the revisions of a rollout.
    const FEW: usize = 4;

    pub fn find(&self, owner: &Owner, is_wanted: impl Fn(&K) -> bool) -> Option<V> {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        all.get(owner)?.iter().find(|(key, _)| is_wanted(key)).map(|(_, value)| value.clone())
    }

    pub fn add(&self, owner: &Owner, key: K, value: V) {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let own = all.entry(owner.clone()).or_default();
        own.truncate(Self::FEW - 1);
        own.insert(0, (key, value));
    }

    pub fn find_or(&self, owner: &Owner, is_wanted: impl Fn(&K) -> bool, make: impl FnOnce() -> (K, V)) -> V {
        self.find(owner, is_wanted).unwrap_or_else(|| {
            let (key, made) = make();
            self.add(owner, key, made.clone());
            made
        })
    }

    pub fn prefetch(&self, owners: &[&Owner]) {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        prefetch::each(owners.iter().filter_map(|owner| all.get(*owner)));
    }
}
