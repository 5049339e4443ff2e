//! Recent conversions, kept by each thread: replicas then cost one lookup, and take none of the interner's locks.

use std::cell::RefCell;
use std::hash::Hash;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;
use whatif_model::KeyBuffer;

/// Replicas stand together in a list, so a short memory serves, and keeps little alive.
const CAPACITY: usize = 256;

/// A [`Memo`] that belongs to the place where this is written.
macro_rules! memo {
    ($type:ty) => {{
        thread_local!(static RECENT: std::cell::RefCell<$crate::convert::memo::Recent<$type>> = Default::default());
        $crate::convert::memo::Memo(&RECENT)
    }};
}

pub(crate) use memo;

pub(crate) struct Memo<T: 'static>(pub &'static LocalKey<RefCell<Recent<T>>>);

pub(crate) struct Recent<T> {
    values: FxHashMap<Box<[u8]>, T>,
    key: KeyBuffer,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self { values: FxHashMap::default(), key: KeyBuffer::default() }
    }
}

impl<T: Clone> Memo<T> {
    /// `convert` must depend on nothing but what `source` hashes.
    pub fn get(&self, source: &impl Hash, convert: impl FnOnce() -> T) -> T {
        self.0.with_borrow_mut(|Recent { values, key }| {
            let key = key.of(source);
            if let Some(value) = values.get(key) {
                return value.clone();
            }
            if values.len() >= CAPACITY {
                values.clear();
            }
            let value = convert();
            values.insert(key.into(), value.clone());
            value
        })
    }
}
